//! Failures and interruptions: each keeps what was collected, and says what happened.

use std::os::unix::process::CommandExt;

use rpc_stand_in::StandIn;

use super::scene::{Scene, THREE_PASSES, send, wait_until};
use super::values::expect_stencil;
use crate::harness::Finished;

#[test]
fn an_application_that_fails_in_the_third_pass_gives_its_exit_code_and_can_be_resumed() {
    let scene = Scene::new();
    let application = "-- APP --runs=runs on-run=3 exit=7 stencil:2";
    let ran = scene.run(&format!("rpc profile -d w {application}")).exits(7);
    ran.says("exited with code 7 in pass 3").says("2 finished passes").says("--resume");
    assert_eq!(scene.runs(), 3);
    let analysis = scene.analyze("");
    analysis.notes_that("pass-03 did not finish: the application exited with code 7").notes_that("were not run");
    assert_eq!(analysis.kernel("stencil").counts(), (2, 2));

    scene.run(&format!("rpc profile -d w {application}")).exits(2).says("--resume");
    scene.run(&format!("rpc profile -d w --resume -b l2 {application}")).exits(2).says("other counters");
    scene.run("rpc profile -d w --resume -- APP gemm").exits(2).says("another command");
    scene.profile(&format!("--resume {application}")).says("pass 3 of").says(" left");
    let passes = super::planning::passes("--arch gfx942").len() as u64;
    assert_eq!(scene.runs(), passes + 1);
    expect_stencil(&scene.analyze(""), "gfx942", 1.0);

    scene.profile(&format!("--resume {application}"));
    assert_eq!(scene.runs(), passes + 1);
}

#[test]
fn keep_going_makes_every_pass_and_still_gives_the_exit_code() {
    let scene = Scene::new();
    scene.run(&format!("rpc profile -d w --keep-going {THREE_PASSES} -- APP --runs=runs saxpy exit=5")).exits(5);
    assert_eq!(scene.runs(), 3);
    assert!(!scene.analyze("").notes().contains("did not finish"));
}

/// Starts a profile of three passes whose second launches five kernels and then waits.
fn stuck_in_second_pass(scene: &Scene) -> (std::process::Child, String) {
    let flags = format!("{THREE_PASSES} -- APP --runs=runs saxpy:5 sync on-run=2 touch=ready on-run=2 wait=go");
    let child = scene.command(&format!("rpc profile -d w {flags}")).process_group(0).spawn().unwrap();
    scene.wait_for("ready");
    (child, flags)
}

#[test]
fn ctrl_c_stops_the_application_and_resume_goes_on_from_there() {
    for (signal, code) in [("INT", 130), ("TERM", 143)] {
        let scene = Scene::new();
        let (rpc, flags) = stuck_in_second_pass(&scene);
        send(signal, &rpc);
        Finished::after(rpc).exits(code).says("interrupted").says("1 finished pass");
        scene.analyze("").notes_that("pass-02 did not finish: the profile was interrupted");
        scene.profile(&format!("--resume {flags}"));
        assert_eq!(scene.runs(), 4);
    }
}

#[test]
fn killing_rpc_ends_the_application_and_keeps_the_finished_pass() {
    let scene = Scene::new();
    let (mut rpc, flags) = stuck_in_second_pass(&scene);
    rpc.kill().unwrap();
    // The application shares these pipes, so they close only when it has ended too.
    assert_eq!(Finished::after(rpc).code, None);
    let analysis = scene.analyze("");
    analysis.notes_that("pass-02 did not finish: rpc was killed");
    assert_eq!(analysis.kernel("saxpy").counts(), (5, 5));
    scene.profile(&format!("--resume {flags}"));
    assert_eq!(scene.runs(), 4);
}

/// Starts a profile of an application that waits for ever, behind a script.
fn stuck_behind_a_script(scene: &Scene, first_step: &str) -> std::process::Child {
    let script = format!("{} {first_step} saxpy touch=ready wait=never; true", scene.rocm.app().display());
    let rpc = scene.command("rpc profile -d w --trace-only -- sh -c").arg(script).spawn().unwrap();
    scene.wait_for("ready");
    rpc
}

#[test]
fn killing_rpc_ends_an_application_behind_a_script() {
    let scene = Scene::new();
    let mut rpc = stuck_behind_a_script(&scene, "start");
    rpc.kill().unwrap();
    // The application holds rpc's standard output open for as long as it lives.
    let mut output = rpc.stdout.take().unwrap();
    let reader = std::thread::spawn(move || std::io::copy(&mut output, &mut std::io::sink()));
    wait_until("the application's end", || reader.is_finished());
    rpc.wait().unwrap();
}

#[test]
fn a_second_sigterm_ends_an_application_that_ignores_the_first() {
    let scene = Scene::new();
    let rpc = std::cell::RefCell::new(stuck_behind_a_script(&scene, "ignore-sigterm"));
    send("TERM", &rpc.borrow());
    std::thread::sleep(std::time::Duration::from_millis(300));
    assert!(rpc.borrow_mut().try_wait().unwrap().is_none(), "rpc left the application running");
    wait_until("rpc's end", || {
        send("TERM", &rpc.borrow());
        std::thread::sleep(std::time::Duration::from_millis(200));
        rpc.borrow_mut().try_wait().unwrap().is_some()
    });
    Finished::after(rpc.into_inner()).exits(143).says("interrupted");
}

#[test]
fn the_last_launches_before_an_end_without_exit_handlers_are_kept() {
    let scene = Scene::on(StandIn::new().fault("slow_completions=20000"));
    let ran = scene.profile("-b l2.hit_rate -- APP saxpy sync stencil:3 _exit");
    assert!(!ran.stderr.contains("may be missing"), "{}", ran.stderr);
    assert_eq!(scene.analyze("").kernel("stencil").counts(), (3, 3));
    scene.profile("--overwrite -b l2.hit_rate -- APP stencil:3 exec gemm");
    assert_eq!(scene.analyze("").kernel("stencil").counts(), (3, 3));
}

#[test]
fn kernels_are_not_said_to_be_timed_if_none_had_finished() {
    let scene = Scene::on(StandIn::new().fault("untimed=1").fault("lose_records=1"));
    scene.run("rpc profile -d w -b l2.hit_rate -- APP gemm:3").exits(2).says("ended before any had finished");
}

#[test]
fn a_child_that_was_forked_with_the_gpu_open_exits_with_its_own_code_and_output() {
    let scene = Scene::new();
    scene.profile("-b l2.hit_rate -- APP saxpy fork print=child join").prints("child");
    scene.run("rpc profile -d w --overwrite -b l2.hit_rate -- APP saxpy fork exit=9 join").exits(3);
}

#[test]
fn an_application_that_is_killed_keeps_all_but_its_last_moments() {
    let scene = Scene::new();
    let mut command = scene.command("rpc profile -d w -b l2.hit_rate -- APP stencil:50 sync touch=ready wait=go kill");
    let rpc = command.spawn().unwrap();
    scene.wait_for("ready");
    let on_disk = || scene.command("rpc analyze -p w").output().unwrap().status.success();
    wait_until("the tool to write", || on_disk() && scene.analyze("").kernel("stencil").counts() == (50, 50));
    scene.touch("go");
    Finished::after(rpc).exits(137).says("killed by signal 9 in pass 1");
    let analysis = scene.analyze("");
    analysis.notes_that("killed by signal 9").has("l2.hit_rate", 75.0);
    assert_eq!(analysis.kernel("stencil").counts(), (50, 50));
}

#[test]
fn a_full_disk_ends_the_profile_but_not_the_application() {
    let mut scene = Scene::new();
    let flags = format!("{THREE_PASSES} -- APP --runs=runs stencil:9 sync on-run=2 saxpy:50000 print=survived");
    scene.rocm = StandIn::new().full_disk(&scene.path("w"), 400_000);
    let ran = scene
        .run(&format!("rpc profile -d w {flags}"))
        .exits(2)
        .says("in pass 2")
        .says("No space left")
        .says("--resume");
    assert_eq!(ran.stdout, "survived\n".repeat(2));

    scene.rocm = StandIn::new();
    let analysis = scene.analyze("");
    analysis.notes_that("No space left").notes_that("pass-02 did not finish");
    assert_eq!(analysis.kernel("stencil").counts(), (9, 9));
    scene.profile(&format!("--resume {flags}"));
    assert_eq!(scene.runs(), 4);
}

#[test]
fn a_disk_that_is_full_from_the_start_is_reported_before_the_application_runs() {
    let mut scene = Scene::new();
    scene.rocm = StandIn::new().full_disk(&scene.path("w"), 100);
    scene.run("rpc profile -d w -- APP --runs=runs saxpy").exits(2).says("No space left").says("Free some space");
    assert_eq!(scene.runs(), 0);
    scene.rocm = StandIn::new();
    scene.profile("--trace-only -- APP saxpy");
}

#[test]
fn an_application_that_launches_nothing_runs_once_and_is_told_so() {
    for (command, why) in [("echo hello", "started the GPU runtime"), ("APP start print=hello", "Check its arguments")]
    {
        let scene = Scene::new();
        let ran = scene.run(&format!("rpc profile -d w -- {command}")).exits(2).says("launched no kernel").says(why);
        assert_eq!(ran.stdout, "hello\n");
        scene.run("rpc analyze -p w").exits(2).says("no dispatch was recorded");
        scene.profile("--trace-only -- APP saxpy");
        scene.run("rpc profile -d w --trace-only -- APP gemm").exits(2).says("--overwrite");
    }
}

#[test]
fn counters_that_read_zero_and_dispatches_without_times_are_warned_of() {
    let scene = Scene::on(StandIn::new().fault("zero_counters"));
    scene.profile("-b l2.hit_rate -- APP saxpy").says("GRBM_GUI_ACTIVE reads 0").says("rpc doctor");
    let analysis = scene.analyze("");
    analysis.notes_that("reads 0");
    assert_eq!(analysis.value("l2.hit_rate"), None);

    let scene = Scene::on(StandIn::new().fault("untimed=2"));
    scene.profile("--trace-only -- APP saxpy:6");
    scene.analyze("").notes_that("3 of 6 dispatches have no usable timestamps");
}
