//! Metric values that an earlier analysis computed, for a workload whose counters were not kept.

use crate::values::{Cell, Statistic};

use crate::KernelId;

#[derive(Debug, Clone, PartialEq)]
pub struct StoredResults {
    /// What the normalised metrics were divided by, as `-n` names it.
    pub normalization: String,
    /// The unit of the metrics that are times.
    pub nanoseconds_per_time_unit: f64,
    /// How to save a file with a value that this one lacks, as the end of a sentence.
    pub remedy: String,
    /// Where two rows give one statistic of one metric, the first wins.
    pub rows: Vec<StoredRow>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct StoredRow {
    /// None: the values are of all kernels together.
    pub kernel: Option<KernelId>,
    pub metric: StoredMetric,
    pub cells: Vec<(Statistic, Cell)>,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum StoredMetric {
    /// By its stable name, at one index of its dimension if it has one.
    Named { name: String, index: Option<u32> },
    /// By the titles that it was shown under, in any letter case. In a table with a row for each index, `row` is the
    /// index. If the pack has no such table, the row may be in any table of the panel, but in only one.
    Titled { panel: String, table: String, row: String },
}
