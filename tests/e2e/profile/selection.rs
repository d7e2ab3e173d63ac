//! Which kernels and counters a profile takes.

use rpc_stand_in::{Report, StandIn};

use super::scene::{Scene, WAVES};

#[test]
fn a_trace_is_one_run_that_serialises_nothing() {
    let mut scene = Scene::new();
    scene.rocm = StandIn::new().report_to(&scene.path("report"));
    scene.profile("--trace-only -- APP gemm:3 handshake");
    let reports = Report::read_all(&scene.path("report"));
    assert_eq!(reports.iter().map(|it| (it.dispatches, it.serialised)).collect::<Vec<_>>(), [(4, 0)]);
    assert_eq!(scene.analyze("").kernel("gemm").0["sum_ns"].as_f64(), Some(3.0 * 10.0 * WAVES));
}

#[test]
fn a_gpu_without_pack_or_counters_can_be_traced_and_says_so() {
    let scene = Scene::on(StandIn::new().gpus(&["gfx1036"]));
    scene.run("rpc profile -d w -- APP saxpy").exits(2).says("gfx1036").says("--trace-only");
    scene.profile("--trace-only -- APP saxpy:2");
    assert_eq!(scene.analyze("").kernel("saxpy").counts(), (2, 0));
}

#[test]
fn the_gpu_that_has_a_pack_is_counted_and_the_other_is_timed() {
    let scene = Scene::on(StandIn::new().gpus(&["gfx1036", "gfx90a"]));
    scene.profile("-b l2.hit_rate -- APP saxpy stencil,gpu=1");
    let analysis = scene.analyze("--gpu-id 0 1");
    analysis.kernel("stencil").has("l2.hit_rate", 75.0);
    assert_eq!(analysis.kernel("saxpy").counts(), (1, 0));
}

#[test]
fn top_counts_the_kernels_with_the_most_time_in_all() {
    // In units of 16 µs: saxpy 30, gemm 20, stencil 12, hash 3.
    let application = "-- APP --runs=runs hash gemm:2 saxpy:30 stencil:3";
    let counted = |flags: &str| {
        let scene = Scene::new();
        scene.profile(&format!("-b l2.hit_rate {flags} {application}")).says("counting gemm");
        assert_eq!(scene.runs(), 2);
        let analysis = scene.analyze("");
        analysis.kernel("gemm").has("l2.hit_rate", 90.0);
        ["saxpy", "gemm", "stencil", "hash"].map(|name| analysis.kernel(name).counts().1)
    };
    assert_eq!(counted("--top 2"), [30, 2, 0, 0]);
    assert_eq!(counted("--top 2 -k gemm stencil hash"), [0, 2, 3, 0]);
}

#[test]
fn ranges_add_up_and_may_be_open() {
    let scene = Scene::new();
    scene.profile("-b salu.instructions --kernel-iteration-range 1 3-4 8: -- APP saxpy:9,ramp");
    let mean_work = f64::from(1 + 3 + 4 + 8 + 9) / 5.0;
    scene.analyze("").has("salu.instructions", 8.0 * WAVES * mean_work);
}

#[test]
fn a_set_is_analyzed_as_that_set() {
    let scene = Scene::new();
    scene.profile("--set mem_thruput -- APP --runs=runs stencil");
    assert_eq!(scene.runs(), 1);
    let analysis = scene.analyze("");
    analysis.has("l2.utilization", 100.0);
    assert!(!analysis.rows().any(|row| row["missing"].to_string().contains("was not collected")));
}

#[test]
fn a_filter_that_matches_nothing_stops_after_one_pass_and_lists_the_kernels() {
    let scene = Scene::new();
    let ran = scene.run("rpc profile -d w -k gem_m -- APP --runs=runs gemm:2").exits(2);
    ran.says("select no dispatch").says("gemm_f16_128x128 (2 launches");
    assert_eq!(scene.runs(), 1);
    assert_eq!(scene.analyze("").kernel("gemm").counts(), (2, 0));
}

#[test]
fn a_bad_pattern_or_application_is_refused_before_anything_is_written() {
    let scene = Scene::new();
    scene.run("rpc profile -d w -k saxpy(float -- APP").exits(2).says("not a regular expression");
    scene.run("rpc profile -d w -- ./absent").exits(2).says("./absent");
    scene.run("rpc profile -d w").exits(2).says("no application");
    scene.run("rpc profile -- APP").exits(2).says("-n NAME");
    assert!(!scene.path("w").exists());
}

#[test]
fn an_analysis_gets_its_stall_counters_on_each_architecture() {
    for arch in ["gfx90a", "gfx942", "gfx950"] {
        let scene = Scene::on(StandIn::new().gpus(&[arch]));
        scene.profile("--plugin membw -- APP saxpy");
        let analysis = scene.analyze("--plugin membw").0;
        let shown = format!("{} {}", analysis["trees"], analysis["diagrams"]);
        assert!(
            shown.contains("HBM stall") && shown.contains("Vector L1") && !shown.contains("not-collected"),
            "{shown}"
        );
    }
}

#[test]
fn an_explanation_counts_only_the_dispatches_behind_it() {
    let scene = Scene::new();
    scene.profile("-b l2.hit_rate --launch 2 -- APP saxpy:3");
    scene.run("rpc explain kernel.duration -p w").exits(0).prints("over the 1 of 3 dispatches with counters");
}

#[test]
fn top_passes_over_kernels_that_cannot_be_counted() {
    let scene = Scene::new();
    scene.profile("-b l2.hit_rate --top 1 --launch 6 -- APP saxpy:8 gemm:2");
    let analysis = scene.analyze("");
    assert_eq!(analysis.kernel("saxpy").counts(), (8, 1));
    analysis.notes_that("The metrics leave out what has no counters: gemm");

    let scene = Scene::on(StandIn::new().gpus(&["gfx90a", "gfx942"]));
    scene.profile("-b l2.hit_rate --top 1 -- APP saxpy gemm,gpu=1");
    assert_eq!(scene.analyze("").kernel("saxpy").counts(), (1, 1));
}

#[test]
fn a_rate_leaves_out_the_counters_of_launches_that_were_not_timed() {
    let scene = Scene::on(StandIn::new().gpus(&["gfx942"]).fault("untimed=2"));
    scene.profile("-b valu.flop_rate -- APP saxpy:4,ramp");
    // A wave does 128 FLOPs in 1 ns, however the launches differ in length.
    scene.analyze("").has("valu.flop_rate", 128.0);
}

#[test]
fn a_job_script_is_told_of_the_trace_that_top_needs() {
    let plan = Scene::new().run("rpc profile --dry-run --output-format json -b l2.hit_rate --top 1").json();
    assert_eq!(plan["passes"].as_array().unwrap().len(), 2);
}

#[test]
fn an_untimed_launch_costs_a_multiplexed_profile_only_its_rates() {
    let scene = Scene::on(StandIn::new().gpus(&["gfx942"]).fault("untimed=7"));
    let timed = Scene::new();
    for scene in [&scene, &timed] {
        scene.profile("--no-roof --iteration-multiplexing -- APP stencil:12");
    }
    for metric in ["ops.flops", "fabric.read_bytes", "l2.hit_rate"] {
        scene.analyze("").has(metric, timed.analyze("").value(metric).unwrap());
    }
}

#[test]
fn multiplexed_launches_that_are_not_alike_get_a_warning() {
    let notes = |steps: &str| {
        let scene = Scene::new();
        scene.profile(&format!("--no-roof --iteration-multiplexing -- APP {steps}"));
        scene.analyze("").notes()
    };
    assert!(notes("saxpy,work=20 saxpy:23").contains("took longer under one set"));
    assert!(!notes("saxpy:24").contains("took longer under one set"));
}

#[test]
fn a_multiplexed_profile_tells_a_comparison_how_many_sets_took_turns() {
    let scene = Scene::new();
    scene.profile(&format!("{} --iteration-multiplexing -- APP saxpy:6", super::scene::THREE_PASSES));
    assert_eq!(scene.analyze("").0["facts"]["counter_sets"], 3);
}
