//! Fills the pack's layout with a subject's values, and marks its stalls.

use rpc_plugin_api::Result;
use rpc_plugin_api::memory::{ChartBlock, ChartLayout, ChartValue, StallTest};
use rpc_plugin_api::values::{Cell, UnitKind};
use rpc_plugin_api::views::{Body, Diagram, DiagramEdge, DiagramNode, Flow, Reading, State, View};

use crate::{Measured, Stalls, Subject};

const BANDWIDTH_DECIMALS: u8 = 3;

/// Those of the blocks, then those of the arrows.
pub fn chart_metrics(layout: &ChartLayout) -> Vec<String> {
    let of_arrows = layout.links.iter().flat_map(|link| &link.arrows).map(|arrow| &arrow.value);
    layout.blocks.iter().flat_map(|block| &block.values).chain(of_arrows).map(|value| value.metric.clone()).collect()
}

/// None if the subject has dispatches, and the layout has arrows, but none of them has a value.
pub fn chart(
    subject: &Subject,
    layout: &ChartLayout,
    stalls: Option<&Stalls>,
    id: &str,
    section: &str,
) -> Result<Option<View>> {
    let metrics = chart_metrics(layout);
    let mut values = subject.describe(&metrics, subject.averages(&metrics)?).into_iter();
    let mut read = |value: &ChartValue| values.next().map_or_else(unlabelled, |measured| reading(value, measured));
    let mut diagram = Diagram { nodes: Vec::new(), edges: Vec::new() };
    for block in &layout.blocks {
        diagram.nodes.push(DiagramNode {
            title: block.title.clone(),
            column: block.column,
            first_row: block.first_row,
            row_count: block.row_count,
            state: State::Neutral,
            readings: block.values.iter().map(&mut read).collect(),
            remarks: Vec::new(),
        });
    }
    for link in &layout.links {
        let position = |name: &String| layout.blocks.iter().position(|block| block.name == *name).unwrap_or(0) as u32;
        let edge = |flow, reading| DiagramEdge {
            source: position(&link.source),
            target: position(&link.target),
            flow,
            reading,
        };
        diagram.edges.extend(link.arrows.iter().map(|arrow| edge(arrow.flow, read(&arrow.value))));
        if link.arrows.is_empty() {
            diagram.edges.push(edge(Flow::Both, unlabelled()));
        }
    }
    let has_traffic = diagram.edges.iter().any(|edge| edge.reading.cell.as_number().is_some());
    let has_arrows = layout.links.iter().any(|link| !link.arrows.is_empty());
    if has_arrows && !has_traffic && stalls.is_none() && subject.workload.info().dispatch_count > 0 {
        return Ok(None);
    }

    let notes = layout.links.iter().filter_map(|link| link.note.clone()).collect();
    if let Some(stalls) = stalls {
        for (node, block) in diagram.nodes.iter_mut().zip(&layout.blocks) {
            mark_stalls(node, block, layout, stalls);
        }
    }
    Ok(Some(View { notes, ..View::new(id, "Memory Hierarchy", section, Body::Diagram(diagram)) }))
}

fn unlabelled() -> Reading {
    Reading { label: String::new(), metric: None, cell: Cell::blank(), unit: None, decimals: None }
}

/// Only percentages and bandwidths carry their unit. The layout's label says what any other value counts.
fn reading(value: &ChartValue, Measured { cell, info }: Measured) -> Reading {
    let unit = info.map(|info| info.unit);
    let (unit, decimals) = match unit.as_ref().map(|unit| unit.kind) {
        Some(UnitKind::Bandwidth) => (unit, Some(BANDWIDTH_DECIMALS)),
        Some(UnitKind::Percent) => (unit, None),
        Some(UnitKind::Count | UnitKind::Bytes) => (None, Some(0)),
        _ => (None, None),
    };
    Reading { label: value.label.clone(), metric: Some(value.metric.clone()), cell, unit, decimals }
}

fn mark_stalls(node: &mut DiagramNode, block: &ChartBlock, layout: &ChartLayout, stalls: &Stalls) {
    let is_here = |test: &StallTest| matches!(test, StallTest::Level(name) if *name == block.name);
    if let Some(level) = stalls.0.iter().find(|judged| is_here(&judged.node.test)) {
        node.state = level.state;
    }
    if stalls.bottleneck(layout).is_some_and(|(bottleneck, _)| bottleneck.name == block.name) {
        node.state = State::Active;
        node.remarks.push("Holds the others back".into());
    }
    let leaves = stalls.active_leaves().into_iter().filter(|leaf| is_here(&stalls.level_of(leaf).node.test));
    node.remarks.extend(leaves.map(|leaf| leaf.node.title.clone()));
    if node.state == State::Unknown {
        node.remarks.push("Some stalls unknown".into());
    }
}
