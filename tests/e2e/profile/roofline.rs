//! `rpc profile --plugin roofline` and the flags around it. `docs/internals/stand-in.md` has the kernels' costs and the ceilings.

use std::collections::HashMap;

use rpc_stand_in::{GFX9, Release, StandIn};
use serde_json::Value;

use super::scene::Scene;
use crate::analysis::Analysis;
use crate::harness::Finished;

fn row(analysis: &Analysis, name: &str) -> Value {
    analysis.rows().find(|row| row["name"] == name).unwrap_or_else(|| panic!("no row {name}"))["values"].clone()
}

#[track_caller]
fn assert_near(found: &Value, expected: f64, share: f64) {
    let near = found.as_f64().is_some_and(|found| (found - expected).abs() <= share * expected);
    assert!(near, "{found} is not {expected}");
}

/// The one row of `w/roofline.csv`.
fn ceilings(scene: &Scene) -> HashMap<String, Value> {
    let text = std::fs::read_to_string(scene.path("w/roofline.csv")).unwrap();
    let [header, values] = text.lines().collect::<Vec<_>>()[..] else { panic!("{text}") };
    header.split(',').map(str::to_owned).zip(values.split(',').map(|it| it.parse().unwrap())).collect()
}

/// With a cache that no other test fills.
fn profile_alone(scene: &Scene, rest: &str) -> Finished {
    Finished::of(
        scene.command(&format!("rpc profile -d w --overwrite {rest}")).env("XDG_CACHE_HOME", scene.path("cache")),
    )
}

#[test]
fn one_command_gives_the_intensities_and_verdicts_of_the_kernels_arithmetic() {
    for arch in &GFX9[1..] {
        let scene = Scene::on(StandIn::new().gpus(&[arch]));
        let ran = scene.profile("--plugin roofline -- APP --runs=runs vector_copy saxpy stencil hash gemm");
        // 21 to 23 counters of a block with 8 slots.
        assert_eq!(scene.runs(), 3, "{arch}");
        let ran = ran.prints("Memory-bound (HBM), at 77% of the measured roof").prints("saxpy");
        assert!(ran.stdout.to_lowercase().contains("simulated"), "{}", ran.stdout);

        let analysis = scene.analyze("");
        let stencil = analysis.kernel("stencil");
        // The stand-in counts an LDS cycle of gfx950 as the 256 bytes that it can deliver; the pack takes it for 128.
        let lds_bytes = if *arch == "gfx950" { 2048.0 } else { 4096.0 };
        for (name, bytes) in [("AI HBM", 512.0), ("AI L2", 2048.0), ("AI L1", 8192.0), ("AI LDS", lds_bytes)] {
            assert_near(&row(&stencil, name)["value"], 2048.0 / bytes, 1e-9);
        }
        assert_near(&row(&analysis.kernel("saxpy"), "AI HBM")["value"], 128.0 / 768.0, 1e-9);
        assert_near(&row(&analysis.kernel("gemm"), "Performance (GFLOPs)")["value"], 1_048_576.0 / 10.0, 1e-9);
        assert_near(&row(&analysis.kernel("hash"), "Integer AI HBM")["value"], 8192.0 / 256.0, 1e-9);

        let matrix_ceiling = if *arch == "gfx950" { 256_000.0 } else { 128_000.0 };
        for (kernel, roof, share) in [
            ("vector_copy(double*, double const*, int)", "HBM", 1024.0 / 2.0 / 1000.0),
            ("tables::hash(unsigned int const*, unsigned long*)", "INT32 vector", 8192.0 / 3.0 / 4000.0),
            ("gemm_f16_128x128", "FP16 matrix", 1_048_576.0 / 10.0 / matrix_ceiling),
        ] {
            let limits = analysis.0["tables"].as_array().unwrap().iter().find(|table| table["id"] == "4.4").unwrap();
            let limit = &limits["rows"].as_array().unwrap().iter().find(|row| row["name"] == kernel).unwrap()["values"];
            assert_eq!(limit["roof"], roof, "{arch} {kernel}");
            assert_near(&limit["percent_of_roof"], 100.0 * share, 0.005);
        }
    }
}

#[test]
fn a_gpu_without_flop_counters_gets_a_bandwidth_verdict() {
    let scene = Scene::on(StandIn::new().gpus(&["gfx908"]));
    scene.profile("--roof-only -- APP saxpy").prints("Memory-bound (HBM), at 77%").prints("arithmetic");
    assert!(row(&scene.analyze(""), "AI HBM")["value"].is_null());
}

#[test]
fn multiplexing_and_rocprofv3_give_the_same_verdict() {
    let scene = Scene::new();
    scene.profile("--roof-only --iteration-multiplexing -- APP --runs=runs saxpy:6").prints("(HBM), at 77%");
    assert_eq!(scene.runs(), 1);
    Scene::on(StandIn::new().release(Release::Rocm6_4)).profile("--roof-only -- APP saxpy").prints("(HBM), at 77%");
}

#[test]
fn bench_only_measures_each_level_and_type_without_an_application() {
    let scene = Scene::new();
    scene.profile("--bench-only").prints("HBMBw").says("(simulated)");
    let measured = ceilings(&scene);
    let levels = [("HBMBw", 1000.0), ("MALLBw", 2000.0), ("L2Bw", 4000.0), ("L1Bw", 8000.0), ("LDSBw", 16_000.0)];
    let types = [("FP32Flops", 16_000.0), ("FP64Flops", 8000.0), ("MFMAF8Flops", 256_000.0), ("I8Ops", 32_000.0)];
    for (name, rate) in levels.into_iter().chain(types) {
        ["", "Low", "High"].iter().for_each(|end| assert_near(&measured[&format!("{name}{end}")], rate, 0.005));
    }
    scene.run("rpc profile -d w --bench-only").exits(2).says("--overwrite");
    scene.run("rpc profile -d x --bench-only -- APP").exits(2);
    scene.run("rpc profile -d x --bench-only --no-roof").exits(2);
    scene.run("rpc profile -d x --roof-only -b 17 -- APP").exits(2);
}

#[test]
fn ceilings_are_measured_when_the_roofline_is_profiled_and_only_then() {
    let scene = Scene::new();
    for (flags, measures) in
        [("", true), ("--no-roof", false), ("-b 4", true), ("-b 17", false), ("--trace-only", false)]
    {
        scene.profile(&format!("--overwrite {flags} -- APP saxpy"));
        assert_eq!(scene.path("w/roofline.csv").exists(), measures, "{flags}");
    }
}

#[test]
fn bench_only_adds_ceilings_to_a_workload_of_its_own_architecture() {
    let mut scene = Scene::new();
    scene.profile("--roof-only --no-roof -- APP saxpy").prints("the theoretical HBM roof");
    scene.rocm = StandIn::new().gpus(&["gfx90a"]);
    scene.run("rpc profile -d w --bench-only").exits(2).says("gfx942");
    scene.rocm = StandIn::new();
    scene.profile("--bench-only");
    scene.run("rpc analyze -p w").exits(0).prints("at 77% of the measured roof");
}

#[test]
fn a_second_profile_takes_the_ceilings_from_the_cache_until_the_driver_changes() {
    let mut scene = Scene::new();
    profile_alone(&scene, "--roof-only -- APP saxpy").exits(0).says("measuring the ceilings");
    scene.rocm = StandIn::new().fault("hipModuleLaunchKernel");
    profile_alone(&scene, "--roof-only -- APP saxpy").exits(0).says("from the cache").prints("measured roof");

    // Without the cache, that fault costs the ceilings and keeps the profile.
    scene.rocm = StandIn::new().fault("hipModuleLaunchKernel").release(Release::Rocm7_2);
    let ran = profile_alone(&scene, "--roof-only -- APP saxpy").exits(0);
    ran.says("hipModuleLaunchKernel failed: unspecified launch failure").prints("the theoretical HBM roof");
    assert!(!scene.path("w/roofline.csv").exists());
}

#[test]
fn a_kernel_whose_work_was_dropped_costs_only_its_own_ceiling() {
    let scene = Scene::on(StandIn::new().fault("fma_f64"));
    scene.profile("--bench-only").says("FP64Flops could not be measured: work-item 0 counted");
    assert_eq!(ceilings(&scene)["FP64Flops"], 0);
    assert_near(&ceilings(&scene)["HBMBw"], 1000.0, 0.005);
}

#[test]
fn an_abort_in_hip_costs_only_the_ceilings_that_were_still_to_come() {
    let scene = Scene::on(StandIn::new().fault("abort_in_fma_f64"));
    let ran = profile_alone(&scene, "--roof-only -- APP saxpy").exits(0);
    ran.says("FP64Flops").says("could not be measured: HIP's process ended with signal: 6").says("done. Next");
    assert_eq!(ceilings(&scene)["FP64Flops"], 0);
    assert_near(&ceilings(&scene)["HBMBw"], 1000.0, 0.005);
}

#[test]
fn bench_only_fails_when_nothing_can_be_measured() {
    for (fault, cause) in [("hipInit", "no ROCm-capable device"), ("hiprtcCompileProgram", "file not found")] {
        let scene = Scene::on(StandIn::new().fault(fault));
        scene.run("rpc profile -d w --bench-only").exits(2).says(cause);
        assert!(!scene.path("w").exists());
    }
}

#[test]
fn the_benchmarked_gpu_is_the_one_that_ran_the_kernels_or_the_one_named() {
    let scene = Scene::on(StandIn::new().gpus(&["gfx942", "gfx942", "gfx90a"]));
    scene.profile("--roof-only -- APP saxpy saxpy:2,gpu=1");
    assert_eq!(ceilings(&scene)["device"], 1);

    // HIP calls it 0. Its lack of a MALL shows that it is the gfx90a.
    let masked = |line| Finished::of(scene.command(line).env("ROCR_VISIBLE_DEVICES", "2,0"));
    masked("rpc profile -d w --overwrite --bench-only --device 1").exits(2).says("--device 1");
    std::fs::remove_dir_all(scene.path("w")).unwrap();
    masked("rpc profile -d w --bench-only --device 2").exits(0).says("MI210");
    assert_eq!((&ceilings(&scene)["device"], ceilings(&scene).get("MALLBw")), (&2.into(), None));
}

#[test]
fn the_kernels_of_a_foreign_pack_run_only_with_consent() {
    let scene = Scene::new();
    std::fs::create_dir_all(scene.path("mine/kernels")).unwrap();
    std::fs::create_dir(scene.path("plugins")).unwrap();
    let build = |more: &str| {
        let pack = format!("name: mine\nextends: gfx942\narchitectures: [gfx942]\n{more}");
        std::fs::write(scene.path("mine/pack.yaml"), pack).unwrap();
        let source = rpc_pack::parse_folder(&scene.path("mine"), "mine".as_ref()).unwrap();
        std::fs::write(scene.path("plugins/mine.wasm"), rpc_pack::build_component(&source)).unwrap();
    };
    build("");
    scene.profile("--plugin-dir plugins --bench-only");

    std::fs::write(scene.path("mine/kernels/own.hip"), "STEPS = 4; BENCHMARK(own, 0)").unwrap();
    build("benchmarks: {FP64Flops: {source: own.hip, kernel: own, instruction: v_fma, steps: 4, work: 3}}");
    let refused = scene.run("rpc profile -d x --plugin-dir plugins --roof-only -- APP --runs=runs saxpy");
    refused.exits(2).says("--trust-pack-kernels");
    assert_eq!(scene.runs(), 0);
    scene.profile("--plugin-dir plugins --bench-only --overwrite --trust-pack-kernels");
    assert_near(&ceilings(&scene)["FP64Flops"], 12_000.0, 0.005);
}

#[test]
fn yaml_that_only_replaces_a_header_of_the_kernels_needs_consent_too() {
    let scene = Scene::new();
    std::fs::create_dir_all(scene.path("mine/kernels")).unwrap();
    std::fs::write(scene.path("mine/kernels/benchmark.h"), "").unwrap();
    for pack in [
        "adds_to: gfx9",
        "name: mine\nextends: gfx942\narchitectures: [gfx942]",
        "name: gfx942\nextends: cdna3\narchitectures: [gfx942]",
        "name: cdna3\nextends: cdna2",
    ] {
        std::fs::write(scene.path("mine/pack.yaml"), pack).unwrap();
        scene.run("rpc profile -d w --pack mine --bench-only").exits(2).says("--trust-pack-kernels");
    }
}
