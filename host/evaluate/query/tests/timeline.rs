//! What plugins see of a timeline, through WIT 1.1 and as the ranges of WIT 1.0.

use rpc_metrics::Definitions;
use rpc_model::timeline::{Category, Place, Slice, Track};
use rpc_model::{
    Dimensions, Dispatch, DispatchId, Dispatches, KernelNames, Launch, Machine, Nanoseconds, Pass, PassId,
};
use rpc_model::{ProcessId, Timeline, Workload};
use rpc_query::{Filter, Presentation, Report};

/// Each slice lies within the one before it, and the last launches the second dispatch.
fn nested(pass: u32, slices: &[(Category, &str)]) -> Timeline {
    let mut timeline = Timeline::default();
    timeline.pass = PassId(pass);
    let track = timeline.add_track(Track { process: ProcessId(0), place: Place::Thread(7) });
    for (depth, &(category, name)) in (0..).zip(slices) {
        let name = timeline.dictionary.intern(name);
        let slice =
            Slice { correlation: Some(40 + depth), ..Slice::new(track, category, name, depth, Some(90 - depth)) };
        let slice = timeline.push(slice);
        timeline.set_kernel_launcher(1, slice);
    }
    timeline
}

/// Of four dispatches on streams 0 to 3, the filter selects the two of `gemm`. The last has no times.
fn report() -> Report {
    let (mut names, mut dispatches) = (KernelNames::default(), Dispatches::default());
    for (id, kernel) in (0..).zip(["copy(int)", "gemm(float*)", "copy(int)", "gemm(float*)"]) {
        let dimensions = Some(Dimensions { grid: [64, id + 1, 1], workgroup: [64, 1, 1] });
        let launch = Launch { kernel: names.intern(kernel), stream: Some(id), dimensions, ..Launch::default() };
        let (start_ns, duration) = ((id < 3).then_some(100 * (id + 1)), Some(Nanoseconds(10.0)));
        dispatches.push(Dispatch { id: DispatchId(id), launch, start_ns, duration, counted: false });
    }
    let mut workload = Workload::new("test", "test", names, dispatches);
    workload.passes = vec![Pass::default(); 3];
    let (frame, call) = ((Category::PythonFrame, "main"), (Category::RuntimeCall, "launch"));
    let (step, product) = ((Category::Step, "step"), (Category::Operator, "mm"));
    workload.timelines =
        vec![nested(0, &[frame, step, product, call]), nested(2, &[(Category::FreeRange, "epoch"), product])];
    report_of(workload, &Filter { kernel_names: vec!["gemm".parse().unwrap()], ..Filter::default() })
}

fn report_of(workload: Workload, filter: &Filter) -> Report {
    let pack = rpc_pack::flatten([rpc_pack::parse_files(&[("test.yaml", "name: test")]).unwrap().pack]).unwrap();
    let definitions = Definitions::new(pack).unwrap().into();
    Report::new(workload.into(), definitions, &Machine::default(), filter, &[], Presentation::default()).unwrap()
}

#[test]
fn a_filter_removes_no_kernel_slice_and_a_column_says_which_it_selects() {
    let report = report();
    let timeline = report.timeline(0).unwrap();
    let kernels = timeline.slices(&[Category::Kernel], 0, u32::MAX);
    assert_eq!((timeline.info().id_count, kernels.id), (4 + 4, vec![4, 5, 6]));
    assert_eq!((kernels.start, kernels.end), (vec![100, 200, 300], vec![110, 210, 310]));
    assert_eq!(kernels.dispatch, [u64::MAX, 0, u64::MAX]);
    assert_eq!((kernels.parent[1], kernels.correlation[1]), (3, 43));
    assert_eq!(timeline.texts(&[kernels.name[0], kernels.short_name[0], u32::MAX]), ["copy(int)", "copy", ""]);
    assert_eq!(timeline.slices_with_ids(&[3, 0, 7, 99]).parent, [2, u32::MAX]);
    assert!(report.timeline(1).unwrap().slices(&[Category::Kernel], 0, u32::MAX).id.is_empty());
}

#[test]
fn each_selected_dispatch_has_its_stream_its_dimensions_and_its_launcher_in_each_run() {
    let report = report();
    let launches = report.launches(0, 10);
    assert_eq!((launches.stream, launches.grid), (vec![Some(1), Some(3)], vec![Some([64, 2, 1]), Some([64, 4, 1])]));
    let launchers: Vec<_> = report.timelines().map(|timeline| timeline.launchers(0, 10)).collect();
    assert_eq!(launchers, [[Some(3), None], [Some(1), None]]);
}

#[test]
fn the_ranges_of_the_first_contract_are_the_marked_slices_and_equal_texts_have_one_number() {
    let report = report();
    let passes: Vec<_> = report.marked_passes().iter().map(|pass| (pass.number, pass.range_count)).collect();
    assert_eq!(passes, [(0, 2), (2, 2)]);
    let (first, later) = (report.range_batch(0, 0, 10), report.range_batch(2, 0, 10));
    assert_eq!(
        report.range_messages(&[first.message.clone(), later.message.clone()].concat()),
        ["step", "mm", "epoch", "mm"]
    );
    assert_eq!((first.message[1], later.free, first.thread), (later.message[1], vec![true, false], vec![7, 7]));
    assert_eq!(report.innermost_ranges(0, 0, 10), [Some(1), None]);
}

#[test]
fn ranges_that_differ_only_in_their_sequence_numbers_share_a_short_name() {
    let texts = ["mm|seqNr=9|torch", "mm|seqNr=10|torch", "add|seqNr=10|torch", "mm|seqNr=n/a|torch", "step 9"];
    let mut workload = Workload::new("test", "test", KernelNames::default(), Dispatches::default());
    workload.timelines = vec![nested(0, &texts.map(|text| (Category::Range, text)))];
    let report = report_of(workload, &Filter::default());
    let timeline = report.timeline(0).unwrap();
    let ranges = timeline.slices(&[], 0, u32::MAX);
    assert_eq!(timeline.texts(&ranges.name), texts);
    assert_eq!(ranges.short_name[0], ranges.short_name[1]);
    assert_eq!(timeline.texts(&ranges.short_name[1..]), ["mm|seqNr=|torch", "add|seqNr=|torch", texts[3], texts[4]]);
}
