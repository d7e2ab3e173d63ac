//! The GPUs with workgroup processors, from the plan to the chart. `docs/internals/stand-in.md` has the arithmetic.

use rpc_stand_in::{StandIn, WAVE32};

use super::scene::{Scene, WAVES};
use crate::harness::Finished;

const UNVERIFIED: &str = "Not verified on hardware";

fn on(arch: &str) -> Scene {
    Scene::on(StandIn::new().gpus(&[arch]))
}

#[test]
fn an_agent_name_with_a_suffix_gets_its_pack_and_its_counter_definitions() {
    let scene = on("gfx1250-strict");
    let ran = scene.profile("--arch gfx1250 -- APP stencil");
    assert!(!ran.stderr.contains("does not offer") && !ran.stderr.contains("refuses"), "{}", ran.stderr);
    scene.analyze("").has("launch.waves", 2.0 * WAVES).has("l2.hit_rate", 75.0);
}

#[test]
fn a_full_profile_gives_the_kernels_arithmetic_under_the_names_of_every_other_gpu() {
    for arch in WAVE32 {
        let scene = on(arch);
        let ran = scene.profile("-- APP stencil:2 vector_copy gemm");
        assert!(!ran.stderr.contains("does not offer"), "{}", ran.stderr);
        let analysis = scene.analyze("");
        let uncollected: Vec<_> =
            analysis.rows().filter(|row| row["missing"].to_string().contains("was not collected")).collect();
        assert!(uncollected.is_empty(), "{arch}: {uncollected:?}");
        assert_eq!(analysis.notes().contains(UNVERIFIED), arch == "gfx1250");

        // 64 work-items are two wavefronts. In 4 ns they load 8,192 bytes, 2,048 from the GL2 and 512 from memory.
        let stencil = analysis.kernel("stencil");
        stencil.has("launch.waves", 2.0 * WAVES).has("salu.instructions", 16.0 * WAVES);
        stencil.has("vl1d.bandwidth", 2048.0).has("vl1d.l2_read_bandwidth", 512.0).has("hbm.read_bandwidth", 128.0);
        stencil.has("vl1d.hit_rate", 87.5).has("l2.hit_rate", 75.0).has("lds.bandwidth", 1024.0);
        stencil.has("cu.utilization", 100.0);
        analysis.kernel("vector_copy").has("vl1d.l2_write_bandwidth", 256.0).has("hbm.write_bandwidth", 256.0);

        // 48 wavefronts on each workgroup processor, which is two compute units but on gfx1250.
        let (processors, vgprs, occupancy) = match arch {
            "gfx1150" => (8.0, 40.0, "wave.busy_cu_occupancy"),
            "gfx1151" => (20.0, 40.0, "wave.busy_cu_occupancy"),
            _ => (256.0, 48.0, "wave.occupancy_share"),
        };
        stencil.has("wave.occupancy", 48.0 * processors).has(occupancy, 75.0).has("launch.vgprs", vgprs);
        if arch == "gfx1250" {
            stencil.has("valu.f64_rate", 2048.0 / 4.0);
            analysis.kernel("gemm").has("mfma.f16_rate", 1_048_576.0 / 10.0);
        }

        let chart = Finished::of(scene.command("rpc analyze -p w -b memchart -k 1").env("COLUMNS", "200")).exits(0);
        let memory = if arch == "gfx1250" { "╭ HBM" } else { "╭ DRAM" };
        chart.prints("╭ WGPs").prints("╭ GL0").prints("╭ GL1").prints(memory).prints("128.000 GB/s");
    }
}

#[test]
fn the_roofline_is_measured_and_has_a_level_for_each_cache() {
    for (arch, ceilings, intensities) in [
        // 40 instructions of 32 lanes, each counted once.
        ("gfx1151", "L1Bw WMMAF16Flops MALLBw", [("AI DRAM", 1280.0 / 512.0), ("AI L1", 1280.0 / 2048.0)]),
        ("gfx1250", "WMMAF4Flops WMMAMXF8Flops", [("AI HBM", 2048.0 / 512.0), ("AI L0", 2048.0 / 8192.0)]),
    ] {
        let scene = on(arch);
        scene.profile("--plugin roofline -- APP stencil");
        let text = std::fs::read_to_string(scene.path("w/roofline.csv")).unwrap();
        let (header, values) = text.trim().split_once('\n').unwrap();
        let header: Vec<&str> = header.split(',').collect();
        assert!(ceilings.split(' ').chain(["L0Bw", "HBMBw"]).all(|name| header.contains(&name)), "{text}");
        assert!(values.split(',').skip(1).all(|value| value != "0"), "{text}");
        let analysis = scene.analyze("-b 4");
        for (name, expected) in intensities {
            let row = analysis.rows().find(|row| row["name"] == name).unwrap();
            assert_eq!(row["values"]["value"].as_f64(), Some(expected), "{arch} {name}");
        }
    }
}

#[test]
fn every_architecture_is_planned_without_rocm_and_each_set_takes_one_pass() {
    let (scene, manual) = (Scene::new(), include_str!("../../../docs/guide/profile.md"));
    let passes = |flags: &str| -> Vec<String> {
        let plan = scene.run(&format!("rpc profile --dry-run {flags}")).exits(0).stdout;
        plan.split("Pass ").skip(1).map(str::to_owned).collect()
    };
    for arch in ["gfx1150", "gfx1151", "gfx1152", "gfx1153", "gfx1250"] {
        let full = passes(&format!("--arch {arch}"));
        let row = manual.lines().find(|line| line.starts_with("| gfx1") && line.contains(arch)).unwrap();
        assert!(row.ends_with(&format!("| {} | TCP |", full.len())), "{arch} takes {} passes", full.len());
        assert!(full.iter().all(|pass| pass.matches("TCP_REQ").count() <= 1), "{full:?}");
    }
    for arch in ["gfx1151", "gfx1250"] {
        let listing = scene.run(&format!("rpc profile --list-sets --arch {arch}")).exits(0).prints("launch_stats");
        for (set, _) in listing.stdout.lines().filter(|it| !it.starts_with(' ')).filter_map(|it| it.split_once(':')) {
            assert_eq!(passes(&format!("--arch {arch} --set {set}")).len(), 1, "{arch} {set}");
        }
    }
}

#[test]
fn every_output_of_a_gfx1250_says_that_its_pack_is_unverified() {
    fn holds_the_warning(path: &std::path::Path) -> bool {
        if path.is_dir() {
            return path.read_dir().unwrap().any(|entry| holds_the_warning(&entry.unwrap().path()));
        }
        String::from_utf8_lossy(&std::fs::read(path).unwrap()).contains(UNVERIFIED)
    }
    let scene = on("gfx1250");
    let warns = |ran: Finished| assert!(ran.stdout.contains(UNVERIFIED) || ran.stderr.contains(UNVERIFIED), "{ran:?}");
    warns(scene.profile("-b l2.hit_rate -- APP saxpy"));
    for line in [
        "analyze -p w",
        "analyze -p w -p w",
        "explain l2.hit_rate -p w",
        "explain l2.hit_rate --arch gfx1250",
        "profile --dry-run --arch gfx1250",
        "pack preview gfx1250",
        "--list-metrics gfx1250",
    ] {
        warns(scene.run(&format!("rpc {line}")).exits(0));
    }
    for format in ["txt", "json", "csv", "db", "html"] {
        std::fs::create_dir(scene.path(format)).unwrap();
        scene.run(&format!("rpc analyze -p w --output-format {format} --output-name {format}/out")).exits(0);
        assert!(holds_the_warning(&scene.path(format)), "{format}");
    }
}

#[test]
fn the_advisor_finds_what_the_kernels_arithmetic_shows() {
    // A gfx1151's 80 SIMDs need 32 cycles for each of the 40 doubles' instructions, and have 11.6 cycles for them all.
    for (arch, kernel, finding) in [
        ("gfx1151", "stencil", "Double-precision instructions take"),
        ("gfx1151", "vector_copy", "at 200% of the DRAM's peak"),
        ("gfx1250", "saxpy,grid=25600", "100 of 256 workgroup processors"),
    ] {
        let scene = on(arch);
        scene.profile(&format!("--no-roof -- APP {kernel},work=100"));
        Finished::of(scene.command("rpc analyze -p w --plugin advisor").env("COLUMNS", "300")).exits(0).prints(finding);
    }
}

#[test]
fn the_charts_fit_a_narrow_terminal() {
    for arch in ["gfx1151", "gfx1250"] {
        let ran = Finished::of(Scene::new().command(&format!("rpc pack preview {arch}")).env("COLUMNS", "80")).exits(0);
        assert!(ran.stdout.lines().all(|line| line.chars().count() <= 80), "{}", ran.stdout);
        assert!(!ran.stderr.contains("memory_chart"), "{}", ran.stderr);
        ran.prints("GL2");
    }
}
