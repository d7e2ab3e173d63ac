//! Times that cannot be true, records that are there twice, and what is no kernel.

use rpc_model::Workload;

use crate::reading::{SYSINFO, assert_says, durations, folder, notes, open, rows, values};
use crate::recording::{Recording, without_header};

const UPTIME_NS: u64 = 500_000_000_000_000;
const STATISTICS: &str = "Name,Calls,TotalDurationNs,AverageNs,Percentage\n";

/// Launches of 100 µs, one after the other in one queue, before `change` has its turn at each one's start and end.
fn table(count: u64, change: impl Fn(u64, [u64; 2]) -> [u64; 2]) -> String {
    let row = |id: u64| {
        let [start, end] = change(id, [UPTIME_NS + 101_000 * id, UPTIME_NS + 101_000 * id + 100_000]);
        format!("{id},1,k,{start},{end}\n")
    };
    format!(
        "Dispatch_Id,Queue_Id,Kernel_Name,Start_Timestamp,End_Timestamp\n{}",
        (1..=count).map(row).collect::<String>()
    )
}

fn trace(table: &str) -> Workload {
    open(folder(&[("7_kernel_trace.csv", table)]))
}

fn untimed(workload: &Workload) -> Vec<String> {
    rows(workload).into_iter().filter(|row| row.duration.is_none()).map(|row| row.id).collect()
}

#[test]
fn a_start_of_zero_is_unknown_unless_the_clock_starts_there() {
    for (count, lost) in [(1, 1), (5, 1), (5, 4)] {
        let workload = trace(&table(count, |id, [start, end]| [if id == lost { 0 } else { start }, end]));
        assert_eq!(untimed(&workload), [lost.to_string()]);
        assert_says(&notes(&workload), &[&format!("Dispatch {lost} (k)"), "the start is 0"]);
    }
    let relative = trace(&table(3, |_, times| times.map(|time| time - UPTIME_NS - 101_000)));
    assert_eq!((durations(&relative), notes(&relative)), (vec![Some(100e3); 3], String::new()));
}

#[test]
fn a_launch_that_encloses_its_neighbours_in_the_queue_loses_its_duration() {
    // The ends are late by some launches, or past all of them.
    for (late, by) in [(&[11][..], 2_000_000), (&[11, 12, 99], 1_600_000_000)] {
        let workload =
            trace(&table(100, |id, [start, end]| [start, end + if late.contains(&id) { by + id } else { 0 }]));
        assert_eq!(untimed(&workload), late.iter().map(u64::to_string).collect::<Vec<_>>());
        assert_says(&notes(&workload), &["11 (k)", "later launches in the same queue"]);
    }
    let early = trace(&table(100, |id, [start, end]| [start - if id == 50 { 9_000_000_000 } else { 0 }, end]));
    assert_eq!(untimed(&early), ["50"]);
    assert_says(&notes(&early), &["Dispatch 50 (k)", "earlier launches"]);
}

#[test]
fn a_slow_launch_and_launches_side_by_side_keep_their_durations() {
    let delay = |id: u64| if id > 1 { 60_000_000_000 } else { 0 };
    let slow = table(20, |id, [start, end]| [start + delay(id), end + delay(id + 1)]);
    let side_by_side = table(20, |id, [start, end]| [start, end + if id % 2 == 1 { 50_000_000 } else { 0 }]);
    let in_another_queue =
        table(20, |id, [start, end]| [start, end + delay(id) * u64::from(id == 5)]).replace("\n5,1,", "\n5,2,");
    let a_little = table(20, |id, [start, end]| [start, end + if id == 19 { 105_000 } else { 0 }]);
    for table in [slow, side_by_side, in_another_queue, a_little] {
        assert_eq!(notes(&trace(&table)), "");
    }
}

#[test]
fn an_impossible_time_in_one_pass_leaves_the_other_passes_time() {
    let (sound, wrong) = (table(3, |_, times| times), table(3, |id, [start, end]| [start * u64::from(id != 2), end]));
    let workload = open(folder(&[SYSINFO, ("pmc_perf_0.csv", &sound), ("pmc_perf_1.csv", &wrong)]));
    assert_eq!(durations(&workload), [Some(100e3); 3]);
    assert_says(&notes(&workload), &["Dispatch 2 (k) of pmc_perf_1.csv"]);
}

#[test]
fn the_queues_of_timestamps_csv_show_the_late_end_that_was_pasted_from_it() {
    let timestamps = table(20, |id, [start, end]| [start, end + if id == 4 { 1_000_000_000 } else { 0 }]);
    let counted = timestamps.replace("Queue_Id", "SQ_WAVES");
    let workload = open(folder(&[SYSINFO, ("pmc_perf.csv", &counted), ("timestamps.csv", &timestamps)]));
    assert_eq!(untimed(&workload), ["4"]);
}

#[test]
fn a_file_that_holds_its_rows_twice_counts_each_once() {
    let counters = "Dispatch_Id,Kernel_Name,Counter_Name,Counter_Value\n1,k,SQ_WAVES,3\n2,k,SQ_WAVES,4\n";
    let twice = |table: &str| trace(&format!("{table}{}", without_header(table)));
    assert_eq!(values(&twice(counters), "SQ_WAVES"), [Some(3.0), Some(4.0)]);
    let workload = twice(&table(2, |_, times| times));
    assert_eq!(durations(&workload), [Some(100e3); 2]);
    assert_says(&notes(&workload), &["Dispatches 1 (k), 2 (k)", "more than once"]);
}

#[test]
fn a_sum_that_lacks_an_instance_or_has_one_twice_is_unknown() {
    let records: String = [1, 1, 2, 3, 3, 4, 4, 4, 5, 5].map(|id| format!("{id},k,SQ_WAVES,8\n")).concat();
    let workload = trace(&format!("Dispatch_Id,Kernel_Name,Counter_Name,Counter_Value\n{records}"));
    assert_eq!(values(&workload, "SQ_WAVES"), [Some(16.0), None, Some(16.0), None, Some(16.0)]);
    assert_says(&notes(&workload), &["Dispatches 2 (k), 4 (k)", "SQ_WAVES"]);
}

#[test]
fn a_barrier_packet_is_no_kernel_in_a_trace_or_in_statistics() {
    let workload = trace(&table(3, |_, times| times).replace("2,1,k", "2,1,<barrier packet>"));
    assert_eq!(rows(&workload).into_iter().map(|row| row.id).collect::<Vec<_>>(), ["1", "3"]);
    let table = format!("{STATISTICS}<barrier packet>,2,6000000,3000000,60\nk,4,4000000,1000000,40\n");
    let workload = open(folder(&[("results.stats.csv", table)]));
    assert_eq!(workload.kernel_totals.iter().map(|it| workload.kernels.name(it.kernel)).collect::<Vec<_>>(), ["k"]);
    assert_says(&notes(&workload), &["left out: 2, of 6.000 ms"]);
}

#[test]
fn statistics_show_lost_rows_wrong_totals_and_a_start_of_zero() {
    let read = |rows: &str| open(folder(&[("results.stats.csv", format!("{STATISTICS}{rows}"))]));
    assert_says(&notes(&read("k,4,4000,1000,40\n")), &["add up to 40.0"]);
    assert_says(&notes(&read("k,4,400,1000,100\n")), &["the total of k"]);
    let days = read(&format!("k,2,{UPTIME_NS},{},100\n", UPTIME_NS / 2));
    assert_eq!(days.kernel_totals[0].timed, 0);
    assert_says(&notes(&days), &["more than a day"]);
}

#[test]
fn a_counter_is_the_mean_of_the_replays_that_a_database_marks() {
    let folder = folder(&[("7_results.db", Recording::of(2).rocpd(Some(0)))]);
    // The second group begins with the counter that ended the first, and is written after another dispatch's values.
    let again = r#"ALTER TABLE rocpd_pmc_event_0000_ab12 ADD COLUMN extdata DEFAULT '{}';
        INSERT INTO rocpd_pmc_event_0000_ab12 VALUES (NULL, 502, 51, 1000, '{"replay_pass": 1}'),
            (NULL, 502, 51, 1000, '{"replay_pass": 1}'), (NULL, 501, 51, 600, '{"replay_pass": 1}'),
            (NULL, 501, 51, 400, '{"replay_pass": 1}')"#;
    rusqlite::Connection::open(folder.path().join("7_results.db")).unwrap().execute_batch(again).unwrap();
    let workload = open(&folder);
    assert_eq!(values(&workload, "GRBM_GUI_ACTIVE"), [Some((1012.0 + 1000.0) / 2.0), Some((2012.0 + 2000.0) / 2.0)]);
    assert_eq!((values(&workload, "SQ_WAVES"), notes(&workload)), (vec![Some(1010.0), Some(2010.0)], String::new()));
}
