//! Lays a pack's memory chart and stall tree over its parent's, and checks that they name only what exists.

use rpc_model::pack::memory::{ChartBlock, ChartLayout, ChartLink, StallNode, StallTest};
use rpc_model::pack::{Metric, Pack};
use rpc_model::{InputError, PackFault, PackFaults};

use super::{replace_or_add, require_metric};

/// Columns and rows beyond this fit no screen.
const LARGEST_GRID: u32 = 16;

/// `pack` already has all else that it inherits. What shows a metric that `without` dropped goes with it.
pub fn inherit(pack: &mut Pack, chart: Option<ChartLayout>, stall_tree: Vec<StallNode>, faults: &mut PackFaults) {
    let metrics = &pack.metrics;
    let is_defined = |name: &str| metrics.iter().any(|metric| metric.name == name);
    match (&mut pack.memory_chart, chart) {
        (Some(known), new) => {
            known.blocks.iter_mut().for_each(|block| block.values.retain(|value| is_defined(&value.metric)));
            known.links.iter_mut().for_each(|link| link.arrows.retain(|arrow| is_defined(&arrow.value.metric)));
            if let Some(new) = new {
                replace_or_add(&mut known.blocks, new.blocks, |a, b| a.name == b.name);
                replace_or_add(&mut known.links, new.links, |a, b| a.name == b.name);
                known.fault = new.fault.or(known.fault.take());
            }
        }
        (none, new) => *none = new,
    }
    if let Some(chart) = pack.memory_chart.as_mut().filter(|chart| chart.fault.is_none()) {
        let mut of_chart = PackFaults::default();
        check_chart(chart, metrics, &mut of_chart);
        chart.fault = of_chart.into_iter().next().map(as_clause);
    }

    for node in stall_tree {
        faults.check(&["stall_tree", &node.name], || {
            if let StallTest::AtLeast(threshold) | StallTest::AtMost(threshold) = &node.test {
                require_metric(metrics, &threshold.metric)?;
            }
            let earlier = pack.stall_tree.iter().map(|known| known.name.as_str()).take_while(|name| *name != node.name);
            let Some(parent) = &node.parent else { return Ok(()) };
            PackFault::require("earlier node", parent, earlier, "A parent comes before its children.")
                .map_err(|fault| fault.under(&["parent"]))
        });
        replace_or_add(&mut pack.stall_tree, vec![node], |a, b| a.name == b.name);
    }
}

/// A fault as a chart carries it: a part of a sentence.
pub(crate) fn as_clause(fault: PackFault) -> String {
    let InputError { file, place, cause, .. } = fault.into_error();
    let parts = [file.map(|file| file.display().to_string()), place, Some(cause)];
    parts.into_iter().flatten().collect::<Vec<_>>().join(": ")
}

/// Finds what keeps a chart from being drawn.
pub fn check_chart(chart: &ChartLayout, metrics: &[Metric], faults: &mut PackFaults) {
    for (position, block) in chart.blocks.iter().enumerate() {
        let keys = ["memory_chart", "blocks", &block.name];
        faults.check(&keys, || check_place(block, &chart.blocks[..position]));
        for value in &block.values {
            faults.check(&keys, || require_metric(metrics, &value.metric));
        }
    }
    for link in &chart.links {
        let keys = ["memory_chart", "links", &link.name];
        faults.check(&keys, || check_ends(link, &chart.blocks));
        for arrow in &link.arrows {
            faults.check(&keys, || require_metric(metrics, &arrow.value.metric));
        }
    }
    if chart.blocks.is_empty() {
        faults.push(PackFault::new("the chart has no blocks", "Add `blocks`.").under(&["memory_chart"]));
    }
}

fn check_place(block: &ChartBlock, earlier: &[ChartBlock]) -> Result<(), PackFault> {
    let name = &block.name;
    if block.column >= LARGEST_GRID || block.row_count == 0 || rows(block).end > LARGEST_GRID {
        let cause = format!("block `{name}` must have a place within {LARGEST_GRID} columns and rows");
        return Err(PackFault::new(cause, "Correct `column`, `row` and `row_span`."));
    }
    let clashes =
        |other: &&ChartBlock| other.name == *name || other.column == block.column && share_a_row(block, other);
    let Some(other) = earlier.iter().find(clashes) else { return Ok(()) };
    Err(PackFault::new(
        format!("blocks `{}` and `{name}` have the same name or place", other.name),
        "Move one of them.",
    ))
}

fn check_ends(link: &ChartLink, blocks: &[ChartBlock]) -> Result<(), PackFault> {
    let block = |key, end: &String| {
        let known = blocks.iter().map(|block| block.name.as_str());
        let unknown = || PackFault::unknown("block", end, known, "Add it under `blocks`.").under(&[key]);
        blocks.iter().find(|block| block.name == *end).ok_or_else(unknown)
    };
    let (source, target) = (block("from", &link.source)?, block("to", &link.target)?);
    if source.column.checked_add(1) != Some(target.column) || !share_a_row(source, target) {
        let cause = format!("link `{}` must lead to a block of the next column that shares a row", link.name);
        return Err(PackFault::new(cause, format!("Move `{}` or `{}`, or change the link.", source.name, target.name)));
    }
    Ok(())
}

fn rows(block: &ChartBlock) -> std::ops::Range<u32> {
    block.first_row..block.first_row.saturating_add(block.row_count)
}

fn share_a_row(one: &ChartBlock, other: &ChartBlock) -> bool {
    one.first_row < rows(other).end && other.first_row < rows(one).end
}

#[cfg(test)]
mod tests {
    use super::*;

    const PARENT: &str = "
name: parent
metrics: {m.hits: {value: 1}, m.rate: {value: 2}}
memory_chart:
  blocks: {cu: {title: CU, column: 0}, l2: {title: L2, column: 1, values: {Hits: m.hits}}}
  links: {in: {from: cu, to: l2, forward: {Write: m.rate}}}
stall_tree:
  l2: {title: L2, block: l2}
  slow: {title: Slow, parent: l2, metric: m.rate, at_least: 10}";

    fn child(text: &str) -> Result<Pack, InputError> {
        let parse = |text: &str| crate::parse_files(&[("pack.yaml", text)]).map(|source| source.pack);
        crate::flatten([parse(PARENT)?, parse(&format!("name: child\n{text}"))?])
    }

    #[test]
    fn a_block_replaces_its_namesake_and_an_arrow_goes_with_its_metric() {
        let pack = child("without: [m.rate]\nmemory_chart: {blocks: {l2: {title: GL2, column: 1}}}").unwrap();
        let chart = pack.memory_chart.unwrap();
        assert_eq!((chart.fault, chart.blocks[1].title.as_str(), chart.links[0].arrows.len()), (None, "GL2", 0));
    }

    #[test]
    fn a_broken_layout_leaves_a_working_pack_and_says_what_is_wrong() {
        for (layout, fault) in [
            (
                "{blocks: {x: {title: X, colum: 2}}}",
                "pack.yaml: line 2, column 39: memory_chart.blocks.x: unknown field `colum`",
            ),
            ("7", "invalid type"),
            ("{blocks: {x: {title: X, column: 1}}}", "`l2` and `x` have the same name or place"),
            ("{blocks: {x: {title: X, column: 2, row: 4294967295}}}", "within 16 columns and rows"),
            ("{blocks: {x: {title: X, column: 2, values: {A: m.q}}}}", "unknown metric `m.q`"),
            ("{links: {out: {from: l2, to: hbm}}}", "unknown block `hbm`"),
            ("{links: {back: {from: l2, to: cu}}}", "next column"),
        ] {
            let found = child(&format!("memory_chart: {layout}")).unwrap().memory_chart.unwrap().fault.unwrap();
            assert!(found.contains(fault), "{found}");
        }
    }

    #[test]
    fn a_stall_node_that_is_incomplete_or_names_nothing_is_refused() {
        for (node, cause) in [
            ("x: {title: X, parent: l2, metric: m.q, at_most: 5}", "unknown metric `m.q`"),
            ("x: {title: X, parent: l2, metric: m.rate}", "`at_least` or `at_most`"),
            ("x: {title: X, parent: x}", "unknown earlier node"),
            ("l2: {title: X, parent: slow}", "unknown earlier node"),
        ] {
            let refusal = child(&format!("stall_tree: {{{node}}}")).unwrap_err().cause;
            assert!(refusal.contains(cause), "{refusal}");
        }
    }
}
