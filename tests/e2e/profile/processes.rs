//! The application's streams and arguments, its children, and ranks.

use std::io::Write;
use std::process::Stdio;

use rpc_stand_in::{GFX9, StandIn};

use super::scene::{Scene, THREE_PASSES, WAVES};
use super::values::{expect_copy, expect_stencil};
use crate::harness::Finished;

#[test]
fn arguments_never_meet_a_shell_and_output_passes_through() {
    let scene = Scene::new();
    let words = "a  b $(touch x) `y` \"*\" ; > z";
    let mut command = scene.command("rpc profile -d w --trace-only -- APP saxpy warn=careful");
    let ran = Finished::of(command.arg(format!("print={words}"))).exits(0).says("careful\n");
    assert_eq!(ran.stdout, format!("{words}\n"));
}

#[test]
fn input_from_a_pipe_or_a_file_reaches_every_pass() {
    let scene = Scene::new();
    let input: String = (0..40_000).map(|line| format!("{line}\n")).collect();
    let line = format!("rpc profile -d w --overwrite {THREE_PASSES} -- APP saxpy stdin");
    let mut rpc = scene.command(&line).stdin(Stdio::piped()).spawn().unwrap();
    let (mut pipe, text) = (rpc.stdin.take().unwrap(), input.clone());
    std::thread::spawn(move || pipe.write_all(text.as_bytes()));
    assert!(Finished::after(rpc).exits(0).stdout == input.repeat(3));

    std::fs::write(scene.path("input"), &input).unwrap();
    let file = std::fs::File::open(scene.path("input")).unwrap();
    assert!(Finished::of(scene.command(&line).stdin(file)).exits(0).stdout == input.repeat(3));
}

#[test]
fn input_that_stays_open_or_never_ends_does_not_hold_the_profile_up() {
    let scene = Scene::new();
    let line = format!("rpc profile -d w --overwrite {THREE_PASSES} -- APP saxpy");
    for is_endless in [false, true] {
        let mut rpc = scene.command(&line).stdin(Stdio::piped()).spawn().unwrap();
        let mut pipe = rpc.stdin.take().unwrap();
        let writer = std::thread::spawn(move || {
            while is_endless && pipe.write_all(&[b'y'; 4096]).is_ok() {}
            pipe
        });
        Finished::after(rpc).exits(0);
        writer.join().unwrap();
    }
}

#[test]
fn child_processes_are_matched_across_passes_though_their_pids_change() {
    let scene = Scene::new();
    scene.profile("-- APP fork stencil,work=3 join fork stencil join chdir=/ vector_copy");
    expect_stencil(&scene.analyze("--dispatch 1:1"), "gfx942", 3.0);
    expect_stencil(&scene.analyze("--dispatch 2:1"), "gfx942", 1.0);
    expect_copy(&scene.analyze("--dispatch 0:1"));
}

#[test]
fn a_process_that_is_left_in_the_background_is_waited_for() {
    let scene = Scene::new();
    let mut command = scene.command("rpc profile -d w --trace-only -- sh -c");
    command.arg("\"$0\" saxpy touch=ready sleep=300 gemm >/dev/null 2>&1 & until [ -e ready ]; do sleep 0.01; done");
    Finished::of(command.arg(scene.rocm.app())).exits(0);
    assert_eq!(scene.analyze("").kernel("gemm").counts(), (1, 0));
}

/// One of the two tasks of a Slurm step.
fn as_task(scene: &Scene, rank: u32, flags: &str) -> Finished {
    let mut command = scene.command(&format!("rpc profile -d w {flags}"));
    let step = [("SLURM_JOB_ID", 9), ("SLURM_STEP_ID", 0), ("SLURM_NTASKS", 2), ("SLURM_PROCID", rank)];
    Finished::of(command.envs(step.map(|(name, value)| (name, value.to_string()))))
}

#[test]
fn several_ranks_with_several_passes_are_refused_with_the_ways_out() {
    let scene = Scene::new();
    let ran = as_task(&scene, 1, "-- APP --runs=runs saxpy").exits(2);
    ran.says("--iteration-multiplexing").says("--set").says("--pass").says("--force-replay");
    assert!(!scene.path("w").exists());
    as_task(&scene, 1, &format!("{THREE_PASSES} --force-replay -- APP --runs=runs saxpy")).exits(0);
    assert_eq!(scene.runs(), 3);
    scene.analyze("").kernel("saxpy");
}

#[test]
fn a_job_script_can_make_one_pass_with_each_launch_in_any_order() {
    let scene = Scene::new();
    let passes = super::planning::passes("--arch gfx942").len();
    let launch =
        |rank: u32, flags: &str| as_task(&scene, rank, &format!("{flags} -- APP stencil,work={}", 1 + 2 * rank));
    for pass in (1..=passes).rev() {
        (0..2).for_each(|rank| drop(launch(rank, &format!("--pass {pass}")).exits(0)));
    }
    launch(0, "--pass 2").exits(2).says("pass 2 is already here");
    launch(0, "--pass 2 --overwrite").exits(0);
    launch(0, &format!("--pass {}", passes + 1)).exits(2).says(&format!("{passes} passes"));

    expect_stencil(&scene.analyze(""), "gfx942", 2.0);
    expect_stencil(&scene.analyze("--rank 1"), "gfx942", 3.0);
    scene.run("rpc analyze -p w --rank 2").exits(2).says("0, 1");
}

#[test]
fn a_rank_that_lacks_a_pass_lends_its_place_to_no_other() {
    let scene = Scene::new();
    let flags = format!("{THREE_PASSES} salu.instructions --force-replay -- APP");
    (0..2).for_each(|rank| drop(as_task(&scene, rank, &format!("{flags} stencil,work={}", 1 + 2 * rank)).exits(0)));
    let expected = scene.analyze("--rank 1").values();
    std::fs::remove_dir_all(scene.path("w/0/pass-02")).unwrap();
    let analysis = scene.analyze("--rank 1");
    analysis.notes_that("not run on rank 0").has("salu.instructions", 3.0 * 8.0 * WAVES);
    assert_eq!(analysis.values(), expected);
}

#[test]
fn an_idle_rank_is_a_warning_and_a_missing_or_stale_one_is_reported() {
    let scene = Scene::new();
    as_task(&scene, 1, "--trace-only -- APP saxpy").exits(0);
    as_task(&scene, 0, "--trace-only -- APP start").exits(0).says("rank 0: the application launched no kernel");
    assert_eq!(scene.analyze("").kernel("saxpy").counts(), (1, 0));
    as_task(&scene, 0, "--overwrite -b l2.hit_rate -- APP saxpy").exits(0);
    scene.run("rpc analyze -p w").exits(2).says("other counters");
}

const MPIRUN: &str = "mpirun --allow-run-as-root --oversubscribe";

#[test]
#[ignore = "needs Open MPI: .ci/checks/mpi runs it"]
fn under_mpirun_two_ranks_multiplex_into_a_folder_each() {
    for arch in GFX9 {
        let scene = Scene::on(StandIn::new().gpus(&[arch, arch]));
        let rank = "-n 1 rpc profile -d w --iteration-multiplexing -- APP vector_copy:40 stencil:40";
        scene.run(&format!("{MPIRUN} {rank} : {rank},work=3,gpu=1")).exits(0);
        assert!(scene.path("w/0/multiplexed").is_dir() && scene.path("w/1/multiplexed").is_dir());
        let analysis = scene.analyze("");
        expect_stencil(&analysis, arch, 2.0);
        expect_copy(&analysis);
        assert_eq!(analysis.kernel("stencil").counts(), (80, 80));
        expect_stencil(&scene.analyze("--rank 1"), arch, 3.0);
    }
}

#[test]
#[ignore = "needs Open MPI: .ci/checks/mpi runs it"]
fn under_mpirun_a_replay_is_refused() {
    let ran = Scene::new().run(&format!("{MPIRUN} -n 2 rpc profile -d w -- APP saxpy")).says("--force-replay");
    assert_ne!(ran.code, Some(0));
}

#[test]
#[ignore = "needs Open MPI: .ci/checks/mpi runs it"]
fn under_mpirun_inside_rpc_ranks_are_matched_whichever_starts_first() {
    let scene = Scene::new();
    let ranks = "-n 1 APP --runs=runs on-run=2 sleep=500 stencil : -n 1 APP sleep=200 stencil,work=3";
    scene.profile(&format!("{THREE_PASSES} -- {MPIRUN} {ranks}"));
    let alone = Scene::new();
    alone.profile(&format!("{THREE_PASSES} -- APP stencil,work=3"));
    assert_eq!(scene.analyze("--rank 1").values(), alone.analyze("").values());
}

#[test]
fn a_background_process_that_opens_the_gpu_after_its_parent_has_ended_is_waited_for() {
    for flags in ["", "--no-native-tool"] {
        let scene = Scene::new();
        let mut command = scene.command(&format!("rpc profile -d w --trace-only {flags} -- sh -c"));
        command.arg("(sleep 0.1; \"$0\" gemm) >/dev/null 2>&1 &");
        Finished::of(command.arg(scene.rocm.app())).exits(0);
        assert_eq!(scene.analyze("").kernel("gemm").counts(), (1, 0));
    }
}

#[test]
fn a_daemon_costs_a_warning_and_is_not_waited_for() {
    let scene = Scene::new();
    let mut command = scene.command("rpc profile -d w --trace-only -- sh -c");
    command.arg("touch alive; (while [ -e alive ]; do sleep 0.1; done) >/dev/null 2>&1 & \"$0\" gemm");
    Finished::of(command.arg(scene.rocm.app())).exits(0).says("left processes running");
}

#[test]
fn a_process_that_skips_its_exit_handlers_is_not_taken_for_an_idle_one() {
    let scene = Scene::new();
    let unseen_exit = "env -u LD_PRELOAD APP saxpy gemm:5 sync sleep=200 _exit";
    scene.profile(&format!("-b l2.hit_rate -k gemm -- {unseen_exit}")).says("without its exit handlers");
    assert_eq!(scene.analyze("").kernel("gemm").counts(), (5, 5));
    scene.profile("--overwrite --trace-only -- APP saxpy exec gemm").says("without its exit handlers");
}

#[test]
fn a_rank_that_is_left_from_another_launch_is_named() {
    let scene = Scene::new();
    let launch = |rank: &str, job: &str| {
        let mut command = scene.command("rpc profile -d w --trace-only --overwrite -- APP saxpy");
        Finished::of(command.env("PALS_RANKID", rank).env("PALS_APID", job)).exits(0);
    };
    ["0", "1"].into_iter().for_each(|rank| launch(rank, "old"));
    assert!(!scene.analyze("").notes().contains("earlier job"));
    launch("0", "new");
    scene.analyze("").notes_that("w/1 is of another launch");
}

#[test]
fn ranks_on_gpus_of_different_sizes_are_not_given_one_set_of_peaks() {
    let scene = Scene::new();
    for (rank, gpu) in [("0", "gfx942"), ("1", "gfx942:cpx")] {
        let mut command = scene.command("rpc profile -d w --trace-only -- APP saxpy");
        Finished::of(command.env("PALS_RANKID", rank).env("STAND_IN_GPUS", gpu)).exits(0);
    }
    scene.run("rpc analyze -p w").exits(2).says("a GPU of another size");
}

#[test]
fn a_gpu_in_another_partition_mode_is_only_timed_and_the_message_says_how_to_count_there() {
    for flags in ["", "--no-native-tool"] {
        let scene = Scene::on(StandIn::new().gpus(&["gfx942:cpx", "gfx942"]));
        let ran = scene.profile(&format!("{flags} -b l2.hit_rate -- APP saxpy gemm,gpu=1"));
        ran.says("it has 304 CUs, and the profile is of a GPU with 38").says("--device 1");
        assert_eq!(scene.analyze("").kernel("gemm").counts(), (1, 0));
    }
}

#[test]
fn counts_that_rocm_read_with_the_first_gpus_shape_are_never_taken_in_silence() {
    let scene = Scene::on(StandIn::new().gpus(&["gfx942:cpx", "gfx942"]));
    let rest = "--overwrite --device 1 -b l2.hit_rate -- APP gemm,gpu=1";
    scene.run(&format!("rpc profile -d w {rest}")).exits(2).says("the GPU has 8 XCCs, but the SDK read 1");
    scene.profile(&format!("--no-native-tool {rest}")).says("the counts cannot be trusted");
}

#[test]
fn a_number_of_channels_that_contradicts_the_machines_facts_is_warned_of() {
    let scene = Scene::on(StandIn::new().fault("lost_channels=2"));
    scene.profile("-b l2_per_channel -- APP saxpy");
    scene.analyze("").notes_that("was read from 112 instances, but the machine's facts give 128");
}
