//! The output of rocprof and rocprofv3, as files and as folders.

use rpc_model::Nanoseconds;

use crate::reading::{assert_says, durations, folder, notes, open, refusal, rows, values};
use crate::recording::{Recording, SECRET};

const TRACE: &str = "Kind,Agent_Id,Dispatch_Id,Kernel_Name,Start_Timestamp,End_Timestamp\n";
const STATS: &str = "Name,Calls,TotalDurationNs,AverageNs,Percentage,MinNs,MaxNs,StdDev\n";

#[test]
fn a_folder_gives_each_process_once_in_whatever_formats_it_was_written() {
    let recording = Recording::of(2);
    let workload = open(folder(&[
        ("host/40_results.db", recording.rocpd(None)),
        ("host/40_kernel_trace.csv", recording.trace().into_bytes()),
        ("host/40_kernel_stats.csv", format!("{STATS}gemm,1,5010,5010,100,5010,5010,0\n").into_bytes()),
        ("host/100_kernel_trace.csv", format!("{TRACE}K,GPU 1,1,other,5,9\n").into_bytes()),
        ("converted/out_kernel_trace.csv", format!("Guid,{TRACE}guid-0,K,2,1,gemm,5,9\n").into_bytes()),
    ]));
    let read: Vec<_> = rows(&workload).into_iter().map(|row| (row.id, row.gpu)).collect();
    assert_eq!(read, [("0:1".into(), Some(0)), ("0:2".into(), Some(0)), ("1:1".into(), Some(1))]);
    assert_says(&notes(&workload), &["2 processes", "pid 40, pid 100", "same dispatches: out_kernel_trace.csv"]);
}

#[test]
fn a_trace_gives_times_to_the_counters_of_its_process_and_keeps_what_was_not_counted() {
    let counters =
        "Dispatch_Id,Process_Id,Kernel_Name,Counter_Name,Counter_Value\n2,7,k,SQ_WAVES,3\n2,7,k,SQ_WAVES,4\n";
    let trace = format!("{TRACE}K,2,1,k,0,10\nK,2,2,k,20,50\n");
    let workload = open(folder(&[("7_counter_collection.csv", counters), ("7_kernel_trace.csv", &trace)]));
    assert_eq!(
        (durations(&workload), values(&workload, "SQ_WAVES")),
        (vec![Some(10.0), Some(30.0)], vec![None, Some(7.0)])
    );
    assert_eq!(
        (workload.dispatches.counted(0), workload.dispatches.counted(1), workload.processes.len()),
        (false, true, 1)
    );
}

#[test]
fn gpus_are_numbered_in_node_order_and_the_one_that_ran_gives_the_facts() {
    let agents = "Node_Id,Logical_Node_Id,Agent_Type,Cu_Count,Name,Product_Name\n0,0,CPU,64,EPYC,EPYC\n\
        1,1,GPU,12,gfx1103,Radeon 780M\n2,2,GPU,104,gfx90a,AMD Instinct MI210\n";
    let folder =
        folder(&[("7_agent_info.csv", agents), ("7_kernel_trace.csv", &format!("{TRACE}K,Agent 2,1,k,0,10\n"))]);
    let workload = open(folder.path().join("7_kernel_trace.csv"));
    assert_eq!(rows(&workload)[0].gpu, Some(1));
    assert_eq!(
        ["gpu_arch", "gpu_model", "cu_per_gpu"].map(|name| workload.machine.get(name)),
        ["gfx90a", "MI210", "104"].map(Some)
    );
}

#[test]
fn statistics_alone_are_combined_over_processes() {
    // The durations are 10 and 30 in one process, and 50 in the other.
    let workload = open(folder(&[
        ("1_kernel_stats.csv", format!("{STATS}k.kd,2,40,20,100,10,30,{}\n", 200f64.sqrt())),
        ("2_kernel_stats.csv", format!("{STATS}k,1,50,50,100,50,50,0\n")),
        ("2_hip_api_stats.csv", format!("{STATS}hipMalloc,1,900,900,100,900,900,0\n")),
    ]));
    let [totals] = workload.kernel_totals[..] else { panic!("{:?}", workload.kernel_totals) };
    assert_eq!(
        (totals.count, totals.sum, totals.min, totals.max),
        (3, Nanoseconds(90.0), Some(Nanoseconds(10.0)), Some(Nanoseconds(50.0)))
    );
    assert!((totals.std_dev.unwrap().0 - 20.0).abs() < 1e-9);
}

#[test]
fn a_trace_without_gpu_activity_says_so_with_the_usual_causes() {
    let nothing = Recording::of(0);
    for (name, content) in [
        ("7_kernel_trace.csv", nothing.trace().into_bytes()),
        ("7_results.json", nothing.json(0).into_bytes()),
        ("7_results.db", nothing.rocpd(None)),
        ("7_hip_api_trace.csv", b"Domain,Function,Start_Timestamp,End_Timestamp\nHIP,hipInit,1,2\n".to_vec()),
    ] {
        assert_says(&refusal(folder(&[(name, content)])), &["no GPU activity", "--kernel-trace"]);
    }
}

#[test]
fn a_database_with_a_name_that_is_not_text_is_refused_even_if_its_schema_is_cut_off() {
    let folder = folder(&[("7_results.db", Recording::of(2).rocpd(None))]);
    let path = folder.path().join("7_results.db");
    // This spreads the schema over several pages, one of which is the file's last.
    let last_table = format!("CREATE TABLE last ({})", "a".repeat(20_000));
    rusqlite::Connection::open(&path).unwrap().execute_batch(&last_table).unwrap();
    let mut database = std::fs::read(&path).unwrap();
    while let Some(name) = database.windows(4).position(|bytes| bytes == b"guid") {
        database[name] = 0xff;
    }
    for lost_bytes in [0, 4096] {
        std::fs::write(&path, &database[..database.len() - lost_bytes]).unwrap();
        let error = rpc_import::open(&path).err().unwrap().to_string();
        assert!(error.contains("7_results.db") && error.contains("utf-8"), "{lost_bytes}: {error}");
    }
}

#[test]
fn the_environment_and_command_line_reach_no_part_of_the_workload() {
    let recording = Recording::of(2);
    for (name, content) in
        [("7_results.db", recording.rocpd(Some(0))), ("7_results.json", recording.json(0).into_bytes())]
    {
        assert!(String::from_utf8_lossy(&content).contains(SECRET));
        let folder = folder(&[(name, content)]);
        let workload = open(folder.path().join(name));
        let all = format!(
            "{:?}",
            (&workload.machine, &workload.notes, &workload.processes, &workload.passes, rows(&workload))
        );
        assert!(!all.contains(SECRET), "{all}");
        assert_eq!(folder.path().read_dir().unwrap().count(), 1);
    }
}

#[test]
fn a_database_that_is_cut_off_gives_its_whole_pages() {
    let recording = Recording::of(2000);
    let whole = recording.rocpd(None);
    let workload = open(folder(&[("7_results.db", &whole[..whole.len() * 3 / 4])]));
    let read = durations(&workload);
    assert!((1000..2000).contains(&read.len()), "{}", read.len());
    assert!(read.iter().zip(&recording.0).all(|(read, launch)| *read == Some(launch.duration as f64)));
    assert_says(&notes(&workload), &["7_results.db is cut off"]);
}

#[test]
fn a_database_gives_the_same_whether_its_pages_are_plain_or_need_sqlite() {
    let folder = folder(&[("7_results.db", Recording::of(3000).rocpd(Some(0)))]);
    let database = rusqlite::Connection::open(folder.path().join("7_results.db")).unwrap();
    let change = |sql: &str| database.execute_batch(&sql.replace("TABLE_", "rocpd_kernel_dispatch_0000_ab12")).unwrap();
    change("UPDATE TABLE_ SET start = -5, group_segment_size = NULL, grid_size_x = 1 << 40 WHERE id = 9");
    let plain = rows(&open(&folder));
    assert_eq!((plain[8].duration, plain[8].shape.lds_bytes, plain[8].shape.grid_size), (None, None, Some(1 << 50)));
    change("ALTER TABLE TABLE_ ADD extdata; UPDATE TABLE_ SET extdata = zeroblob(9000) WHERE id = 2999");
    assert!(rows(&open(&folder)) == plain);
}

#[test]
fn json_that_is_cut_off_gives_its_whole_records() {
    let whole = Recording::of(3).json(0);
    let third = whole.match_indices("dispatch_data").nth(2).unwrap().0;
    let workload = open(folder(&[("7_results.json", &whole[..third + 40])]));
    assert_eq!(values(&workload, "SQ_WAVES"), [Some(1010.0), Some(2010.0)]);
    assert_says(&notes(&workload), &["7_results.json is cut off"]);
}

#[test]
fn json_is_read_however_its_numbers_and_lines_were_saved() {
    let clean = Recording::of(3).json(0);
    let saved =
        clean.replace(":512", ":5.12E+2").replace(":16,", ":\"16\",").replace(":1,", ":1.0,").replace(",\"", ",\r\n\"");
    let read = |text: &str| rows(&open(folder(&[("7_results.json", text)])));
    assert_eq!(read(&format!("\u{feff}// a note\n{saved}\n\n")), read(&clean));
}

#[test]
fn each_group_of_a_kernel_replay_in_json_is_a_pass_of_the_same_dispatches() {
    let recording = Recording::of(3);
    let [mut first, mut second] =
        [0, 1].map(|pass| serde_json::from_str::<serde_json::Value>(&recording.json(pass)).unwrap());
    let (process, other) = (&mut first["rocprofiler-sdk-tool"][0], &mut second["rocprofiler-sdk-tool"][0]);
    // The second group reads SQ_WAVES again, and TCC_MISS.
    process["counters"].as_array_mut().unwrap().push(serde_json::json!({"id": {"handle": 52}, "name": "TCC_MISS"}));
    for record in other["callback_records"]["counter_collection"].as_array_mut().unwrap() {
        record["replay_pass"] = 1.into();
        [1, 3].into_iter().for_each(|at| record["records"][at]["counter_id"]["handle"] = 52.into());
        process["callback_records"]["counter_collection"].as_array_mut().unwrap().push(record.take());
    }
    let workload = open(folder(&[("7_results.json", first.to_string())]));
    assert_eq!(workload.passes.len(), 2);
    assert_eq!(values(&workload, "SQ_WAVES"), [1010.0, 2010.0, 3010.0].map(Some));
    assert_eq!(values(&workload, "TCC_MISS"), [1112.0, 2112.0, 3112.0].map(Some));
}

#[test]
fn a_counter_that_kernel_replay_read_again_is_not_added_to_itself_in_a_database() {
    let folder = folder(&[("7_results.db", Recording::of(1).rocpd(Some(0)))]);
    let again = "INSERT INTO rocpd_pmc_event_0000_ab12 VALUES (NULL, 501, 50, 505), (NULL, 501, 50, 505);
        CREATE TEMP TABLE replay AS SELECT * FROM rocpd_kernel_dispatch;
        UPDATE replay SET id = 2;
        INSERT INTO rocpd_kernel_dispatch_0000_ab12 SELECT * FROM replay";
    rusqlite::Connection::open(folder.path().join("7_results.db")).unwrap().execute_batch(again).unwrap();
    let workload = open(&folder);
    assert_eq!(values(&workload, "SQ_WAVES"), [Some(1010.0)]);
    assert_says(&notes(&workload), &["SQ_WAVES was read more than once"]);
}

#[test]
fn the_samples_of_a_streaming_counter_are_not_its_value_for_the_dispatch() {
    let folder = folder(&[("7_results.db", Recording::of(1).rocpd(Some(0)))]);
    let streamed = "ALTER TABLE rocpd_pmc_event_0000_ab12 ADD COLUMN sample_id INTEGER;
        INSERT INTO rocpd_pmc_event_0000_ab12 VALUES (0, 501, 50, 7, 1)";
    rusqlite::Connection::open(folder.path().join("7_results.db")).unwrap().execute_batch(streamed).unwrap();
    assert_eq!(values(&open(&folder), "SQ_WAVES"), [Some(1010.0)]);
}

#[test]
fn a_process_that_the_kernel_filter_passed_over_stands_beside_the_counted_one() {
    let header = "Process_Id,Dispatch_Id,Kernel_Name,Start_Timestamp,End_Timestamp";
    let counted = format!("{header},Counter_Name,Counter_Value\n7,1,gemm,10,90,A_X,5\n");
    let timed = format!("{header}\n8,1,saxpy,100,110\n");
    let files = [("7_counter_collection.csv", &*counted), ("8_kernel_trace.csv", &timed), ("9_results.json", "")];
    let workload = open(folder(&files));
    assert_eq!(crate::reading::values(&workload, "A_X"), [Some(5.0), None]);
    assert_says(&notes(&workload), &["as empty, damaged", "9_results.json"]);
}

#[test]
fn a_database_that_is_cut_off_within_its_views_gives_its_dispatches() {
    let whole = folder(&[("7_results.db", Recording::of(3).rocpd(None))]);
    let path = whole.path().join("7_results.db");
    let views: String = (0..100).map(|n| format!("CREATE VIEW v{n} AS SELECT '{}';", "x".repeat(200))).collect();
    rusqlite::Connection::open(&path).unwrap().execute_batch(&views).unwrap();
    let bytes = std::fs::read(path).unwrap();
    let workload = open(folder(&[("7_results.db", &bytes[..bytes.len() - 100])]));
    assert_eq!(workload.dispatches.len(), 3);
    assert_says(&notes(&workload), &["is cut off"]);
}

#[test]
fn each_process_that_lacks_most_of_its_ids_counts_as_thinned() {
    let trace = |stride: u64| {
        let row = |at: u64| format!("{},k,{},{}\n", 1 + stride * at, 100 * (at + 1), 100 * (at + 1) + 50);
        format!("Dispatch_Id,Kernel_Name,Start_Timestamp,End_Timestamp\n{}", (0..10).map(row).collect::<String>())
    };
    let files = [("7_kernel_trace.csv", trace(11)), ("8_kernel_trace.csv", trace(2)), ("9_kernel_trace.csv", trace(3))];
    let workload = open(folder(&files));
    // The ids of the first go up to 100, and those of the last to 28. The second lacks only 9 of 19.
    assert_eq!(workload.unrecorded_dispatches, 90 + 18);
    assert_says(&notes(&workload), &["108 more dispatches were launched"]);
}
