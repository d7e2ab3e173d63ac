//! Whatever fails in the tool, the application runs to its end, and the host is told.

use crate::run::{Run, WAVES, assert_quiet_success};
use rpc_stand_in::Release;
use rpc_tool_protocol::{ProblemKind, State};
use std::path::Path;

fn on_full_disk(bytes: u64) -> Run {
    let run = Run::counting(&["SQ_WAVES TCC_MISS[]"]);
    let output = run.request.output.clone();
    run.on(|rocm| rocm.full_disk(&output, bytes))
}

#[test]
fn a_full_disk_keeps_what_fitted_and_says_so() {
    let run = on_full_disk(200_000);
    let recorded = run.single("saxpy:20 sync saxpy:5000 sync sleep=100 saxpy");
    assert_eq!((recorded.problems(), recorded.process.status.state), (vec![ProblemKind::DiskFull], State::Finished));
    assert!((20..200).contains(&recorded.values.len()), "each row takes just over 1,000 bytes");
    assert!(recorded.values.values().all(|row| row["SQ_WAVES"] == WAVES));
}

#[test]
fn a_disk_too_full_for_the_status_sends_it_to_the_spare_folder() {
    for bytes in [0, 100] {
        let mut run = on_full_disk(bytes);
        std::fs::create_dir(run.path("spare")).unwrap();
        run.request.spare_output = Some(run.path("spare"));
        let recorded = run.single("saxpy");
        assert_eq!((recorded.problems(), recorded.dispatches.len()), (vec![ProblemKind::DiskFull], 0));
    }
}

#[test]
fn with_nowhere_to_write_the_problem_goes_to_standard_error_once() {
    let run = Run::counting(&["SQ_WAVES"]);
    std::fs::remove_dir(&run.request.output).unwrap();
    let output = run.command("saxpy:3").output().unwrap();
    let errors = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success() && errors.starts_with("rpc: Recording stopped"), "{errors}");
    assert_eq!(errors.lines().count(), 1);
}

#[test]
fn a_file_size_limit_is_reported_and_its_signal_is_never_raised() {
    let run = Run::counting(&["TCC_MISS[]"]);
    let mut command = run.with_tool(Path::new("/bin/sh"));
    command.args(["-c", "ulimit -f 64 && exec \"$0\" saxpy:2 sync saxpy:500"]).arg(run.rocm.app());
    assert_quiet_success(&command.output().unwrap());
    let recorded = run.only_process();
    assert!(recorded.message().contains("ulimit -f") && recorded.values.len() >= 2);
}

#[test]
fn each_failing_sdk_call_is_reported_by_name_and_costs_no_more_than_it_must() {
    for (function, kind, timed) in [
        ("query_available_agents", ProblemKind::UnsupportedSdk, 0),
        ("create_context", ProblemKind::UnsupportedSdk, 0),
        ("configure_callback_tracing_service", ProblemKind::UnsupportedSdk, 0),
        ("start_context", ProblemKind::UnsupportedSdk, 0),
        ("configure_callback_dispatch_counting_service", ProblemKind::Sdk, 2),
        ("iterate_agent_supported_counters", ProblemKind::AgentNotCounted, 2),
        ("query_counter_info", ProblemKind::AgentNotCounted, 2),
        ("create_counter_config", ProblemKind::SetRejected, 2),
        ("query_record_counter_id", ProblemKind::CountersLost, 2),
    ] {
        let recorded = Run::counting(&["SQ_WAVES"]).on(|rocm| rocm.fault(function)).single("saxpy:2");
        assert_eq!((recorded.problems()[0], recorded.timed(), recorded.values.len()), (kind, timed, 0), "{function}");
        assert!(recorded.message().contains(&format!("rocprofiler_{function} failed")), "{}", recorded.message());
    }
}

#[test]
fn without_word_of_hsa_counting_starts_at_the_first_kernel_load() {
    let run = Run::counting(&["SQ_WAVES"]).on(|rocm| rocm.fault("at_intercept_table_registration"));
    let recorded = run.single("saxpy:2");
    assert_eq!((recorded.counted_ids(), recorded.problems()), (vec![1, 2], vec![]));
}

#[test]
fn rocm_6_is_declined_without_touching_its_structs() {
    for release in [Release::Rocm6_2, Release::Rocm6_3, Release::Rocm6_4] {
        let recorded = Run::counting(&["SQ_WAVES"]).on(|rocm| rocm.release(release)).single("saxpy");
        assert_eq!(recorded.problems(), [ProblemKind::UnsupportedSdk]);
        assert!(recorded.message().contains("--no-native-tool"));
    }
}

#[test]
fn a_missing_or_broken_request_gets_one_line_and_the_application_runs() {
    let run = Run::counting(&["SQ_WAVES"]);
    let (mut missing, mut broken) = (run.command("saxpy"), run.command("saxpy"));
    std::fs::write(run.path("request.json"), "{").unwrap();
    for output in [missing.env_remove("ROCP_RPC_REQUEST").output().unwrap(), broken.output().unwrap()] {
        assert!(output.status.success());
        assert_eq!(String::from_utf8(output.stderr).unwrap().lines().count(), 1);
    }
}
