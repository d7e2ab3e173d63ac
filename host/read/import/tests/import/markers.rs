//! Marker ranges in each format, and the dispatches that were launched in them.

use rpc_model::Workload;
use rpc_model::timeline::{Category, Place};
use serde_json::{Value, json};

use crate::reading::{assert_says, folder, notes, open, refusal, rows};
use crate::recording::{Recording, gzip};

const CALLS: &str = "Domain,Function,Process_Id,Thread_Id,Correlation_Id,Start_Timestamp,End_Timestamp\n";
const TRACE: &str = "Kind,Dispatch_Id,Kernel_Name,Correlation_Id,Start_Timestamp,End_Timestamp\n";

/// Text, operation, correlation id, start and end, in the order in which they ended.
const MARKERS: [(&str, i64, i64, i64, i64); 4] =
    [("mark", 0, 12, 25, 25), ("inner, first", 1, 11, 20, 30), ("outer", 1, 10, 10, 90), ("by id", 2, 15, 95, 99)];
/// The runtime's launch in `outer`, after `inner` ended.
const LAUNCH: (i64, i64) = (13, 40);
/// Of dispatches 1 to 3.
const CORRELATIONS: [i64; 3] = [11, 13, 14];

/// For each dispatch, the range in which a pass launched it.
fn launchers(workload: &Workload, pass: u32) -> Vec<Option<&str>> {
    let timeline = workload.timelines.iter().find(|timeline| timeline.pass.0 == pass).unwrap();
    let parents = timeline.parents();
    let range = |row| parents.upwards(timeline.kernel_launcher(row)?).find(|&id| timeline.category(id).is_marked());
    (0..workload.dispatches.len() as u32)
        .map(|row| Some(timeline.dictionary.text(timeline.get(range(row)?).name)))
        .collect()
}

fn assert_joined(workload: &Workload, last_kind: Category) {
    assert_eq!(launchers(workload, 0), [Some("inner, first"), Some("outer"), None], "{}", notes(workload));
    let timeline = &workload.timelines[0];
    assert!(timeline.tracks().iter().all(|track| track.place == Place::Thread(8)));
    let ranges = timeline.ids().map(|id| timeline.get(id)).filter(|slice| slice.category.is_marked());
    let read: Vec<_> = ranges.map(|range| (range.start, range.end.unwrap(), range.category)).collect();
    assert_eq!(read, [(10, 90, Category::Range), (20, 30, Category::Range), (95, 99, last_kind)]);
}

pub fn tables() -> Vec<(&'static str, String)> {
    let marker = |(text, _, id, start, end)| format!("MARKER_CORE_RANGE_API,\"{text}\",7,8,{id},{start},{end}\n");
    let dispatch = |id: usize| format!("K,{id},k,{},{id}00,{id}50\n", CORRELATIONS[id - 1]);
    let others = "MARKER_CONTROL_API,roctxProfilerPause,7,8,1,1,2\nMARKER_CORE_RANGE_API,roctxGetThreadId,7,8,2,3,4\n";
    vec![
        ("7_marker_api_trace.csv", format!("{CALLS}{others}{}", MARKERS.map(marker).concat())),
        ("7_kernel_trace.csv", format!("{TRACE}{}", [3, 1, 2].map(dispatch).concat())),
        ("7_hip_api_trace.csv", format!("{CALLS}HIP_RUNTIME_API,hipLaunchKernel,7,8,{},{},45\n", LAUNCH.0, LAUNCH.1)),
    ]
}

#[test]
fn a_dispatch_is_joined_to_its_range_by_id_or_through_its_launch_in_csv() {
    let folder = folder(&tables());
    assert_joined(&open(&folder), Category::Range);
    assert_joined(&open(folder.path().join("7_kernel_trace.csv")), Category::Range);
}

#[test]
fn rocpd_convert_keeps_ranges_and_launches_in_one_file_of_regions() {
    let [(_, markers), (_, trace), (_, launches)] = <[_; 3]>::try_from(tables()).unwrap();
    let regions = markers + launches.strip_prefix(CALLS).unwrap();
    let folder = folder(&[("out_regions_trace.csv", regions), ("out_kernel_trace.csv", trace)]);
    assert_joined(&open(&folder), Category::Range);
    assert_joined(&open(folder.path().join("out_kernel_trace.csv")), Category::Range);
}

#[test]
fn json_gives_the_same_ranges_whether_its_texts_come_first_or_last() {
    let mut document: Value = serde_json::from_str(&Recording::of(3).json(0)).unwrap();
    let call = |operation: i64, id: i64, start: i64, end: i64| {
        json!({"operation": operation, "thread_id": 8, "correlation_id": {"internal": id, "external": 0},
            "start_timestamp": start, "end_timestamp": end})
    };
    let records = &mut document["rocprofiler-sdk-tool"][0]["buffer_records"];
    records["marker_api"] = json!(MARKERS.map(|(_, operation, id, start, end)| call(operation, id, start, end)));
    records["hip_api"] = json!([call(200, LAUNCH.0, LAUNCH.1, 45)]);
    for (row, id) in CORRELATIONS.into_iter().enumerate() {
        records["kernel_dispatch"][row]["correlation_id"] = json!({"internal": id});
    }
    let texts = json!({"marker_api": MARKERS.map(|(text, _, id, ..)| json!({"key": id, "value": text}))});
    let process = document["rocprofiler-sdk-tool"][0].to_string();
    let fields = &process[1..process.len() - 1];
    for fields in [format!("\"strings\":{texts},{fields}"), format!("{fields},\"strings\":{texts}")] {
        let text = format!("{{\"rocprofiler-sdk-tool\":[{{{fields}}}]}}");
        assert_joined(&open(folder(&[("7_results.json", text)])), Category::FreeRange);
    }
}

#[test]
fn a_database_of_schema_3_or_4_gives_the_same_ranges_and_dispatches() {
    let folder = folder(&[("7_results.db", Recording::of(3).rocpd(Some(0)))]);
    let mut sql = include_str!("rocpd_markers.sql").to_owned();
    let marker = |(text, operation, id, start, end)| (json!({"message": text}), 10, operation, id, start, end);
    let regions = MARKERS.map(marker).into_iter().chain([(json!({}), 11, 12, LAUNCH.0, LAUNCH.1, 45)]);
    for (message, category, name, id, start, end) in regions {
        sql += &format!("INSERT INTO rocpd_event_UUID VALUES ({id} + 100, {category}, {id}, 0, '{message}');");
        sql += &format!("INSERT INTO rocpd_region_UUID VALUES ({id}, 1, {start}, {end}, {name}, {id} + 100);");
    }
    for (event, id) in (501..).zip(CORRELATIONS) {
        sql += &format!("INSERT INTO rocpd_event_UUID VALUES ({event}, 13, {id}, 0, '{{}}');");
    }
    let database = rusqlite::Connection::open(folder.path().join("7_results.db")).unwrap();
    let change = |sql: &str| database.execute_batch(&sql.replace("UUID", "0000_ab12")).unwrap();
    change(&sql);
    assert_joined(&open(&folder), Category::FreeRange);
    let of_schema_3 = rows(&open(&folder));

    change(include_str!("rocpd_4.sql"));
    assert_joined(&open(&folder), Category::FreeRange);
    assert_eq!(rows(&open(&folder)), of_schema_3);

    change("DROP TABLE rocpd_timestamp_UUID; UPDATE rocpd_metadata_UUID SET value = '4.1.0'");
    assert_says(&refusal(&folder), &["7_results.db", "rocpd schema 4.1.0", "rocpd convert"]);
}

#[test]
fn a_workload_has_ranges_for_each_pass_and_process_whatever_it_numbers_its_dispatches() {
    let header = "GUID,Correlation_Id,Dispatch_ID,Kernel_Name,Start_Timestamp,End_Timestamp,Counter_Name,Counter_Value";
    let counters = |pass: u32, first_id: u32| {
        let row = |guid, id: u32| format!("{guid},5,{},k,{pass}{id}00,{pass}{id}50,SQ_PASS{pass},1\n", first_id + id);
        gzip(format!("{header}\n{}{}", row("aa", 0), row("bb", 1)))
    };
    let markers = |pass: u32| {
        gzip(format!(
            "Domain,Function,Process_Id,Thread_Id,Correlation_Id,GUID,Start_Timestamp,End_Timestamp,Backend\n\
             MARKER_CORE_RANGE_API,b{pass},2,2,5,bb,1,9,triton\nMARKER_CORE_RANGE_API,a{pass},1,1,5,aa,1,9,unknown\n"
        ))
    };
    let workload = open(folder(&[
        ("sysinfo.csv", crate::recording::SYSINFO.into()),
        ("results_pmc_perf_0.csv.gz", counters(1, 0)),
        ("results_pmc_perf_1.csv.gz", counters(2, 0)),
        ("ml_api_trace_pmc_perf_0_marker_api_trace.csv.gz", markers(1)),
        ("ml_api_trace_pmc_perf_0_counter_collection.csv.gz", counters(1, 1)),
        ("ml_api_trace_pmc_perf_1_marker_api_trace.csv.gz", markers(2)),
    ]));
    assert_eq!(launchers(&workload, 0), [Some("a1"), Some("b1|triton")], "{}", notes(&workload));
    assert_eq!(launchers(&workload, 1), [Some("a2"), Some("b2|triton")]);
}

#[test]
fn damaged_ranges_cost_only_the_ranges() {
    for (file, from, to, says) in [
        (0, ",20,30", ",soon,30", "7_marker_api_trace.csv: line 5, column Start_Timestamp"),
        (0, "Thread_Id", "Other", "the column Thread_Id is missing"),
        (1, "Correlation_Id", "Tid", "no header with the column Correlation_Id"),
    ] {
        let mut files = tables();
        files[file].1 = files[file].1.replace(from, to);
        let workload = open(folder(&files));
        assert_eq!((workload.dispatches.len(), workload.timelines[0].is_marked()), (3, false));
        assert_says(&notes(&workload), &["ranges are left out", says]);
    }
}

#[test]
fn a_range_without_times_is_counted_in_a_warning_and_a_mark_is_not() {
    assert!(!notes(&open(folder(&tables()))).contains("marker ranges"));
    for times in [",,30", ",30,20", ",,"] {
        let mut files = tables();
        files[0].1 = files[0].1.replace(",20,30", times);
        let workload = open(folder(&files));
        assert_eq!(launchers(&workload, 0), [None, Some("outer"), None]);
        assert_says(&notes(&workload), &["1 of the marker ranges"]);
    }
}
