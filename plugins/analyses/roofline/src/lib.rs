//! The roofline analysis: what limits each kernel, and how far it is from that limit.
//!
//! The pack's roofs name every metric and benchmark. `usage` reads what the kernels did, `ceilings` what the GPU can do,
//! and `verdict` holds one against the other. `activity` keeps that from contradicting the advisor. `tables`,
//! `finding` and `chart` make views of that.

mod activity;
mod ceilings;
mod chart;
mod finding;
mod rates;
mod tables;
#[cfg(test)]
mod tests;
mod usage;
mod verdict;

use std::collections::HashMap;

use rpc_plugin_api::analyses::{Needs, Outcome, Scope};
use rpc_plugin_api::data::{Kernel, Selection};
use rpc_plugin_api::rooflines::Roof;
use rpc_plugin_api::views::{Body, View};
use rpc_plugin_api::{Analysis, Options, Result, Session, Workload};

use ceilings::Ceilings;
use chart::Chart;
use usage::Usage;
use verdict::Judged;

const SECTION: &str = "Roofline";
/// So that an answer stays small. Of most kernels, only the points in the chart are kept.
const KERNELS_AT_ONCE: usize = 1000;

pub struct Roofline;

rpc_plugin_api::export_analysis!(Roofline);

impl Analysis for Roofline {
    fn needs(session: &Session, _: &Options) -> Result<Needs> {
        let roofs: Vec<Roof> = session.workloads().iter().flat_map(Workload::roofs).collect();
        let benchmarks = roofs.iter().flat_map(|roof| {
            let counted = roof.counted.as_ref().and_then(|counted| counted.ceiling.clone());
            [roof.ceiling.clone()].into_iter().chain(counted)
        });
        let (mut metrics, benchmarks) = (usage::metrics(&roofs), benchmarks.collect());
        // The loads are read where they were recorded. They are no reason to collect more.
        for workload in session.workloads().iter().filter(|workload| workload.info().dispatch_count > 0) {
            metrics.extend(activity::metrics(&activity::verdict_rules(workload)));
        }
        Ok(Needs { metrics, benchmarks, pc_samples: false, marker_ranges: false })
    }

    fn analyze(session: &Session, scope: Scope, options: &Options) -> Result<Outcome> {
        let workloads = session.workloads();
        let subject = |index: u32| {
            let workload = workloads.get(index as usize).ok_or("there is no such workload")?;
            Ok::<_, String>(Subject { workload, roofs: workload.roofs(), device: options.integer("device") })
        };
        let mut views = match scope {
            Scope::Workload(index) => {
                subject(index)?.all_kernels(session.settings().top_count as usize, session.is_summary_only())?
            }
            Scope::Kernel(scope) => subject(scope.workload)?.one_kernel(scope.kernel)?,
            Scope::Session => Vec::new(),
        };
        // Otherwise the summary has the advisor's verdicts.
        if session.is_asked_for("roofline") {
            views.iter_mut().for_each(|view| view.summary = matches!(view.body, Body::Finding(_)));
        }
        Ok(Outcome { views, selections: Vec::new() })
    }
}

struct Subject<'a> {
    workload: &'a Workload,
    roofs: Vec<Roof>,
    device: Option<i64>,
}

impl Subject<'_> {
    /// None where there is no roofline to speak of.
    fn together(&self, selection: Selection) -> Result<Option<(Ceilings<'_>, Usage)>> {
        if self.roofs.is_empty() {
            return Ok(None);
        }
        let Some(usage) = usage::together(self.workload, &self.roofs, selection)? else { return Ok(None) };
        Ok(Some((Ceilings::new(&self.roofs, &usage, self.workload.measured_ceilings(), self.device)?, usage)))
    }

    fn judge<'a>(&self, kernels: &[Kernel], ceilings: &'a Ceilings) -> Result<Vec<Judged<'a>>> {
        let ranks: Vec<u32> = kernels.iter().map(|kernel| kernel.rank).collect();
        let mut activities = activity::read(self.workload, ranks.clone())?;
        let usages = usage::by_kernel(self.workload, &self.roofs, ranks)?;
        let mut usages: HashMap<u32, Usage> = usages.into_iter().filter_map(|it| Some((it.kernel?, it))).collect();
        let judge = |kernel: &Kernel| {
            let activity = activities.remove(&kernel.rank).unwrap_or_default();
            Some(Judged::new(usages.remove(&kernel.rank)?, activity, kernel.clone(), ceilings))
        };
        Ok(kernels.iter().filter_map(judge).collect())
    }

    fn all_kernels(&self, top_count: usize, with_rates: bool) -> Result<Vec<View>> {
        let Some((ceilings, together)) = self.together(Selection::All)? else { return Ok(Vec::new()) };
        let mut views = tables::of_usage(&ceilings, &together);
        let (mut chart, mut top, mut is_any_known) = (Chart::default(), Vec::new(), false);
        for kernels in self.workload.kernels().chunks(KERNELS_AT_ONCE) {
            for judged in self.judge(kernels, &ceilings)? {
                is_any_known |= !judged.usage.is_unknown();
                chart.add(&ceilings, &judged);
                top.extend((top.len() < top_count).then_some(judged));
            }
        }
        if is_any_known {
            views.push(tables::verdicts(&top, chart.kernels));
            views.extend(with_rates.then(|| rates::view(&ceilings, &top)));
            views.push(chart.view(&ceilings));
            views.extend(top.iter().filter_map(|kernel| finding::view(&ceilings, kernel)));
        }
        Ok(views)
    }

    fn one_kernel(&self, rank: u32) -> Result<Vec<View>> {
        let Some((ceilings, usage)) = self.together(Selection::Kernels(vec![rank]))? else { return Ok(Vec::new()) };
        let mut views = tables::of_usage(&ceilings, &usage);
        let activity = activity::read(self.workload, vec![rank])?.remove(&rank).unwrap_or_default();
        let kernel = self.workload.kernel(rank);
        views.extend(
            kernel.and_then(|kernel| finding::view(&ceilings, &Judged::new(usage, activity, kernel, &ceilings))),
        );
        Ok(views)
    }
}
