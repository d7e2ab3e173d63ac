//! Answers from the values that an earlier analysis stored, where there are no counters to compute them from.

use std::collections::BTreeSet;

use rpc_metrics::{Definitions, Table, TableRows};
use rpc_model::text::key;
use rpc_model::values::{Cell, MissingKind, Statistic, UnitKind, Value};
use rpc_model::{KernelId, Note, StoredMetric, StoredRow, Workload, listed, printable};
use rustc_hash::FxHashMap;

use crate::cells::{Cells, Prepared};
use crate::ranking::Ranking;

/// A metric's stable name, and its index if it has a dimension.
type Indexed = (String, Option<u32>);

const NO_PLACE: u32 = u32::MAX;

/// What is stored of one metric.
#[derive(Default)]
struct Saved {
    /// Positions of rows, by place. No place: all kernels together.
    rows: FxHashMap<Option<u32>, Vec<usize>>,
    was_collected: bool,
    /// Why some kernel has no value. Importers store the reason only for the first such kernel.
    uncollected: Option<Cell>,
}

impl Saved {
    fn add(&mut self, place: Option<u32>, position: usize, row: &StoredRow) {
        self.rows.entry(place).or_default().push(position);
        for (_, cell) in row.cells.iter().filter(|(statistic, _)| *statistic != Statistic::Peak) {
            match &cell.value {
                Value::Missing(missing) if missing.kind == MissingKind::NotCollected => {
                    self.uncollected.get_or_insert_with(|| cell.clone());
                }
                _ => self.was_collected = true,
            }
        }
    }
}

/// Finds the workload's stored rows by metric and kernel.
#[derive(Default)]
pub struct StoredIndex {
    metrics: FxHashMap<Indexed, Saved>,
    kernel_count: usize,
    /// Titles that the pack does not have. An unknown name is that of an analysis's own result.
    unknown: BTreeSet<String>,
}

impl StoredIndex {
    pub fn new(workload: &Workload, definitions: &Definitions, ranking: &Ranking) -> Self {
        let mut index = Self { kernel_count: ranking.kernels.len(), ..Self::default() };
        let places: FxHashMap<&str, u32> = ranking.kernels.iter().map(|it| (it.name.as_str(), it.place)).collect();
        let place_of = |kernel| places.get(workload.kernels.name(KernelId(kernel))).copied().unwrap_or(NO_PLACE);
        let places: Vec<_> = (0..workload.kernels.len() as u32).map(place_of).collect();
        let mut resolved = FxHashMap::default();
        for (position, row) in workload.stored.iter().flat_map(|stored| &stored.rows).enumerate() {
            // A kernel that the filters left out may be the one that has a metric's reason.
            let place = row.kernel.map(|kernel| places[kernel.0 as usize]);
            match resolved.entry(&row.metric).or_insert_with(|| resolve(definitions, &row.metric)) {
                Some(metric) => index.metrics.entry(metric.clone()).or_default().add(place, position, row),
                None => index.unknown.extend(match &row.metric {
                    StoredMetric::Titled { row, .. } if row.parse::<u32>().is_err() => Some(printable(row)),
                    _ => None,
                }),
            }
        }
        index
    }

    pub fn notes(&self, workload: &Workload) -> Vec<Note> {
        let Some(stored) = workload.stored.as_ref().filter(|stored| !stored.rows.is_empty()) else { return Vec::new() };
        let scope = match stored.rows.iter().filter(|row| row.kernel.is_some()).count() {
            0 => "of all kernels together",
            apart if apart < stored.rows.len() => "of each kernel, and of all together",
            _ => "of each kernel apart, so its tables need -k N or --per-kernel",
        };
        let mut notes =
            vec![format!("{} holds values (-n {}) {scope}.", workload.path.display(), stored.normalization)];
        if !self.unknown.is_empty() {
            let names = listed(&self.unknown, 5);
            notes.push(format!("Stored values that match no metric of the pack are left out: {names}."));
        }
        notes.into_iter().map(Note::info).collect()
    }

    fn saved(&self, Prepared { metric, index, .. }: &Prepared) -> Option<&Saved> {
        self.metrics.get(&(metric.name.clone(), index.filter(|_| metric.dimension.is_some())))
    }

    pub fn holds(&self, item: &Prepared) -> bool {
        self.saved(item).is_some_and(|saved| saved.was_collected)
    }

    /// Puts stored values in the place of `evaluated`, which holds the cells of `prepared` for each of `groups`.
    pub fn fill<'a>(
        &self,
        workload: &Workload,
        groups: &[Vec<u32>],
        prepared: impl Iterator<Item = &'a Prepared> + Clone,
        evaluated: &mut [Vec<Cells>],
    ) {
        let Some(stored) = &workload.stored else { return };
        let items: Vec<_> = prepared.map(|item| (item, self.saved(item))).collect();
        for (group, evaluated) in groups.iter().zip(evaluated) {
            let alone = if let [place] = group[..] { Some(Some(place)) } else { None };
            let owners = [alone, (group.len() == self.kernel_count).then_some(None)];
            for (&(item, of_metric), Cells { cells, .. }) in items.iter().zip(evaluated) {
                let positions = owners.iter().flatten().filter_map(|owner| of_metric?.rows.get(owner)).flatten();
                let saved = positions.flat_map(|&position| &stored.rows[position].cells);
                let is_apart = of_metric.is_some_and(|it| it.rows.keys().any(Option::is_some));
                let has_own = saved.clone().any(|(statistic, _)| *statistic != Statistic::Peak);
                let uncollected = of_metric.and_then(|it| it.uncollected.as_ref()).filter(|_| is_apart && !has_own);
                for (statistic, cell) in item.statistics.iter().zip(cells) {
                    let is_share = *statistic == Statistic::PercentOfPeak;
                    let other_divisor = item.normalization.as_ref().is_some_and(|it| *it != stored.normalization);
                    let lack = match (saved.clone().find(|(known, _)| known == statistic), uncollected) {
                        (Some(_), _) if other_divisor && !is_share => Cell::missing(
                            MissingKind::Other,
                            format!("it was saved with -n {}, and cannot be converted", stored.normalization),
                        ),
                        (Some((_, value)), _) => {
                            let is_time = item.metric.unit.kind == UnitKind::Time && !is_share;
                            let factor = if is_time { stored.nanoseconds_per_time_unit / item.scale } else { 1.0 };
                            *cell = scaled(value, factor);
                            continue;
                        }
                        _ if alone.is_none() && is_apart => Cell::missing(
                            MissingKind::Other,
                            "it is stored for each kernel apart: pass -k N or --per-kernel",
                        ),
                        (None, Some(uncollected)) => uncollected.clone(),
                        (None, None) => Cell::missing(
                            MissingKind::NotCollected,
                            format!("the file does not hold it: {}", stored.remedy),
                        ),
                    };
                    if lacks_measurements(cell, *statistic) {
                        *cell = lack;
                    }
                }
            }
        }
    }
}

fn scaled(cell: &Cell, factor: f64) -> Cell {
    cell.as_number().map_or_else(|| cell.clone(), |it| Cell { flag: cell.flag.clone(), ..Cell::number(it * factor) })
}

/// What the hardware cannot measure, and a peak that lacks a fact, keep their own reasons.
fn lacks_measurements(cell: &Cell, statistic: Statistic) -> bool {
    matches!(&cell.value, Value::Missing(missing) if match statistic {
        Statistic::Peak => missing.kind == MissingKind::NotCollected,
        _ => missing.kind != MissingKind::Unavailable,
    })
}

fn resolve(definitions: &Definitions, metric: &StoredMetric) -> Option<Indexed> {
    let (panel, table, row) = match metric {
        StoredMetric::Named { name, index } => return definitions.metric(name).map(|_| (name.clone(), *index)),
        StoredMetric::Titled { panel, table, row } => (key(panel), key(table), row),
    };
    let of_panel = || definitions.tables().iter().filter(|known| key(&known.panel.title) == panel);
    let only = |tables: Vec<&Table>| {
        let found: BTreeSet<_> = tables.into_iter().flat_map(|table| rows_titled(definitions, table, row)).collect();
        found.first().filter(|_| found.len() == 1).cloned()
    };
    match of_panel().filter(|known| key(&known.title) == table).collect::<Vec<_>>() {
        titled if titled.is_empty() => only(of_panel().filter(|it| matches!(it.rows, TableRows::Listed(_))).collect()),
        titled => only(titled),
    }
}

fn rows_titled(definitions: &Definitions, table: &Table, title: &str) -> Vec<Indexed> {
    match &table.rows {
        TableRows::Listed(rows) => {
            let wanted = key(title);
            let titled = rows.iter().filter(|row| {
                let shown = row.name.as_ref().or(definitions.metric(&row.metric).map(|metric| &metric.title));
                shown.is_some_and(|shown| key(shown) == wanted)
            });
            titled.map(|row| (row.metric.clone(), None)).collect()
        }
        TableRows::Each(_) => {
            let at_index = |name: &str| Some((name.to_owned(), Some(title.parse().ok()?)));
            table.metric_names().into_iter().filter_map(at_index).collect()
        }
    }
}
