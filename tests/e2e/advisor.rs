//! The advisor and `--summary`, on simulated kernels and on small recordings of times.

use std::collections::BTreeSet;
use std::path::Path;

use rpc_model::pack::advice::RuleTest;
use serde_json::Value;

use crate::analysis::Analysis;
use crate::harness::{Finished, Scratch};

const PAIRS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/e2e/advisor.simulation.yaml");

fn findings(arguments: &[&str]) -> Vec<Value> {
    let analysis = Analysis::of(&[arguments, &["--summary", "--max-stat-num", "100"]].concat());
    analysis.0["findings"].as_array().unwrap().clone()
}

fn find<'a>(findings: &'a [Value], kernel: &str, rule: &str) -> Option<&'a Value> {
    findings.iter().find(|finding| finding["kernel"] == kernel && finding["rule"] == rule)
}

fn text(arguments: &[&str]) -> String {
    Finished::of(Scratch::new().command("").args(arguments).env("COLUMNS", "80")).text().to_owned()
}

/// The findings of a recording whose files each hold one kernel's launches: a duration and a count of wavefronts.
fn of_passes(passes: &[&[(u64, u64)]]) -> Vec<Value> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("sysinfo.csv"), "gpu_arch,cu_per_gpu,se_per_gpu\ngfx942,304,32\n").unwrap();
    for (pass, launches) in passes.iter().enumerate() {
        let mut csv =
            "Dispatch_ID,Kernel_Name,Grid_Size,Workgroup_Size,Start_Timestamp,End_Timestamp,SQ_WAVES\n".to_owned();
        for (id, (duration, waves)) in (0_u64..).zip(*launches) {
            let start = (id + 1) * 100_000_007;
            csv += &format!("{id},k,1048576,256,{start},{},{waves}\n", start + duration);
        }
        std::fs::write(folder.path().join(format!("pmc_perf_{pass}.csv")), csv).unwrap();
    }
    findings(&["-p", folder.path().to_str().unwrap()])
}

#[test]
fn every_rule_fires_on_its_faulty_kernel_and_not_on_the_healthy_one() {
    let packs = ["amdgpu", "gfx9", "cdna2", "cdna3", "gfx942"].map(|name| {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("arch-packs").join(name);
        rpc_pack::parse_folder(&folder, &folder).unwrap().pack
    });
    let rules = rpc_pack::flatten(packs).unwrap().rules;
    let of_formulas = rules.iter().filter(|rule| matches!(rule.test, RuleTest::Metric(_)));
    let (names, found) = (BTreeSet::from_iter(of_formulas.map(|rule| rule.stable_name())), findings(&["-p", PAIRS]));
    assert!(names.contains("scratch-spill") && names.contains("uncoalesced-access"));
    // A simulation records every counter, so the pack's own tests cover this one.
    for name in names.into_iter().filter(|name| *name != "f8-not-counted") {
        let fired = find(&found, &format!("with {name}"), name).unwrap_or_else(|| panic!("{name} did not fire"));
        let healthy = format!("without {name}");
        assert!(found.iter().any(|finding| finding["kernel"] == *healthy), "{name} has no healthy kernel");
        assert_eq!(find(&found, &healthy, name), None);
        assert!(!fired.to_string().contains("N/A") && !fired["evidence"][0].is_null(), "{fired}");
        if fired["kind"] == "advice" {
            assert!(
                fired["gain"]["model"].is_string() && fired["advice"].is_string() && fired["sources"][0].is_string()
            );
        }
    }
}

#[test]
fn a_contiguous_copy_near_the_memory_peak_gets_a_verdict_and_nothing_else() {
    let found = findings(&["--example", "--kernel-name", "stream_copy"]);
    assert_eq!(found.iter().map(|finding| &finding["rule"]).collect::<Vec<_>>(), ["bound-by-bandwidth"]);
}

#[test]
fn occupancy_advice_names_the_value_that_reaches_the_next_step() {
    let found = findings(&["-p", PAIRS, "--kernel-name", "with occupancy"]);
    let title = |rule: &str| find(&found, &format!("with {rule}"), rule).unwrap()["title"].as_str().unwrap();
    // 512 / 3 in units of 8, and 64 KiB / 2.
    assert!(title("occupancy-vgpr").contains("2 of 8 wavefronts a SIMD; 168 reach"));
    assert!(title("occupancy-lds").contains("1 of 8 wavefronts a SIMD; 32768 bytes reach"));
    assert!(title("occupancy-sgpr").contains("4 of 8 wavefronts a SIMD; 100 reach"));
}

#[test]
fn too_many_cycles_silence_the_verdict_that_rests_on_them() {
    let found = findings(&["-p", PAIRS, "--kernel-name", "excess-cycles"]);
    assert!(find(&found, "without excess-cycles", "bound-by-latency").is_some());
    assert!(find(&found, "with excess-cycles", "no-verdict").is_some());
}

#[test]
fn advice_is_ranked_by_gain_and_no_gain_exceeds_its_kernels_time() {
    let analysis = Analysis::of(&["--example", "--summary"]);
    let advice = analysis.0["findings"].as_array().unwrap().iter().filter(|finding| finding["kind"] == "advice");
    let mut last = f64::MAX;
    for finding in advice {
        let gain = finding["gain"]["percent_of_gpu_time"].as_f64().unwrap();
        let kernel = &analysis.0["kernels"][finding["kernel_rank"].as_u64().unwrap() as usize];
        assert!(gain <= last + 1e-5 && gain <= kernel["pct"].as_f64().unwrap(), "{finding}");
        last = gain;
    }
    assert!(last < 100.0);
}

#[test]
fn the_summary_fits_one_screen_ends_the_report_and_gives_a_command_that_runs() {
    for workload in [&["analyze", "--example"][..], &["analyze", "-p", PAIRS]] {
        let summary = text(&[workload, &["--summary"]].concat());
        let (_, digest) = summary.split_once("━ Summary").unwrap();
        assert!(digest.lines().count() <= 20 && !summary.contains("Top Kernels"), "{summary}");
        assert!(text(workload).ends_with(digest));
    }
    let summary = text(&["analyze", "--example", "--summary"]);
    let command: Vec<&str> = summary.rsplit_once("Next rpc ").unwrap().1.split_whitespace().collect();
    let next = text(&command);
    assert!(next.contains("[uncoalesced-access]") && next.contains("HIP performance guidelines"), "{next}");
}

#[test]
fn the_next_command_keeps_the_filters_that_decide_the_ranks() {
    let found = findings(&["--example", "-d", "> 2"]);
    assert!(found[0]["command"].as_str().unwrap().starts_with("rpc analyze --example --dispatch '> 2' -k 0 "));
}

#[test]
fn one_wild_dispatch_among_identical_ones_is_named() {
    let with = |longest| of_passes(&[&[(50_000, 16384), (longest, 16384), (51_000, 16384)]]);
    assert_eq!(find(&with(90_000), "k", "wild-dispatch"), None);
    assert!(
        find(&with(510_000), "k", "wild-dispatch").unwrap()["title"].to_string().contains("Dispatch 1 took 10 times")
    );
}

#[test]
fn passes_that_differ_widely_in_time_or_work_are_reported() {
    let with = |second| of_passes(&[&[(50_000, 16384)], &[second]]);
    let rules = ["durations-differ-between-passes", "counters-differ-between-passes"];
    let fired = |found: Vec<Value>| rules.map(|rule| find(&found, "k", rule).is_some());
    assert_eq!(fired(with((60_000, 16384))), [false, false]);
    assert_eq!(fired(with((150_000, 16384))), [true, false]);
    assert_eq!(fired(with((50_000, 32768))), [false, true]);
}

#[test]
fn many_launches_are_a_finding_only_if_they_are_tiny() {
    let fires = |duration| find(&of_passes(&[&[(duration, 16384); 200]]), "k", "tiny-launches").is_some();
    assert_eq!([fires(3_000), fires(30_000)], [true, false]);
}

#[test]
fn the_next_commands_come_to_an_end() {
    let (scratch, mut command) = (crate::harness::Scratch::new(), Some("--example".to_owned()));
    for _ in 0..2 {
        let results = scratch.analyze(&command.unwrap());
        let findings = results["findings"].as_array().unwrap();
        let mut commands =
            findings.iter().filter_map(|finding| finding["command"].as_str()?.strip_prefix("rpc analyze "));
        command = commands.find(|command| command.contains("--plugin advisor -b")).map(str::to_owned);
    }
    assert_eq!(command, None);
}
