//! The advisor: what bounds each top kernel, what to change, and whether the data can be trusted.
//!
//! The pack's rules name every metric and threshold. `launches` evaluates them for each kernel and each of its launch
//! shapes. `review` decides which apply, and which are withheld because a check of the data failed. `timing` has the
//! few rules that need only durations, and so no pack. `findings` makes views of all that. The hottest lines come from
//! PC samples, and `lines` takes those behind a piece of advice from the analysis of the code.

mod findings;
mod languages;
mod launches;
mod lines;
mod placeholders;
mod review;
#[cfg(test)]
mod tests;
mod timing;

use rpc_plugin_api::advice::{Rule, RuleKind, RuleTest};
use rpc_plugin_api::analyses::{Needs, Scope};
use rpc_plugin_api::rich_views::{RichOutcome, RichView};
use rpc_plugin_api::timeline::{Category, Clock, TimelineInfo, Times};
use rpc_plugin_api::views::{Body, FindingKind, View};
use rpc_plugin_api::{COMPILED_FOR, Options, Result, RichAnalysis, Session, Workload};

use findings::{Author, Depth, distinct};
use launches::Readings;
use review::{Origin, Review};

const NAME: &str = "advisor";
const TIMELINE: &str = "timeline";
const PC_SAMPLING: &str = "pc-sampling";
const NAMED_WITHOUT_COUNTERS: usize = 3;

pub struct Advisor;

rpc_plugin_api::export_analysis!(Advisor);

impl RichAnalysis for Advisor {
    fn needs_collected(session: &Session, _: &Options) -> Result<Needs> {
        let mut metrics = Vec::new();
        for workload in session.workloads() {
            // A check reads what was recorded. It is no reason to collect more.
            let recorded = workload.info().dispatch_count > 0;
            let rules = workload.rules();
            let wanted = rules.iter().filter(|rule| recorded || rule.kind != RuleKind::DataCheck);
            metrics.extend(distinct(wanted.flat_map(Rule::metrics)));
        }
        Ok(Needs::of_metrics(metrics))
    }

    fn rich_outcome(session: &Session, scope: Scope, _: &Options) -> Result<RichOutcome> {
        let mut views = Vec::new();
        if let Scope::Workload(index) = scope {
            let workloads = session.workloads();
            let workload = workloads.get(index as usize).ok_or("there is no such workload")?;
            // The rules are about runs. The analysis of the code advises on a build.
            if workload.facts().iter().any(|fact| fact.name == COMPILED_FOR) {
                return Ok(views.into());
            }
            let depth = match session.is_asked_for(NAME) && !session.is_summary_only() && workload.kernels().len() == 1
            {
                true if workload.selected_metrics().is_some_and(|metrics| !metrics.is_empty()) => {
                    Depth::OneKernelWithTables
                }
                true => Depth::OneKernel,
                false => Depth::Overview,
            };
            views = advise(workload, session.settings().top_count as usize, depth)?;
            if has_verdict_on_the_step(session, workload) || has_only_thread_traces(session, workload) {
                views.retain(|view| !matches!(&view.body, Body::Finding(it) if it.kind == FindingKind::Verdict));
            }
            views.extend(hottest_lines(session, workload).into_iter().map(RichView::from));
        }
        // Asked for by name, the findings are the report, not its summary.
        if session.is_asked_for(NAME) && !session.is_summary_only() {
            views.iter_mut().for_each(|view| (view.view.summary, view.view.section) = (false, "Advisor".into()));
        }
        Ok(views.into())
    }
}

/// Verdicts by rank, then warnings about the data, then advice by the GPU time at stake.
fn advise(workload: &Workload, top_count: usize, depth: Depth) -> Result<Vec<RichView>> {
    let (rules, kernels) = (workload.rules(), workload.kernels());
    let top = &kernels[..top_count.min(kernels.len())];
    let ranks: Vec<u32> = top.iter().map(|kernel| kernel.rank).collect();
    let compared = rules.iter().flat_map(|rule| match &rule.test {
        RuleTest::AcrossPasses(comparison) => comparison.counters.as_slice(),
        RuleTest::Metric(_) => &[],
    });
    let surveys = workload.survey(&ranks, &distinct(compared.map(String::as_str)))?;
    let mixed: Vec<u32> =
        surveys.iter().filter(|it| it.grids_differ || it.resources_differ).map(|it| it.kernel).collect();
    let mut metrics = distinct(rules.iter().flat_map(Rule::metrics));
    metrics.extend(rules.iter().filter_map(Rule::likely_metric));
    let readings = Readings::of(workload, &metrics, &ranks, &mixed)?;
    let reviews = top.iter().map(|kernel| {
        let origin = Origin::new(workload.traits_of_kernel(&kernel.name), kernels.len() == 1);
        Review::new(kernel, origin, surveys.iter().find(|survey| survey.kernel == kernel.rank), &rules, &readings)
    });
    let reviews: Vec<_> = reviews.collect();

    let author = Author::new(workload, &rules, depth);
    let has_counters = kernels.iter().any(|kernel| kernel.counted > 0);
    let mut obstacle = findings::obstacle(has_counters, !rules.is_empty()).filter(|_| !kernels.is_empty());
    if let Some(View { body: Body::Finding(found), .. }) = obstacle.as_mut().filter(|_| workload.is_of_other_vendor()) {
        found.command = None;
    }
    let is_hindered = obstacle.is_some();
    let mut views = Vec::from_iter(obstacle);
    for (place, review) in reviews.iter().enumerate() {
        views.extend(author.verdict(review, is_hindered, place < NAMED_WITHOUT_COUNTERS));
        views.extend(author.warnings(review));
    }
    views.extend(timing::tiny_launches(workload, &kernels, &author));
    let advice = reviews.iter().flat_map(|review| author.advice(review));
    let mut views: Vec<RichView> = views.into_iter().map(RichView::from).chain(advice).collect();
    views.iter_mut().for_each(|view| _ = lines::add_to(view, workload));
    views.sort_by_key(place);
    Ok(views)
}

/// Whether the timeline's verdict opens the summary of a plain trace. It says whether counters are worth collecting.
fn has_verdict_on_the_step(session: &Session, workload: &Workload) -> bool {
    // One without slices may be a saved or merged trace.
    let is_trace =
        |it: &TimelineInfo| it.times == Times::Real && (it.categories.contains(&Category::Kernel) || it.id_count == 0);
    let is_verdict = |view: &View| matches!(&view.body, Body::Finding(it) if it.kind == FindingKind::Verdict);
    !session.is_asked_for(NAME)
        && workload.counter_columns().is_empty()
        && workload.timelines().first().is_some_and(is_trace)
        && workload.results(TIMELINE, None).is_ok_and(|views| views.iter().any(is_verdict))
}

/// Their own verdicts then open the summary, and nobody expects counters.
fn has_only_thread_traces(session: &Session, workload: &Workload) -> bool {
    !session.is_asked_for(NAME)
        && workload.counter_columns().is_empty()
        && workload.timelines().iter().any(|timeline| timeline.clock == Clock::Cycles)
}

/// The findings of the PC samples, where the advisor runs without their own analysis. The host reports its failure.
fn hottest_lines(session: &Session, workload: &Workload) -> Vec<View> {
    if workload.sampling().is_none() || !session.is_asked_for(NAME) || session.is_asked_for(PC_SAMPLING) {
        return Vec::new();
    }
    let views = workload.results(PC_SAMPLING, None).into_iter().flatten();
    views.filter(|view| view.summary).map(|view| View { id: NAME.into(), ..view }).collect()
}

fn place(view: &RichView) -> (u8, i64) {
    let Body::Finding(finding) = &view.body else { return (u8::MAX, 0) };
    match finding.kind {
        FindingKind::Verdict => (0, 0),
        FindingKind::DataWarning => (1, 0),
        _ => (2, finding.gain.as_ref().map_or(1, |gain| (-1e6 * gain.percent_of_gpu_time) as i64)),
    }
}
