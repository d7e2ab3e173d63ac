//! The same plan through `rocprofv3`, on ROCm 6 and with `--no-native-tool`.

use rpc_stand_in::{Release, StandIn};

use super::scene::{Scene, WAVES, only_folder};
use super::values::{expect_copy, expect_stencil};
use crate::harness::Finished;

#[test]
fn a_rocprofv3_that_takes_definitions_gives_every_value() {
    for (release, arch, flags) in [
        (Release::Rocm6_4, "gfx942", ""),
        (Release::Rocm6_4, "gfx90a", ""),
        (Release::Rocm7_0, "gfx942", "--no-native-tool"),
    ] {
        let scene = Scene::on(StandIn::new().release(release).gpus(&[arch]));
        scene.profile(&format!("{flags} -- APP --runs=runs --rotate stencil:3,ramp vector_copy")).says("rocprofv3");
        let analysis = scene.analyze("");
        expect_stencil(&analysis, arch, 2.0);
        expect_copy(&analysis);
        assert_eq!(analysis.0["simulated"], true);
        // The stand-in launches everything on the default stream, which only ROCm 7.0's files name.
        let stream = matches!(release, Release::Rocm7_0).then_some(0);
        assert!(rpc_import::open(&scene.path("w")).unwrap().dispatches.launches().iter().all(|it| it.stream == stream));
    }
}

#[test]
fn an_older_rocprofv3_gives_all_but_accumulators_and_channels_and_says_so() {
    for release in [Release::Rocm6_2, Release::Rocm6_3] {
        let scene = Scene::on(StandIn::new().release(release));
        scene.profile("-- APP fork saxpy join stencil:3,ramp,graph").says("SQ_IFETCH_LEVEL_ACCUM").says("channels");
        let analysis = scene.analyze("");
        let stencil = analysis.notes_that("did not offer").kernel("stencil");
        stencil.has("ops.flops", 2.0 * 2048.0 * WAVES).has("fabric.read_bandwidth", 128.0).has("launch.vgprs", 40.0);
        assert_eq!((stencil.value("vmem.latency"), stencil.counts()), (None, (3, 3)));
        analysis.kernel("saxpy").has("l2.hit_rate", 0.0);
        // These releases drop a dispatch's records beyond a few hundred, which would leave some sums too small.
        let whole = Scene::on(StandIn::new().release(Release::Rocm6_4));
        whole.profile("-- APP fork saxpy join stencil:3,ramp,graph");
        let whole = whole.analyze("").kernel("stencil");
        let metrics = stencil.rows().filter_map(|row| row["metric"].as_str());
        let known: Vec<_> = metrics.filter_map(|metric| Some((metric, stencil.value(metric)?))).collect();
        assert!(known.len() > 200, "{}", known.len());
        known.into_iter().for_each(|(metric, value)| _ = whole.has(metric, value));
    }
}

#[test]
fn filters_top_and_traces_work_through_rocprofv3() {
    let scene = Scene::on(StandIn::new().release(Release::Rocm6_4));
    for filter in ["-k stencil", "--top 1"] {
        scene.profile(&format!("--overwrite -b salu.instructions {filter} --launch 6 -- APP saxpy:7 stencil:8,ramp"));
        let analysis = scene.analyze("");
        analysis.has("salu.instructions", 6.0 * 8.0 * WAVES);
        assert_eq!((analysis.kernel("stencil").counts(), analysis.kernel("saxpy").counts()), ((8, 1), (7, 0)));
    }
    scene.profile("--overwrite --trace-only -- APP gemm:2");
    assert_eq!(scene.analyze("").kernel("gemm").0["sum_ns"].as_f64(), Some(2.0 * 10.0 * WAVES));
}

#[test]
fn what_rocprofv3_cannot_do_is_refused_before_it_runs() {
    let scene = Scene::on(StandIn::new().release(Release::Rocm6_4));
    scene.run("rpc profile -d w --iteration-multiplexing -- APP saxpy").exits(2).says("ROCm 7.0");
    scene.run("rpc profile -d w --launch 3: -- APP saxpy").exits(2).says("open range");
    assert!(!scene.path("w").exists());
}

#[test]
fn the_variable_rocprof_chooses_rocprofv3_and_the_exit_code_passes_through() {
    let scene = Scene::new();
    let mut command = scene.command("rpc profile -d w --trace-only -- APP saxpy exit=9");
    Finished::of(command.env("ROCPROF", "rocprofv3")).exits(9).says("rocprofv3");
    assert_eq!(scene.analyze("").kernel("saxpy").counts(), (1, 0));
}

#[test]
fn a_gpu_is_known_by_its_node_where_the_job_is_denied_other_gpus() {
    let scene =
        Scene::on(StandIn::new().release(Release::Rocm6_2).gpus(&["gfx90a", "gfx90a"]).fault("withheld_gpus=1"));
    let mut command = scene.command("rpc profile -d w --trace-only -- APP saxpy gemm:2,gpu=1");
    Finished::of(command.env("ROCPROF_OUTPUT_FILE_NAME", "mine")).exits(0);
    let on_the_second = scene.analyze("--gpu-id 1");
    assert_eq!(on_the_second.kernel("gemm").counts(), (2, 0));
    let host = std::fs::read_to_string("/proc/sys/kernel/hostname").unwrap();
    let process = only_folder(&scene.path("w/trace")).file_name().unwrap().to_string_lossy().into_owned();
    assert!(process.starts_with(host.trim()) && !process.ends_with("-0"), "{process}");
}

#[test]
fn launches_are_numbered_by_name_across_loads_and_those_that_rocprofv3_misses_are_warned_of() {
    let scene = Scene::on(StandIn::new().release(Release::Rocm7_13));
    let flags = "--overwrite --no-native-tool -b salu.instructions";
    for (launch, work) in [(2, 2.0), (5, 20.0)] {
        scene.profile(&format!("{flags} --launch {launch} -- APP saxpy:3,ramp unload saxpy:3,ramp,work=10"));
        assert_eq!(scene.analyze("").has("salu.instructions", work * 8.0 * WAVES).kernel("saxpy").counts(), (6, 1));
    }
    scene
        .profile(&format!("{flags} --launch 1 300 -- APP saxpy:200 unload saxpy:200"))
        .says("1 of the selected launches");
}
