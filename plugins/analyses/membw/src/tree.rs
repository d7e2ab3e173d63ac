//! The judged stall tree as a view.

use rpc_memory_views::{Judged, Stalls};
use rpc_plugin_api::memory::StallTest;
use rpc_plugin_api::values::{Cell, Unit};
use rpc_plugin_api::views::{Body, Column, ColumnRole, MetricLink, Row, Tree, TreeNode, View};

use crate::SECTION;

pub fn view(stalls: &Stalls) -> View {
    let columns = vec![
        Column::new("Value", ColumnRole::Share, Some(Unit::percent())),
        Column::value("Active from"),
        Column::value("Active up to"),
    ];
    let tree = Tree { name_title: "Stall".into(), columns, nodes: stalls.0.iter().map(node).collect() };
    let mut view = View::new("30.2", "Stall Tree", SECTION, Body::Tree(tree));
    view.notes.push("A cause is active only while the stall above it is. Unknown means no data, not no stall.".into());
    if !stalls.are_collected() {
        view.notes.push("To collect all of its counters, run rpc profile --plugin membw.".into());
    }
    view
}

fn node(judged: &Judged) -> TreeNode {
    let bound = |percent: f64| {
        if percent.fract() == 0.0 && percent >= 0.0 { Cell::count(percent as u64) } else { Cell::number(percent) }
    };
    let [from, up_to] = match &judged.node.test {
        StallTest::AtLeast(threshold) => [bound(threshold.percent), Cell::blank()],
        StallTest::AtMost(threshold) => [Cell::blank(), bound(threshold.percent)],
        StallTest::Level(_) | StallTest::Remainder => [Cell::blank(), Cell::blank()],
    };
    let value = judged.measured.as_ref().map_or(Cell::blank(), |measured| measured.cell.clone());
    let info = judged.measured.as_ref().and_then(|measured| measured.info.as_ref());
    let id = info.and_then(|info| info.row.clone()).unwrap_or_default();
    let metric =
        info.map(|info| MetricLink { name: info.name.clone(), about: info.about.clone(), better: info.better });
    let row = Row { metric, ..Row::new(id, &judged.node.title, vec![value, from, up_to]) };
    TreeNode { parent: judged.parent.map(|parent| parent as u32), state: judged.state, row }
}
