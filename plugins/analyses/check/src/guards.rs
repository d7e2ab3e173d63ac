//! Which limits apply to which kernel.

use std::collections::BTreeSet;

use rpc_plugin_api::drift::{Limit, Threshold};

use crate::totals::is_total;

pub struct Guards(Vec<Threshold>);

impl Guards {
    pub fn new(mut thresholds: Vec<Threshold>) -> Self {
        thresholds.retain(|threshold| !threshold.metric.as_deref().is_some_and(is_total));
        thresholds.iter_mut().flat_map(|threshold| &mut threshold.kernels).for_each(|ranks| ranks.sort_unstable());
        Self(thresholds)
    }

    /// Each metric that has a limit somewhere, once.
    pub fn metrics(&self) -> impl Iterator<Item = &str> {
        BTreeSet::from_iter(self.0.iter().filter_map(|it| it.limit.and(it.metric.as_deref()))).into_iter()
    }

    /// The limits on a kernel of the baseline. A later threshold replaces an earlier one.
    pub fn of(&self, rank: u32) -> Vec<(&str, Limit)> {
        let applies = |it: &&Threshold| it.kernels.as_ref().is_none_or(|ranks| ranks.binary_search(&rank).is_ok());
        let mut limits: Vec<(&str, Limit)> = Vec::new();
        for threshold in self.0.iter().filter(applies) {
            let metric = threshold.metric.as_deref();
            limits.retain(|(guarded, _)| metric.is_some_and(|metric| metric != *guarded));
            limits.extend(metric.zip(threshold.limit));
        }
        limits
    }
}
