//! The verdict on the tree, and advice for its active leaves.

use rpc_memory_views::{Judged, Stalls, Subject};
use rpc_plugin_api::memory::{ChartLayout, StallTest};
use rpc_plugin_api::views::{Body, Evidence, Finding, FindingKind, KernelLink, Reading, State, View};

use crate::SECTION;

const MOST_ADVICE: usize = 5;

fn finding(rule: &str, kind: FindingKind, kernel: &Option<KernelLink>) -> Finding {
    Finding { kernel: kernel.clone(), ..Finding::new(format!("membw-{rule}"), kind, "") }
}

fn view(title: impl Into<String>, finding: Finding) -> View {
    View::new("30.4", title, SECTION, Body::Finding(finding))
}

pub fn no_tree(subject: &Subject) -> View {
    let arch = subject.workload.info().arch.unwrap_or_else(|| "this workload".into());
    view(
        format!("Memory stalls are unknown: there is no stall tree for {arch}"),
        finding("unknown", FindingKind::Verdict, &None),
    )
}

pub fn views(subject: &Subject, stalls: &Stalls, layout: Option<&ChartLayout>) -> Vec<View> {
    let kernel = subject.kernel.and_then(|rank| subject.workload.kernel(rank)).map(|kernel| kernel.link());
    let mut views = vec![verdict(stalls, layout, &kernel)];
    // Waits come before circumstances, and the longest first.
    let weight = |leaf: &Judged| (leaf.node.waits_for.is_some(), stalls.evidence_for(leaf).value());
    let mut leaves: Vec<&Judged> = Vec::new();
    for leaf in stalls.active_leaves() {
        leaves.insert(leaves.partition_point(|other| weight(other) >= weight(leaf)), leaf);
    }
    for leaf in leaves.into_iter().filter(|leaf| leaf.node.advice.is_some()).take(MOST_ADVICE) {
        let mut advice = finding(&leaf.node.name, FindingKind::Advice, &kernel);
        advice.evidence.extend(evidence(stalls.evidence_for(leaf)));
        advice.advice.clone_from(&leaf.node.advice);
        views.push(view(format!("{}: {}", stalls.level_of(leaf).node.title, leaf.node.title), advice));
    }
    views
}

fn verdict(stalls: &Stalls, layout: Option<&ChartLayout>, kernel: &Option<KernelLink>) -> View {
    let is_open = |judged: &&Judged| {
        let parent = judged.parent.map(|parent| &stalls.0[parent]);
        judged.state == State::Unknown
            && parent.is_some_and(|parent| parent.is_level() || parent.state == State::Active)
    };
    let unknown: Vec<&str> = stalls.0.iter().filter(is_open).map(|judged| judged.node.title.as_str()).collect();
    let waiting = stalls.active_leaves().into_iter().find(|leaf| leaf.node.waits_for.is_some());
    // Without a chart to say how far each block is, the level that waits is named.
    let (rule, title, proof) = match (layout.and_then(|layout| stalls.bottleneck(layout)), waiting) {
        (Some((block, proof)), _) => {
            ("bottleneck", format!("{} holds the other levels back", block.title), Some(proof))
        }
        (None, Some(leaf)) => {
            ("bottleneck", format!("{} stalls", stalls.level_of(leaf).node.title), Some(stalls.evidence_for(leaf)))
        }
        (None, None) if unknown.is_empty() => {
            ("no-stall", "No level of the memory hierarchy holds the others back".into(), None)
        }
        (None, None) => {
            ("unknown", "It is unknown whether a level of the memory hierarchy holds the others back".into(), None)
        }
    };
    let mut verdict = finding(rule, FindingKind::Verdict, kernel);
    verdict.evidence.extend(proof.and_then(evidence));
    if !unknown.is_empty() {
        let others = if proof.is_none() { " No other stall is active." } else { "" };
        verdict.detail = format!("Unknown: {}.{others}", unknown.join(", "));
    }
    let is_circumstance = |leaf: &&Judged| leaf.node.waits_for.is_none();
    let is_level = |block: &str| {
        stalls.0.iter().any(|judged| matches!(&judged.node.test, StallTest::Level(name) if name == block))
    };
    if layout.and_then(|layout| stalls.bottleneck(layout)).is_some_and(|(block, _)| is_level(&block.name))
        && let Some(circumstance) = stalls.active_leaves().into_iter().find(is_circumstance)
    {
        let doubt = "It may itself wait for the latency of what lies behind it, which no stall counter shows.";
        verdict.detail = format!("{doubt} {}", verdict.detail).trim_end().into();
        verdict.evidence.extend(evidence(circumstance));
    }
    view(title, verdict)
}

fn evidence(judged: &Judged) -> Option<Evidence> {
    let measured = judged.measured.as_ref()?;
    let info = measured.info.as_ref()?;
    let (label, metric, unit) = (info.title.clone(), Some(info.name.clone()), Some(info.unit.clone()));
    Some(Evidence {
        row: info.row.clone(),
        reading: Reading { label, metric, cell: measured.cell.clone(), unit, decimals: None },
    })
}
