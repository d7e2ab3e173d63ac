//! Passes are joined by identity, and times that were pasted in by position are repaired.

use crate::reading::{SYSINFO, assert_says, durations, folder, notes, open, rows, values};

const WIDE: &str = "Dispatch_ID,Kernel_Name,Grid_Size,Start_Timestamp,End_Timestamp";
const LONG: &str = "Dispatch_ID,Kernel_Name,Grid_Size,Start_Timestamp,End_Timestamp,Counter_Name,Counter_Value\n";

#[test]
fn passes_that_launch_in_another_order_are_joined_by_kernel_shape_and_occurrence() {
    let first = format!("{WIDE},A_X\n0,a,64,0,10,1\n1,b,64,0,20,2\n2,a,128,0,30,3\n3,a,64,0,40,4\n");
    let second = format!("{WIDE},B_X\n0,a,128,0,30,30\n1,a,64,0,10,10\n2,a,64,0,40,40\n3,b,64,0,20,20\n");
    let workload = open(folder(&[SYSINFO, ("pmc_perf_0.csv", &first), ("pmc_perf_1.csv", &second)]));
    assert_eq!(values(&workload, "B_X"), [10.0, 20.0, 30.0, 40.0].map(Some));
    assert_eq!(notes(&workload), "");
}

#[test]
fn appended_passes_that_each_have_their_own_guid_are_passes_and_not_processes() {
    let rows = "a,0,k,64,5,10,A_X,1\na,1,k,64,15,20,A_X,2\nb,0,k,64,105,110,B_X,10\nb,1,k,64,115,120,B_X,20\n";
    let workload = open(folder(&[SYSINFO, ("pmc_perf.csv", &format!("GUID,{LONG}{rows}"))]));
    assert_eq!(values(&workload, "A_X"), [Some(1.0), Some(2.0)]);
    assert_eq!(values(&workload, "B_X"), [Some(10.0), Some(20.0)]);
}

#[test]
fn what_does_not_match_is_reported_and_left_without_counters() {
    let first = format!("{WIDE},A_X\n0,a,64,0,10,1\n1,tuned,64,0,20,2\n");
    let second = format!("{WIDE},B_X\n0,tuned,512,0,20,20\n1,a,64,0,10,10\n");
    let workload =
        open(folder(&[SYSINFO, ("pmc_perf_0.csv", &first), ("pmc_perf_1.csv", &second), ("pmc_perf_2.csv", "")]));
    assert_eq!(values(&workload, "B_X"), [Some(10.0), None]);
    assert_says(
        &notes(&workload),
        &["pmc_perf_1.csv lacks 1 and has 1 others", "tuned", "No dispatch was recorded in pmc_perf_2.csv"],
    );
}

#[test]
fn a_duration_is_the_median_over_the_passes_that_know_it() {
    let passes = "1,k,64,100,110,A_X,1\n1,k,64,200,290,B_X,1\n1,k,64,300,320,C_X,1\n1,k,64,400,400,D_X,1\n";
    let workload = open(folder(&[SYSINFO, ("pmc_perf.csv", &format!("{LONG}{passes}"))]));
    assert_eq!(durations(&workload), [Some(20.0)]);
    assert_eq!(
        workload.passes.iter().map(|pass| pass.durations_ns.clone()).collect::<Vec<_>>(),
        [vec![10.0], vec![90.0], vec![20.0], vec![]]
    );
}

#[test]
fn a_long_file_gives_its_passes_however_its_rows_are_sorted() {
    let rows = [
        "1,k,64,10,20,A_X,1",
        "1,k,64,10,20,B_X,2",
        "2,k,64,30,40,A_X,3",
        "2,k,64,30,40,B_X,4",
        "1,k,64,50,60,C_X,5",
        "2,k,64,70,80,C_X,6",
    ];
    for order in [[0, 1, 2, 3, 4, 5], [0, 1, 4, 2, 3, 5], [0, 2, 4, 5, 1, 3], [5, 4, 3, 2, 1, 0]] {
        let workload =
            open(folder(&[SYSINFO, ("pmc_perf.csv", &format!("{LONG}{}\n", order.map(|row| rows[row]).join("\n")))]));
        let read = ["A_X", "B_X", "C_X"].map(|counter| values(&workload, counter));
        assert_eq!(read, [[1.0, 3.0], [2.0, 4.0], [5.0, 6.0]].map(|pair| pair.map(Some).to_vec()), "{order:?}");
        assert_eq!(workload.passes.len(), 2, "{order:?}");
    }
}

#[test]
fn a_multiplexed_pass_keeps_its_gaps() {
    let turns = "1,k,64,10,20,A_X,1\n2,k,64,30,40,B_X,2\n3,k,64,50,60,A_X,3\n";
    let workload = open(folder(&[SYSINFO, ("results_pmc_perf_0.csv", &format!("{LONG}{turns}"))]));
    assert_eq!(values(&workload, "A_X"), [Some(1.0), None, Some(3.0)]);
    assert_eq!(values(&workload, "B_X"), [None, Some(2.0), None]);
}

#[test]
fn processes_are_matched_by_start_order_though_their_pids_change() {
    let first = format!("{WIDE},PID,A_X\n0,k,64,0,10,1001,2\n0,k,64,0,10,999,1\n");
    let second = format!("{WIDE},PID,B_X\n0,k,64,0,10,70,10\n0,k,64,0,10,71,20\n");
    let workload = open(folder(&[SYSINFO, ("pmc_perf_0.csv", &first), ("pmc_perf_1.csv", &second)]));
    let read: Vec<_> = rows(&workload).iter().map(|row| format!("{} {:?}", row.id, row.counters.values())).collect();
    assert_eq!(read, ["0:0 [1.0, 10.0]", "1:0 [2.0, 20.0]"]);
}

#[test]
fn per_process_files_join_within_their_process_and_count_idle_gpus() {
    let dispatch = "dispatch_id,gpu_id,kernel_id,grid_size,start_timestamp,end_timestamp\n";
    let (counters, symbols) = ("dispatch_id,counter_id,counter_name,counter_value\n", "kernel_id,kernel_name\n");
    let agents = "node_id,name\n0,EPYC\n4,gfx942\n2,gfx942\n3,gfx942\n".to_owned();
    let workload = open(folder(&[
        ("counters_p_100.csv", format!("{counters}1,0,A_X,1.23457e+06\n1,0,A_X,30\n")),
        ("dispatch_p_100.csv", format!("{dispatch}1,4,5,64,0,10\n2,4,5,64,20,30\n")),
        ("kernel_symbols_p_100.csv", format!("{symbols}5,late.kd\n")),
        ("agents_p_100.csv", agents.clone()),
        ("counters_p_99.csv", format!("{counters}1,0,A_X,7\n")),
        ("dispatch_p_99.csv", format!("{dispatch}1,3,5,64,0,10\n")),
        ("kernel_symbols_p_99.csv", format!("{symbols}5,early.kd\n")),
        ("agents_p_99.csv", agents),
    ]));
    let read: Vec<_> =
        rows(&workload).into_iter().map(|row| (row.id, row.kernel, row.gpu, row.counters["A_X"])).collect();
    assert_eq!(
        read,
        [("0:1".into(), "early".into(), Some(1), 7.0), ("1:2".into(), "late".into(), Some(2), 1_234_600.0)]
    );
    assert_says(&notes(&workload), &["1 dispatches were timed but not counted"]);
}

#[test]
fn timestamps_that_were_pasted_in_by_position_are_repaired() {
    let timestamps = format!("{WIDE}\n0,a,64,100,110\n1,dropped,64,200,950\n2,b,64,1000,1240\n");
    let joined = format!("{WIDE},A_X\n0,a,64,100,110,1\n2,b,64,200,950,2\n");
    let workload = open(folder(&[SYSINFO, ("pmc_perf.csv", &joined), ("timestamps.csv", &timestamps)]));
    assert_eq!(durations(&workload), [Some(10.0), Some(240.0)]);
    assert_says(
        &notes(&workload),
        &["Repaired the timestamps of 1 of the 2 dispatches", "1 of the 3 dispatches", "75.0%"],
    );
}

#[test]
fn timestamps_that_count_from_one_are_matched_by_occurrence() {
    let timestamps = format!("{WIDE}\n1,k,64,100,110\n3,k,64,300,330\n2,k,64,200,220\n");
    let joined = format!("{WIDE},A_X\n0,k,64,100,110,1\n1,k,64,300,330,2\n2,k,64,200,220,3\n");
    let workload = open(folder(&[SYSINFO, ("pmc_perf.csv", &joined), ("timestamps.csv", &timestamps)]));
    assert_eq!(durations(&workload), [10.0, 20.0, 30.0].map(Some));
}

#[test]
fn durations_that_are_not_positive_or_were_rounded_away_are_unknown() {
    let times = [
        ("5,5", None),
        ("9,5", None),
        (",", None),
        ("8.1097E+14,8.1097E+14", None),
        ("8.1097E+14,8.10971E+14", None),
        ("810970000000000.0,810971000000000.0", None),
        ("1.0E+06,1.5E+06", Some(500_000.0)),
        ("1.3386742234691895E+16,1.3386742234700548E+16", Some(8653.0)),
        ("1248227792617386.5,1248227792639148.75", Some(21762.25)),
    ];
    let table: String = times.iter().enumerate().map(|(id, (times, _))| format!("{id},k,64,{times},1\n")).collect();
    let workload = open(folder(&[SYSINFO, ("pmc_perf.csv", &format!("{WIDE},A_X\n{table}"))]));
    assert_eq!(durations(&workload), times.map(|(_, duration)| duration));
}

#[test]
fn timestamps_that_a_spreadsheet_cut_to_15_digits_get_a_warning() {
    let table = |last_digits: &str| {
        let rows =
            (1..=3).map(|id| format!("{id},k,64,133867422346{id}18{last_digits},133867422346{id}95{last_digits},1\n"));
        open(folder(&[SYSINFO, ("pmc_perf.csv", &format!("{WIDE},A_X\n{}", rows.collect::<String>()))]))
    };
    assert_says(&notes(&table("00")), &["pmc_perf.csv", "off by 100 ns"]);
    assert_eq!(notes(&table("40")), "");
}

#[test]
fn a_kernel_that_was_renamed_in_one_file_keeps_its_times() {
    let (timestamps, joined) = (format!("{WIDE}\n0,_Z1fv,64,100,110\n"), format!("{WIDE},A_X\n0,f(),64,100,110,1\n"));
    let workload = open(folder(&[SYSINFO, ("pmc_perf.csv", &joined), ("timestamps.csv", &timestamps)]));
    assert_eq!((durations(&workload), notes(&workload)), (vec![Some(10.0)], String::new()));
}
