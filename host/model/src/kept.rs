//! The numbers of an analysis's tables, for a workload whose dispatches were not kept.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct KeptTable {
    pub id: String,
    /// The keys of their titles.
    pub columns: Vec<String>,
    pub rows: Vec<KeptRow>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct KeptRow {
    pub name: String,
    /// One for each column. Times are in nanoseconds.
    pub numbers: Vec<Option<f64>>,
}
