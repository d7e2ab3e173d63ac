//! Counter values: columns with one value for each dispatch, read in batches.

use std::fmt::{self, Display};
use std::ops::Range;

use crate::InputError;

/// A counter's total, or one of its instances.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct CounterName {
    pub base: String,
    pub instance: Option<u32>,
}

impl CounterName {
    /// Reads `X`, `X_sum` (the same thing) or `X[7]`.
    pub fn parse(text: &str) -> Self {
        let indexed = text.strip_suffix(']').and_then(|rest| rest.rsplit_once('['));
        match indexed.and_then(|(base, index)| Some((base, index.parse().ok()?))) {
            Some((base, index)) => Self { base: base.to_owned(), instance: Some(index) },
            None => Self { base: text.strip_suffix("_sum").unwrap_or(text).to_owned(), instance: None },
        }
    }
}

impl Display for CounterName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.instance {
            Some(index) => write!(f, "{}[{index}]", self.base),
            None => f.write_str(&self.base),
        }
    }
}

/// A position in [`crate::Workload::passes`].
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct PassId(pub u32);

/// A position in [`CounterSource::columns`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ColumnId(pub u32);

/// One pass's record of one counter.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct CounterColumn {
    pub counter: CounterName,
    pub pass: PassId,
}

/// The values of some columns for consecutive dispatches. NaN marks a dispatch that does not hold the counter.
#[derive(Debug, Default)]
pub struct CounterBatch {
    rows: usize,
    values: Vec<f64>,
}

impl CounterBatch {
    /// Empties the batch and gives it a new size, keeping its memory.
    pub fn reset(&mut self, columns: usize, rows: usize) {
        self.rows = rows;
        self.values.clear();
        self.values.resize(columns * rows, f64::NAN);
    }

    /// The values of the `position`th column that was asked for.
    #[inline]
    pub fn column(&self, position: usize) -> &[f64] {
        &self.values[position * self.rows..][..self.rows]
    }

    #[inline]
    pub fn column_mut(&mut self, position: usize) -> &mut [f64] {
        &mut self.values[position * self.rows..][..self.rows]
    }
}

/// To be called with the number of rows in each batch that is done.
pub type RowsDone = Box<dyn Fn(usize) + Sync>;

/// Where a workload's counters are kept: in memory, or still in their files.
pub trait CounterSource: Send + Sync {
    /// No two are equal. Between two passes that serve a formula equally well, the lower [`PassId`] wins.
    fn columns(&self) -> &[CounterColumn];

    /// Consecutive ranges of dispatch rows that cover all of them, each cheap to read at once.
    fn batches(&self) -> Vec<Range<usize>>;

    /// Resets `into` and fills it with `wanted`, which ascends, for `rows`, which lie within one of [`Self::batches`].
    fn read(&self, rows: Range<usize>, wanted: &[ColumnId], into: &mut CounterBatch) -> Result<(), InputError>;

    /// Starts a pass over all batches. A slow source shows how far it has come, until this is dropped.
    fn progress(&self) -> RowsDone {
        Box::new(|_| {})
    }
}

/// Batches that stay in a core's cache, for a source that can read any rows.
pub fn even_batches(rows: usize, columns: usize) -> Vec<Range<usize>> {
    const BATCH_VALUES: usize = 1 << 18;
    // Rows are evaluated 64 at a time, and fewer cost as much.
    let length = 64 * (BATCH_VALUES / columns.max(1) / 64).clamp(1, 64);
    (0..rows).step_by(length).map(|start| start..rows.min(start + length)).collect()
}

/// Counters that are held in memory.
#[derive(Debug, Default)]
pub struct CounterTable {
    rows: usize,
    columns: Vec<CounterColumn>,
    values: Vec<Vec<f64>>,
}

impl CounterTable {
    pub fn new(rows: usize) -> Self {
        Self { rows, ..Self::default() }
    }

    /// Adds a column. Rows past the end of `values` do not hold the counter.
    pub fn push(&mut self, column: CounterColumn, mut values: Vec<f64>) {
        values.resize(self.rows, f64::NAN);
        self.columns.push(column);
        self.values.push(values);
    }
}

impl CounterSource for CounterTable {
    fn columns(&self) -> &[CounterColumn] {
        &self.columns
    }

    fn batches(&self) -> Vec<Range<usize>> {
        even_batches(self.rows, self.columns.len())
    }

    fn read(&self, rows: Range<usize>, wanted: &[ColumnId], into: &mut CounterBatch) -> Result<(), InputError> {
        into.reset(wanted.len(), rows.len());
        for (position, column) in wanted.iter().enumerate() {
            into.column_mut(position).copy_from_slice(&self.values[column.0 as usize][rows.clone()]);
        }
        Ok(())
    }
}
