//! Asking the general query of `wit/queries.wit`, and reading its answer group by group.

use crate::Workload;
use crate::data::Selection;
use crate::queries::{Answer, Key, KeyValue, PackedCells, Process, Query, Refusal, Remark, Shape};
use crate::values::{Cell, MissingKind, Statistic, Value};

impl Query {
    /// The averages of `metrics`, over all dispatches together.
    pub fn of(metrics: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { metrics: metrics.into_iter().map(Into::into).collect(), ..Self::of_times() }
    }

    /// No metrics: only each group's number of dispatches, and their total time. It reads no counter.
    pub fn of_times() -> Self {
        Self { metrics: Vec::new(), statistics: vec![Statistic::Avg], selection: Selection::All, group_by: Vec::new() }
    }

    /// These statistics, in place of the average.
    pub fn with_statistics(self, statistics: impl Into<Vec<Statistic>>) -> Self {
        Self { statistics: statistics.into(), ..self }
    }

    pub fn over(self, selection: Selection) -> Self {
        Self { selection, ..self }
    }

    /// Adds a key to group by.
    pub fn by(mut self, key: Key) -> Self {
        self.group_by.push(key);
        self
    }
}

/// Lets `?` pass a refusal on to the user.
impl From<Refusal> for String {
    fn from(refusal: Refusal) -> Self {
        refusal.message
    }
}

impl PackedCells {
    /// `remarks` is the list that these cells point into.
    pub fn get(&self, position: usize, remarks: &[Remark]) -> Cell {
        let number = Value::Number(self.numbers[position]);
        match &remarks[self.remarks[position] as usize] {
            Remark::None => number.into(),
            Remark::Flag(flag) => Cell { value: number, flag: Some(flag.clone()) },
            Remark::Missing(missing) => Value::Missing(missing.clone()).into(),
            Remark::Blank => Cell::blank(),
        }
    }
}

impl Workload {
    pub fn query(&self, query: Query) -> Result<Groups, Refusal> {
        #[cfg(target_arch = "wasm32")]
        let answer = crate::queries::run(self, &query)?;
        #[cfg(not(target_arch = "wasm32"))]
        let answer = self.answer(&query)?;
        Ok(Groups { query, answer })
    }
}

/// A query with its answer. The groups ascend by their keys, and none is empty.
pub struct Groups {
    pub query: Query,
    pub answer: Answer,
}

impl Groups {
    pub fn len(&self) -> usize {
        self.answer.dispatch_counts.len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = Group<'_>> + Clone {
        (0..self.len()).map(|position| Group { groups: self, position })
    }

    /// The only group of a query without keys. None if no dispatch was selected.
    pub fn first(&self) -> Option<Group<'_>> {
        self.iter().next()
    }
}

/// One row of an answer. A key's method gives None if the query did not group by it, or if its value is unknown.
#[derive(Clone, Copy)]
pub struct Group<'a> {
    groups: &'a Groups,
    position: usize,
}

impl<'a> Group<'a> {
    /// A value for each of the query's keys.
    pub fn keys(self) -> impl Iterator<Item = &'a KeyValue> {
        self.groups.answer.keys.iter().map(move |column| &column[self.position])
    }

    /// The kernel's place by total time, where the groups are of kernels or of shapes.
    pub fn kernel(self) -> Option<u32> {
        let kernel = self.keys().find_map(|key| if let KeyValue::Kernel(kernel) = key { Some(*kernel) } else { None });
        kernel.or_else(|| Some(self.shape()?.kernel))
    }

    pub fn shape(self) -> Option<Shape> {
        self.keys().find_map(|key| if let KeyValue::Shape(shape) = key { Some(*shape) } else { None })
    }

    pub fn gpu(self) -> Option<u32> {
        self.keys().find_map(|key| if let KeyValue::Gpu(gpu) = key { *gpu } else { None })
    }

    pub fn process(self) -> Option<&'a Process> {
        self.keys().find_map(|key| if let KeyValue::Process(process) = key { Some(process) } else { None })
    }

    /// The MPI rank.
    pub fn rank(self) -> Option<u32> {
        self.keys().find_map(|key| if let KeyValue::Rank(rank) = key { *rank } else { None })
    }

    /// The dispatch's position.
    pub fn dispatch(self) -> Option<u64> {
        self.keys().find_map(|key| if let KeyValue::Dispatch(position) = key { Some(*position) } else { None })
    }

    /// Its name under each [`Key::Named`].
    pub fn names(self) -> impl Iterator<Item = Option<&'a str>> {
        self.groups.query.group_by.iter().zip(self.keys()).filter_map(|pair| match pair {
            (Key::Named(named), KeyValue::Named(position)) => Some(position.map(|at| named[at as usize].name.as_str())),
            _ => None,
        })
    }

    /// Its name under the first [`Key::Named`].
    pub fn name(self) -> Option<&'a str> {
        self.names().next()?
    }

    pub fn dispatch_count(self) -> u64 {
        self.groups.answer.dispatch_counts[self.position]
    }

    /// How many of its dispatches have a known duration.
    pub fn timed_count(self) -> u64 {
        self.groups.answer.timed_counts[self.position]
    }

    /// The sum of the known durations.
    pub fn total_ns(self) -> Option<f64> {
        self.groups.answer.total_ns[self.position]
    }

    /// By the positions of the metric and the statistic in the query. None if it has no such position.
    pub fn cell_at(self, metric: usize, statistic: usize) -> Option<Cell> {
        let Groups { query, answer } = self.groups;
        (metric < query.metrics.len() && statistic < query.statistics.len()).then(|| {
            let column = metric * query.statistics.len() + statistic;
            answer.cells.get(column * self.groups.len() + self.position, &answer.remarks)
        })
    }

    /// Each statistic of the first metric, then of the second, and so on.
    pub fn cells(self) -> impl Iterator<Item = Cell> {
        let answer = &self.groups.answer;
        let positions = (self.position..answer.cells.numbers.len()).step_by(self.groups.len());
        positions.map(|position| answer.cells.get(position, &answer.remarks))
    }

    /// A cell without a number carries the reason, which writers show.
    pub fn cell(self, metric: &str, statistic: Statistic) -> Cell {
        let query = &self.groups.query;
        let of_metric = query.metrics.iter().position(|asked| asked == metric);
        let of_statistic = query.statistics.iter().position(|asked| *asked == statistic);
        let cell = of_metric.zip(of_statistic).and_then(|(metric, statistic)| self.cell_at(metric, statistic));
        cell.unwrap_or_else(|| Cell::missing(MissingKind::Other, format!("the query did not ask for this of {metric}")))
    }

    pub fn average(self, metric: &str) -> Cell {
        self.cell(metric, Statistic::Avg)
    }
}
