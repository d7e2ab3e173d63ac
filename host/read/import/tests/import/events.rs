//! rocprofv3's calls and copies, launches' dimensions and streams, and the times that a timeline shows.

use rpc_model::timeline::{Category, Times};
use rpc_model::{Dimensions, Workload};

use crate::event_inputs::{self, UPLOAD, tables};
use crate::reading::{assert_says, durations, folder, launch_paths, notes, open, transfers};

/// The copy goes to the second GPU.
fn assert_read(workload: &Workload, size: &str) {
    assert_eq!(launch_paths(workload), ["hipLaunchKernel < ncclAllReduce"], "{}", notes(workload));
    assert_eq!(
        transfers(workload),
        [format!("{UPLOAD} < hipMemcpy, GPU Some(1), 12 to 18, {size}direction=host_to_device")]
    );
    let (timeline, launch) = (&workload.timelines[0], workload.dispatches.launch(0));
    assert_eq!(
        timeline.categories().collect::<Vec<_>>(),
        [Category::CollectiveCall, Category::RuntimeCall, Category::Copy]
    );
    assert_eq!(
        (launch.stream, launch.dimensions),
        (Some(5), Some(Dimensions { grid: [1, 2048, 1], workgroup: [16, 4, 4] }))
    );
    assert_eq!(notes(workload), "");
}

#[test]
fn csv_tables_give_calls_copies_and_the_launch_of_each_kernel() {
    let folder = folder(&tables());
    assert_read(&open(&folder), "");
    assert_read(&open(folder.path().join("7_kernel_trace.csv")), "");
    assert_eq!(open(&folder).timelines[0].times, Times::Real);
}

#[test]
fn a_trace_beside_the_counters_of_its_run_is_known_to_be_serialised() {
    let mut files = tables();
    files.push((
        "7_counter_collection.csv",
        "Dispatch_Id,Kernel_Name,Counter_Name,Counter_Value\n1,k,SQ_WAVES,1\n".into(),
    ));
    assert_eq!(open(folder(&files).path().join("7_kernel_trace.csv")).timelines[0].times, Times::Serialised);
}

#[test]
fn a_copy_without_times_is_left_out_with_a_warning() {
    let mut files = tables();
    files[4].1 = files[4].1.replace(",12,18", ",0,18");
    let workload = open(folder(&files));
    assert!(transfers(&workload).is_empty());
    assert_says(&notes(&workload), &["1 of the calls and copies"]);
}

#[test]
fn a_row_of_totals_is_no_copy() {
    let mut files = tables();
    files[4].1 += "Total,,,,,,12,18\n";
    assert_read(&open(folder(&files)), "");
}

#[test]
fn json_gives_the_same_events_and_the_size_of_a_copy() {
    assert_read(&open(folder(&[("7_results.json", event_inputs::json())])), "bytes=4096 ");
}

#[test]
fn a_database_of_schema_3_or_4_gives_the_same_events() {
    for is_schema_4 in [false, true] {
        assert_read(&open(folder(&[("7_results.db", event_inputs::rocpd(is_schema_4))])), "bytes=4096 ");
    }
}

#[test]
fn a_timeline_keeps_the_first_runs_own_durations_where_dispatches_have_medians() {
    // The second is too long for a float of 32 bits.
    let pass = |counter: &str, [first, second]: [u64; 2]| {
        let row = |id: u64, start: u64, duration: u64| format!("{id},k,{start},{},{counter},1\n", start + duration);
        let header = "Dispatch_Id,Kernel_Name,Start_Timestamp,End_Timestamp,Counter_Name,Counter_Value";
        format!("{header}\n{}{}", row(1, 1000, first), row(2, 1000 + first, second))
    };
    let workload = open(folder(&[
        ("pmc_1/7_counter_collection.csv", pass("SQ_A", [100, 100_000_001])),
        ("pmc_2/8_counter_collection.csv", pass("SQ_B", [300, 100_000_003])),
    ]));
    assert_eq!(durations(&workload), [Some(200.0), Some(100_000_002.0)]);
    assert_eq!([0, 1].map(|row| workload.kernel_interval(row)), [Some((1000, 1100)), Some((1100, 100_001_101))]);
    assert_eq!(workload.timelines[0].times, Times::Serialised);
}

#[test]
fn a_workload_of_release_0_1_has_the_dimensions_of_its_launches() {
    let workload = open(concat!(env!("CARGO_MANIFEST_DIR"), "/../../../tests/released/0.1/inputs/ranks"));
    for launch in workload.dispatches.launches() {
        assert_eq!(launch.dimensions.map(|it| it.grid.iter().product()), Some(launch.shape.grid_size.unwrap()));
    }
}
