//! Tables: which columns they show, and how a row for each channel is kept short.

use rpc_plugin_api::values::{Cell, MissingKind, UnitKind, Value};
use rpc_plugin_api::views::{Column, ColumnRole, MetricLink, Row, Table};

use crate::footnotes::Footnotes;
use crate::grid::{Entry, Extent, Grid, GridRow};
use crate::line::Style;
use crate::numbers::value_text;
use crate::page::Page;
use crate::scale;

/// With fewer rows, a table with a row for each index is shown like any other.
const MANY_INDICES: usize = 16;
const UNIT_TITLE: &str = "Unit";

/// A table that further pages may add to.
#[derive(Default)]
pub struct OpenTable {
    extents: Vec<Extent>,
    pub footnotes: Footnotes,
}

impl OpenTable {
    pub fn write_page(&mut self, page: &mut Page, table: &Table) {
        if table.rows.is_empty() {
            if !table.continued {
                page.paragraph(Style::Dim, "No rows.");
            }
            return;
        }
        let rows: Vec<&Row> = table.rows.iter().collect();
        let mut grid = grid_of(page, &table.name_title, &table.columns, &rows, &mut self.footnotes);
        let has_metrics = table.rows.iter().any(|row| row.metric.is_some())
            || table.columns.iter().any(|column| column.metric.is_some());
        if let Some(positions) = page.settings.columns.as_ref().filter(|_| has_metrics) {
            keep_columns(&mut grid, |column| column == 0 || positions.contains(&(column as u32 - 1)));
        }
        match index_label(table).filter(|_| grid.naming == 2) {
            Some(label) => write_indexed(page, grid, label, &table.columns),
            None => {
                if table.rows.iter().all(|row| row.id.is_empty()) {
                    keep_columns(&mut grid, |column| column > 0);
                }
                let normalization = has_metrics.then(|| star_normalized_units(page, &mut grid)).flatten();
                grid.write_page(page, &mut self.extents);
                normalization.inspect(|words| page.paragraph(Style::Dim, &format!("*{words}")));
            }
        }
        if page.settings.show_descriptions && !table.continued {
            let mut metrics: Vec<_> = table.columns.iter().filter_map(|column| column.metric.as_ref()).collect();
            metrics.dedup_by(|one, other| one.name == other.name);
            metrics.into_iter().for_each(|metric| page.paragraph(Style::Dim, &description(metric)));
        }
    }
}

/// In a tight window, puts a star for the ` per kernel` that ends units, and gives those words.
fn star_normalized_units(page: &Page, grid: &mut Grid) -> Option<String> {
    let at = grid.titles.iter().position(|title| title == UNIT_TITLE).filter(|_| !grid.fits_unwrapped(page.width))?;
    let words = format!(" {}", page.settings.normalization.split('_').collect::<Vec<_>>().join(" "));
    let mut starred = false;
    for unit in grid.rows.iter_mut().map(|row| &mut row.entries[at].text).filter(|unit| unit.ends_with(&words)) {
        unit.replace_range(unit.len() - words.len().., "*");
        starred = true;
    }
    starred.then_some(words)
}

fn description(metric: &MetricLink) -> String {
    format!("{} ({})", metric.about, metric.name)
}

/// A peak is known without any counter, so it is not a measurement.
fn is_peak(column: &Column) -> bool {
    column.title.starts_with("Peak")
}

/// Whether the table has nothing to say because its counters were not collected.
pub fn is_uncollected(table: &Table) -> bool {
    let cells = table.rows.iter().flat_map(|row| row.cells.iter().zip(&table.columns));
    let mut uncollected = false;
    for (cell, _) in cells.filter(|(_, column)| column.role != ColumnRole::Label && !is_peak(column)) {
        match &cell.value {
            Value::Missing(missing) => uncollected |= missing.kind == MissingKind::NotCollected,
            Value::Blank => {}
            _ => return false,
        }
    }
    uncollected
}

pub fn column_title(column: &Column) -> String {
    let Some(unit) = column.unit.as_ref().filter(|unit| !unit.label.is_empty()) else { return column.title.clone() };
    let words = || column.title.split([' ', '(', ')']);
    let is_percent = unit.kind == UnitKind::Percent;
    if words().any(|word| word == unit.label || is_percent && matches!(word, "%" | "Pct")) {
        column.title.clone()
    } else {
        format!("{} ({})", column.title, if is_percent { "%" } else { &unit.label })
    }
}

pub fn cell_entry(cell: &Cell, role: ColumnRole, decimals: usize, mark: String) -> Entry {
    let style = match cell.value {
        Value::Missing(_) => Style::Dim,
        _ if cell.flag.is_some() => Style::Warning,
        _ => Style::Plain,
    };
    Entry {
        text: value_text(&cell.value, decimals),
        style,
        is_number: !matches!(cell.value, Value::Text(_) | Value::Blank),
        mark,
        percent: cell.as_number().filter(|_| role == ColumnRole::Share),
        ..Entry::default()
    }
}

/// The id, the name and the cells. The unit stands where rocprof-compute has it, so that `--cols` means the same.
pub fn grid_of(page: &Page, name_title: &str, columns: &[Column], rows: &[&Row], footnotes: &mut Footnotes) -> Grid {
    let unit_at = rows.iter().any(|row| row.unit.is_some()).then(|| {
        let is_in_unit =
            |column: &Column| column.role == ColumnRole::Value && column.unit.is_none() && !is_peak(column);
        2 + columns.iter().rposition(is_in_unit).map_or(columns.len(), |last| last + 1)
    });
    let mut titles = vec!["ID".to_owned(), name_title.to_owned()];
    let has_own_units = |column: &Column| page.is_scaled && scale::is_scaled(column);
    titles.extend(columns.iter().map(|it| if has_own_units(it) { it.title.clone() } else { column_title(it) }));
    if let Some(at) = unit_at {
        titles.insert(at, UNIT_TITLE.into());
    }
    let mut grid = Grid { titles, naming: 2, rows: Vec::with_capacity(rows.len()) };
    for row in rows {
        let name = row.kernel.as_ref().map_or(&row.name, |kernel| &kernel.short_name);
        let place = if row.id.is_empty() { name } else { &row.id };
        let mut entries = vec![Entry::words(Style::Dim, &row.id), Entry::words(Style::Plain, name)];
        for (cell, column) in row.cells.iter().zip(columns) {
            let entry = cell_entry(cell, column.role, page.decimals(), footnotes.mark(place, cell));
            let unit = column.unit.as_ref().filter(|_| has_own_units(column));
            entries.push(match unit.and_then(|unit| scale::quantity(&cell.value, unit)) {
                Some(text) => Entry { text, ..entry },
                None => entry,
            });
        }
        entries.resize(2 + columns.len(), Entry::default());
        if let Some(at) = unit_at {
            entries.insert(at, Entry::words(Style::Dim, row.unit.as_ref().map_or("", |unit| &unit.label)));
        }
        let described = row.metric.as_ref().filter(|_| page.settings.show_descriptions);
        let remark = described.map_or(String::new(), description);
        grid.rows.push(GridRow { entries, remark });
    }
    grid
}

pub fn keep_columns(grid: &mut Grid, keep: impl Fn(usize) -> bool) {
    fn retain<T>(items: &mut Vec<T>, kept: &[bool]) {
        let mut kept = kept.iter();
        items.retain(|_| kept.next() == Some(&true));
    }
    let kept: Vec<bool> = (0..grid.titles.len()).map(keep).collect();
    grid.naming = kept.iter().take(grid.naming).filter(|kept| **kept).count();
    retain(&mut grid.titles, &kept);
    grid.rows.iter_mut().for_each(|row| retain(&mut row.entries, &kept));
}

/// `Channel`, if the rows are `Channel 0`, `Channel 1` and so on.
fn index_label(table: &Table) -> Option<&str> {
    let label = table.rows.first()?.name.strip_suffix(" 0")?;
    let is_next = |(index, row): (usize, &Row)| {
        row.kernel.is_none() && row.metric.is_none() && row.name == format!("{label} {index}")
    };
    (table.rows.len() >= MANY_INDICES && table.rows.iter().enumerate().all(is_next)).then_some(label)
}

/// Says once what all rows share, joins neighbours that read the same, and sets the rest side by side.
fn write_indexed(page: &mut Page, mut grid: Grid, label: &str, columns: &[Column]) {
    let unit = columns.first().and_then(|column| column.unit.as_ref());
    if let Some(unit) = unit.filter(|_| columns.iter().all(|column| column.unit.as_ref() == unit)) {
        page.paragraph(Style::Dim, &format!("Unit: {}", unit.label));
        for title in &mut grid.titles {
            if let Some(column) = columns.iter().find(|column| column_title(column) == *title) {
                title.clone_from(&column.title);
            }
        }
    }
    keep_columns(&mut grid, |column| column > 0);
    label.clone_into(&mut grid.titles[0]);

    let mut run_start = 0;
    for (index, mut row) in std::mem::take(&mut grid.rows).into_iter().enumerate() {
        match grid.rows.last_mut() {
            Some(last) if last.entries[1..] == row.entries[1..] => {
                last.entries[0].text = format!("{run_start}–{index}")
            }
            _ => {
                run_start = index;
                row.entries[0] = Entry { is_number: true, ..Entry::words(Style::Accent, &index.to_string()) };
                grid.rows.push(row);
            }
        }
    }
    grid.write_flowed(page);
}
