//! The pack's tables: which cells the selected blocks need, and how they are laid out.

use std::collections::BTreeSet;

use rpc_metrics::{BlockId, Blocks, Definitions, Facts, Metric, Table, TableRows};
use rpc_model::pack::{ColumnLayout, Panel, RowLayout};
use rpc_model::values::{Cell, Missing, Statistic, Unit, UnitKind};

use crate::Presentation;
use crate::cells::Wanted;
use crate::views::{self, Body, Column, ColumnRole, MetricLink, Row, View};

/// The selected rows of one table.
pub struct Sheet {
    table: Table,
    /// The panel was not asked for, and is shown only if its counters are there.
    optional: bool,
    /// Positions in the table; or why a table with a row for each index has none.
    rows: Result<Vec<usize>, Missing>,
    statistics: Vec<Statistic>,
    /// What its rows are, if they are not what their names say.
    note: Option<String>,
}

pub fn sheets(definitions: &Definitions, facts: &Facts, blocks: &Blocks) -> Vec<Sheet> {
    let sheet = |table: &Table, blocks: &Blocks| {
        let count = match &table.rows {
            TableRows::Listed(rows) => Ok(rows.len()),
            TableRows::Each(dimension) => facts.dimension_size(definitions, &dimension.name).map(|size| size as usize),
        };
        Sheet {
            optional: table.panel.optional && blocks.is_everything(),
            rows: count.map(|count| (0..count).filter(|&row| blocks.touches(&table.id.child(row))).collect()),
            statistics: table.columns.iter().map(|column| column.statistic).collect(),
            table: table.clone(),
            note: None,
        }
    };
    let of_pack =
        definitions.tables().iter().filter(|table| blocks.touches(&table.id)).map(|table| sheet(table, blocks));
    let loose = blocks.loose_metrics.iter().filter_map(|name| definitions.metric(name)).enumerate();
    of_pack
        .chain(loose.map(|(position, metric)| sheet(&own_table(definitions, metric, position), &Blocks::default())))
        .collect()
}

/// A table for a metric that stands in none of the pack's.
fn own_table(definitions: &Definitions, metric: &Metric, position: usize) -> Table {
    const PANEL: u32 = 99;
    let dimension = definitions.pack().dimensions.iter().find(|known| Some(&known.name) == metric.dimension.as_ref());
    let column = |(title, statistic): (&str, _)| ColumnLayout {
        title: title.into(),
        statistic,
        metric: Some(metric.name.clone()),
    };
    let row = RowLayout { metric: metric.name.clone(), name: None, labels: Vec::new() };
    Table {
        id: BlockId::of_panel(PANEL).child(position + 1),
        title: metric.title.clone(),
        panel: Panel { id: PANEL, title: "Other Metrics".into(), alias: None, optional: false },
        columns: [("Avg", Statistic::Avg), ("Min", Statistic::Min), ("Max", Statistic::Max)].map(column).into(),
        rows: dimension.map_or(TableRows::Listed(vec![row]), |dimension| TableRows::Each(dimension.clone())),
    }
}

fn link(metric: &Metric) -> MetricLink {
    MetricLink { name: metric.name.clone(), about: metric.about.clone(), better: metric.better }
}

impl Sheet {
    pub fn id(&self) -> &BlockId {
        &self.table.id
    }

    pub fn is_optional(&self) -> bool {
        self.optional
    }

    /// It has a row for each index of a dimension, such as each channel.
    pub fn is_by_index(&self) -> bool {
        matches!(self.table.rows, TableRows::Each(_))
    }

    /// The size of its dimension, if it has a row for each index.
    pub fn index_count(&self, definitions: &Definitions, facts: &Facts) -> Option<u32> {
        let TableRows::Each(dimension) = &self.table.rows else { return None };
        facts.dimension_size(definitions, &dimension.name).ok()
    }

    pub fn counters(&self, definitions: &Definitions) -> BTreeSet<String> {
        self.metrics(definitions).into_iter().flat_map(|metric| definitions.counters_of(metric)).collect()
    }

    /// The profiler added the `size` indices up into `count`, so the other rows do not exist.
    pub fn keep_sums(&mut self, count: u32, size: u32) {
        let (TableRows::Each(dimension), Ok(rows)) = (&self.table.rows, &mut self.rows) else { return };
        if rows.first().is_some_and(|&first| first < count as usize) {
            rows.retain(|&row| row < count as usize);
        }
        let (label, each) = (dimension.label.to_lowercase(), size / count);
        self.note = Some(format!(
            "The profiler added the GPU's {size} {label}s up into {count}. So each {label} here stands for {each}, and \
             its counts are their sum."
        ));
    }

    /// For the exports, which give a metric's rows without their table's notes.
    pub fn note_with_panel(&self) -> Option<String> {
        Some(format!("{}: {}", self.table.panel.title, self.note.as_ref()?))
    }

    /// A table whose rows are unknown counts too, since its view says why they are.
    pub fn has_rows(&self) -> bool {
        !self.rows.as_ref().is_ok_and(Vec::is_empty)
    }

    pub fn cell_count(&self) -> usize {
        self.rows.as_ref().map_or(0, Vec::len) * self.statistics.len()
    }

    /// How many items of [`Self::wanted`] make up one row.
    pub fn wanted_for_a_row(&self, definitions: &Definitions) -> usize {
        if self.is_by_index() { self.metrics(definitions).chunk_by(|a, b| a.name == b.name).count().max(1) } else { 1 }
    }

    /// `kept` has an entry for each row. A table that was not asked for is shown whole or not at all.
    pub fn keep_rows(&mut self, kept: &[bool]) {
        let (is_shown, mut kept) = (!(self.optional && kept.contains(&false)), kept.iter());
        if let Ok(rows) = &mut self.rows {
            rows.retain(|_| is_shown && kept.next() == Some(&true));
        }
    }

    fn metrics<'a>(&self, definitions: &'a Definitions) -> Vec<&'a Metric> {
        self.table
            .metric_names()
            .into_iter()
            .map(|name| definitions.metric(name).expect("tables are checked"))
            .collect()
    }

    /// The cells that it needs, row by row. Neighbouring columns of one metric are evaluated together.
    pub fn wanted<'a>(&'a self, definitions: &'a Definitions) -> Vec<Wanted<'a>> {
        let metrics = self.metrics(definitions);
        let mut wanted = Vec::new();
        for &row in self.rows.iter().flatten() {
            if let TableRows::Listed(_) = self.table.rows {
                wanted.push(Wanted { metric: metrics[row], index: None, statistics: &self.statistics });
                continue;
            }
            let mut first = 0;
            for run in metrics.chunk_by(|a, b| a.name == b.name) {
                wanted.push(Wanted {
                    metric: run[0],
                    index: Some(row as u32),
                    statistics: &self.statistics[first..][..run.len()],
                });
                first += run.len();
            }
        }
        wanted
    }

    /// The table without its values: each row has only the cells of its labels.
    pub fn layout(&self, definitions: &Definitions, presentation: &Presentation) -> View {
        let metrics = self.metrics(definitions);
        let table = match &self.table.rows {
            TableRows::Listed(layouts) => self.of_metrics(layouts, &metrics, presentation),
            TableRows::Each(dimension) => self.of_indices(&dimension.label, &metrics, presentation),
        };
        let title = self.table.title.replace("per normUnit", &presentation.normalization_label());
        let mut view = View::new(self.table.id.to_string(), title, &self.table.panel.title, Body::Table(table));
        view.notes
            .extend(self.rows.as_ref().err().map(|missing| format!("It has no rows, because {}.", missing.reason)));
        view.notes.extend(self.note.clone());
        view
    }

    fn of_metrics(&self, layouts: &[RowLayout], metrics: &[&Metric], presentation: &Presentation) -> views::Table {
        let mut labels: Vec<&str> = Vec::new();
        for label in layouts.iter().flat_map(|layout| &layout.labels) {
            if !labels.contains(&label.column.as_str()) {
                labels.push(&label.column);
            }
        }
        let row = |&position: &usize| {
            let (layout, metric) = (&layouts[position], metrics[position]);
            let label = |column: &&str| layout.labels.iter().find(|label| label.column == *column);
            let labels =
                labels.iter().map(|column| label(column).map_or(Cell::blank(), |label| Cell::text(&label.text)));
            let name = layout.name.as_ref().unwrap_or(&metric.title);
            let row = Row::new(self.table.id.child(position).to_string(), name, labels.collect());
            Row { metric: Some(link(metric)), unit: Some(presentation.unit_of(metric)), ..row }
        };
        // A lone column of percentages is a speed-of-light table's percent of peak.
        let lone_percentages =
            self.statistics == [Statistic::Avg] && metrics.iter().all(|m| m.unit.kind == UnitKind::Percent);
        let column = |layout: &ColumnLayout| match layout.statistic {
            Statistic::PercentOfPeak => Column::new(&layout.title, ColumnRole::Share, Some(Unit::percent())),
            _ => Column::new(&layout.title, if lone_percentages { ColumnRole::Share } else { ColumnRole::Value }, None),
        };
        let columns = labels.iter().map(|title| Column::new(*title, ColumnRole::Label, None));
        views::Table {
            name_title: "Metric".into(),
            columns: columns.chain(self.table.columns.iter().map(column)).collect(),
            rows: self.rows.iter().flatten().map(row).collect(),
            continued: false,
        }
    }

    fn of_indices(&self, label: &str, metrics: &[&Metric], presentation: &Presentation) -> views::Table {
        let column = |(layout, metric): (&ColumnLayout, &&Metric)| Column {
            metric: Some(link(metric)),
            ..Column::new(&layout.title, ColumnRole::Value, Some(presentation.unit_of(metric)))
        };
        let row =
            |index: &usize| Row::new(format!("{}.{index}", self.table.id), format!("{label} {index}"), Vec::new());
        views::Table {
            name_title: label.into(),
            columns: self.table.columns.iter().zip(metrics).map(column).collect(),
            rows: self.rows.iter().flatten().map(row).collect(),
            continued: false,
        }
    }
}
