//! Calls into HIP and RCCL, and copies.

use crate::run::{Recorded, Run};
use rpc_tool_protocol::calls::{Call, Direction, Function, Library, MemoryCopy};
use rpc_tool_protocol::markers::{Markers, Range};
use rpc_tool_protocol::{ProblemKind, State, Task};

pub fn tracing_calls() -> Run {
    let mut run = Run::new(Task::Trace);
    run.request.traces_calls = true;
    run
}

/// In the order in which they returned.
fn calls(recorded: &Recorded) -> Vec<(Function, Call)> {
    let functions = &recorded.functions;
    let with_function = |call: Call| (functions.iter().find(|it| it.id == call.function_id).unwrap().clone(), call);
    recorded.calls.iter().copied().map(with_function).collect()
}

pub fn names(recorded: &Recorded) -> Vec<String> {
    calls(recorded).into_iter().map(|(function, _)| function.name).collect()
}

/// For each launch, the position of its call.
fn launchers(recorded: &Recorded) -> Vec<Option<usize>> {
    let calls = calls(recorded);
    let position = |id| calls.iter().position(|(_, call)| call.correlation_id == id);
    recorded.dispatches.iter().map(|dispatch| position(dispatch.launch.correlation_id)).collect()
}

fn copies(recorded: &Recorded) -> Vec<MemoryCopy> {
    let mut copies = recorded.copies.clone();
    copies.sort_by_key(|copy| copy.correlation_id);
    copies
}

#[test]
fn a_launch_lies_in_its_call_and_the_kernels_of_a_graph_share_one() {
    let recorded = tracing_calls().single("saxpy:2 get-device gemm:3,graph sync");
    assert_eq!(names(&recorded), ["hipLaunchKernel", "hipLaunchKernel", "hipGraphLaunch", "hipDeviceSynchronize"]);
    assert_eq!(launchers(&recorded), [0, 1, 2, 2, 2].map(Some));
    let (call, launch) = (calls(&recorded)[1].1, recorded.dispatches[1].launch);
    assert!((call.start_ns..=call.start_ns + call.duration_ns).contains(&launch.launched_ns.unwrap()));
    assert_eq!((call.thread_id, recorded.functions.len()), (launch.thread_id, 3));
}

#[test]
fn a_collective_holds_the_call_that_launches_its_kernel() {
    let recorded = tracing_calls().single("saxpy,all-reduce");
    let [(hip, inner), (rccl, outer)] = &calls(&recorded)[..] else { panic!("not two calls") };
    assert_eq!((hip.library, rccl.library, rccl.name.as_str()), (Library::Hip, Library::Rccl, "ncclAllReduce"));
    assert!(outer.start_ns <= inner.start_ns);
    assert!(inner.start_ns + inner.duration_ns <= outer.start_ns + outer.duration_ns);
    assert_eq!(launchers(&recorded), [Some(0)]);
}

#[test]
fn a_launch_keeps_its_call_when_a_full_queue_passes_it_on_late() {
    let recorded = tracing_calls().on(|rocm| rocm.fault("full_after=5")).single("saxpy:40");
    assert_eq!(launchers(&recorded), (0..40).map(Some).collect::<Vec<_>>());
}

#[test]
fn a_copy_has_its_ends_size_time_and_call_even_if_it_opens_the_gpu() {
    let run = tracing_calls().on(|rocm| rocm.gpus(&["gfx942", "gfx942"]));
    let recorded = run.single("copy=3200,to=1 copy=6400,from=1,to=0 copy=320,from=0 copy=32");
    let seen =
        copies(&recorded).into_iter().map(|it| (it.direction, it.source, it.destination, it.bytes, it.duration_ns));
    let expected = [
        (Direction::HostToDevice, None, Some(3), Some(3200), 100),
        (Direction::DeviceToDevice, Some(3), Some(2), Some(6400), 200),
        (Direction::DeviceToHost, Some(2), None, Some(320), 10),
        (Direction::HostToHost, None, None, Some(32), 1),
    ];
    assert_eq!(seen.collect::<Vec<_>>(), expected);
    let of_calls: Vec<_> = calls(&recorded).iter().map(|(_, call)| call.correlation_id).collect();
    assert_eq!(copies(&recorded).iter().map(|copy| copy.correlation_id).collect::<Vec<_>>(), of_calls);
}

#[test]
fn what_begins_in_a_pause_is_left_out_and_what_only_ends_in_one_is_kept() {
    let run = tracing_calls().on(|rocm| rocm.fault("slow_completions=20000"));
    let recorded = run.single("copy=32,to=0 pause copy=64,to=0 saxpy,all-reduce resume gemm pause-thread sync");
    assert_eq!(names(&recorded), ["hipMemcpy", "hipLaunchKernel"]);
    assert_eq!(copies(&recorded).iter().map(|copy| copy.bytes).collect::<Vec<_>>(), [Some(32)]);
}

#[test]
fn only_the_calls_in_the_selected_ranges_are_recorded_and_with_the_ranges_around_them() {
    let mut run = tracing_calls();
    run.request.markers = Some(Markers { range_patterns: vec!["step".into()], ..Markers::default() });
    let recorded = run.single("saxpy push=epoch copy=32,to=0 push=step copy=64,to=0 pop pop sync");
    assert_eq!((names(&recorded), copies(&recorded).len()), (vec!["hipMemcpy".to_owned()], 1));
    let ranges = recorded.process.all::<Range>().unwrap();
    assert_eq!(ranges.iter().map(|range| range.message.as_str()).collect::<Vec<_>>(), ["epoch", "step"]);
}

#[test]
fn a_service_that_the_sdk_refuses_costs_only_its_own_records() {
    for (kind, lost, call_count, copy_count) in [(5, "HIP calls", 1, 1), (13, "Copies", 3, 0), (14, "RCCL calls", 2, 1)]
    {
        let run = tracing_calls().on(|rocm| rocm.fault(&format!("refuse_kind={kind}")));
        let recorded = run.single("copy=32,to=0 saxpy,all-reduce");
        assert_eq!((recorded.problems(), recorded.timed()), (vec![ProblemKind::Sdk], 1));
        assert!(recorded.message().starts_with(&format!("{lost} were not recorded")), "{}", recorded.message());
        assert_eq!((calls(&recorded).len(), copies(&recorded).len()), (call_count, copy_count));
        assert_eq!(recorded.process.status.state, State::Finished);
    }
}

#[test]
fn calls_are_not_recorded_unless_they_are_asked_for_and_the_gpu_is_opened() {
    let recorded = Run::new(Task::Trace).single("copy=32,to=0 saxpy sync");
    assert_eq!((calls(&recorded).len(), copies(&recorded).len()), (0, 0));
    assert_eq!(calls(&tracing_calls().single("sync")).len(), 0);
}

#[test]
fn a_child_that_opens_the_gpu_has_its_own_functions() {
    let run = tracing_calls();
    let processes = run.launch("sync fork copy=32,to=0 saxpy join saxpy");
    let recorded: Vec<_> = processes.iter().map(|process| names(&Recorded::of(process))).collect();
    assert_eq!(recorded, [vec!["hipLaunchKernel"], vec!["hipMemcpy", "hipLaunchKernel"]]);
}
