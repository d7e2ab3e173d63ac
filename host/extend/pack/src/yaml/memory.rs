//! The YAML form of the memory chart and the stall tree.

use rpc_model::PackFault;
use rpc_model::pack::memory::Flow;
use rpc_model::pack::memory::{
    ChartArrow, ChartBlock, ChartLayout, ChartLink, ChartValue, StallNode, StallTest, Threshold,
};
use serde::Deserialize;

use super::FORMAT_HELP;
use super::entries::Entries;

/// A percentage, with room for counters that come from different passes.
const USUAL_LIMIT: f64 = 120.0;

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
struct ChartEntry {
    blocks: Entries<BlockEntry>,
    links: Entries<LinkEntry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct BlockEntry {
    title: String,
    column: u32,
    #[serde(default)]
    row: u32,
    row_span: Option<u32>,
    #[serde(default)]
    values: Entries<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct LinkEntry {
    from: String,
    to: String,
    #[serde(default)]
    backward: Entries<String>,
    #[serde(default)]
    forward: Entries<String>,
    #[serde(default)]
    both: Entries<String>,
    note: Option<String>,
}

/// Reads `memory_chart` on its own, so that a mistake in it costs the chart and not the pack.
pub fn chart(file_text: &str) -> Result<ChartLayout, PackFault> {
    #[derive(Deserialize, Default)]
    struct ChartOnly {
        memory_chart: ChartEntry,
    }
    let ChartEntry { blocks, links } = super::deserialize::<ChartOnly>(file_text, FORMAT_HELP)?.memory_chart;
    Ok(ChartLayout { blocks: blocks.map(block), links: links.map(link), fault: None })
}

pub fn broken_chart(fault: PackFault) -> ChartLayout {
    ChartLayout { blocks: Vec::new(), links: Vec::new(), fault: Some(crate::inherit::memory::as_clause(fault)) }
}

fn block(name: String, entry: BlockEntry) -> ChartBlock {
    let values = entry.values.map(|label, metric| ChartValue { label, metric });
    let (first_row, row_count) = (entry.row, entry.row_span.unwrap_or(1));
    ChartBlock { name, title: entry.title, column: entry.column, first_row, row_count, values }
}

fn link(name: String, entry: LinkEntry) -> ChartLink {
    let flows = [(Flow::Backward, entry.backward), (Flow::Forward, entry.forward), (Flow::Both, entry.both)];
    let arrows = flows.into_iter().flat_map(|(flow, values)| {
        values.map(|label, metric| ChartArrow { flow, value: ChartValue { label, metric } })
    });
    ChartLink { name, source: entry.from, target: entry.to, arrows: arrows.collect(), note: entry.note }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StallEntry {
    title: String,
    parent: Option<String>,
    block: Option<String>,
    metric: Option<String>,
    at_least: Option<f64>,
    at_most: Option<f64>,
    limit: Option<f64>,
    waits_for: Option<String>,
    advice: Option<String>,
}

pub fn stall_node(name: String, entry: StallEntry) -> Result<StallNode, PackFault> {
    let limit = entry.limit.unwrap_or(USUAL_LIMIT);
    let test = match (&entry.parent, entry.block, entry.metric, entry.at_least, entry.at_most) {
        (None, Some(block), None, None, None) => StallTest::Level(block),
        (Some(_), None, Some(metric), Some(percent), None) if percent.is_finite() => {
            StallTest::AtLeast(Threshold { metric, percent, limit })
        }
        (Some(_), None, Some(metric), None, Some(percent)) if percent.is_finite() => {
            StallTest::AtMost(Threshold { metric, percent, limit })
        }
        (Some(_), None, None, None, None) => StallTest::Remainder,
        _ => {
            let cause = "a stall node has a `block`, or a `parent`, or a `parent` and a `metric` with a number under `at_least` or `at_most`";
            return Err(PackFault::new(cause, FORMAT_HELP));
        }
    };
    Ok(StallNode {
        name,
        title: entry.title,
        parent: entry.parent,
        test,
        waits_for: entry.waits_for,
        advice: entry.advice,
    })
}
