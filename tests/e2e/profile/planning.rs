//! `--dry-run` and the listings, which need no GPU.

use std::collections::BTreeSet;

use rpc_stand_in::GFX9;

use super::scene::{Scene, THREE_PASSES};
use crate::harness::Finished;

fn without_rocm(flags: &str) -> Finished {
    let scene = Scene::new();
    let ran = Finished::of(scene.command(&format!("rpc profile {flags}")).env("ROCM_PATH", scene.path("absent")));
    assert_eq!(scene.path("").read_dir().unwrap().count(), 0);
    ran
}

pub fn passes(flags: &str) -> Vec<BTreeSet<String>> {
    let ran = without_rocm(&format!("--dry-run --output-format json {flags}")).exits(0);
    serde_json::from_value(serde_json::from_str::<serde_json::Value>(&ran.stdout).unwrap()["passes"].take()).unwrap()
}

/// The slots of each block, from the hardware's documentation and not from the packs.
const SLOTS: [(&str, usize); 9] =
    [("SQ", 8), ("SPI", 6), ("TCP", 4), ("TCC", 4), ("TA", 2), ("TD", 2), ("CPC", 2), ("CPF", 2), ("GRBM", 2)];

fn load(counters: &BTreeSet<String>, block: &str) -> usize {
    let own = counters.iter().filter(|name| name.replace("SQC_", "SQ_").starts_with(&format!("{block}_")));
    own.map(|name| if name.ends_with("_ACCUM") { 2 } else { 1 }).sum()
}

#[test]
fn a_full_profile_takes_the_fewest_passes_and_the_manual_says_how_many() {
    let manual = include_str!("../../../docs/guide/profile.md");
    for arch in GFX9 {
        let passes = passes(&format!("--arch {arch}"));
        let all: BTreeSet<String> = passes.iter().flatten().cloned().collect();
        let bound = SLOTS.map(|(block, slots)| load(&all, block).div_ceil(slots)).into_iter().max();
        assert_eq!(Some(passes.len()), bound, "{arch}");
        for pass in &passes {
            assert!(SLOTS.iter().all(|&(block, slots)| load(pass, block) <= slots), "{pass:?}");
            assert!(!pass.iter().any(|name| pass.contains(&format!("{name}_ACCUM"))), "{pass:?}");
            assert!(pass.contains("GRBM_GUI_ACTIVE"), "{pass:?}");
        }
        for ratio in [["TCC_HIT", "TCC_MISS"], ["SQ_INST_LEVEL_VMEM_ACCUM", "SQ_INSTS_VMEM"]] {
            assert!(passes.iter().any(|pass| ratio.iter().all(|name| pass.contains(*name))), "{arch}: {ratio:?}");
        }
        let row = format!("| {arch} | {} | {} |", all.len(), passes.len());
        assert!(manual.contains(&row), "docs/guide/profile.md lacks {row}");
    }
}

#[test]
fn every_listed_set_takes_one_pass() {
    for arch in GFX9 {
        let listing = without_rocm(&format!("--list-sets --arch {arch}")).exits(0).prints("launch_stats").stdout;
        for set in listing.lines().filter(|line| !line.starts_with(' ')).filter_map(|line| line.split(':').next()) {
            assert_eq!(passes(&format!("--arch {arch} --set {set}")).len(), 1, "{arch} {set}");
        }
    }
}

#[test]
fn a_selection_needs_only_its_own_counters() {
    let expected = ["GRBM_GUI_ACTIVE", "TCC_HIT", "TCC_MISS"].map(str::to_owned);
    assert_eq!(passes("--arch gfx942 -b l2.hit_rate"), [BTreeSet::from(expected)]);
    assert_eq!(passes(&format!("--arch gfx942 {THREE_PASSES}")).len(), 3);
    assert_eq!(passes("--arch gfx942 -b 0"), [BTreeSet::new()]);
}

#[test]
fn without_an_architecture_the_plan_and_the_listings_are_for_this_machines_gpu() {
    let scene = Scene::on(rpc_stand_in::StandIn::new().gpus(&["gfx90a"]));
    scene.run("rpc profile --dry-run -- APP --runs=runs").exits(0).prints("gfx90a").prints("SQ_WAVES");
    scene.run("rpc profile --list-available-metrics").exits(0).prints("l2.hit_rate");
    assert_eq!(scene.runs(), 0);
}

#[test]
fn a_wrong_name_is_refused_with_the_right_ones() {
    without_rocm("--dry-run --arch gfx942 --set mem_throughput").exits(2).says("mem_thruput");
    without_rocm("--dry-run --arch gfx942 -b 99").exits(2).says("17 (l2)");
    without_rocm("--dry-run --arch gfx943").exits(2).says("gfx942");
    without_rocm("--dry-run --arch gfx942 --plugin nothing").exits(2).says("nothing");
    without_rocm("--dry-run").exits(2).says("--arch");
}

#[test]
fn a_plugin_asks_for_its_own_counters_by_name_or_by_its_panel() {
    let by_name = passes("--arch gfx942 --plugin roofline");
    let all: BTreeSet<String> = by_name.iter().flatten().cloned().collect();
    assert!(all.contains("SQ_INSTS_VALU_FMA_F64") && !all.contains("CPC_CPC_STAT_BUSY"));
    assert_eq!(passes("--arch gfx942 -b 4"), by_name);
}
