//! `--list-metrics` and `--list-blocks`.

use rpc_metrics::{BlockId, Blocks, Definitions, RAW_COUNTERS, TableRows};
use rpc_model::printable;
use rpc_runtime::{Catalog, Host, Kind};
use serde_json::{Value as Json, json};

use crate::console::aligned;
use crate::stable_names;

/// Rows for a person, and records for a program.
#[derive(Default)]
pub struct Listing {
    rows: Vec<Vec<String>>,
    records: Vec<Json>,
}

impl Listing {
    pub fn render(&self, as_json: bool) -> String {
        if as_json { format!("{:#}\n", json!(self.records)) } else { aligned(&self.rows) }
    }

    /// `id` is none for a metric that stands in no table.
    fn add_metric(&mut self, id: Option<String>, name: &str, title: &str, unit: &str, about: &str) {
        let indent = if id.is_some() { "    " } else { "" };
        self.records.push(json!({"id": id, "name": name, "title": title, "unit": unit, "about": about}));
        self.rows.push(vec![id.unwrap_or("-".into()), name.into(), format!("{indent}{title} [{unit}]")]);
    }
}

/// Logs the pack's caveat. A command that has a workload shows it among the notes instead.
pub fn warn_of_caveat(definitions: &Definitions) -> &Definitions {
    let pack = definitions.pack();
    if let Some(caveat) = &pack.caveat {
        tracing::warn!("{}", printable(&format!("Pack {}: {caveat}", pack.name)));
    }
    definitions
}

pub fn metrics(host: &Host, definitions: &Definitions, blocks: &Blocks) -> Listing {
    let mut listing = Listing::default();
    let mut last_panel = None;
    for table in definitions.tables().iter().filter(|table| blocks.touches(&table.id)) {
        if last_panel.replace(table.panel.id) != Some(table.panel.id) {
            listing.rows.push(vec![
                table.panel.id.to_string(),
                table.panel.alias.clone().unwrap_or_default(),
                table.panel.title.clone(),
            ]);
        }
        listing.rows.push(vec![table.id.to_string(), String::new(), format!("  {}", table.title)]);
        let mut names = table.metric_names();
        names.dedup_by(|a, b| a == b && matches!(table.rows, TableRows::Each(_)));
        for (position, metric) in names.into_iter().filter_map(|name| definitions.metric(name)).enumerate() {
            let (id, title) = match &table.rows {
                TableRows::Listed(_) if !blocks.touches(&table.id.child(position)) => continue,
                TableRows::Listed(rows) => (table.id.child(position).to_string(), rows[position].name.as_ref()),
                TableRows::Each(_) => (format!("{}.N", table.id), None),
            };
            listing.add_metric(
                Some(id),
                &metric.name,
                title.unwrap_or(&metric.title),
                &metric.unit.label,
                &metric.about,
            );
        }
    }
    for metric in definitions.in_no_table() {
        if blocks.is_everything() || blocks.loose_metrics.contains(&metric.name) {
            listing.add_metric(None, &metric.name, &metric.title, &metric.unit.label, &metric.about);
        }
    }
    for spec in stable_names::all(host, definitions).into_iter().map(|metric| metric.spec) {
        let table = BlockId::parse(&spec.table);
        if table.as_ref().map_or(blocks.is_everything(), |table| blocks.touches(table)) {
            listing.add_metric(table.map(|_| spec.table), &spec.name, &spec.title, &spec.unit, &spec.about);
        }
    }
    listing
}

pub fn blocks(catalog: &Catalog, definitions: &Definitions) -> Listing {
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
    let record =
        |row: &Vec<String>| json!({"id": row[0], "alias": Some(&row[1]).filter(|it| !it.is_empty()), "title": row[2]});
    Listing { records: rows.iter().map(record).collect(), rows }
}
