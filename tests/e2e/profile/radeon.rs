//! The GPUs of RDNA 2, 3 and 4, from the plan to the advice. `docs/internals/stand-in.md` has the arithmetic.

use rpc_stand_in::{RADEON, StandIn};

use super::scene::{Scene, WAVES};
use crate::harness::{Finished, row};

fn on(arch: &str) -> Scene {
    Scene::on(StandIn::new().gpus(&[arch]))
}

#[test]
fn a_full_profile_of_each_radeon_gives_the_kernels_arithmetic() {
    // Its workgroup processors, and its memory's clock in GHz times the bytes of a cycle.
    let machines = [
        (40.0, 1.0 * 512.0),
        (48.0, 1.249 * 768.0),
        (30.0, 1.218 * 512.0),
        (16.0, 1.124 * 256.0),
        (6.0, 2.8 * 32.0),
        (16.0, 1.258 * 256.0),
        (32.0, 1.258 * 512.0),
    ];
    for (arch, (processors, memory_peak)) in RADEON.into_iter().zip(machines) {
        let scene = on(arch);
        let ran = scene.profile("--no-roof -- APP stencil vector_copy");
        assert!(!ran.stderr.contains("does not offer") && !ran.stderr.contains("refuses"), "{}", ran.stderr);
        let analysis = scene.analyze("");
        let uncollected: Vec<_> =
            analysis.rows().filter(|row| row["missing"].to_string().contains("was not collected")).collect();
        assert!(uncollected.is_empty(), "{arch}: {uncollected:?}");
        assert!(analysis.notes().contains("verified on hardware"), "{arch}");
        let peak = &row(&analysis.0, "fabric.read_bandwidth")["values"]["peak"];
        assert!(peak.as_f64().is_some_and(|peak| (peak - memory_peak).abs() < 1e-6), "{arch}: {peak}");

        // 64 work-items are two wavefronts. In 4 ns they run 40 vector instructions, and load 8,192 bytes, 512 from memory.
        let stencil = analysis.kernel("stencil");
        stencil.has("launch.waves", 2.0 * WAVES).has("valu.flop_rate", 32.0 * 40.0 / 4.0);
        stencil.has("vmem.instructions", 64.0 * WAVES).has("fabric.read_bandwidth", 128.0).has("l2.hit_rate", 75.0);
        stencil.has("lds.bandwidth", 1024.0).has("lds.conflict_share", 20.0).has("ta.utilization", 25.0);
        stencil.has("wave.occupancy", 48.0 * processors).has("wave.busy_cu_occupancy", 75.0);
        let copy = analysis.kernel("vector_copy");
        copy.has("fabric.read_bandwidth", 256.0).has("fabric.write_bandwidth", 256.0);
        if arch.starts_with("gfx120") {
            stencil.has("vl1d.bandwidth", 2048.0).has("vl1d.hit_rate", 75.0).has("vl1d.l2_read_bandwidth", 512.0);
            copy.has("l2.write_bandwidth", 256.0).has("hbm.write_bandwidth", 256.0);
        }
    }
}

#[test]
fn each_generations_roofline_is_measured_with_its_own_benchmarks() {
    for (arch, measured, absent) in [
        ("gfx1030", "MALLBw L1Bw FP32Flops", "WMMAF16Flops"),
        ("gfx1100", "MALLBw L1Bw WMMAF16Flops WMMAI8Ops", "WMMAF8Flops"),
        ("gfx1103", "L1Bw WMMAF16Flops", "MALLBw"),
        ("gfx1201", "MALLBw WMMAF16Flops WMMAF8Flops", "L1Bw"),
    ] {
        let scene = on(arch);
        scene.profile("--plugin roofline -- APP saxpy");
        let text = std::fs::read_to_string(scene.path("w/roofline.csv")).unwrap();
        let (header, values) = text.trim().split_once('\n').unwrap();
        let header: Vec<&str> = header.split(',').collect();
        assert!(measured.split(' ').all(|name| header.contains(&name)) && !header.contains(&absent), "{text}");
        assert!(values.split(',').skip(1).all(|value| value != "0"), "{text}");
        // Two instructions of 32 lanes, each counted once, for 768 bytes.
        let analysis = scene.analyze("-b 4");
        let row = analysis.rows().find(|row| row["name"] == "AI DRAM").unwrap();
        assert_eq!(row["values"]["value"].as_f64(), Some(64.0 / 768.0), "{arch}");
    }
}

#[test]
fn the_advisor_finds_what_bounds_a_radeons_kernel() {
    for (arch, kernel, finding) in [
        // 128 instructions of 16 cycles in 24.6 cycles of 128 SIMDs.
        ("gfx1201", "gemm", "matrix cores 65% busy"),
        // 512 GB/s of 959.
        ("gfx1100", "vector_copy", "at 53% of the DRAM's peak"),
        ("gfx1030", "hash,grid=1280", "10 of 40 workgroup processors"),
    ] {
        let scene = on(arch);
        scene.profile(&format!("--no-roof -- APP {kernel},work=1000"));
        Finished::of(scene.command("rpc analyze -p w --plugin advisor").env("COLUMNS", "300")).exits(0).prints(finding);
    }
}

#[test]
fn an_sdk_that_refuses_the_highest_events_still_counts_the_others() {
    let scene = Scene::on(StandIn::new().gpus(&["gfx1201"]).fault("last_event=232"));
    let ran = scene.profile("-b mfma.instructions valu.f64_instructions fabric.write_bytes -- APP stencil saxpy");
    ran.says("refuses the pack's extra events SQ_WMMA_VALU_INSTS, SQ_INST_CYCLES_VALU_WMMA, SQC_TC_INST_REQ");
    let analysis = scene.analyze("");
    analysis.kernel("stencil").has("valu.f64_instructions", 40.0 * WAVES);
    analysis.kernel("saxpy").has("fabric.write_bytes", 256.0 * WAVES);
}

#[test]
fn the_memory_roof_of_rocprof_computes_radeon_workloads_is_read() {
    let scene = on("gfx1201");
    scene.profile("--no-roof -b fabric.read_bytes fabric.write_bytes valu.instructions -- APP saxpy");
    std::fs::write(scene.path("w/roofline.csv"), "device,DRAMBw,DRAMBwLow,DRAMBwHigh\n0,587.5,580,590\n").unwrap();
    let analysis = scene.analyze("-b 4");
    let row = analysis.rows().find(|row| row["name"] == "DRAM BW").unwrap();
    assert!(row["values"].as_object().unwrap().values().any(|value| *value == 587.5), "{row}");
}

#[test]
fn each_radeons_plan_is_the_manuals_and_its_chart_fits_a_narrow_terminal() {
    let (scene, manual) = (Scene::new(), include_str!("../../../docs/guide/profile.md"));
    let passes =
        |flags: &str| scene.run(&format!("rpc profile --dry-run {flags}")).exits(0).stdout.matches("Pass ").count();
    for arch in RADEON {
        let row = manual.lines().find(|line| line.starts_with("| gfx1") && line.contains(arch)).unwrap();
        assert!(row.contains(&format!("| {} |", passes(&format!("--arch {arch}")))), "{arch}");
        let ran = Finished::of(scene.command(&format!("rpc pack preview {arch}")).env("COLUMNS", "80")).exits(0);
        assert!(ran.stdout.lines().all(|line| line.chars().count() <= 80), "{}", ran.stdout);
        assert!(!ran.stderr.contains("memory_chart"), "{}", ran.stderr);
        ran.prints("GL2");
    }
}
