//! What each release stored or accepted still works: see `tests/released`.

mod first;
mod second;

use std::collections::BTreeSet;
use std::fs;

use serde_json::Value;

use crate::analysis::Analysis;
use crate::harness::{Finished, Scratch};

const RELEASES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/released");

/// Runs among a release's files, which it only reads.
fn rpc_in(release: &str, words: &str) -> Finished {
    let scratch = Scratch::new();
    Finished::of(scratch.command(words).current_dir(format!("{RELEASES}/{release}")))
}

fn table<'a>(analysis: &'a Analysis, id: &str) -> &'a Value {
    &analysis.0["tables"].as_array().unwrap().iter().find(|table| table["id"] == id).unwrap()["rows"]
}

fn add_fields(value: &Value, path: &str, fields: &mut BTreeSet<String>) {
    fields.insert(path.to_owned());
    match value {
        Value::Array(items) => items.iter().for_each(|item| add_fields(item, path, fields)),
        Value::Object(named) => named.iter().for_each(|(key, item)| add_fields(item, &format!("{path}.{key}"), fields)),
        _ => {}
    }
}

#[track_caller]
fn assert_has_fields_of(today: &Value, saved: &str) {
    let saved = serde_json::from_str(&fs::read_to_string(format!("{RELEASES}/{saved}")).unwrap()).unwrap();
    let [before, now] = [&saved, today].map(|document| {
        let mut fields = BTreeSet::new();
        add_fields(document, "", &mut fields);
        fields
    });
    assert_eq!(before.difference(&now).collect::<Vec<_>>(), Vec::<&String>::new());
}

#[test]
fn every_command_still_lists_its_flags() {
    for release in ["0.1", "0.2"] {
        for line in fs::read_to_string(format!("{RELEASES}/{release}/flags.txt")).unwrap().lines() {
            let (command, flags) = line.split_once(':').unwrap();
            let help = rpc_in(release, &format!("{command} --help"));
            let words: BTreeSet<_> = help.text().split([' ', ',', '.', '\n']).collect();
            for flag in flags.split_whitespace() {
                assert!(words.contains(flag), "`rpc {command}` has lost {flag}");
            }
        }
    }
}
