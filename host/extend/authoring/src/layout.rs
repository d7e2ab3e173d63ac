//! Finds the faults of panels, tables, the memory chart and the stall tree that loading lets pass.

use rpc_metrics::{BlockId, ExtraPanel};
use rpc_model::pack::memory::{ChartLayout, StallTest};
use rpc_model::pack::{Pack, Panel, TableLayout};
use rpc_model::{PackFault, PackFaults};

/// `chart_was_read` is false if the pack's own `memory_chart` is known to be malformed.
pub fn check(pack: &Pack, extra_panels: &[ExtraPanel], chart_was_read: bool, faults: &mut PackFaults) {
    for (position, panel) in pack.panels.iter().enumerate() {
        faults.check(&["panels", &panel.id.to_string()], || check_panel(panel, &pack.panels[..position], extra_panels));
    }
    for table in &pack.tables {
        faults.check(&["tables", &table.id], || check_table(table));
    }
    if let Some(chart) = pack.memory_chart.as_ref().filter(|_| chart_was_read) {
        check_chart(pack, chart, faults);
    }
}

fn check_panel(panel: &Panel, earlier: &[Panel], extra_panels: &[ExtraPanel]) -> Result<(), PackFault> {
    if let Some((id, _, title)) = rpc_query::HOST_PANELS.iter().find(|(id, ..)| *id == panel.id) {
        return Err(PackFault::new(format!("panel {id} is rpc's own, {title}"), "Take another id."));
    }
    // With its alias, a pack adds tables to an analysis's panel on purpose.
    if let Some(theirs) = extra_panels.iter().find(|it| it.id == panel.id && it.alias != panel.alias) {
        return Err(PackFault::new(format!("panel {} is that of an analysis", theirs.id), "Take another id."));
    }
    let Some(alias) = &panel.alias else { return Ok(()) };
    let refusal = |cause| Err(PackFault::new(cause, "Take another alias.").on(alias).under(&["alias"]));
    let mut others =
        earlier.iter().map(|it| (it.id, &it.alias)).chain(extra_panels.iter().map(|it| (it.id, &it.alias)));
    match others.find(|(id, other)| *id != panel.id && other.as_ref() == Some(alias)) {
        Some((id, _)) => refusal(format!("panel {id} already has the alias `{alias}`")),
        None if BlockId::parse(alias).is_some() || alias.contains([',', ' ']) => {
            refusal(format!("-b would not read `{alias}` as an alias"))
        }
        None => Ok(()),
    }
}

fn check_table(table: &TableLayout) -> Result<(), PackFault> {
    let (rows, id) = (table.rows.as_deref().unwrap_or_default(), &table.id);
    let columns = table.columns.as_deref().unwrap_or_default();
    if table.columns.as_ref().is_some_and(Vec::is_empty) {
        return Err(PackFault::new(format!("table {id} has no columns"), "Name one, such as avg.").under(&["columns"]));
    }
    if table.each.is_some() && !rows.is_empty() {
        return Err(PackFault::new(format!("table {id} has both `each` and rows"), "Keep one of them."));
    }
    if table.each.is_none() && (table.metric.is_some() || columns.iter().any(|column| column.metric.is_some())) {
        return Err(PackFault::new(
            format!("table {id} names a `metric` outside its rows"),
            "Add `each`, or use `rows`.",
        ));
    }
    if let Some(column) = repeated(columns, |a, b| a.title == b.title) {
        let fault = PackFault::new(format!("table {id} has two columns `{}`", column.title), "Remove or retitle one.");
        return Err(fault.under(&["columns"]));
    }
    match repeated(rows, |a, b| a == b) {
        Some(row) => {
            Err(PackFault::new(format!("table {id} has the row `{}` twice", row.metric), "Remove one.").on(&row.metric))
        }
        None => Ok(()),
    }
}

fn repeated<T>(items: &[T], same: impl Fn(&T, &T) -> bool) -> Option<&T> {
    items
        .iter()
        .enumerate()
        .find(|(at, item)| items[..*at].iter().any(|earlier| same(earlier, item)))
        .map(|(_, item)| item)
}

fn check_chart(pack: &Pack, chart: &ChartLayout, faults: &mut PackFaults) {
    let mut own = PackFaults::default();
    rpc_pack::check_chart(chart, &pack.metrics, &mut own);
    if let Some(fault) = chart.fault.as_ref().filter(|_| own.is_empty()) {
        own.push(PackFault::new(format!("an inherited memory chart is broken: {fault}"), "Mend the parent."));
    }
    faults.extend(own);
    let blocks = chart.blocks.iter().map(|block| block.name.as_str());
    for node in &pack.stall_tree {
        let level = if let StallTest::Level(block) = &node.test { Some(block) } else { None };
        for (key, block) in [("block", level), ("waits_for", node.waits_for.as_ref())] {
            let Some(block) = block else { continue };
            let keys = ["stall_tree", &node.name, key];
            faults
                .check(&keys, || PackFault::require("block", block, blocks.clone(), "Name a block of `memory_chart`."));
        }
    }
}
