//! Evaluates a query's metrics over its groups.

use std::ops::Range;
use std::sync::Arc;

use rpc_metrics::{EXACT_QUARTILES_UP_TO, Population};
use rpc_model::values::{Cell, Missing, MissingKind, Statistic, Value};
use rpc_model::{InputError, printable};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Query;
use super::grouping::{Group, Grouping, Members};
use crate::cells::{self, Cells, Prepared, Wanted};
use crate::packed::{PackedCells, Remarks};
use crate::report::{BYTES_FOR_EACH_METRIC, WINDOW_BYTES};
use crate::{Presentation, Report};

/// What a scan keeps of one input for one kernel within one group.
const BYTES_FOR_EACH_TOTAL: usize = 40;

pub(super) struct Evaluated {
    pub cells: PackedCells,
    pub remarks: Remarks,
    pub estimated: bool,
}

impl Report {
    pub(super) fn evaluate_groups(&self, query: &Query, grouping: &Grouping) -> Result<Evaluated, InputError> {
        let (group_count, statistics) = (grouping.groups.len(), query.statistics.len());
        let cells = PackedCells::blank(query.metrics.len() * statistics * group_count);
        let mut answer = Evaluated { cells, remarks: Remarks::default(), estimated: false };
        // Each known metric, with the first of its columns.
        let (mut columns, mut prepared) = (Vec::new(), Vec::new());
        for (metric, name) in query.metrics.iter().enumerate() {
            if let Some(known) = self.prepared(name, &query.statistics)? {
                columns.push(metric * statistics);
                prepared.push(known);
                continue;
            }
            let unknown = Cell::missing(MissingKind::Unavailable, self.why_unknown(name));
            let positions = metric * statistics * group_count..(metric + 1) * statistics * group_count;
            positions.for_each(|position| answer.cells.set(position, &unknown, &mut answer.remarks));
        }
        if prepared.is_empty() {
            return Ok(answer);
        }
        let mut keep = |first_group: usize, evaluated: Vec<Vec<Cells>>| {
            for (group, of_group) in (first_group..).zip(evaluated) {
                for (&first_column, Cells { cells, estimated }) in columns.iter().zip(of_group) {
                    answer.estimated |= estimated;
                    for (column, cell) in (first_column..).zip(&cells) {
                        answer.cells.set(column * group_count + group, cell, &mut answer.remarks);
                    }
                }
            }
        };
        match &grouping.members {
            Members::Kernels(kernels) => keep(0, self.evaluate_kernels(kernels, prepared.iter().map(|it| &**it))?),
            Members::Rows(members) => {
                for window in self.windows(&grouping.groups, members, &prepared) {
                    keep(window.start, self.evaluate_window(window, members, &prepared)?);
                }
            }
        }
        Ok(answer)
    }

    /// None if there is no such metric.
    pub(crate) fn prepared(&self, name: &str, statistics: &[Statistic]) -> Result<Option<Arc<Prepared>>, InputError> {
        let state = &mut *self.state();
        if let Some(known) = state.queried.get_mut(name) {
            if known.statistics != statistics {
                statistics.clone_into(&mut Arc::make_mut(known).statistics);
            }
            return Ok(Some(known.clone()));
        }
        let Some((metric, index)) = self.indexed_metric(name) else { return Ok(None) };
        let wanted = [Wanted { metric, index, statistics }];
        let mut prepared = cells::prepare(&mut state.evaluator, &self.definitions, &Presentation::default(), wanted)?;
        let prepared = Arc::new(prepared.remove(0));
        // A plugin could name any number of indices, so only plain names are remembered.
        if index.is_none() {
            state.queried.insert(name.to_owned(), prepared.clone());
        }
        Ok(Some(prepared))
    }

    fn why_unknown(&self, metric: &str) -> String {
        match self.facts.machine().arch() {
            Some(_) => format!("this architecture has no {}", printable(metric)),
            None => "the architecture is not recorded; pass --specs-correction gpu_arch:ARCH".to_owned(),
        }
    }

    /// Consecutive groups, as many at a time as one scan has the memory for.
    fn windows(&self, groups: &[Group], members: &[(u32, u32)], prepared: &[Arc<Prepared>]) -> Vec<Range<usize>> {
        let inputs: FxHashSet<_> = prepared.iter().flat_map(|item| item.inputs()).collect();
        let with_quartiles = prepared.iter().filter(|item| item.keeps_values()).count();
        let of_group = |group: &Group| {
            let kept_values = (group.totals.dispatches as usize).min(EXACT_QUARTILES_UP_TO) * with_quartiles;
            prepared.len() * BYTES_FOR_EACH_METRIC + kept_values * size_of::<f64>()
        };
        let mut bytes: Vec<usize> = groups.iter().map(of_group).collect();
        let strata = members.iter().map(|&(row, group)| (group, self.ranking.place_of_row(&self.workload, row)));
        let mut seen = FxHashSet::default();
        for (group, _) in strata.filter(|&stratum| seen.insert(stratum)) {
            bytes[group as usize] += inputs.len() * BYTES_FOR_EACH_TOTAL;
        }
        let (mut windows, mut start, mut used) = (Vec::new(), 0, 0);
        for (end, bytes) in (1..).zip(bytes) {
            used += bytes;
            if used >= WINDOW_BYTES || end == groups.len() {
                windows.push(start..end);
                (start, used) = (end, 0);
            }
        }
        windows
    }

    /// Each group has a stratum for each of its kernels, so it is averaged as a selection of kernels is.
    fn evaluate_window(
        &self,
        window: Range<usize>,
        members: &[(u32, u32)],
        prepared: &[Arc<Prepared>],
    ) -> Result<Vec<Vec<Cells>>, InputError> {
        let (mut numbers, mut strata) = (FxHashMap::default(), vec![Vec::new(); window.len()]);
        let with_stratum = |&(row, group): &(u32, u32)| {
            let next = numbers.len() as u32;
            let stratum = numbers.entry((group, self.ranking.place_of_row(&self.workload, row))).or_insert_with(|| {
                strata[group as usize - window.start].push(next);
                next
            });
            (row, *stratum)
        };
        let within = members.iter().filter(|(_, group)| window.contains(&(*group as usize)));
        let within: Vec<_> = within.map(with_stratum).collect();
        let within = within.iter().map(|&(row, stratum)| (row as usize, stratum));
        let mut population = Population::new(&self.workload, numbers.len(), within);
        let mut evaluated =
            cells::evaluate(&self.state().evaluator, &mut population, &strata, prepared.iter().map(|it| &**it))?;
        if self.workload.stored.is_some() {
            evaluated.iter_mut().flatten().flat_map(|of_metric| &mut of_metric.cells).for_each(explain_saved_results);
        }
        Ok(evaluated)
    }
}

/// A saved database has the dispatches' times, but not their counters.
fn explain_saved_results(cell: &mut Cell) {
    if let Value::Missing(Missing { kind: MissingKind::NotCollected, reason }) = &mut cell.value {
        "the file holds metrics only for whole kernels: pass the workload that it came from".clone_into(reason);
    }
}
