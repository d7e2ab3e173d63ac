//! `rpc profile --thread-trace`, against the stand-in's `rocprofv3`.

use rpc_model::Workload;
use rpc_stand_in::{Release, StandIn};

use super::scene::{Scene, only_folder};
use crate::harness::Finished;

/// Of a launch of `gemm` at its default grid size, with `work=1`.
const GEMM_NS: f64 = 160_000.0;
const RAW: &str = "w/thread-trace/rocprofv3";

fn with_decoder() -> StandIn {
    StandIn::new().release(Release::Rocm7_13)
}

fn trace(scene: &Scene, flags: &str, steps: &str) -> Finished {
    scene.run(&format!("rpc profile -d w --thread-trace -k gemm {flags} -- APP --runs=runs {steps}"))
}

fn opened(scene: &Scene) -> Workload {
    rpc_import::open(&scene.path("w")).unwrap()
}

/// For each trace, the `work` of its launch and its number of waves.
fn traces(scene: &Scene) -> Vec<(f64, usize)> {
    let workload = opened(scene);
    let traced = workload.timelines.iter().filter_map(|it| Some((it.thread_trace.as_ref()?.row?, it.len())));
    traced.map(|(row, waves)| (workload.dispatches.duration(row as usize).unwrap().0 / GEMM_NS, waves)).collect()
}

fn count_of(scene: &Scene, prefix: &str) -> usize {
    let entries = only_folder(&scene.path(RAW)).read_dir().unwrap();
    entries.filter(|entry| entry.as_ref().unwrap().file_name().to_string_lossy().starts_with(prefix)).count()
}

#[test]
fn one_run_traces_exactly_the_chosen_launch_and_the_workload_opens() {
    let scene = Scene::on(with_decoder());
    trace(&scene, "--launch 6", "saxpy:7 gemm:8,ramp").exits(0).says("Next: rpc analyze -p w");
    // Four engines, with a wave on each SIMD.
    assert_eq!((traces(&scene), scene.runs()), (vec![(6.0, 4 * 4)], 1));
    let workload = opened(&scene);
    assert_eq!((workload.simulated, workload.dispatches.len(), workload.notes), (true, 15, vec![]));
    assert_eq!(workload.machine.get("gpu_model"), Some("MI300X"));
    scene.run("rpc analyze -p w").exits(0).prints("gemm");
}

#[test]
fn without_a_launch_it_is_the_first() {
    let scene = Scene::on(with_decoder());
    trace(&scene, "", "gemm:3,ramp").exits(0);
    assert_eq!(traces(&scene), [(1.0, 16)]);
}

#[test]
fn a_launch_that_rocprofv3_knows_by_another_number_is_caught_in_a_second_run() {
    let scene = Scene::on(with_decoder().gpus(&["gfx942", "gfx942"]));
    // The sixth is the second on GPU 1. The second on GPU 0 is traced too, and must go.
    trace(&scene, "--launch 6", "gemm:4,ramp gemm:7,ramp,work=10,gpu=1").exits(0).says("afresh");
    assert_eq!((traces(&scene), scene.runs()), (vec![(20.0, 16)], 2));
    assert_eq!((count_of(&scene, "ui_output"), count_of(&scene, "stats_")), (1, 1));
}

#[test]
fn the_same_number_after_a_reload_is_not_kept() {
    let scene = Scene::on(with_decoder());
    trace(&scene, "--launch 2", "gemm:3,ramp unload gemm:3,ramp,work=10").exits(0);
    assert_eq!((traces(&scene), scene.runs()), (vec![(2.0, 16)], 1));
}

#[test]
fn a_single_workgroup_is_found_where_it_ran_and_each_run_gets_the_input() {
    for (gpu, waves) in [("gfx942", 4), ("gfx1100", 1)] {
        let scene = Scene::on(with_decoder().gpus(&[gpu]));
        let script = "echo typed | \"$0\" profile -d w --thread-trace -k gemm -- \"$1\" stdin gemm,grid=256";
        let mut command = scene.command("sh -c");
        let ran = Finished::of(command.arg(script).arg(crate::harness::RPC).arg(scene.rocm.app()));
        ran.exits(0).says("runs again, tracing compute unit 2").prints("typed\ntyped\n");
        assert_eq!(traces(&scene)[0].1, waves);
    }
}

#[test]
fn a_trace_that_stays_empty_is_an_error_and_the_kernel_times_are_kept() {
    let scene = Scene::on(with_decoder().fault("evasive_waves"));
    trace(&scene, "", "gemm,grid=256").exits(2).says("is empty: its grid of 1 workgroup").says("HSA_CU_MASK");
    assert_eq!((scene.runs(), scene.analyze("").notes_that("empty").kernel("gemm").counts()), (4, (1, 0)));
}

#[test]
fn what_the_user_has_set_is_not_changed() {
    let scene = Scene::on(with_decoder());
    let flags = "--att-target-cu 0 --att-shader-engine-mask 0x1";
    trace(&scene, flags, "gemm,grid=256").exits(2).says("no wave on compute unit 0");
    assert_eq!(scene.runs(), 1);
}

#[test]
fn a_full_buffer_is_given_to_one_engine_and_enlarged() {
    for (gpu, waves) in [("gfx942", 4), ("gfx1100", 1)] {
        let scene = Scene::on(with_decoder().gpus(&[gpu]));
        // A wave takes 1,500 KiB here, and each traced unit gets over 50 waves: more than a quarter of 256 MiB.
        trace(&scene, "", "gemm,work=1500").exits(0).says("filled its buffer, so");
        assert_eq!((traces(&scene), scene.runs()), (vec![(1500.0, waves)], 2));
        assert!(!scene.analyze("").notes().contains("buffer"));
    }
}

#[test]
fn a_buffer_that_stays_full_and_missing_line_tables_are_explained_now_and_in_the_analysis() {
    let scene = Scene::on(with_decoder().fault("no_line_tables"));
    let ran = trace(&scene, "--att-buffer-size 8M", "gemm,work=1000").exits(0).says("-gline-tables-only");
    assert_eq!(ran.stderr.matches("buffer of 8 MiB").count(), 1, "{}", ran.stderr);
    scene.analyze("").notes_that("lacks the end of the kernel").notes_that("line tables");
}

#[test]
fn a_missing_decoder_or_an_old_rocprofv3_is_refused_before_anything_runs() {
    let scene = Scene::new();
    trace(&scene, "", "gemm").exits(2).says("librocprof-trace-decoder.so").says("--att-library-path");
    assert!(!scene.path("w").exists());
    trace(&scene, &format!("--att-library-path {}", StandIn::decoder_folder().display()), "gemm").exits(0);
    trace(&Scene::on(StandIn::new().release(Release::Rocm6_4)), "", "gemm").exits(2).says("ROCm 7.0 or later");
}

#[test]
fn the_doctor_says_whether_there_is_a_decoder() {
    Scene::new().run("rpc doctor").exits(0).prints("--att-library-path");
    Scene::on(with_decoder()).run("rpc doctor").exits(0).prints("offered, with the decoder");
}

#[test]
fn a_trace_that_is_not_taken_or_not_decoded_is_explained() {
    trace(&Scene::on(with_decoder().fault("no_thread_trace")), "", "gemm")
        .exits(2)
        .says("did not trace launch 1 of gemm");
    trace(&Scene::on(with_decoder().fault("wrong_decoder")), "", "gemm").exits(128 + 6).says("was not decoded");
}

#[test]
fn a_launch_that_never_comes_lists_those_that_did() {
    let scene = Scene::on(with_decoder());
    trace(&scene, "--launch 6", "gemm:5").exits(2).says("gemm_f16_128x128 (5 launches");
    assert_eq!(scene.runs(), 1);
    scene.analyze("").notes_that("only the kernels' times");
}

#[test]
fn flags_that_cannot_work_are_refused() {
    let scene = Scene::on(with_decoder().gpus(&["gfx90a"]));
    scene.run("rpc profile -d w --thread-trace -- APP gemm").exits(2).says("--kernel");
    scene.run("rpc profile -d w --plugin thread-trace -- APP gemm").exits(2).says("--thread-trace -k");
    for (flags, words) in [
        ("-b l2", "cannot be used with"),
        ("--launch 3:", "open range"),
        ("--att-shader-engine-mask 0x100", "8 shader engines"),
        ("--att-shader-engine-mask 0xFF --att-buffer-size 1M", "too small"),
    ] {
        trace(&scene, flags, "gemm").exits(2).says(words);
    }
    assert!(!scene.path("w").exists());
}

#[test]
fn a_rank_with_peers_never_runs_twice() {
    let scene = Scene::on(with_decoder());
    let mut command = scene.command("rpc profile -d w --thread-trace -k gemm -- APP --runs=runs gemm,grid=256");
    Finished::of(command.envs([("PMI_RANK", "0"), ("PMI_SIZE", "2")])).exits(0).says("is empty");
    assert_eq!(scene.runs(), 1);
}

#[test]
fn of_several_processes_one_is_read_and_the_others_are_named() {
    let scene = Scene::on(with_decoder());
    trace(&scene, "", "fork saxpy join fork gemm join gemm").exits(0);
    assert_eq!((scene.path(RAW).read_dir().unwrap().count(), traces(&scene).len()), (2, 1));
    scene.analyze("").notes_that("To read another, pass its folder");
    trace(&scene, "--overwrite", "gemm").exits(0);
}
