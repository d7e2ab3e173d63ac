//! Collects the stored rows of a saved result. Most of a large one repeats, for each kernel, what was not collected.

use rpc_model::values::{Cell, MissingKind, Statistic, Value};
use rpc_model::{StoredMetric, StoredRow};
use rustc_hash::FxHashMap;

/// Why a compact file lacks a value.
pub const LEFT_OUT: &str = "it was not collected, or -b or --compact left it out";

#[derive(Default)]
pub struct StoredRows {
    pub rows: Vec<StoredRow>,
    /// The first reason that a kernel gave for lacking each metric. The report gives it for later kernels too.
    uncollected: FxHashMap<StoredMetric, String>,
}

fn why_uncollected((statistic, cell): &(Statistic, Cell)) -> Option<&String> {
    match &cell.value {
        Value::Missing(missing) if missing.kind == MissingKind::NotCollected && *statistic != Statistic::Peak => {
            Some(&missing.reason)
        }
        _ => None,
    }
}

impl StoredRows {
    pub fn add(&mut self, mut row: StoredRow) {
        if let Some(reason) = row.cells.iter().find_map(why_uncollected).filter(|_| row.kernel.is_some()) {
            match self.uncollected.get(&row.metric) {
                Some(first) => row.cells.retain(|cell| why_uncollected(cell) != Some(first)),
                None => _ = self.uncollected.insert(row.metric.clone(), reason.clone()),
            }
        }
        match self.rows.last_mut() {
            _ if row.cells.is_empty() => {}
            Some(last) if last.kernel == row.kernel && last.metric == row.metric => last.cells.extend(row.cells),
            _ => self.rows.push(row),
        }
    }
}
