//! The `memchart` analysis: the memory hierarchy as a diagram, from the layout in the pack.

use rpc_memory_views::{STALL_ANALYSIS, Stalls, Subject, chart, chart_metrics};
use rpc_plugin_api::analyses::{Needs, Outcome, Scope};
use rpc_plugin_api::{Analysis, Options, Result, Session, Workload};

/// A pack numbers its tables from 1, and may have any number of them.
const CHART_ID: &str = "3.0";

pub struct MemoryChart;

rpc_plugin_api::export_analysis!(MemoryChart);

impl Analysis for MemoryChart {
    fn needs(session: &Session, _: &Options) -> Result<Needs> {
        let layouts = session.workloads().iter().filter_map(Workload::memory_chart).collect::<Vec<_>>();
        let metrics = layouts.iter().flat_map(chart_metrics).collect();
        Ok(Needs { metrics, benchmarks: Vec::new(), pc_samples: false, marker_ranges: false })
    }

    fn analyze(session: &Session, scope: Scope, _: &Options) -> Result<Outcome> {
        let mut views = Vec::new();
        if let Some(subject) = Subject::of(session, scope)
            && let Some(layout) = subject.workload.memory_chart()
        {
            let stalls = Stalls::of(&subject, session.is_asked_for(STALL_ANALYSIS))?;
            views.extend(chart(&subject, &layout, stalls.as_ref(), CHART_ID, "Memory Chart")?);
        }
        Ok(Outcome { views, selections: Vec::new() })
    }
}
