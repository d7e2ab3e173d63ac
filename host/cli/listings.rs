//! `--list-metrics` and `--list-blocks`.

use rpc_metrics::{BlockId, Blocks, Definitions, RAW_COUNTERS, TableRows};
use rpc_model::printable;
use rpc_runtime::{Catalog, Kind};

use crate::console::aligned;

/// Logs the pack's caveat. A command that has a workload shows it among the notes instead.
pub fn warn_of_caveat(definitions: &Definitions) -> &Definitions {
    let pack = definitions.pack();
    if let Some(caveat) = &pack.caveat {
        tracing::warn!("{}", printable(&format!("Pack {}: {caveat}", pack.name)));
    }
    definitions
}

pub fn metrics(definitions: &Definitions) -> String {
    metrics_of(definitions, &Blocks::default())
}

pub fn metrics_of(definitions: &Definitions, blocks: &Blocks) -> String {
    let mut rows = Vec::new();
    let mut last_panel = None;
    for table in definitions.tables().iter().filter(|table| blocks.touches(&table.id)) {
        if last_panel.replace(table.panel.id) != Some(table.panel.id) {
            rows.push(vec![
                table.panel.id.to_string(),
                table.panel.alias.clone().unwrap_or_default(),
                table.panel.title.clone(),
            ]);
        }
        rows.push(vec![table.id.to_string(), String::new(), format!("  {}", table.title)]);
        let mut names = table.metric_names();
        names.dedup_by(|a, b| a == b && matches!(table.rows, TableRows::Each(_)));
        for (position, metric) in names.into_iter().filter_map(|name| definitions.metric(name)).enumerate() {
            let (id, title) = match &table.rows {
                TableRows::Listed(_) if !blocks.touches(&table.id.child(position)) => continue,
                TableRows::Listed(rows) => (table.id.child(position).to_string(), rows[position].name.as_ref()),
                TableRows::Each(_) => (format!("{}.N", table.id), None),
            };
            rows.push(vec![
                id,
                metric.name.clone(),
                format!("    {} [{}]", title.unwrap_or(&metric.title), metric.unit.label),
            ]);
        }
    }
    rows.extend(
        definitions
            .in_no_table()
            .filter(|metric| blocks.is_everything() || blocks.loose_metrics.contains(&metric.name))
            .map(|metric| vec!["-".into(), metric.name.clone(), format!("{} [{}]", metric.title, metric.unit.label)]),
    );
    aligned(&rows)
}

pub fn blocks(catalog: &Catalog, definitions: &Definitions) -> String {
    let of_host = rpc_query::HOST_PANELS.iter().map(|&(id, alias, title)| (id, Some(alias), title));
    let of_pack =
        definitions.pack().panels.iter().map(|panel| (panel.id, panel.alias.as_deref(), panel.title.as_str()));
    let of_analyses = catalog.of_kind(Kind::Analysis).flat_map(|plugin| &plugin.manifest.panels);
    let mut panels: Vec<_> = of_host.chain(of_pack).collect();
    panels.extend(of_analyses.map(|panel| (panel.id, panel.alias.as_deref(), panel.title.as_str())));
    panels.sort_by_key(|(id, ..)| *id);
    panels.dedup_by_key(|(id, ..)| *id);
    let row = |(id, alias, title): (u32, Option<&str>, &str)| {
        vec![id.to_string(), alias.unwrap_or_default().into(), title.into()]
    };
    let mut rows: Vec<_> = panels.into_iter().map(row).collect();
    rows.insert(1, vec![BlockId::of_raw_counters().to_string(), RAW_COUNTERS.into(), "Recorded Counters".into()]);
    aligned(&rows)
}
