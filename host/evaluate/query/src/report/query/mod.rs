//! The general query: statistics of metrics, over dispatches that are grouped by any keys.
//!
//! `grouping` finds the groups, and `evaluation` their cells. Memory follows the number of groups, apart from a few
//! bytes for each selected dispatch.

mod evaluation;
mod grouping;
mod split;

use rpc_model::InputError;
use rpc_model::values::{Cell, Statistic};

use crate::Report;
use crate::packed::{PackedCells, Remark};

/// Times are in nanoseconds and counts are per dispatch, whatever the user's display settings.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Query {
    pub metrics: Vec<String>,
    pub statistics: Vec<Statistic>,
    pub selection: Selection,
    /// Without any key, all selected dispatches form one group.
    pub group_by: Vec<Key>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub enum Selection {
    #[default]
    All,
    Kernels(Vec<u32>),
    /// Positions in the order of [`Report::dispatches`].
    Dispatches(Vec<u64>),
}

#[derive(Debug, Clone, PartialEq)]
pub enum Key {
    Kernel,
    Shape,
    Gpu,
    Process,
    /// The MPI rank.
    Rank,
    Dispatch,
    /// No dispatch may be in two of them.
    Named(Vec<NamedGroup>),
}

/// Dispatches that belong together, such as a step's, by position.
#[derive(Debug, Clone, PartialEq)]
pub struct NamedGroup {
    pub name: String,
    pub dispatches: Vec<u64>,
}

/// What the dispatches of a group have in common.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum KeyValue {
    /// Its place by total time.
    Kernel(u32),
    Shape(Shape),
    Gpu(Option<u32>),
    Process(Process),
    Rank(Option<u32>),
    Dispatch(u64),
    /// A position in the key's list. None holds the dispatches that are in none of them.
    Named(Option<u32>),
}

/// A kernel with one grid size, workgroup size and LDS size.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Shape {
    pub kernel: u32,
    pub grid_size: Option<u64>,
    pub workgroup_size: Option<u32>,
    pub lds_bytes: Option<u32>,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Process {
    pub position: u32,
    pub label: String,
}

/// Columns with an item for each group. Groups ascend by their keys, and none is empty.
#[derive(Debug, Clone)]
pub struct Answer {
    /// A column for each key.
    pub keys: Vec<Vec<KeyValue>>,
    pub dispatch_counts: Vec<u64>,
    /// How many of the dispatches have a known duration.
    pub timed_counts: Vec<u64>,
    pub total_ns: Vec<Option<f64>>,
    /// A column for each statistic of the first metric, then of the second, and so on, end to end.
    pub cells: PackedCells,
    pub remarks: Vec<Remark>,
    /// Some quartiles come from a sketch.
    pub estimated: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum RefusalKind {
    /// The workload holds totals, which cannot be split in this way.
    NotRecorded,
    TooLarge,
    Invalid,
    Other,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Refusal {
    pub kind: RefusalKind,
    pub error: InputError,
}

impl From<InputError> for Refusal {
    fn from(error: InputError) -> Self {
        Self { kind: RefusalKind::Other, error }
    }
}

impl From<Refusal> for InputError {
    fn from(refusal: Refusal) -> Self {
        refusal.error
    }
}

impl RefusalKind {
    pub(crate) fn because(self, cause: impl Into<String>, remedy: impl Into<String>) -> Refusal {
        Refusal { kind: self, error: InputError::new(cause, remedy) }
    }
}

impl Query {
    fn cells_of_a_group(&self) -> usize {
        self.metrics.len() * self.statistics.len().max(1)
    }
}

impl Answer {
    pub fn group_count(&self) -> usize {
        self.dispatch_counts.len()
    }

    /// The columns are numbered as they lie in [`Self::cells`].
    pub fn cell(&self, column: usize, group: usize) -> Cell {
        self.cells.get(column * self.group_count() + group, &self.remarks)
    }
}

impl Report {
    pub fn query(&self, query: &Query) -> Result<Answer, Refusal> {
        let grouping = self.grouping(query)?;
        self.check_size(grouping.groups.len() * query.cells_of_a_group())?;
        let evaluated = self.evaluate_groups(query, &grouping)?;
        let groups = || grouping.groups.iter();
        let column_of_key = |key: usize| groups().map(|group| group.keys[key].clone()).collect();
        Ok(Answer {
            keys: (0..query.group_by.len()).map(column_of_key).collect(),
            dispatch_counts: groups().map(|group| group.totals.dispatches).collect(),
            timed_counts: groups().map(|group| group.totals.timed).collect(),
            total_ns: groups().map(|group| (group.totals.timed > 0).then_some(group.totals.sum_ns)).collect(),
            cells: evaluated.cells,
            remarks: evaluated.remarks.list,
            estimated: evaluated.estimated,
        })
    }
}
