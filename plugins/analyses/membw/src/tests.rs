//! The rules by which a tree is judged, and what is said of it.

use rpc_plugin_api::analyses::Scope;
use rpc_plugin_api::memory::*;
use rpc_plugin_api::views::State::{Active, Inactive, Unknown};
use rpc_plugin_api::views::{Body, State, View};
use rpc_plugin_api::{Analysis, Options, Session, Workload};

use crate::MemoryBandwidth;

/// Each node's metric has the node's name.
fn tree() -> Vec<StallNode> {
    let node = |name: &str, parent: Option<&str>, test, waits_for: Option<&str>| StallNode {
        name: name.into(),
        title: name.into(),
        parent: parent.map(Into::into),
        test,
        waits_for: waits_for.map(Into::into),
        advice: Some(format!("Mend {name}.")),
    };
    let from = |metric: &str, percent| Threshold { metric: metric.into(), percent, limit: 120.0 };
    let wait = |name, parent, block| node(name, Some(parent), StallTest::AtLeast(from(name, 10.0)), Some(block));
    vec![
        node("level", None, StallTest::Level("l2".into()), None),
        wait("queue", "level", "l2"),
        wait("memory", "level", "hbm"),
        wait("reads", "memory", "hbm"),
        wait("writes", "memory", "hbm"),
        node("both", Some("memory"), StallTest::Remainder, Some("hbm")),
        node("hits", Some("level"), StallTest::AtMost(from("hits", 50.0)), None),
    ]
}

const CALM: [(&str, f64); 5] = [("queue", 0.0), ("memory", 0.0), ("reads", 0.0), ("writes", 0.0), ("hits", 90.0)];

/// A calm workload with these changes. A metric without a value was not collected.
fn session(changes: &[(&str, Option<f64>)]) -> Session {
    let block = |name: &str, column| ChartBlock {
        name: name.into(),
        title: name.to_uppercase(),
        column,
        first_row: 0,
        row_count: 1,
        values: Vec::new(),
    };
    let layout = ChartLayout { blocks: vec![block("l2", 0), block("hbm", 1)], links: Vec::new(), fault: None };
    let mut workload = Workload { stall_tree: tree(), memory_chart: Some(layout), ..Workload::default() };
    for (metric, calm) in CALM {
        if let Some(value) = changes.iter().find(|(name, _)| *name == metric).map_or(Some(calm), |(_, value)| *value) {
            workload = workload.with_average(None, metric, value);
        }
    }
    Session { asked_for: vec!["membw".into()], ..Session::of(vec![workload.with_kernel("copy", 1, 1.0)]) }
}

fn views(session: &Session) -> Vec<View> {
    MemoryBandwidth::analyze(session, Scope::Workload(0), &Options::default()).unwrap().views
}

fn states<const N: usize>(changes: &[(&str, Option<f64>)], names: [&str; N]) -> [State; N] {
    let Body::Tree(tree) = views(&session(changes)).remove(0).body else { panic!("the tree comes first") };
    names.map(|name| tree.nodes.iter().find(|node| node.row.name == name).unwrap().state)
}

fn rules(changes: &[(&str, Option<f64>)]) -> Vec<String> {
    let rule = |view: View| if let Body::Finding(finding) = view.body { Some(finding.rule) } else { None };
    views(&session(changes)).into_iter().filter_map(rule).collect()
}

#[test]
fn a_node_is_active_from_its_threshold_on() {
    assert_eq!(states(&[("queue", Some(9.99)), ("hits", Some(50.01))], ["queue", "hits", "level"]), [Inactive; 3]);
    assert_eq!(states(&[("queue", Some(10.0)), ("hits", Some(50.0))], ["queue", "hits", "level"]), [Active; 3]);
}

#[test]
fn a_cause_counts_only_under_an_active_stall() {
    assert_eq!(states(&[("reads", Some(40.0))], ["reads", "both"]), [Inactive; 2]);
    assert_eq!(states(&[("reads", Some(40.0)), ("memory", None)], ["reads", "writes", "both"]), [Unknown; 3]);
}

#[test]
fn a_remainder_needs_all_its_siblings_known_and_inactive() {
    let stalled = ("memory", Some(12.0));
    assert_eq!(states(&[stalled], ["both"]), [Active]);
    assert_eq!(states(&[stalled, ("reads", Some(11.0))], ["reads", "both"]), [Active, Inactive]);
    assert_eq!(states(&[stalled, ("reads", None)], ["reads", "both"]), [Unknown; 2]);
}

#[test]
fn a_branch_without_data_is_never_fine() {
    assert_eq!(states(&[("queue", None), ("reads", None)], ["level", "queue", "reads"]), [Unknown; 3]);
    assert_eq!(rules(&[("queue", None)]), ["membw-unknown"]);
    assert_eq!(rules(&[]), ["membw-no-stall"]);
}

#[test]
fn the_farthest_block_is_blamed_though_a_nearer_one_stalls_longer() {
    let changes = [("queue", Some(80.0)), ("memory", Some(15.0)), ("writes", Some(14.0))];
    assert_eq!(rules(&changes), ["membw-bottleneck", "membw-queue", "membw-writes"]);
    let views = views(&session(&changes));
    assert_eq!(views[2].title, "HBM holds the other levels back");
    let Body::Diagram(chart) = &views[1].body else { panic!("the chart follows the tree") };
    assert_eq!(chart.nodes[0].remarks, ["queue", "writes"]);
    assert_eq!(chart.nodes[1].remarks, ["Holds the others back"]);
}

#[test]
fn a_low_hit_rate_alone_blames_no_level() {
    assert_eq!(rules(&[("hits", Some(20.0))]), ["membw-no-stall", "membw-hits"]);
}

#[test]
fn unasked_it_speaks_only_when_all_its_counters_are_there() {
    let unasked = |changes| views(&Session { asked_for: Vec::new(), ..session(changes) });
    assert!(unasked(&[("queue", None)]).is_empty());
    assert!(!unasked(&[]).is_empty());
}

#[test]
fn it_needs_every_metric_of_the_tree() {
    let needs = MemoryBandwidth::needs(&session(&[]), &Options::default()).unwrap();
    assert_eq!(needs.metrics, CALM.map(|(metric, _)| metric));
}

#[test]
fn an_impossible_value_raises_no_alarm() {
    assert_eq!(rules(&[("queue", Some(741.0))]), ["membw-unknown"]);
}
