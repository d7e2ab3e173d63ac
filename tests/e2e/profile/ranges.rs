//! ROCTX ranges: recorded, joined to their dispatches, and used to select. `.ci/checks/pytorch` tests the Python shim.

use rpc_model::Workload;
use rpc_model::timeline::{Category, Slice, Times};
use rpc_stand_in::{Release, StandIn};

use super::scene::{Scene, THREE_PASSES, WAVES};
use crate::harness::Finished;

const NESTED: &str = "saxpy push=step push=a gemm:2 pop mark=here hash push=idle pop push=b stencil pop pop saxpy";
const NESTED_PLACES: [&str; 6] = ["-", "a", "a", "step", "b", "-"];

fn workload(scene: &Scene) -> Workload {
    rpc_import::open(&scene.path("w")).unwrap()
}

/// For each dispatch, the message of the range in which that pass launched it.
fn places(workload: &Workload, pass: u32) -> Vec<&str> {
    let timeline = &workload.timelines[pass as usize];
    let parents = timeline.parents();
    let place = |row: usize| {
        let mut around = parents.upwards(timeline.kernel_launcher(row as u32)?);
        let range = around.find(|&id| timeline.category(id).is_marked())?;
        assert_eq!(timeline.track_of(range).process, workload.dispatches.launch(row).process);
        Some(timeline.dictionary.text(timeline.get(range).name))
    };
    (0..workload.dispatches.len()).map(|row| place(row).unwrap_or("-")).collect()
}

/// Pass after pass, in the order in which they began, each with its message.
fn ranges(workload: &Workload) -> Vec<(Slice, &str)> {
    let ids = workload.timelines.iter().flat_map(|timeline| timeline.ids().map(move |id| (timeline, timeline.get(id))));
    let marked = ids.filter(|(_, slice)| slice.category.is_marked());
    marked.map(|(timeline, range)| (range, timeline.dictionary.text(range.name))).collect()
}

/// One that never ended has a `+`.
fn messages(workload: &Workload) -> Vec<String> {
    let sign = |range: &Slice| if range.end.is_some() { "" } else { "+" };
    ranges(workload).iter().map(|(range, message)| format!("{message}{}", sign(range))).collect()
}

#[test]
fn each_pass_gives_each_dispatch_its_innermost_range() {
    let scene = Scene::new();
    scene.profile(&format!("{THREE_PASSES} -- APP pop {NESTED} pop"));
    let workload = workload(&scene);
    (0..3).for_each(|pass| assert_eq!(places(&workload, pass), NESTED_PLACES));
    assert_eq!(messages(&workload), ["step", "a", "idle", "b"].repeat(3));
    let ranges: Vec<_> = ranges(&workload).into_iter().map(|(range, _)| range).collect();
    let times = [1, 2, 3].map(|inner| [ranges[inner].start, ranges[inner].end.unwrap()]).concat();
    assert!([vec![ranges[0].start], times, vec![ranges[0].end.unwrap()]].concat().is_sorted());
}

#[test]
fn rocprofv3_gives_the_same_ranges_in_every_release() {
    for release in [Release::Rocm6_2, Release::Rocm6_4, Release::Rocm7_0] {
        let scene = Scene::on(StandIn::new().release(release));
        let steps = format!("{NESTED} pause mixed resume range-start=\"q\",1 hash range-stop");
        scene.profile(&format!("--no-native-tool --marker-trace -b salu.instructions -- APP {steps}"));
        let workload = workload(&scene);
        assert_eq!(places(&workload, 0), [&NESTED_PLACES[..], &["\"q\",1"]].concat(), "{release:?}");
        assert_eq!(messages(&workload), ["step", "a", "idle", "b", "\"q\",1"], "{release:?}");
    }
    Scene::new().run("rpc profile -d w --no-native-tool --range a -- APP saxpy").exits(2).says("select by range");
}

#[test]
fn a_pushed_range_holds_only_its_threads_launches_and_a_started_one_any_threads() {
    let scene = Scene::new();
    let steps = "push=own saxpy,threads=1 range-start=x range-start=y gemm,threads=1 hash push=late hash pop range-stop pop mixed";
    scene.profile(&format!("--trace-only -- APP {steps}"));
    let workload = workload(&scene);
    assert_eq!(places(&workload, 0), ["-", "y", "y", "late", "y"]);
    assert_eq!(messages(&workload), ["own", "x", "y+", "late"]);
    let kinds: Vec<_> = ranges(&workload).iter().map(|(range, _)| range.category).collect();
    assert_eq!(kinds, [Category::Range, Category::FreeRange, Category::FreeRange, Category::Range]);
}

#[test]
fn a_child_has_ranges_of_its_own_and_a_kill_keeps_those_that_were_open() {
    let scene = Scene::new();
    let steps = "push=parent fork pop push=child gemm pop join saxpy sync sleep=300 kill";
    scene.run(&format!("rpc profile -d w --trace-only -- APP {steps}")).exits(137);
    let workload = workload(&scene);
    assert_eq!(places(&workload, 0), ["parent", "child"]);
    assert_eq!(messages(&workload), ["parent+", "child"]);
}

#[test]
fn the_older_roctx_is_heard_only_when_ranges_are_asked_for() {
    let scene = Scene::new();
    for (flag, place) in [("", "-"), ("--marker-trace", "step")] {
        scene.profile(&format!("--overwrite --trace-only {flag} -- APP old-roctx push=step saxpy pop"));
        assert_eq!(places(&workload(&scene), 0), [place]);
    }
}

#[test]
fn a_writer_that_needs_ranges_gets_them_recorded_and_one_that_needs_nothing_does_not() {
    let scene = Scene::new();
    for (writer, place) in [("txt", "-"), ("perfetto", "step")] {
        scene.profile(&format!("--overwrite --plugin {writer} -- APP old-roctx push=step saxpy pop"));
        assert_eq!(places(&workload(&scene), 0), [place]);
        scene.run("rpc analyze -p w").exits(0).prints("saxpy");
    }
}

#[test]
fn range_selects_what_any_thread_launches_inside_and_launch_counts_those() {
    let scene = Scene::new();
    let steps =
        "push=epoch push=warm stencil:4 pop push=step7 stencil:3,ramp gemm,threads=1 pop push=after hash pop pop";
    scene.profile(&format!("-b salu.instructions --range step? --launch 2 -- APP {steps}"));
    let analysis = scene.analyze("");
    analysis.has("salu.instructions", 2.0 * 8.0 * WAVES).notes_that("are left out: 5.");
    assert_eq!((analysis.kernel("stencil").counts(), analysis.kernel("gemm").counts()), ((3, 1), (1, 0)));
    assert_eq!(messages(&workload(&scene)), ["epoch", "step7"]);
}

#[test]
fn a_pause_leaves_out_the_process_or_one_thread_and_outlasts_a_fork() {
    for (steps, expected) in [
        ("hash pause saxpy:2 gemm,threads=1 resume mixed", &["hash", "mixed"][..]),
        ("pause-thread saxpy gemm,threads=1 resume-thread mixed", &["gemm", "mixed"]),
        ("pause resume-thread saxpy gemm,threads=1", &["saxpy"]),
        ("pause fork saxpy resume gemm join", &["gemm"]),
    ] {
        let scene = Scene::new();
        scene.profile(&format!("--trace-only -- APP {steps}"));
        let workload = workload(&scene);
        assert_eq!(workload.dispatches.len(), expected.len(), "{steps}");
        for (row, kernel) in expected.iter().enumerate() {
            assert!(workload.kernels.name(workload.dispatches.launch(row).kernel).contains(kernel), "{steps}");
        }
    }
}

#[test]
fn dispatches_that_are_left_out_leave_no_pc_samples() {
    let samples = |flags_and_steps: &str| {
        let scene = Scene::new();
        scene.profile(&format!("--pc-sampling {flags_and_steps}"));
        workload(&scene).samples.unwrap().len()
    };
    let of_gemm = samples("-- APP gemm,work=100");
    assert!(of_gemm > 0);
    assert_eq!(samples("-- APP gemm,work=100 pause stencil,work=1000"), of_gemm);
}

#[test]
fn ranges_and_pauses_hold_when_the_host_runs_far_ahead_of_the_gpu() {
    let scene = Scene::on(StandIn::new().fault("full_after=30"));
    for steps in [
        "--range forward -- APP --rounds=5 push=forward saxpy:20 pop push=backward gemm:20 pop",
        "-- APP --rounds=5 push=forward saxpy:20 pop pause gemm:20 resume",
    ] {
        scene.profile(&format!("--overwrite -b salu.instructions {steps}"));
        assert_eq!(places(&workload(&scene), 0), ["forward"; 100]);
        assert_eq!(scene.analyze("").kernel("saxpy").counts(), (100, 100));
    }
}

#[test]
fn launches_whose_range_cannot_be_known_are_counted_and_warned_of() {
    let scene = Scene::on(StandIn::new().fault("full_after=30").fault("intercept_register"));
    let steps = "-- APP push=forward saxpy:30 sync saxpy:10 pop push=backward gemm:5 sync pop";
    scene.profile(&format!("--trace-only {steps}")).says("at least 15 launches are unknown");
    assert_eq!(places(&workload(&scene), 0), [vec!["forward"; 30], vec!["-"; 15]].concat());
    scene.profile(&format!("--overwrite --trace-only --range all {steps}"));
    scene.analyze("").notes_that("at least 15 launches are unknown");
    assert_eq!(places(&workload(&scene), 0), ["forward"; 30]);
}

#[test]
fn rocprofv3s_ranges_are_doubted_once_a_queue_has_filled() {
    let scene = Scene::on(StandIn::new().fault("full_after=2100"));
    let flags = "--no-native-tool --marker-trace -b salu.instructions -k gemm";
    scene
        .profile(&format!("{flags} -- APP push=step gemm saxpy:2109 pop"))
        .says("10 launches came from a thread without");
}

#[test]
fn a_selection_that_leaves_nothing_says_why() {
    let scene = Scene::new();
    let profile = |rest| scene.run(&format!("rpc profile -d w --overwrite --trace-only {rest}")).exits(2);
    profile("--range nope -- APP push=step saxpy:2 pop").says("none of the application's dispatches (2)");
    profile("--range step -- APP saxpy push=step pop").says("launched nothing: step");
    profile("-- APP pause saxpy").says("roctxProfilerResume");
    profile("--range step -- APP push=step7 saxpy pop").says("No range's whole name matched");
}

#[test]
fn the_shim_goes_before_the_users_python_path_and_its_silence_is_reported() {
    let scene = Scene::new();
    let mut command = scene.command("rpc profile -d w --trace-only --ml-api-trace -- APP getenv=PYTHONPATH saxpy");
    let ran = Finished::of(command.env("PYTHONPATH", "/own")).exits(0).says("No call of torch or triton was traced");
    let shim = std::path::Path::new(ran.stdout.trim_end().strip_suffix(":/own").unwrap());
    assert!(shim.join("sitecustomize.py").is_file() && shim.join("rpc_shim/libranges.so").is_file());
    scene
        .run("rpc profile -d w --trace-only --resume -- APP getenv=PYTHONPATH saxpy")
        .exits(2)
        .says("other operator tracing");
}

#[test]
fn trace_ml_api_traces_the_frameworks_that_it_names_or_both() {
    for (named, traced) in [("", "torch or triton"), ("triton", "triton")] {
        let command = format!("rpc profile -d w --trace-only --trace-ml-api {named} -- APP saxpy");
        Scene::new().run(&command).exits(0).says(&format!("No call of {traced} was traced"));
    }
}

#[test]
fn a_range_that_is_started_within_a_pushed_one_holds_its_kernels() {
    let scene = Scene::new();
    scene.profile("--trace-only --range all -- APP push=step gemm range-start=prefetch saxpy range-stop pop");
    scene.run("rpc analyze -p w --range step/prefetch").exits(0).says("selects 1 of 2 dispatches");
    scene.run("rpc analyze -p w --range step").exits(0).says("selects 2 of 2 dispatches");
}

#[test]
fn a_trace_from_which_a_pause_left_kernels_out_does_not_pass_for_real_times() {
    for (steps, times) in [("saxpy gemm", Times::Real), ("saxpy pause hash resume gemm", Times::Joined)] {
        let scene = Scene::new();
        scene.profile(&format!("--trace-only -- APP {steps}"));
        assert_eq!(workload(&scene).timelines[0].times, times, "{steps}");
    }
}
