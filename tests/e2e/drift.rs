//! `rpc check`: its exit codes, its thresholds, and the recipe in the manual.

use std::path::Path;
use std::process::Command;

use crate::compare::{SLOWER_SOLVE, edited, trace};
use crate::harness::{Finished, Scratch};

const MANUAL: &str = include_str!("../../docs/guide/compare.md");

fn checked(scratch: &Scratch, thresholds: &str) -> Finished {
    scratch.write("t.yaml", thresholds).rpc("check --baseline w -p new --thresholds t.yaml")
}

/// The code blocks of one language under a heading of the manual.
fn blocks(heading: &str, language: &str) -> Vec<&'static str> {
    let parts = MANUAL.split_once(heading).unwrap().1.split("```").skip(1).step_by(2);
    parts.filter_map(|block| block.strip_prefix(language)).collect()
}

#[test]
fn the_recipe_in_the_manual_passes_an_unchanged_run_and_fails_a_worse_one() {
    let [save, check] = blocks("## In CI", "sh")[..] else { panic!("the recipe has two steps") };
    let name = "copy<a|b>(double*)";
    let scratch = edited(&[("copy(double*)", name), ("10,90,100", "50,50,100"), ("90,210,300", "150,150,300")]);
    let (sysinfo, counters) = (scratch.read("new/sysinfo.csv"), scratch.read("new/pmc_perf.csv"));
    for folder in ["workloads/main", "workloads/pr"] {
        scratch.write(&format!("{folder}/sysinfo.csv"), &sysinfo).write(&format!("{folder}/pmc_perf.csv"), &counters);
    }
    scratch.write("ci/thresholds.yaml", blocks("### Thresholds", "yaml")[0]);
    let shell = |script: &str| {
        let folder = Path::new(crate::harness::RPC).parent().unwrap();
        let (mut shell, like) = (Command::new("/bin/sh"), scratch.command(""));
        shell.envs(like.get_envs().filter_map(|(name, value)| Some((name, value?))));
        Finished::of(shell.args(["-ec", script]).env("PATH", folder).current_dir(scratch.path("")))
    };
    shell(save).text();
    assert!(shell(check).text().contains("Within bounds"));
    assert!(scratch.read("drift.xml").contains(r#"failures="0" errors="0""#));

    // Each launch of `copy` misses every time, and the ignored `solve` is slower, which only the total shows.
    let misses = [("50,50,100", "0,100,100"), ("100,100,200", "0,200,200"), ("150,150,300", "0,300,300"), SLOWER_SOLVE];
    scratch.write("workloads/pr/pmc_perf.csv", misses.iter().fold(counters, |text, (old, new)| text.replace(old, new)));
    shell(check).assert_ended(1, &[]);
    let (junit, markdown) = (scratch.read("drift.xml"), scratch.read("drift.md"));
    assert!(junit.contains(r#"failures="3""#) && junit.contains("name=\"l2.hit_rate\">\n      <failure"), "{junit}");
    assert!(markdown.contains("❌ **Drift: 2 of") && markdown.contains("fell by 100.0%"), "{markdown}");
    assert!(!junit.contains("<a|b>") && !markdown.contains("<a|b>"));
}

#[test]
fn the_defaults_fail_a_slowdown_and_pass_a_speed_up() {
    let scratch = edited(&[SLOWER_SOLVE]);
    let slower = scratch.rpc("check --baseline w -p new");
    assert!(slower.assert_ended(1, &[]).stdout.contains("solve: Time rose by 20.0%"), "{}", slower.stdout);
    scratch.rpc("check --baseline new -p w").assert_ended(0, &[]);
    scratch.rpc("check --baseline w -p new --kernel-name copy").assert_ended(0, &[]);
}

#[test]
fn each_field_of_a_threshold_decides() {
    let scratch = edited(&[SLOWER_SOLVE]);
    for (entry, code) in [
        ("metric: kernel.duration, relative: 20", 0),
        ("metric: kernel.duration, relative: 19.9%", 1),
        ("metric: kernel.duration, relative: 5, absolute: 2200", 0),
        ("metric: kernel.duration, absolute: 2199", 1),
        ("metric: kernel.duration, relative: 5, direction: decrease", 0),
        ("metric: kernel.duration, relative: 50, kernel: 'solve(float*)'", 0),
        ("metric: kernel.duration, relative: 50, kernel: ^co", 1),
        ("metric: kernel.duration, relative: 50, arch: gfx90a", 0),
        ("metric: kernel.duration, relative: 50, arch: gfx942", 1),
        ("kernel: solve, ignore: true", 0),
    ] {
        let run = checked(&scratch, &format!("thresholds: [{{{entry}}}]"));
        assert_eq!(run.code, Some(code), "{entry}: {}{}", run.stdout, run.stderr);
    }
}

#[test]
fn noise_excuses_a_change_only_if_it_is_allowed_to() {
    let scratch = edited(&[("4006009", "4009009")]);
    assert!(scratch.rpc("check --baseline w -p new").text().contains("within the noise"));
    checked(&scratch, "thresholds: [{metric: kernel.duration, relative: 5, allow_noise: false}]").assert_ended(1, &[]);
}

#[test]
fn what_is_guarded_and_has_gone_missing_is_drift() {
    let renamed = edited(&[("solve", "solve_v2"), ("copy", "move")]);
    let all_gone = renamed.rpc("check --baseline w -p new");
    assert!(all_gone.assert_ended(1, &[]).stdout.contains("solve is missing"), "{}", all_gone.stdout);
    renamed.rpc("check --baseline w -p new --kernel-name copy").assert_ended(1, &[]);
    renamed.rpc("check --baseline w -p new --pair solve=solve_v2 --pair copy=move").assert_ended(0, &[]);

    let uncounted = checked(&edited(&[("TCC_HIT_sum", "OTHER")]), "thresholds: [{metric: l2.hit_rate, absolute: 1}]");
    assert!(uncounted.assert_ended(1, &[]).stdout.contains("TCC_HIT was not collected"), "{}", uncounted.stdout);
}

#[test]
fn nothing_to_compare_is_no_pass() {
    let run = checked(&edited(&[]), "thresholds: [{kernel: '.', ignore: true}]");
    assert!(run.assert_ended(1, &[]).stdout.contains("Nothing could be compared"), "{}", run.stdout);
}

#[test]
fn a_threshold_that_names_nothing_is_bad_input() {
    let scratch = edited(&[]);
    for (entry, phrase) in [
        ("metric: l2.hitrate, relative: 1", "Did you mean `l2.hit_rate`?"),
        ("metric: l2.hitrate, relative: 1, arch: gfx942", "Did you mean `l2.hit_rate`?"),
        ("metric: l2.hit_rate, relative: 1, arch: gfx9000", "gfx9000"),
        ("metric: l2.hit_rate, relative: 1, kernel: gemm", "`gemm` matches no kernel"),
        ("metric: lds.instructions, relative: 1", "the baseline has no value"),
        ("metric: l2.hit_rate", "neither"),
        ("metric: l2.hit_rate, relative: -1", "negative"),
        ("metric: l2.hit_rate, relativ: 1", "unknown field `relativ`"),
    ] {
        checked(&scratch, &format!("thresholds: [{{{entry}}}]")).assert_refused(&["t.yaml", phrase]);
    }
    checked(&scratch, "").assert_refused(&["holds no `thresholds`"]);
}

#[test]
fn a_baseline_saved_without_each_kernel_guards_times_and_says_how_to_guard_more() {
    let scratch = edited(&[SLOWER_SOLVE]);
    scratch.rpc("analyze -p w --output-format json --output-name base").text();
    scratch.rpc("check --baseline base.json -p new").assert_ended(1, &[]);
    scratch.write("t.yaml", "thresholds: [{metric: l2.hit_rate, absolute: 1}]");
    scratch.rpc("check --baseline base.json -p new --thresholds t.yaml").assert_refused(&["--per-kernel"]);
}

#[test]
fn plain_traces_are_guarded_and_a_failed_analysis_is_no_pass() {
    let scratch = Scratch::new();
    scratch.write("a_kernel_trace.csv", trace(4000)).write("b_kernel_trace.csv", trace(4400));
    scratch.rpc("check --baseline a_kernel_trace.csv -p b_kernel_trace.csv").assert_ended(1, &[]);
    let same = "check --baseline a_kernel_trace.csv -p a_kernel_trace.csv";
    scratch.rpc(same).assert_ended(0, &[]);
    scratch.rpc(&format!("{same} --plugin-memory 1")).assert_ended(3, &["analysis check"]);
}

#[test]
fn an_analysis_database_serves_as_the_baseline() {
    let scratch = crate::two_kernels::two_kernels();
    scratch.rpc("analyze -p w --output-format db --output-name base").assert_ended(0, &[]);
    scratch.rpc("check --baseline base.db -p w").assert_ended(0, &[]);
    scratch.write("w/pmc_perf.csv", crate::two_kernels::PMC_PERF.replace(",3011007", ",3111007"));
    assert!(scratch.rpc("check --baseline base.db -p w").assert_ended(1, &[]).stdout.contains("solve"));
}

#[test]
fn thresholds_in_utf_16_apply() {
    let scratch = edited(&[SLOWER_SOLVE]);
    let text = "\u{feff}thresholds: [{kernel: solve, ignore: true}]  # µs\r\n";
    scratch.write("t.yaml", text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    scratch.rpc("check --baseline w -p new").exits(1);
    scratch.rpc("check --baseline w -p new --thresholds t.yaml").exits(0);
}

/// After `w`'s 20 us in four launches, `extra` takes 1 us.
const NEW_KERNEL: (&str, &str) = ("4006009\n", "4006009\n4,extra(),0,640,64,10,1000,10,90,100,5000001,5001001\n");
/// A second launch of `solve`, as long as the first.
const SOLVE_AGAIN: (&str, &str) =
    ("4006009\n", "4006009\n4,solve(float*),1,1280,64,20,11000,400,0,400,5000007,5011007\n");

#[test]
fn the_total_catches_a_new_kernel_and_more_launches() {
    for (edit, percent, blamed) in [(NEW_KERNEL, 5.0, "extra (new)"), (SOLVE_AGAIN, 55.0, "solve (launched 2 times")] {
        let scratch = edited(&[edit]);
        scratch.rpc("analyze -p w --output-format json,db --output-name base").text();
        for baseline in ["w", "base.json", "base.db"] {
            let check = |flags: &str| scratch.rpc(&format!("check --baseline {baseline} -p new {flags}"));
            check("").exits(0).prints(&format!("passed, but total GPU time grew by {percent:.1}% and is not guarded"));
            assert!(!check(&format!("--total {percent}")).text().contains("grew"));
            let failed = check(&format!("--total {}%", percent - 0.1)).exits(1);
            failed.prints(&format!("All GPU time rose by {percent:.1}%")).prints(blamed);
        }
    }
    assert!(!edited(&[]).rpc("check --baseline w -p new").text().contains("grew"));
    edited(&[SLOWER_SOLVE]).rpc("check --baseline new -p w --total 0").exits(0);
}

#[test]
fn thresholds_guard_totals_and_launch_counts() {
    let scratch = edited(&[SOLVE_AGAIN]);
    for (entry, code) in [
        ("metric: total.duration, absolute: 11000", 0),
        ("metric: total.duration, absolute: 10999", 1),
        ("metric: total.duration, relative: 5, arch: gfx942", 0),
        ("metric: total.duration, relative: 5}, {metric: total.duration, ignore: true", 0),
        ("metric: total.duration, relative: 5}, {kernel: solve, ignore: true", 1),
        ("metric: total.launches, relative: 25", 0),
        ("metric: total.launches, absolute: 0", 1),
        ("metric: kernel.launches, relative: 100", 0),
        ("metric: kernel.launches, relative: 99", 1),
        ("metric: kernel.launches, absolute: 0, kernel: copy", 0),
        ("metric: kernel.launches, absolute: 0, direction: decrease", 0),
        ("metric: total.duration, relative: 5, kernel: copy", 2),
    ] {
        let run = checked(&scratch, &format!("thresholds: [{{{entry}}}]"));
        assert_eq!(run.code, Some(code), "{entry}: {}{}", run.stdout, run.stderr);
    }
    scratch.write("t.yaml", "thresholds: [{metric: total.duration, relative: 5}]");
    scratch.rpc("check --baseline w -p new --thresholds t.yaml --total 60").exits(0);
}

#[test]
fn filters_on_kernels_narrow_the_total_on_both_sides() {
    let scratch = edited(&[NEW_KERNEL]);
    let check = |flags: &str| scratch.rpc(&format!("check --baseline w -p new {flags}"));
    for filter in ["-k 1", "--kernel-name copy"] {
        assert!(!check(filter).text().contains("grew"));
        check(&format!("{filter} --total 0")).exits(0);
    }
    // 1 us more than `copy`'s 9.
    check("--kernel-name copy|extra --total 11").exits(1).prints("GPU time rose by 11.1%");
}
