//! A pack's tables, checked against its metrics and panels.

use rpc_model::pack::{ColumnLayout, Dimension, Panel, RowLayout, TableLayout};
use rpc_model::{PackFault, PackFaults};

use super::{BlockId, Definitions, Metric};

#[derive(Debug, Clone)]
pub struct Table {
    pub id: BlockId,
    pub title: String,
    pub panel: Panel,
    /// In a table with a row for each index, every column has its metric.
    pub columns: Vec<ColumnLayout>,
    pub rows: TableRows,
}

#[derive(Debug, Clone)]
pub enum TableRows {
    Listed(Vec<RowLayout>),
    Each(Dimension),
}

pub fn checked(definitions: &Definitions, faults: &mut PackFaults) -> Vec<Table> {
    let pack = &definitions.pack;
    for set in &pack.sets {
        for name in &set.metrics {
            faults.check(&["sets", &set.name], || known_metric(definitions, name));
        }
    }
    for name in pack.thresholds.iter().filter_map(|threshold| threshold.metric.as_ref()) {
        faults.check(&["thresholds"], || known_metric(definitions, name));
    }
    for cause in &pack.causes {
        faults.check(&["causes"], || known_metric(definitions, &cause.metric));
    }
    let mut tables = Vec::new();
    for layout in &pack.tables {
        let keys = ["tables", &layout.id];
        tables.extend(faults.check(&keys, || table(definitions, layout)));
        for row in layout.rows.iter().flatten() {
            faults.check(&keys, || varies_along(definitions, &row.metric, None));
        }
    }
    tables.sort_by(|a, b| a.id.cmp(&b.id));
    tables
}

fn table(definitions: &Definitions, layout: &TableLayout) -> Result<Table, PackFault> {
    let pack = &definitions.pack;
    let lacks = |field: &str| PackFault::new(format!("table {} has no `{field}`", layout.id), "Add one.");
    let id = BlockId::parse(&layout.id).filter(|id| id.parts().len() == 2 && id.to_string() == layout.id);
    let id = id.ok_or_else(|| PackFault::new("a table's id is not `panel.table`", "Use one such as 17.1."))?;
    let panel = pack.panels.iter().find(|panel| panel.id == id.panel());
    let undefined = || PackFault::new(format!("panel {} is not defined", id.panel()), "Add it under `panels`.");
    let panel = panel.ok_or_else(undefined)?.clone();
    let mut columns = layout.columns.clone().ok_or_else(|| lacks("columns"))?;
    let rows = match &layout.each {
        Some(name) => {
            let known = pack.dimensions.iter().map(|dimension| dimension.name.as_str());
            let unknown = || PackFault::unknown("dimension", name, known, "Declare it under `dimensions`.");
            let dimension = pack.dimensions.iter().find(|dimension| dimension.name == *name).ok_or_else(unknown)?;
            for column in &mut columns {
                column.metric = column.metric.take().or(layout.metric.clone());
                varies_along(definitions, column.metric.as_ref().ok_or_else(|| lacks("metric"))?, Some(name))?;
            }
            TableRows::Each(dimension.clone())
        }
        None => TableRows::Listed(layout.rows.clone().unwrap_or_default()),
    };
    Ok(Table { id, title: layout.title.clone().ok_or_else(|| lacks("title"))?, panel, columns, rows })
}

/// Refuses a metric that varies along any other dimension than the table's.
fn varies_along(definitions: &Definitions, name: &str, of_table: Option<&String>) -> Result<(), PackFault> {
    match &known_metric(definitions, name)?.dimension {
        Some(own) if Some(own) != of_table => {
            let remedy = format!("Show it in a table with `each: {own}`.");
            Err(PackFault::new(format!("`{name}` varies along {own}"), remedy).on(name))
        }
        _ => Ok(()),
    }
}

fn known_metric<'a>(definitions: &'a Definitions, name: &str) -> Result<&'a Metric, PackFault> {
    let known = definitions.metrics.iter().map(|metric| metric.name.as_str());
    definitions.metric(name).ok_or_else(|| PackFault::unknown("metric", name, known, "Define it under `metrics`."))
}

impl Table {
    /// The metric of each row, or of each column where there is a row for each index.
    pub fn metric_names(&self) -> Vec<&str> {
        match &self.rows {
            TableRows::Listed(rows) => rows.iter().map(|row| row.metric.as_str()).collect(),
            TableRows::Each(_) => self.columns.iter().filter_map(|column| column.metric.as_deref()).collect(),
        }
    }
}
