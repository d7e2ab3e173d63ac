//! A folder of many processes: one that is broken costs only itself, and what is not read is named.

use crate::reading::{SYSINFO, assert_says, folder, notes, open, refusal, rows, values};
use crate::recording::Recording;

const COUNTERS: &str = "Process_Id,Dispatch_Id,Kernel_Name,Counter_Name,Counter_Value\n";

#[test]
fn a_broken_process_costs_only_itself_in_each_of_rocprofv3s_formats() {
    let (recording, good) = (Recording::of(2), Recording::of(3).trace().into_bytes());
    for (name, broken) in [
        ("8_kernel_trace.csv", Vec::new()),
        ("8_kernel_trace.csv", recording.trace().replace(",512,", ",5l2,").into_bytes()),
        ("8_kernel_trace.csv.gz", b"\x1f\x8bnot deflate at all".to_vec()),
        ("8_counter_collection.csv", format!("{COUNTERS}8,1,k,A_X,1,2\n").into_bytes()),
        ("8_results.json", recording.json(0).replace("\"agents\":", "\"agents\"?").into_bytes()),
        ("8_results.db", b"no database".to_vec()),
        ("8_pc_sampling_host_trap.csv", b"Exec_Mask,Instruction\n1,s_nop\n".to_vec()),
    ] {
        let workload = open(folder(&[("7_kernel_trace.csv", &good), (name, &broken)]));
        assert_eq!(rows(&workload).len(), 3, "{name}");
        assert_says(&notes(&workload), &["One process is left out", name]);
        assert_says(&refusal(folder(&[(name, &broken)])), &[name]);
    }
    let statistics = [("7_kernel_stats.csv", "Name,Calls,TotalDurationNs\nk,2,10\n"), ("8_kernel_stats.csv", "")];
    let workload = open(folder(&statistics));
    assert_eq!(workload.kernel_totals[0].count, 2);
    assert_says(&notes(&workload), &["8_kernel_stats.csv: the file is empty"]);
}

#[test]
fn a_broken_file_gives_way_to_another_format_and_broken_agents_cost_only_the_gpu() {
    let trace = Recording::of(3).trace();
    let workload = open(folder(&[("7_results.db", "?"), ("7_kernel_trace.csv", &trace), ("7_agent_info.csv", "")]));
    assert_eq!(rows(&workload).len(), 3);
    assert_says(&notes(&workload), &["7_results.db", "7_agent_info.csv: the file is empty"]);
}

#[test]
fn the_processes_after_a_broken_one_keep_their_own_counters() {
    let table = |pid: u32, counter: &str| format!("{COUNTERS}{pid},1,k,{counter},{pid}\n");
    for [first, second] in [["pmc_1/", "pmc_2/"], ["", ""]] {
        let files = [
            (format!("{first}10_counter_collection.csv"), table(10, "A_X")),
            (format!("{first}11_counter_collection.csv"), table(11, "A_X")),
            (format!("{second}20_counter_collection.csv"), String::new()),
            (format!("{second}21_counter_collection.csv"), table(21, "B_X")),
        ];
        let workload = open(folder(&files.each_ref().map(|(name, text)| (name.as_str(), text))));
        assert_eq!(
            (values(&workload, "A_X"), values(&workload, "B_X")),
            (vec![Some(10.0), Some(11.0)], vec![None, Some(21.0)])
        );
    }
}

#[test]
fn an_empty_file_of_a_process_that_no_other_pass_has_shifts_nothing() {
    let workload = open(folder(&[
        ("pmc_1/11_counter_collection.csv", format!("{COUNTERS}11,1,k,A_X,1\n")),
        ("pmc_2/20_counter_collection.csv", String::new()),
        ("pmc_2/21_counter_collection.csv", format!("{COUNTERS}21,1,k,B_X,2\n")),
    ]));
    assert_eq!(values(&workload, "B_X"), [Some(2.0)]);
}

#[test]
fn a_broken_pass_of_a_workload_costs_only_its_counters() {
    let recording = Recording::of(1);
    let of_tables =
        [("results_pmc_perf_0.csv", recording.long(0).into_bytes()), ("results_pmc_perf_1.csv", b"?".to_vec())];
    let of_databases = [("pmc_perf_0_40.db", recording.rocpd(Some(0))), ("pmc_perf_1_41.db", b"?".to_vec())];
    for [whole, broken] in [of_tables, of_databases] {
        let name = broken.0;
        let workload = open(folder(&[(SYSINFO.0, SYSINFO.1.into()), whole, broken]));
        assert_eq!(values(&workload, "SQ_WAVES"), [Some(1010.0)]);
        assert_says(&notes(&workload), &["is left out", name]);
    }
}

/// The files of release 3.11 for a process that launched four kernels, and counted the fourth and the second.
fn process_of_3_11(pid: u32) -> Vec<(String, String)> {
    let dispatches = [1, 2, 3, 4].map(|id| format!("{id},2,7,{id}00,{id}50\n")).concat();
    let tables = [
        ("counters", format!("dispatch_id,counter_name,counter_value\n4,A_X,{pid}4\n2,A_X,{pid}2\n")),
        ("dispatch", format!("dispatch_id,gpu_id,kernel_id,start_timestamp,end_timestamp\n{dispatches}")),
        ("kernel_symbols", "kernel_id,kernel_name\n7,k\n".to_owned()),
        ("agents", "node_id,name\n2,gfx942\n".to_owned()),
    ];
    tables.map(|(kind, text)| (format!("{kind}_pmc_perf_0_{pid}.csv"), text)).into()
}

#[test]
fn release_3_11_numbers_its_counted_dispatches_and_skips_a_process_that_lacks_a_file() {
    let mut files = [10, 9, 11, 12].map(process_of_3_11).concat();
    files.retain(|(name, _)| name != "kernel_symbols_pmc_perf_0_11.csv" && name != "counters_pmc_perf_0_12.csv");
    let workload = open(folder(&files.iter().map(|(name, text)| (name.as_str(), text)).collect::<Vec<_>>()));
    let read: Vec<_> = rows(&workload).into_iter().map(|row| format!("{}={}", row.id, row.counters["A_X"])).collect();
    assert_eq!(read, ["0:1=92", "0:2=94", "1:3=102", "1:4=104"]);
    assert_says(&notes(&workload), &["kernel_symbols_pmc_perf_0_11.csv", "dispatch_pmc_perf_0_12.csv"]);
}

#[test]
fn a_known_file_that_is_not_read_is_named() {
    let folder = folder(&[
        ("7_kernel_trace.csv", Recording::of(2).trace()),
        ("7_counter_collection.csv", format!("{COUNTERS}7,1,gemm,A_X,1\n")),
        ("7_memory_allocation_trace.csv", "Kind,Operation,Start_Timestamp,End_Timestamp\nMEMORY,FREE,1,2\n".into()),
        ("7_spm_counter_collection_trace.csv", format!("{COUNTERS}7,1,gemm,B_X,1\n")),
        ("8_kernel_stats.csv", "Name,Calls,TotalDurationNs\nk,2,10\n".into()),
    ]);
    let unread =
        ["allocations (7_memory_allocation_trace.csv)", "streamed counters (7_spm_counter_collection_trace.csv)"];
    let (whole, one) = (open(&folder), open(folder.path().join("7_kernel_trace.csv")));
    assert_eq!(whole.counters.columns().len(), 1);
    assert_says(&notes(&whole), &[unread[0], unread[1], "no trace, and are left out: 8_kernel_stats.csv"]);
    assert_says(&notes(&one), &[unread[0], unread[1], "also wrote 7_counter_collection.csv"]);
}

#[test]
fn a_broken_rank_of_rpc_profile_costs_only_itself() {
    let released = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../tests/released/0.1/inputs/ranks");
    let whole = rows(&open(format!("{released}/1")));
    let process = "multiplexed/node1-24388";
    for file in ["rpc-workload.json", &format!("{process}/status.json"), &format!("{process}/counter_values.table")] {
        let copy = tempfile::tempdir().unwrap();
        let copied = std::process::Command::new("cp").arg("-rT").arg(released).arg(copy.path()).status();
        assert!(copied.unwrap().success());
        std::fs::write(copy.path().join("0").join(file), "what another program wrote over it, at some length").unwrap();
        let workload = open(&copy);
        assert_eq!(rows(&workload), whole, "{file}");
        assert_says(&notes(&workload), &["is left out", file]);
    }
}
