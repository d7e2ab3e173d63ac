//! The comparison: each later workload against the first.
//!
//! `rpc-changes` pairs the kernels and measures their changes. `stakes` ranks them by GPU time, and `lead` says what
//! changed most. `tables` lists kernels and metrics, and `chart` draws the moves on the roofline.

mod chart;
mod lead;
mod stakes;
mod tables;

use rpc_changes::{Change, Matching, Pair, Pairing, Run, Sample};
use rpc_plugin_api::analyses::{Needs, Outcome, Scope};
use rpc_plugin_api::data::{Kernel, Settings};
use rpc_plugin_api::views::{Body, View};
use rpc_plugin_api::{Analysis, COMPILED_FOR, Options, Result, Session, Workload};

pub struct Compare;

rpc_plugin_api::export_analysis!(Compare);

impl Analysis for Compare {
    fn needs(session: &Session, _: &Options) -> Result<Needs> {
        let metrics = session.workloads().iter().flat_map(Workload::causes).map(|cause| cause.metric).collect();
        Ok(Needs { metrics, benchmarks: Vec::new(), pc_samples: false, marker_ranges: false })
    }

    fn analyze(session: &Session, _: Scope, options: &Options) -> Result<Outcome> {
        let (workloads, settings) = (session.workloads(), session.settings());
        let [baseline, later @ ..] = workloads.as_slice() else { return Err("there is no workload".into()) };
        if later.is_empty() {
            return Err("there is nothing to compare with. Pass -p twice.".into());
        }
        // Builds have no times. The analysis of the code compares them.
        if workloads.iter().all(|it| it.facts().iter().any(|fact| fact.name == COMPILED_FOR)) {
            return Ok(Vec::new().into());
        }
        let selected = baseline.selected_metrics();
        // Panels without tables, such as the memory chart, are shown for each workload, and the comparison follows.
        let leads = session.is_asked_for("compare") || selected.as_ref().is_none_or(|metrics| !metrics.is_empty());
        let (old, mut views) = (Run::new(baseline), Vec::new());
        for (index, workload) in later.iter().enumerate() {
            let new = Run::new(workload);
            let pairing = Pairing::new(&old, &new, Matching::Lenient);
            let comparison = Comparison {
                kernels: by_impact(&old, &new, &pairing),
                id: format!("compare-{}", index + 1),
                section: format!("Comparison: {} → {}", old.info.path, new.info.path),
                old: &old,
                new: &new,
                pairing: &pairing,
                settings: &settings,
                report_diff: options.number("report-diff"),
            };
            views.extend(lead::views(&comparison)?.into_iter().map(|view| View { summary: leads, ..view }));
            views.extend(tables::of_kernels(&comparison));
            views.extend(tables::of_metrics(&comparison, selected.as_deref().filter(|it| !it.is_empty()))?);
            views.extend(chart::view(&comparison));
        }
        Ok(Outcome { views, selections: Vec::new() })
    }
}

struct Comparison<'a> {
    id: String,
    section: String,
    old: &'a Run<'a>,
    new: &'a Run<'a>,
    pairing: &'a Pairing<'a>,
    kernels: Vec<Timed<'a>>,
    settings: &'a Settings,
    report_diff: Option<f64>,
}

impl Comparison<'_> {
    fn view(&self, part: &str, title: impl Into<String>, body: Body) -> View {
        View::new(format!("{}.{part}", self.id), title, &self.section, body)
    }

    /// Of all selected kernels. None if a run has no times.
    fn gpu_time(&self) -> Option<Change> {
        let total = |run: &Run| run.kernels.iter().filter_map(total_time).reduce(|sum, time| sum + time);
        Some(Change { old: total(self.old)?, new: total(self.new)?, noise: None })
    }

    fn top_count(&self) -> usize {
        self.settings.top_count as usize
    }
}

/// A pair of kernels, with the change in their mean time.
struct Timed<'a> {
    pair: Pair<'a>,
    times: [Sample; 2],
    change: Option<Change>,
}

fn total_time(kernel: &Kernel) -> Option<f64> {
    Some(kernel.durations?.sum)
}

impl Timed<'_> {
    fn change_of_total(&self) -> Option<f64> {
        Some(total_time(self.pair.new)? - total_time(self.pair.old)?)
    }

    fn is_real(&self) -> bool {
        self.pair.old.count != self.pair.new.count || self.change.is_some_and(|change| !change.is_within_noise())
    }
}

/// Real changes first, by the GPU time that they gain or cost.
fn by_impact<'a>(old: &Run, new: &Run, pairing: &Pairing<'a>) -> Vec<Timed<'a>> {
    let timed = |&pair: &Pair<'a>| {
        let times = old.times(new, pair);
        Timed { pair, change: Change::between(&times[0], &times[1]), times }
    };
    let mut kernels: Vec<_> = pairing.pairs.iter().map(timed).collect();
    let impact = |kernel: &Timed| kernel.change_of_total().unwrap_or(0.0).abs();
    kernels.sort_by(|a, b| b.is_real().cmp(&a.is_real()).then(impact(b).total_cmp(&impact(a))));
    kernels
}
