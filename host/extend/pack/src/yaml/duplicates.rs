//! Finds what a pack defines twice.

use std::collections::{HashMap, HashSet};

use rpc_model::{PackFault, PackFaults, printable};

use crate::SourceFile;
use crate::outline::Node;

/// Where each thing was first defined.
type Seen<'a> = HashMap<String, (&'a SourceFile, &'a Node)>;

pub fn find(files: &[SourceFile], faults: &mut PackFaults) {
    files.iter().for_each(|file| within(file, &file.outline, faults));
    if !faults.is_empty() {
        return;
    }
    let mut seen = Seen::new();
    for file in files {
        for section in &file.outline.children {
            for (identity, node) in definitions(section) {
                note(&mut seen, identity, file, node, faults);
            }
        }
    }
}

pub fn repeats_a_key(parent: &Node) -> bool {
    let mut keys = HashSet::new();
    parent.children.iter().any(|node| !keys.insert(&node.key) || repeats_a_key(node))
}

fn within(file: &SourceFile, parent: &Node, faults: &mut PackFaults) {
    let mut seen = Seen::new();
    for node in &parent.children {
        note(&mut seen, node.key.clone(), file, node, faults);
        within(file, node, faults);
    }
}

/// What no second file may define again, each with what it is known by.
fn definitions(section: &Node) -> Vec<(String, &Node)> {
    fn entries<'a>(kind: &str, parent: &'a Node) -> Vec<(String, &'a Node)> {
        parent.children.iter().map(|node| (format!("{kind} {}", node.key), node)).collect()
    }
    fn of_counters(part: &Node) -> Vec<(String, &Node)> {
        match part.key.as_str() {
            "blocks" => (part.children.iter())
                .filter_map(|block| Some((format!("slots {}", block.key), block.child("slots")?)))
                .collect(),
            "recorded_only" => Vec::new(),
            "cycle_counter" => vec![(part.key.clone(), part)],
            kind => entries(kind, part),
        }
    }
    match section.key.as_str() {
        "format" | "architectures" | "without" | "fact_rules" | "thresholds" => Vec::new(),
        "name" | "version" | "about" | "extends" | "adds_to" | "caveat" | "power_levels" | "memory_chart" => {
            vec![(section.key.clone(), section)]
        }
        "counters" => section.children.iter().flat_map(of_counters).collect(),
        // A rule's formula becomes a metric, in whose name these characters are one.
        "data_checks" | "verdicts" | "advice" => (section.children.iter())
            .map(|rule| (format!("metrics rule.{}", rule.key.replace(['-', '/'], "_")), rule))
            .collect(),
        kind => entries(kind, section),
    }
}

fn note<'a>(seen: &mut Seen<'a>, identity: String, file: &'a SourceFile, node: &'a Node, faults: &mut PackFaults) {
    let Some((first_file, first)) = seen.insert(identity, (file, node)) else { return };
    faults.check(&[], || -> Result<(), _> {
        let line = first.start.map(|start| format!(", line {}", first_file.position(start).line)).unwrap_or_default();
        let cause = format!("`{}` is already defined in {}{line}", printable(&node.key), first_file.name);
        Err(file.pointing(PackFault::new(cause, "Remove one of the two."), node.start))
    });
}
