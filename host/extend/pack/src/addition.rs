//! An addition: a user's own definitions, laid over a whole line of packs.

use rpc_model::CheckFormula;
use rpc_model::pack::advice::Rule;
use rpc_model::pack::{ColumnLayout, Pack, Panel, RowLayout, TableLayout};
use rpc_model::values::Statistic;

/// The panel of the metrics that an addition puts in no table.
const PANEL: u32 = 99;

/// `addition` as a child of `base`, which is flattened. Its new metrics need no title, description or table.
pub fn as_child(mut addition: Pack, base: &Pack) -> Pack {
    let own_name = std::mem::replace(&mut addition.name, base.name.clone());
    addition.format = base.format;
    let mut placed: Vec<&str> = addition.rules.iter().flat_map(Rule::deciding_metrics).collect();
    for table in &addition.tables {
        let rows = table.rows.iter().flatten().chain(table.add.iter().map(|added| &added.row));
        placed.extend(rows.map(|row| row.metric.as_str()).chain(table.metric.as_deref()));
        placed.extend(table.columns.iter().flatten().filter_map(|column| column.metric.as_deref()));
    }
    let (mut rows, mut has_peak) = (Vec::new(), false);
    for metric in addition.metrics.iter_mut().filter(|new| base.metrics.iter().all(|known| known.name != new.name)) {
        metric.title.get_or_insert_with(|| metric.name.clone());
        metric.about.get_or_insert_with(|| format!("Added by {own_name}."));
        if !placed.contains(&metric.name.as_str())
            && !rpc_model::pack::carries_an_estimate(&metric.name)
            && CheckFormula::carried_by(&metric.name).is_none()
        {
            rows.push(RowLayout { metric: metric.name.clone(), name: None, labels: Vec::new() });
            has_peak |= metric.peak.is_some();
        }
    }
    if rows.is_empty() {
        return addition;
    }
    let mut columns = vec![("Avg", Statistic::Avg), ("Min", Statistic::Min), ("Max", Statistic::Max)];
    if has_peak {
        columns.extend([("Peak", Statistic::Peak), ("Percent of Peak", Statistic::PercentOfPeak)]);
    }
    let column = |(title, statistic): (&str, _)| ColumnLayout { title: title.to_owned(), statistic, metric: None };
    let is_free = |id: &String| base.tables.iter().chain(&addition.tables).all(|table| table.id != *id);
    let id = (1..u32::MAX).map(|number| format!("{PANEL}.{number}")).find(is_free).unwrap_or_default();
    addition.tables.push(TableLayout {
        id,
        title: Some(own_name),
        columns: Some(columns.into_iter().map(column).collect()),
        each: None,
        metric: None,
        rows: Some(rows),
        remove: Vec::new(),
        add: Vec::new(),
    });
    if base.panels.iter().chain(&addition.panels).all(|panel| panel.id != PANEL) {
        let (title, alias) = ("Added Metrics".to_owned(), Some("added".to_owned()));
        addition.panels.push(Panel { id: PANEL, title, alias, optional: false });
    }
    addition
}
