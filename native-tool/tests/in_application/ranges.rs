//! ROCTX ranges, as the tool writes them.

use crate::run::Run;
use rpc_tool_protocol::Task;
use rpc_tool_protocol::markers::{Range, RangeEnd};

#[test]
fn a_launch_has_the_thread_of_its_range_and_a_time_inside_it() {
    let run = Run::new(Task::Trace);
    let recorded = run.single("start push=step saxpy pop");
    let (range, end) = (&recorded.process.all::<Range>().unwrap()[0], recorded.process.all::<RangeEnd>().unwrap()[0]);
    let launch = recorded.dispatches[0].launch;
    assert_eq!((launch.range, launch.thread_id, end.id), (Some(range.id), range.thread_id, range.id));
    assert!((range.start_ns..=end.end_ns).contains(&launch.launched_ns.unwrap()));
}

#[test]
fn a_process_that_never_opens_the_gpu_writes_no_range() {
    let run = Run::new(Task::Trace);
    let recorded = run.single("push=load pop push=open");
    assert_eq!(recorded.process.all::<Range>().unwrap(), []);
}

#[test]
fn a_long_message_is_cut_between_characters() {
    let run = Run::new(Task::Trace);
    let recorded = run.single(&format!("start push={}", "€".repeat(2000)));
    assert_eq!(recorded.process.all::<Range>().unwrap()[0].message, "€".repeat(4096 / 3));
}

#[test]
fn a_launch_keeps_its_thread_range_and_time_when_a_full_queue_passes_it_on_late() {
    let run = Run::counting(&["SQ_WAVES"]).on(|rocm| rocm.fault("full_after=5"));
    let recorded = run.single("--rounds=4 start push=forward saxpy:20 pop push=backward gemm:20,graph pop");
    let (ranges, ends) = (recorded.process.all::<Range>().unwrap(), recorded.process.all::<RangeEnd>().unwrap());
    assert_eq!((recorded.values.len(), recorded.process.status.unattributed), (160, 0));
    for (place, dispatch) in recorded.dispatches.iter().enumerate() {
        let (launch, range, end) = (dispatch.launch, &ranges[place / 20], ends[place / 20]);
        assert_eq!((launch.range, launch.thread_id), (Some(range.id), range.thread_id));
        assert!((range.start_ns..=end.end_ns).contains(&launch.launched_ns.unwrap()));
    }
}
