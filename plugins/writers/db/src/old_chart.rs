//! The rows that the memory chart had in earlier releases, which Optiq still looks for by name.

use std::rc::Rc;

use rpc_plugin_api::data::{MetricInfo, Selection, Settings};
use rpc_plugin_api::queries::Query;
use rpc_plugin_api::{Group, Result, Workload};
use rpc_tidy::compact::is_uncollected;
use rpc_tidy::{MetricRow, MetricValue};

const TABLE: &str = "3.1";
/// A line for each row: its name, a colon and its metric.
const ROWS: &str = include_str!("old_chart.txt");

/// Of one workload.
pub struct OldChart<'a> {
    workload: &'a Workload,
    settings: &'a Settings,
    compact: bool,
    /// Each row's name and metric. They are looked up once, since every kernel has the same table.
    wanted: Option<Vec<(&'static str, MetricInfo)>>,
}

impl<'a> OldChart<'a> {
    pub fn new(workload: &'a Workload, settings: &'a Settings, compact: bool) -> Self {
        Self { workload, settings, compact, wanted: None }
    }

    /// Adds the rows at the end of table 3.1, if that is shown.
    pub fn complete(&mut self, kernel: Option<u32>, rows: &mut Vec<Rc<MetricRow>>) -> Result<()> {
        let Some(last) = rows.iter().rposition(|row| row.table_id() == TABLE) else { return Ok(()) };
        let wanted = self.wanted.get_or_insert_with(|| absent_from(rows, self.workload));
        let selection = kernel.map_or(Selection::All, |rank| Selection::Kernels(vec![rank]));
        let groups = self.workload.query(Query::of(wanted.iter().map(|(_, metric)| &metric.name)).over(selection))?;
        let cells = groups.iter().flat_map(Group::cells);
        let (next, MetricRow { panel, table, .. }) = (rows[last].position() + 1, MetricRow::clone(&rows[last]));
        let added = (next..).zip(wanted).zip(cells).map(|((position, (name, metric)), cell)| {
            let is_kept = !(self.compact && is_uncollected(&cell));
            let value = is_kept.then(|| MetricValue { name: "Value".into(), stable_name: None, unit: None, cell });
            MetricRow {
                id: format!("{TABLE}.{position}"),
                name: (*name).to_owned(),
                // These counts are per dispatch. Under another normalisation, the name stands for other numbers elsewhere.
                stable_name: (self.settings.normalization == "per_kernel").then(|| metric.name.clone()),
                description: Some(metric.about.clone()),
                panel: panel.clone(),
                table: table.clone(),
                unit: Some(metric.unit.label.clone()),
                values: Vec::from_iter(value),
            }
        });
        rows.splice(last + 1..last + 1, added.map(Rc::new));
        Ok(())
    }
}

fn absent_from(rows: &[Rc<MetricRow>], workload: &Workload) -> Vec<(&'static str, MetricInfo)> {
    let is_absent = |name: &str| !rows.iter().any(|row| row.name == name && row.table_id() == TABLE);
    let wanted = ROWS.lines().filter_map(|line| line.split_once(": ")).filter(|(name, _)| is_absent(name));
    let (names, metrics): (Vec<_>, Vec<_>) = wanted.map(|(name, metric)| (name, metric.to_owned())).unzip();
    let named = names.into_iter().zip(workload.metrics_named(&metrics));
    named.filter_map(|(name, metric)| Some((name, metric?))).collect()
}
