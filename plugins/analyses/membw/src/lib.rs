//! The `membw` analysis: the pack's stall tree, the level that holds the others back, and what to do about it.
//!
//! Unless it is asked for, it speaks only of a workload that has all of its counters.

mod findings;
#[cfg(test)]
mod tests;
mod tree;

use rpc_memory_views::{CHART_ANALYSIS, STALL_ANALYSIS, Stalls, Subject, chart, chart_metrics, stall_metrics};
use rpc_plugin_api::analyses::{Needs, Outcome, Scope};
use rpc_plugin_api::views::View;
use rpc_plugin_api::{Analysis, Options, Result, Session};

const SECTION: &str = "Memory Bandwidth Analysis";

pub struct MemoryBandwidth;

rpc_plugin_api::export_analysis!(MemoryBandwidth);

impl Analysis for MemoryBandwidth {
    fn needs(session: &Session, _: &Options) -> Result<Needs> {
        let mut metrics = Vec::new();
        for workload in session.workloads() {
            metrics.extend(stall_metrics(&workload.stall_tree()));
            metrics.extend(workload.memory_chart().iter().flat_map(chart_metrics));
        }
        Ok(Needs { metrics, benchmarks: Vec::new(), pc_samples: false, marker_ranges: false })
    }

    fn analyze(session: &Session, scope: Scope, _: &Options) -> Result<Outcome> {
        let views = Subject::of(session, scope).map(|subject| views(session, &subject)).transpose()?;
        Ok(Outcome { views: views.unwrap_or_default(), selections: Vec::new() })
    }
}

fn views(session: &Session, subject: &Subject) -> Result<Vec<View>> {
    let Some(stalls) = Stalls::of(subject, session.is_asked_for(STALL_ANALYSIS))? else { return Ok(Vec::new()) };
    if stalls.0.is_empty() {
        return Ok(vec![findings::no_tree(subject)]);
    }
    let layout = subject.workload.memory_chart();
    let mut views = vec![tree::view(&stalls)];
    let has_chart =
        session.settings().plugins.iter().any(|plugin| plugin.kind == "analysis" && plugin.name == CHART_ANALYSIS);
    if let Some(layout) = layout.as_ref().filter(|_| !has_chart) {
        views.extend(chart(subject, layout, Some(&stalls), "30.3", SECTION)?);
    }
    views.extend(findings::views(subject, &stalls, layout.as_ref()));
    Ok(views)
}
