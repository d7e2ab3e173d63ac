//! The stand-in's answers to queries, and the host's limits on their size.

use super::grouping::Group;
use super::statistics::Bound;
use super::{Answer, Metric, Workload};
use crate::data::{self, GpuLoad, GroupBy, Selection};
use crate::queries::{self, Key, PackedCells, Query, Refusal, RefusalKind, Remark};
use crate::values::{Cell, MissingKind, Statistic, Value};
use crate::{KERNEL_DURATION, Result};

const LONGEST_QUESTION: usize = 1 << 16;
const LARGEST_ANSWER: usize = 8 << 20;
const MORE_FOR_EACH_KERNEL: usize = 1024;
const LEAST_VALUES_OF_A_GROUP: usize = 8;

/// The host ends a plugin that asks for more.
pub(super) fn check_length(items: usize) {
    assert!(items <= LONGEST_QUESTION, "it asked about {items} things at once, over {LONGEST_QUESTION}");
}

fn pack(cells: impl Iterator<Item = Cell>) -> (PackedCells, Vec<Remark>) {
    let (mut packed, mut remarks) = (PackedCells { numbers: Vec::new(), remarks: Vec::new() }, Vec::new());
    for cell in cells {
        packed.numbers.push(cell.as_number().unwrap_or(f64::NAN));
        let remark = match cell.value {
            Value::Missing(missing) => Remark::Missing(missing),
            Value::Blank | Value::Text(_) => Remark::Blank,
            Value::Number(_) | Value::Integer(_) => cell.flag.map_or(Remark::None, Remark::Flag),
        };
        let position = remarks.iter().position(|known| *known == remark).unwrap_or(remarks.len());
        packed.remarks.push(position as u32);
        remarks.extend((position == remarks.len()).then_some(remark));
    }
    (packed, remarks)
}

impl Workload {
    pub(super) fn check_size(&self, values: usize) -> std::result::Result<(), Refusal> {
        let most = LARGEST_ANSWER + MORE_FOR_EACH_KERNEL * self.kernels.len();
        if values > most {
            let message = format!("the answer would hold {values} values, over {most}. Ask in parts.");
            return Err(Refusal { kind: RefusalKind::TooLarge, message });
        }
        Ok(())
    }

    /// Any workload with dispatches has their duration.
    fn metric(&self, name: &str) -> Option<Metric> {
        let known = self.recording.metrics.iter().find(|metric| metric.info.name == name).cloned();
        known.or_else(|| (name == KERNEL_DURATION && self.dispatches.is_some()).then(Metric::of_duration))
    }

    /// What `answers` holds for a group that is the whole workload, or one whole kernel.
    fn given(&self, query: &Query, group: &Group, metric: &str, statistic: Statistic) -> Option<Cell> {
        let kernel = match (query.group_by.is_empty(), &query.selection, group.kernels.first()) {
            (true, Selection::All, _) => None,
            (.., Some(&rank)) if group.kernels.len() == 1 && group.dispatches == self.kernel(rank)?.count => Some(rank),
            _ => return None,
        };
        let matches = |it: &&Answer| it.kernel == kernel && it.metric == metric && it.statistic == statistic;
        self.answers.iter().find(matches).map(|answer| Cell::number(answer.value))
    }

    fn without_value(&self, metric: &str) -> Cell {
        // A test that gives only values has not said which metrics the pack has.
        let is_known = self.recording.is_empty()
            || self.metrics.iter().any(|known| known.name == metric)
            || self.answers.iter().any(|answer| answer.metric == metric);
        let reason = match &self.arch {
            _ if is_known => return Cell::missing(MissingKind::NotCollected, format!("{metric} was not collected")),
            Some(_) => format!("this architecture has no {metric}"),
            None => "the architecture is not recorded; pass --specs-correction gpu_arch:ARCH".into(),
        };
        Cell::missing(MissingKind::Unavailable, reason)
    }

    /// A column for each statistic, end to end.
    fn columns(&self, query: &Query, groups: &[Group], name: &str) -> Vec<Cell> {
        let metric = self.metric(name);
        let bound = metric.as_ref().map(|metric| Bound::new(self, metric));
        let of_group = |group: &Group| match &bound {
            Some(bound) => bound.cells(&group.members, &query.statistics),
            None => vec![self.without_value(name); query.statistics.len()],
        };
        let computed: Vec<Vec<Cell>> = groups.iter().map(of_group).collect();
        let mut columns = Vec::new();
        for (position, &statistic) in query.statistics.iter().enumerate() {
            for (group, cells) in groups.iter().zip(&computed) {
                columns.push(self.given(query, group, name, statistic).unwrap_or_else(|| cells[position].clone()));
            }
        }
        columns
    }

    pub(crate) fn answer(&self, query: &Query) -> std::result::Result<queries::Answer, Refusal> {
        let cells_of_a_group = query.metrics.len() * query.statistics.len().max(1);
        check_length(cells_of_a_group);
        let mut groups = self.groups(query)?;
        // A test may give values for the whole workload, and no kernel.
        if self.kernels.is_empty() && query.group_by.is_empty() && query.selection == Selection::All {
            groups.push(Group::default());
        }
        let splits_launches = query.group_by.iter().any(|key| matches!(key, Key::Dispatch | Key::Named(_)));
        self.check_size(
            groups.len() * cells_of_a_group.max(if splits_launches { LEAST_VALUES_OF_A_GROUP } else { 0 }),
        )?;
        let (cells, remarks) = pack(query.metrics.iter().flat_map(|name| self.columns(query, &groups, name)));
        Ok(queries::Answer {
            keys: (0..query.group_by.len()).map(|key| groups.iter().map(|it| it.keys[key].clone()).collect()).collect(),
            dispatch_counts: groups.iter().map(|group| group.dispatches).collect(),
            timed_counts: groups.iter().map(|group| group.timed).collect(),
            total_ns: groups.iter().map(|group| (group.timed > 0).then_some(group.sum_ns)).collect(),
            cells,
            remarks,
            estimated: false,
        })
    }

    pub fn evaluate(&self, query: &data::Query) -> Result<Vec<data::Group>> {
        let data::Query { metrics, statistics, selection, group_by } = query.clone();
        let group_by = match group_by {
            GroupBy::Nothing => Vec::new(),
            GroupBy::Kernel => vec![Key::Kernel],
            GroupBy::Gpu => vec![Key::Gpu],
            GroupBy::Process => vec![Key::Process],
        };
        let groups = self.query(Query { metrics, statistics, selection, group_by })?;
        let group = |group: crate::Group| {
            let key = match query.group_by {
                GroupBy::Nothing => 0,
                GroupBy::Kernel => group.kernel()?,
                GroupBy::Gpu => group.gpu()?,
                GroupBy::Process => group.process()?.position,
            };
            let mut cells = group.cells();
            let cells = query.metrics.iter().map(|_| cells.by_ref().take(query.statistics.len()).collect()).collect();
            Some(data::Group { key, dispatch_count: group.dispatch_count(), cells })
        };
        Ok(groups.iter().filter_map(group).collect())
    }

    pub fn evaluate_dispatches(&self, metrics: &[String], offset: u64, limit: u32) -> Result<Vec<Vec<Option<f64>>>> {
        let window = self.window(offset, limit);
        check_length(metrics.len());
        self.check_size(metrics.len() * window.len())?;
        let values = |name: &String| match (self.dispatch_values.get(name), self.metric(name)) {
            (Some(values), _) => values[window.clone()].to_vec(),
            (None, Some(metric)) => {
                let bound = Bound::new(self, &metric);
                window.clone().map(|position| bound.of_dispatch(position)).collect()
            }
            (None, None) => vec![None; window.len()],
        };
        Ok(metrics.iter().map(values).collect())
    }

    /// The field of that name, or else those of the dispatches.
    pub fn gpu_loads(&self) -> Vec<GpuLoad> {
        if !self.gpu_loads.is_empty() || !self.recording.has_several_gpus() {
            return self.gpu_loads.clone();
        }
        let load = |group: crate::Group| {
            let (rank, gpu, count) = (group.rank(), group.gpu(), group.timed_count());
            Some(GpuLoad { rank, gpu, kernel: group.kernel()?, count, sum_ns: group.total_ns()? })
        };
        let groups = self.query(Query::of_times().by(Key::Rank).by(Key::Gpu).by(Key::Kernel));
        groups.map(|groups| groups.iter().filter_map(load).collect()).unwrap_or_default()
    }
}
