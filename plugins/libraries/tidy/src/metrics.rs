//! Takes the numbered tables of metrics apart into rows.

use std::collections::BTreeMap;
use std::mem::take;
use std::rc::Rc;

use rpc_plugin_api::data::{Kernel, MetricInfo};
use rpc_plugin_api::values::{Cell, Value};
use rpc_plugin_api::views::{Body, Column, ColumnRole, Row, View};
use rpc_plugin_api::{KernelTables, PackTable, Result, Views, Workload};

use crate::compact::{is_uncollected, is_uncollected_row};

/// The ranking, the dispatch list and the machine's facts, which the exports take from the workload itself.
const OVERVIEW_TABLES: [&str; 3] = ["0.1", "0.2", "1.1"];

#[derive(Clone, Default)]
pub struct MetricRow {
    /// `panel.table.row`.
    pub id: String,
    pub name: String,
    /// None in a table with a row for each channel, whose columns have the stable names.
    pub stable_name: Option<String>,
    pub description: Option<String>,
    pub panel: String,
    pub table: String,
    pub unit: Option<String>,
    /// In the compact form it lacks what was not collected, and so may be empty.
    pub values: Vec<MetricValue>,
}

#[derive(Clone)]
pub struct MetricValue {
    /// Its column's title.
    pub name: String,
    pub stable_name: Option<String>,
    pub unit: Option<String>,
    pub cell: Cell,
}

impl MetricRow {
    /// `panel.table`.
    pub fn table_id(&self) -> &str {
        self.id.rsplit_once('.').map_or("", |(table, _)| table)
    }

    /// Its place in its table, from 0.
    pub fn position(&self) -> u32 {
        self.id.rsplit('.').next().and_then(|last| last.parse().ok()).unwrap_or(0)
    }

    fn new(view: &View, columns: &[Column], row: Row, compact: bool) -> Self {
        let is_left_out = compact && is_uncollected_row(columns, &row);
        let cells = columns.iter().zip(row.cells);
        let cells = cells.filter(|(column, cell)| column.role != ColumnRole::Label && cell.value != Value::Blank);
        let value = |(column, cell): (&Column, Cell)| MetricValue {
            name: column.title.clone(),
            stable_name: column.metric.as_ref().or(row.metric.as_ref()).map(|metric| metric.name.clone()),
            unit: column.unit.as_ref().or(row.unit.as_ref()).map(|unit| unit.label.clone()),
            cell,
        };
        let is_kept = |(_, cell): &(&Column, Cell)| !(is_left_out || compact && is_uncollected(cell));
        let values: Vec<_> = cells.filter(is_kept).map(value).collect();
        let shared_unit = || values.first()?.unit.clone().filter(|_| values.iter().all(|it| it.unit == values[0].unit));
        let (stable_name, description) = row.metric.map(|metric| (metric.name, metric.about)).unzip();
        Self {
            id: row.id,
            name: row.name,
            stable_name,
            description,
            panel: view.section.clone(),
            table: view.title.clone(),
            unit: row.unit.map(|unit| unit.label).or_else(shared_unit),
            values,
        }
    }
}

/// What the user asked to see of a workload or of a kernel.
#[derive(Default)]
pub struct Shown {
    /// Kernels share the rows in which they do not differ.
    pub metrics: Vec<Rc<MetricRow>>,
    pub others: Vec<View>,
}

fn is_metric(table_id: &str, row: &Row) -> bool {
    let numbered = row.id.split('.').map(|part| part.parse::<u16>().is_ok()).eq([true; 3]);
    let has_text = || row.cells.iter().any(|cell| matches!(cell.value, Value::Text(_)));
    numbered && row.id.starts_with(table_id) && row.kernel.is_none() && (row.metric.is_some() || !has_text())
}

fn holds_metrics(view: &View) -> bool {
    let Body::Table(table) = &view.body else { return false };
    !OVERVIEW_TABLES.contains(&view.id.as_str()) && table.rows.iter().all(|row| is_metric(&view.id, row))
}

/// The rows of the pack's tables as the latest kernel had them, by the tables' positions.
#[derive(Default)]
struct PackRows(BTreeMap<usize, Vec<Rc<MetricRow>>>);

impl PackRows {
    fn update(&mut self, filled: &PackTable, compact: bool) -> &[Rc<MetricRow>] {
        let table = filled.table();
        let read = |row: &Row| Rc::new(MetricRow::new(&filled.view, &table.columns, row.clone(), compact));
        let renew = |rows: &mut Vec<Rc<MetricRow>>| {
            let changed = rows.iter_mut().zip(&table.rows).zip(&filled.changed).filter(|(_, changed)| **changed);
            changed.for_each(|((known, row), _)| *known = read(row));
        };
        let first = || if holds_metrics(&filled.view) { table.rows.iter().map(read).collect() } else { Vec::new() };
        self.0.entry(filled.position).and_modify(renew).or_insert_with(first)
    }
}

impl Shown {
    fn add(&mut self, mut view: View, compact: bool) {
        match (holds_metrics(&view), &mut view.body) {
            (true, Body::Table(table)) => {
                let (columns, rows) = (take(&mut table.columns), take(&mut table.rows));
                self.metrics.extend(rows.into_iter().map(|row| Rc::new(MetricRow::new(&view, &columns, row, compact))));
            }
            _ if OVERVIEW_TABLES.contains(&view.id.as_str()) => {}
            _ => self.others.push(view),
        }
    }

    fn read(mut views: Views, compact: bool) -> Result<Self> {
        let mut shown = Self::default();
        views.try_for_each(|view| view.map(|view| shown.add(view, compact)))?;
        Ok(shown)
    }

    /// A kernel's findings repeat the workload's, so it has only metrics.
    fn of_kernel((of_pack, others): (Vec<&PackTable>, Views), known: &mut PackRows, compact: bool) -> Result<Self> {
        let (mut shown, mut of_pack) = (Self::default(), of_pack.into_iter().peekable());
        for (others_before, view) in others.enumerate() {
            while let Some(table) = of_pack.next_if(|table| table.others_before <= others_before) {
                shown.metrics.extend_from_slice(known.update(table, compact));
            }
            shown.add(view?, compact);
        }
        of_pack.for_each(|table| shown.metrics.extend_from_slice(known.update(table, compact)));
        Ok(Self { others: Vec::new(), ..shown })
    }

    /// The metrics that have a value for each dispatch, once each, with the id of the first table that shows them.
    pub fn dispatch_metrics(workload: &Workload, per_kernel: bool) -> Result<Vec<(String, MetricInfo)>> {
        let top = workload.kernels().first().map(|kernel| kernel.rank).filter(|_| per_kernel);
        let mut rows = Self::read(workload.views(top), false)?.metrics;
        rows.retain(|row| row.stable_name.is_some());
        let names: Vec<_> = rows.iter().filter_map(|row| row.stable_name.clone()).collect();
        let mut found: Vec<(String, MetricInfo)> = Vec::new();
        for (row, metric) in rows.iter().zip(workload.metrics_named(&names)) {
            let is_new = |metric: &MetricInfo| found.iter().all(|(_, known)| known.name != metric.name);
            let metric = metric.filter(|metric| metric.dimension.is_none() && is_new(metric));
            found.extend(metric.map(|metric| (row.table_id().to_owned(), metric)));
        }
        Ok(found)
    }
}

/// Visits the whole workload and then, if any metric is shown, each kernel.
pub fn each_scope(
    workload: &Workload,
    per_kernel: bool,
    compact: bool,
    mut visit: impl FnMut(Option<&Kernel>, Shown) -> Result<()>,
) -> Result<()> {
    let whole = Shown::read(workload.views(None), compact)?;
    let has_metrics = per_kernel || !whole.metrics.is_empty();
    visit(None, whole)?;
    let (mut tables, mut known) = (KernelTables::new(workload), PackRows::default());
    for kernel in workload.kernels().iter().filter(|_| has_metrics) {
        visit(Some(kernel), Shown::of_kernel(tables.of_kernel(kernel.rank)?, &mut known, compact)?)?;
    }
    Ok(())
}
