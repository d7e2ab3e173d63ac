//! Attaching to a running application, and again after a detach.

use crate::calls::{names, tracing_calls};
use crate::run::{Recorded, Run, WAVES, assert_quiet_success, tool_library, wait_until};
use rpc_stand_in::{Release, Report};
use rpc_tool_protocol::rows::Timing;
use rpc_tool_protocol::{State, Task};
use std::process::Child;

fn on_rocm_7_2(run: Run) -> Run {
    run.on(|rocm| rocm.release(Release::Rocm7_2))
}

fn start(run: &Run, steps: &str) -> Child {
    let mut command = run.rocm.command(run.rocm.app());
    command.current_dir(run.path("")).env("ROCP_TOOL_ATTACH", "1").args(steps.split(' '));
    let target = command.spawn().unwrap();
    wait_until("the application is ready", || run.path("ready").exists());
    target
}

fn call(run: &Run, function: &str, target: &Child) {
    let library = run.rocm.root().join("lib/librocprofiler-sdk-rocattach.so");
    let mut command = run.with_request(&run.rocm.app());
    command.arg(format!("call={}:rocattach_{function}:{}", library.display(), target.id()));
    assert_quiet_success(&command.env("ROCPROF_ATTACH_TOOL_LIBRARY", tool_library()).output().unwrap());
}

/// Lets the application past `wait=NAME`, up to its `touch=NAME-done`.
fn let_through(run: &Run, name: &str) {
    std::fs::write(run.path(name), "").unwrap();
    wait_until(name, || run.path(&format!("{name}-done")).exists());
}

#[test]
fn each_attach_records_its_own_request_and_knows_kernels_loaded_at_any_time() {
    let (first, second) = (on_rocm_7_2(Run::new(Task::Trace)), on_rocm_7_2(Run::counting(&["SQ_WAVES"])));
    let steps = "--lazy saxpy:9 sync touch=ready wait=a saxpy:2 touch=a-done wait=b sleep=300 gemm touch=b-done \
                 wait=c saxpy gemm hash touch=c-done wait=d handshake touch=d-done";
    let mut target = start(&first, steps);
    call(&first, "attach", &target);
    let_through(&first, "a");
    call(&first, "detach", &target);
    let_through(&first, "b");
    call(&second, "attach", &target);
    let_through(&first, "c");
    call(&second, "detach", &target);

    let (traced, counted) = (first.only_process(), second.only_process());
    assert_eq!((traced.symbols(), traced.timed()), (vec!["_Z5saxpyfPKfPf"; 2], 2));
    assert_eq!(counted.symbols(), ["_Z5saxpyfPKfPf", "gemm_f16_128x128", "_ZN6tables4hashEPKjPm"]);
    assert_eq!(counted.column("SQ_WAVES"), [WAVES; 3]);
    for recorded in [traced, counted] {
        assert_eq!((recorded.process.status.state, recorded.problems()), (State::Finished, vec![]));
    }
    let_through(&first, "d");
    assert!(target.wait().unwrap().success());
    assert_eq!(Report::read_all(&first.path("report"))[0].serialised, 3);
}

#[test]
fn a_detach_amid_launches_leaves_whole_rows_and_no_problem() {
    let run = on_rocm_7_2(Run::counting(&["SQ_WAVES"]));
    let mut target = start(&run, "start touch=ready saxpy,until=done,threads=3,pause=100");
    for attaches in 1..=3 {
        call(&run, "attach", &target);
        let counted =
            || run.request.processes().ok().and_then(|all| Some(all.get(attaches - 1)?.rows::<Timing>().ok()?.count()));
        wait_until("kernels are counted", || counted() >= Some(50));
        call(&run, "detach", &target);
    }
    std::fs::write(run.path("done"), "").unwrap();
    assert!(target.wait().unwrap().success());
    for recorded in run.request.processes().unwrap().iter().map(Recorded::of) {
        assert_eq!((recorded.process.status.state, recorded.problems()), (State::Finished, vec![]));
        assert!(recorded.values.len() >= 40 && recorded.values.values().all(|row| row["SQ_WAVES"] == WAVES));
    }
}

#[test]
fn an_application_that_exits_while_attached_finishes_its_recording() {
    let run = on_rocm_7_2(Run::counting(&["SQ_WAVES"]));
    let mut target = start(&run, "start touch=ready wait=a saxpy:4 touch=a-done");
    call(&run, "attach", &target);
    let_through(&run, "a");
    assert!(target.wait().unwrap().success());
    let recorded = run.only_process();
    assert_eq!((recorded.values.len(), recorded.process.status.state), (4, State::Finished));
}

#[test]
fn a_later_attach_traces_calls_though_the_first_did_not() {
    let runs = [Run::new(Task::Trace), tracing_calls(), tracing_calls()].map(on_rocm_7_2);
    let steps =
        "start touch=ready wait=a saxpy touch=a-done wait=b saxpy touch=b-done wait=c saxpy touch=c-done wait=d";
    let mut target = start(&runs[0], steps);
    for (run, step) in runs.iter().zip(["a", "b", "c"]) {
        call(run, "attach", &target);
        let_through(&runs[0], step);
        call(run, "detach", &target);
    }
    std::fs::write(runs[0].path("d"), "").unwrap();
    assert!(target.wait().unwrap().success());
    let launch = || vec!["hipLaunchKernel".to_owned()];
    assert_eq!(runs.map(|run| names(&run.only_process())), [vec![], launch(), launch()]);
}
