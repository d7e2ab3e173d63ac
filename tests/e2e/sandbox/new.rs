//! `rpc plugins new`. Building what it writes needs a WebAssembly toolchain: see `.ci/checks/plugin-walkthrough`.

use std::path::Path;

use super::guest::{EMIT, plugin};
use crate::harness::Scratch;

fn assert_same_folder(scratch: &Scratch, copy: &str, original: &Path) {
    for entry in std::fs::read_dir(original).unwrap().map(Result::unwrap) {
        let copy = format!("{copy}/{}", entry.file_name().display());
        if entry.path().is_dir() {
            assert_same_folder(scratch, &copy, &entry.path());
        } else {
            assert!(scratch.read(&copy) == std::fs::read_to_string(entry.path()).unwrap(), "{copy} differs");
        }
    }
}

#[test]
fn a_new_plugin_has_todays_contract_and_a_manifest_without_faults() {
    let scratch = Scratch::new();
    scratch.write("any.wasm", plugin("", "", EMIT));
    for (kind, folder, name) in [("writer", "a/tsv/", "tsv"), ("analysis", "b --name 2024", "2024")] {
        assert!(
            scratch
                .rpc(&format!("plugins new {kind} {folder}"))
                .text()
                .starts_with(&format!("Made the {kind} {name}."))
        );
        let folder = folder.split(' ').next().unwrap();
        for copied in ["wit", "plugin-api/src"] {
            assert_same_folder(
                &scratch,
                &format!("{folder}/{copied}"),
                &Path::new(env!("CARGO_MANIFEST_DIR")).join(copied),
            );
        }
        let installed = scratch.rpc(&format!("plugins install any.wasm --manifest {folder}/plugin.yaml"));
        assert!(installed.text().starts_with(&format!("Installed {kind} {name} 0.1.0")) && installed.stderr.is_empty());
    }
}

#[test]
fn the_writer_in_the_manual_is_the_template_and_has_under_40_lines() {
    let scratch = Scratch::new();
    scratch.rpc("plugins new writer tsv").text();
    let source = scratch.read("tsv/src/lib.rs");
    assert!(source.lines().count() < 40);
    assert!(include_str!("../../../docs/extending/plugins.md").contains(&format!("```rust\n{source}```")));
}

#[test]
fn nothing_is_overwritten_and_a_bad_name_writes_nothing() {
    let scratch = Scratch::new();
    scratch.write("mine/src/lib.rs", "a year of work");
    scratch.rpc("plugins new writer mine").assert_refused(&["mine/src/lib.rs: it exists already"]);
    scratch.rpc("plugins new writer my.writer").assert_refused(&["`my.writer` cannot be a plugin's name", "--name"]);
    assert_eq!([scratch.list(""), scratch.list("mine")], [["mine"], ["src"]]);
    scratch.rpc("plugins new writer json").assert_ended(0, &["the writer json exists already (built in)"]);
}
