//! `rpc pack new`, `check`, `build` and `reference`. `host/extend/authoring` tests each kind of fault.

use std::fs;
use std::path::Path;

use crate::harness::{Finished, Scratch};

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
    }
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
