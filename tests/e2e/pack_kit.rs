//! `rpc pack new`, `check`, `build` and `reference`. `host/extend/authoring` tests each kind of fault.

use std::fs;
use std::path::Path;

use crate::analysis::Analysis;
use crate::harness::{Finished, Scratch, row};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn started() -> Scratch {
    let scratch = Scratch::new();
    scratch.rpc("pack new p --arch gfx9999 --extends gfx942").text();
    scratch
}

#[test]
fn every_built_in_pack_passes_the_check_and_its_own_tests() {
    let folders = fs::read_dir(Path::new(ROOT).join("arch-packs")).unwrap().map(|entry| entry.unwrap().path());
    let folders: Vec<_> = folders.filter(|folder| folder.join("pack.yaml").exists()).collect();
    assert!(folders.len() >= 9);
    let scratch = Scratch::new();
    for folder in folders {
        let finished = Finished::of(scratch.command("pack check").arg(folder));
        assert_eq!(finished.code, Some(0), "{}{}", finished.stdout, finished.stderr);
        assert!(!finished.stdout.contains("still has to define"), "{}", finished.stdout);
    }
}

#[test]
fn a_new_pack_on_any_base_passes_its_check_and_lists_what_it_has_to_define() {
    for (base, open) in
        [("amdgpu", "vgpr_file"), ("wave32", "wave_cycles"), ("gfx9", "l2_line_bytes"), ("cdna3", "TCP_TCP_LATENCY")]
    {
        let scratch = Scratch::new();
        scratch.rpc(&format!("pack new p --arch gfx9999 --extends {base}")).text();
        scratch.rpc("pack check p").exits(0).prints("still has to define").prints(&format!("\n    {open}: "));
    }
    started().rpc("pack check p").exits(0).prints("inherited limits").prints("vgpr_file 512");
}

/// One launch of 64 VGPRs and a millisecond, on a gfx9999 whose pack extends `amdgpu` with `definitions`.
fn on_bare_pack(definitions: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("p.yaml", format!("name: p\nextends: amdgpu\narchitectures: [gfx9999]\n{definitions}"));
    let facts = "gpu_arch,cu_per_gpu,simd_per_cu,max_waves_per_cu,wave_size,num_xcd,max_sclk";
    scratch.write("w/sysinfo.csv", format!("{facts}\ngfx9999,40,4,32,64,1,2000\n"));
    let launch = "Dispatch_ID,Kernel_Name,Grid_Size,Workgroup_Size,Arch_VGPR,Start_Timestamp,End_Timestamp";
    scratch.write("w/pmc_perf.csv", format!("{launch},SQ_WAVES\n1,k,64000,64,64,1000,1001000,1000\n"));
    scratch
}

#[test]
fn a_limit_has_no_default_but_a_pack_of_an_earlier_format_keeps_its_own_with_a_warning() {
    let analyze =
        |definitions| Analysis(on_bare_pack(definitions).analyze("-p w --pack p.yaml -b occupancy.vgpr_limit"));
    let lacking = analyze("format: 3\nlet: {vgpr_granule: 4}");
    assert_eq!(
        row(&lacking.0, "occupancy.vgpr_limit")["missing"]["avg"]["reason"],
        "the pack p does not define vgpr_file"
    );
    analyze("format: 3\nlet: {vgpr_granule: 4, vgpr_file: 128}").has("occupancy.vgpr_limit", 128.0 / 64.0);
    analyze("format: 1")
        .has("occupancy.vgpr_limit", 256.0 / 64.0)
        .notes_that("another GPU's")
        .notes_that("vgpr_file 256");
}

#[test]
fn a_built_pack_keeps_its_format_and_its_classes() {
    let scratch = on_bare_pack("format: 3\nkernel_names: {library: {match: ^k$, owner: a library}}");
    scratch.rpc("pack build p.yaml -o built/p.wasm").text();
    let report = scratch.rpc("analyze -p w --plugin-dir built --plugin advisor -b occupancy.vgpr_limit").exits(0);
    report.prints("does not define vgpr_").prints("It is a library's");
}

#[test]
fn no_verdict_names_the_metric_that_the_pack_does_not_define() {
    let report = on_bare_pack("format: 3").rpc("analyze -p w --pack p.yaml --plugin advisor").exits(0);
    report.prints("No verdict: the pack p does not define fabric.read_bytes");
}

#[test]
fn a_finding_names_no_block_that_the_pack_lacks() {
    let scratch = on_bare_pack("format: 3\nverdicts: {bound-by-launch: {when: 1}}");
    let report = scratch.rpc("analyze -p w --pack p.yaml --plugin advisor").exits(0).prints("Bound by launch");
    assert!(!report.stdout.contains("-b 7"), "{}", report.stdout);
}

#[test]
fn a_chart_of_one_block_is_shown_and_a_title_has_the_unit_of_its_metric() {
    let scratch = on_bare_pack(
        "format: 3
metrics: {my.rate: {title: Rate, about: A rate., value: 512000 * SQ_WAVES / duration, unit: gb_per_s}}
memory_chart: {blocks: {only: {title: The Only Block, column: 0, values: {Waves: launch.waves}}}}
advice: {fast: {when: 1, title: 'It moves {my.rate} in all'}}",
    );
    scratch.rpc("analyze -p w --pack p.yaml").exits(0).prints("The Only Block").prints("It moves 512 GB/s in all");
}

#[test]
fn a_trace_without_a_pack_knows_rocms_kernels_and_those_that_an_addition_names() {
    let scratch = Scratch::new();
    let launches = "1,__amd_rocclr_copyBuffer,1000,901000\n2,blas_gemm,1000000,1500000\n3,mine,2000000,2100000";
    scratch.write("w/pmc_perf.csv", format!("Dispatch_ID,Kernel_Name,Start_Timestamp,End_Timestamp\n{launches}\n"));
    scratch.write("more.yaml", "adds_to: amdgpu\nkernel_names: {blas: {match: ^blas_, owner: the BLAS}}");
    let next_step = |flags: &str| {
        let notes = scratch.analyze(&format!("-p w {flags}"))["tables"][0]["notes"].to_string();
        notes.split_once("For the application's").unwrap_or_else(|| panic!("{notes}")).1.to_owned()
    };
    assert!(next_step("").contains("blas_gemm"));
    assert!(next_step("--pack more.yaml").contains("mine"));
}

#[test]
fn the_manuals_example_of_a_test_passes() {
    let section = include_str!("../../docs/extending/packs.md").split_once("\n## Tests\n").unwrap().1;
    let scratch = started();
    scratch.write("p/tests.yaml", section.split("```").nth(1).unwrap().strip_prefix("yaml").unwrap());
    assert!(scratch.rpc("pack check p").text().contains("1 test passed"));
}

#[test]
fn the_metric_reference_is_current() {
    let committed = fs::read_to_string(Path::new(ROOT).join("docs/reference/metrics.md")).unwrap();
    assert!(
        Scratch::new().rpc("pack reference").text() == committed,
        "Run `rpc pack reference > docs/reference/metrics.md`."
    );
}

#[test]
fn a_reference_says_once_what_packs_agree_on_and_keeps_an_authors_text_as_text() {
    let scratch = started();
    scratch.write("p/more.yaml", "metrics: {l2.hits: {value: 2 * TCC_HIT}, l2.misses: {about: 'a | <b>'}}");
    let finished = scratch.rpc("pack reference gfx942 gfx9999 --pack p");
    let rows = |metric: &str| {
        Vec::from_iter(finished.text().lines().filter(|line| line.starts_with(&format!("| `{metric}`"))))
    };
    assert!(rows("l2.reads")[0].contains("| all | `TCC_READ` |"));
    assert!(rows("l2.hits")[0].contains("| gfx942: `TCC_HIT`<br>gfx9999: `2 * TCC_HIT` |"));
    assert!(rows("l2.misses")[1].contains(r"| a \| \<b\> Lower is better. | gfx9999 |"));
}

#[test]
fn a_fault_is_shown_in_its_line_and_stops_the_build() {
    let scratch = started();
    scratch.write("p/l2.yaml", "# Hits\r\nmetrics:\r\n  l2.hits:\r\n    value: 2 * TCC_HTI\r\n");
    let fault = "p/l2.yaml:4:16: unknown counter `TCC_HTI`. Did you mean `TCC_HIT`?
    4 |     value: 2 * TCC_HTI
      |                ^
1 fault.";
    assert_eq!(scratch.rpc("pack check p").assert_ended(1, &[]).stdout.trim_end(), fault);
    scratch.rpc("pack build p -o p.wasm").assert_refused(&[fault, "Nothing was built."]);
    assert!(!scratch.path("p.wasm").exists());
    scratch.rpc("--list-metrics gfx9999 --pack p").assert_refused(&["p/l2.yaml: line 4, column 16: unknown counter"]);
}

#[test]
fn an_unknown_parent_is_a_fault_in_its_line() {
    let scratch = Scratch::new();
    scratch.write("p/pack.yaml", "name: p\nextends: cdan3");
    let text = scratch.rpc("pack check p").assert_ended(1, &[]).stdout.clone();
    assert!(text.starts_with("p/pack.yaml:2:1: unknown parent pack `cdan3`. Did you mean `cdna3`?"), "{text}");
}

#[test]
fn an_addition_is_checked_on_each_architecture_that_it_applies_to() {
    let scratch = Scratch::new();
    let addition = "adds_to: cdna3\nmetrics: {my.wide: {value: TCC_EA0_RDREQ_128B, unit: requests}}";
    scratch.write("mine.yaml", addition);
    let text = scratch.rpc("pack check mine.yaml").assert_ended(1, &[]).stdout.clone();
    assert!(text.contains("(on gfx940, gfx941, gfx942)") && text.ends_with("1 fault.\n"), "{text}");
    scratch.write("mine.yaml", addition.replace("cdna3", "gfx950"));
    scratch.rpc("pack check mine.yaml").text();
    scratch.rpc("pack build mine.yaml").assert_refused(&["an addition is no pack"]);
}

#[test]
fn the_same_text_builds_the_same_bytes_wherever_it_lies() {
    let scratch = started();
    scratch.rpc("pack build p").text();
    fs::rename(scratch.path("p"), scratch.path("q")).unwrap();
    Finished::of(scratch.command("pack build -o out/other.wasm").arg(scratch.path("q"))).text();
    assert!(fs::read(scratch.path("gfx9999.wasm")).unwrap() == fs::read(scratch.path("out/other.wasm")).unwrap());
}

#[test]
fn new_and_build_overwrite_no_work() {
    let scratch = started();
    scratch.write("p/metrics.yaml", "# mine").write("p/tests.yaml", "");
    scratch.rpc("pack new p --arch gfx9998 --extends gfx942").assert_refused(&["p: it is not empty"]);
    scratch.rpc("pack build p -o p/metrics.yaml").assert_refused(&["only .wasm"]);
    assert_eq!(scratch.read("p/metrics.yaml"), "# mine");
    scratch.rpc("pack new q --arch gfx942 --extends gfx942").assert_refused(&["Pass --name"]);
    scratch.rpc("pack new q --arch a/b --extends gfx942").assert_refused(&["cannot be a name"]);
    assert_eq!(scratch.list(""), ["p"]);
}
