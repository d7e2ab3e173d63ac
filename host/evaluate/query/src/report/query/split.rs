//! A report for each group of a query, so that an analysis can be run on it.

use rpc_model::{InputError, KERNEL_DURATION};

use super::grouping::Members;
use super::{Key, Query};
use crate::Filter;
use crate::report::Report;

impl Report {
    /// In the order of the groups of a query with these keys.
    pub fn split(&self, keys: &[Key]) -> Result<impl Iterator<Item = Result<Report, InputError>>, InputError> {
        // A grouping keeps its members only if a metric is asked for.
        let query = Query { metrics: vec![KERNEL_DURATION.to_owned()], group_by: keys.to_vec(), ..Query::default() };
        let grouping = self.grouping(&query)?;
        Ok((0..grouping.groups.len()).map(move |group| {
            let mut within = vec![false; self.workload.dispatches.len()];
            match &grouping.members {
                Members::Rows(rows) => rows.iter().for_each(|&(row, of)| within[row as usize] = of as usize == group),
                Members::Kernels(kernels) => self.rows.iter().for_each(|&row| {
                    within[row as usize] = kernels[group].contains(&self.ranking.place_of_row(&self.workload, row));
                }),
            }
            let filter =
                Filter { within: (!self.workload.is_of_whole_kernels()).then_some(within), ..Filter::default() };
            let filter = match &grouping.members {
                Members::Kernels(kernels) if filter.within.is_none() => {
                    Filter { kernel_places: kernels[group].clone(), ..filter }
                }
                _ => filter,
            };
            let (workload, definitions) = (self.workload.clone(), self.definitions.clone());
            Report::new(workload, definitions, &self.corrections, &filter, &[], self.presentation.clone())
        }))
    }
}
