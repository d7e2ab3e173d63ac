//! Counters and register counts that cannot be true are named, and decide nothing. All data here is invented.

use crate::analysis::Analysis;
use crate::harness::{Scratch, row};

const FACTS: &str = "gpu_arch,cu_per_gpu,num_xcd,max_sclk,rocm_version";
const LAUNCH: &str = "Dispatch_ID,Kernel_Name,Grid_Size,Workgroup_Size,Start_Timestamp,End_Timestamp";

/// A workload with a file for each pass. A row gives a launch's microseconds, and then its values of `columns`.
fn workload(arch: &str, passes: &[(&str, &[(u64, &str)])]) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("w/sysinfo.csv", format!("{FACTS}\n{arch},40,1,2000,N/A\n"));
    for (pass, (columns, launches)) in passes.iter().enumerate() {
        let row = |(id, (microseconds, values)): (u64, &(u64, &str))| {
            format!("{id},k,6400,64,{},{},{values}\n", id << 40, (id << 40) + 1000 * microseconds)
        };
        let rows: String = (1..).zip(*launches).map(row).collect();
        scratch.write(&format!("w/pmc_perf_{pass}.csv"), format!("{LAUNCH},{columns}\n{rows}"));
    }
    scratch
}

#[test]
fn the_launch_with_wild_cycles_in_any_pass_is_named_and_left_out_of_metrics() {
    let (sound, wild) = ([(100, "200000,100"); 3], [(100, "200000,7"), (100, "10000000,1000"), (100, "200000,7")]);
    let scratch = workload("gfx942", &[("GRBM_GUI_ACTIVE,SQ_WAVES", &sound), ("GRBM_GUI_ACTIVE,TCC_REQ", &wild)]);
    let all = Analysis(scratch.analyze("-p w"));
    all.notes_that("Dispatch 2 (k): far more cycles").has("l2.requests", 7.0);
    assert_eq!(all.kernel("k").0["sum_ns"], 300_000.0);
    let alone = Analysis(scratch.analyze("-p w -d 2 -b l2.requests"));
    assert_eq!(row(&alone.0, "l2.requests")["missing"]["avg"]["reason"], "the recorded counters cannot be true");
    assert!(!Analysis(scratch.analyze("-p w -d 1 3")).notes().contains("far more cycles"));
}

#[test]
fn a_launch_that_was_slow_counts_with_its_cycles() {
    // It was slow in one pass only, where its cycles fit its duration.
    let (fast, slow) = ([(100, "200000,100"); 3], [(5000, "10000000,40"), (100, "200000,7"), (100, "200000,7")]);
    let passes: [(_, &[_]); 3] =
        [("GRBM_GUI_ACTIVE,SQ_WAVES", &fast), ("GRBM_GUI_ACTIVE,TCC_REQ", &slow), ("GRBM_GUI_ACTIVE,TCC_HIT", &fast)];
    let analysis = Analysis(workload("gfx942", &passes).analyze("-p w"));
    assert!(!analysis.has("l2.requests", (40.0 + 7.0 + 7.0) / 3.0).notes().contains("Dispatch 1"));
}

#[test]
fn a_launch_with_the_waves_of_another_program_is_left_out() {
    let scratch = workload("gfx942", &[("SQ_WAVES", &[(100, "100"), (100, "100"), (100, "9000")])]);
    Analysis(scratch.analyze("-p w")).notes_that("Dispatch 3 (k): far more wavefronts").has("launch.waves", 100.0);
}

#[test]
fn waves_without_instructions_give_no_metrics_but_an_empty_kernel_does() {
    for (arch, columns) in [("gfx942", "SQ_INSTS"), ("gfx1151", "SQ_INSTS_ALL"), ("gfx1151", "SQ_INSTS_VALU")] {
        let scratch = workload(arch, &[(&format!("SQ_WAVES,{columns}"), &[(100, "100,0"); 2])]);
        let analysis = Analysis(scratch.analyze("-p w -b launch.waves"));
        assert_eq!(analysis.notes_that("All 2 dispatches").notes_that("power level").value("launch.waves"), None);
    }
    let scratch = workload("gfx1151", &[("SQ_WAVES,SQ_INSTS_VALU", &[(100, "100,0"), (100, "200,900")])]);
    assert!(!Analysis(scratch.analyze("-p w")).has("launch.waves", 150.0).notes().contains("power level"));
}

#[test]
fn a_check_gives_its_reason_to_the_values_that_it_takes_away() {
    let scratch = workload("gfx1151", &[("SQ_WAVES,SQ_INSTS_VALU", &[(100, "100,0"); 2])]);
    let reason = row(&scratch.analyze("-p w -b launch.waves"), "launch.waves")["missing"]["avg"]["reason"].clone();
    assert_eq!(reason, "the counters read 0, as they do at the wrong power level");
}

#[test]
fn a_users_own_check_leaves_out_the_dispatches_that_fail_it() {
    let scratch = workload("gfx942", &[("TCC_REQ,TCC_HIT", &[(100, "10,5"), (100, "30,900")])]);
    let check = "{when: TCC_HIT > 2 * TCC_REQ, title: too many hits, detail: Profile again.}";
    scratch.write("mine.yaml", format!("adds_to: gfx9\ndispatch_checks: {{many_hits: {check}}}"));
    Analysis(scratch.analyze("-p w --pack mine.yaml"))
        .notes_that("Dispatch 2 (k): too many hits")
        .has("l2.requests", 10.0);
    scratch.write("mine.yaml", scratch.read("mine.yaml").replace("TCC_HIT", "TCC_HTI"));
    let refusal = scratch.rpc("pack check mine.yaml").exits(1);
    assert!(format!("{}{}", refusal.stdout, refusal.stderr).contains("mine.yaml:2:"), "{refusal:?}");
}

/// The first launch's VGPRs, what they take with its AGPRs, and the notes.
fn registers(arch: &str, rocm: &str, launches: &[&str], flags: &str) -> (Option<f64>, Option<f64>, String) {
    let launches: Vec<_> = launches.iter().map(|registers| (100, *registers)).collect();
    let scratch = workload(arch, &[("Arch_VGPR,Accum_VGPR,SQ_WAVES", &launches)]);
    scratch.write("w/sysinfo.csv", scratch.read("w/sysinfo.csv").replace("N/A", rocm));
    let analysis = Analysis(scratch.analyze(&format!("-p w -d 1 -b launch.vgprs occupancy.vgprs {flags}")));
    (analysis.value("launch.vgprs"), analysis.value("occupancy.vgprs"), analysis.notes())
}

#[test]
fn gfx950s_registers_are_doubled_distrusted_or_taken_as_its_other_kernels_and_its_version_show() {
    for (rocm, other, flags, vgprs, taken, note) in [
        ("N/A", "12,0,1", "", None, Some(240.0), "recorded half of the VGPRs"),
        ("7.2.0", "12,4,1", "", Some(120.0), Some(120.0), ""),
        ("7.2.0", "16,0,1", "", None, None, "may have recorded half"),
        ("7.2.0", "16,0,1", "--specs-correction vgpr_scale:2", None, Some(240.0), ""),
        ("7.2.0", "16,0,1", "--specs-correction vgpr_scale:1", Some(120.0), Some(120.0), ""),
        ("10.2.0", "16,0,1", "", Some(120.0), Some(120.0), ""),
        ("N/A", "16,0,1", "", Some(120.0), Some(120.0), "nothing shows whether"),
    ] {
        let found = registers("gfx950", rocm, &["120,0,1", other], flags);
        assert_eq!((found.0, found.1), (vgprs, taken), "{rocm} {other} {flags}");
        assert!(found.2.contains(note) && found.2.contains("VGPRs") != note.is_empty(), "{}", found.2);
    }
}

#[test]
fn one_kernel_with_over_128_vgprs_shows_that_no_count_has_wrapped() {
    for (other, vgprs) in [("128,0,1", None), ("132,4,1", Some(4.0))] {
        assert_eq!(registers("gfx942", "N/A", &["4,132,1", other], "").0, vgprs);
    }
}

#[test]
fn one_launch_has_no_deviation_whatever_its_file_says() {
    let scratch = workload("gfx942", &[("SQ_WAVES", &[(100, "100")])]);
    scratch.write("7_kernel_stats.csv", "Name,Calls,TotalDurationNs,StdDev\nk,1,500,0\n");
    for path in ["w", "7_kernel_stats.csv"] {
        assert!(scratch.analyze(&format!("-p {path}"))["kernels"][0]["std_dev_ns"].is_null());
    }
}
