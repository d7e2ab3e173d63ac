//! The `timeline` analysis: where the time of a step goes.
//!
//! `recording` reads what the GPUs did, and `labels` says what each piece of that work is. `markers` or `repetition`
//! finds where the steps begin, `steps` tells start-up from the steady state, and `measurement` gives each its
//! `breakdown`. Together they make a `Run`, with its `typical` step. `gaps`, `launches`, `families` and `collectives`
//! each study one side of it. `tables` and `findings` make views of that, `comparison` holds two runs against each
//! other, and `selections` names dispatches. Where the dispatches are gone, `kept` reads the earlier tables instead.

mod breakdown;
mod collectives;
mod comparison;
mod families;
mod findings;
mod gaps;
mod kept;
mod labels;
mod launches;
mod markers;
mod measurement;
mod recording;
mod repetition;
mod run;
mod selections;
mod steps;
mod tables;
#[cfg(test)]
mod tests;
mod typical;
mod wording;

use rpc_plugin_api::analyses::{Needs, Scope};
use rpc_plugin_api::rich_views::{RichOutcome, RichView};
use rpc_plugin_api::timeline::{Clock, Times};
use rpc_plugin_api::{Options, Result, RichAnalysis, Session, Workload};

use collectives::Collectives;
use findings::Findings;
use gaps::Gaps;
use kept::Kept;
use launches::Launches;
use run::Run;
use tables::Tables;

const NAME: &str = "timeline";
/// The only one that has kernels.
const TIMELINE: u32 = 0;

pub struct Timeline;

rpc_plugin_api::export_analysis!(Timeline);

impl RichAnalysis for Timeline {
    fn needs_collected(_: &Session, _: &Options) -> Result<Needs> {
        Ok(Needs::of_metrics(Vec::new()))
    }

    fn rich_outcome(session: &Session, scope: Scope, options: &Options) -> Result<RichOutcome> {
        let (workloads, wanted) = (session.workloads(), session.wanted_selections());
        let workload = match scope {
            Scope::Workload(index) => workloads.get(index as usize).ok_or("there is no such workload")?,
            Scope::Session => return Ok(comparisons(session, &workloads, options)?.into()),
            Scope::Kernel(_) => return Ok(Vec::new().into()),
        };
        if wanted.is_empty() {
            return Ok(report(session, workload, options)?.into());
        }
        let run =
            Run::read(workload, options.text("step"), 0)?.ok_or("no dispatch has times. Leave the selection out.")?;
        Ok(RichOutcome { views: Vec::new(), selections: selections::named(&run, &wanted)? })
    }
}

/// The run, or why its times say nothing of the application.
fn real_run<'a>(
    workload: &'a Workload,
    options: &Options,
    top_count: usize,
) -> Result<std::result::Result<Run<'a>, &'static str>> {
    let timelines = workload.timelines();
    Ok(match timelines.first().map(|timeline| (timeline.times, timeline.clock)) {
        Some((Times::Serialised, _)) if timelines.iter().any(|timeline| timeline.clock == Clock::Cycles) => {
            Err("taking a thread trace stopped the GPU around the traced kernels")
        }
        Some((Times::Serialised, _)) => Err("counting made its kernels run one at a time"),
        Some((Times::Joined, _)) => Err("its times were joined from several runs"),
        Some((Times::Real, Clock::Nanoseconds)) => {
            Run::read(workload, options.text("step"), top_count)?.ok_or("it does not say when its kernels ran")
        }
        _ => Err("its times are not in nanoseconds"),
    })
}

/// The user asked for particular blocks, and not for this analysis.
fn is_unwanted(session: &Session, workload: &Workload) -> bool {
    !session.is_asked_for(NAME) && workload.selected_metrics().is_some_and(|metrics| !metrics.is_empty())
}

fn report(session: &Session, workload: &Workload, options: &Options) -> Result<Vec<RichView>> {
    let is_asked_for = session.is_asked_for(NAME);
    if is_unwanted(session, workload) {
        return Ok(Vec::new());
    }
    let tables = Tables::new(session.settings(), options.integer("rows"));
    let in_full = is_asked_for && !session.is_summary_only();
    if let Some(kept) = Kept::read(workload) {
        let findings = Findings { workload, tables: &tables, typical: &kept.typical, lost: kept.lost, in_full };
        return Ok(report_of_kept(&kept, &findings));
    }
    let mut run = match real_run(workload, options, tables.top_count)? {
        Ok(run) => run,
        Err(reason) => return Ok(Vec::from_iter(is_asked_for.then(|| findings::no_timeline(reason)))),
    };
    let mut notes = vec![tables::basis(&run)];
    notes.extend(
        run.recording.is_filtered.then(|| "It counts all kernels, also those that the filters leave out.".into()),
    );
    let mut views = vec![tables.typical_step(&run.typical, notes)];
    // Whoever filters kernels asks about those kernels, and not about the run.
    if run.recording.is_filtered && !is_asked_for {
        return Ok(views);
    }
    let gaps = Gaps::find(&mut run, tables.top_count);
    let (launches, collectives, families) =
        (Launches::study(&run), Collectives::study(&run), families::by_family(&run));
    views.push(tables.gpus(&run.gpus.iter().map(|gpu| (run.name_of(gpu).to_owned(), gpu.whole)).collect::<Vec<_>>()));
    if run.has_steps() && run.gpus.len() > 1 {
        views.push(
            tables.typical_of_gpus(run.counted().map(|gpu| (run.name_of(gpu).to_owned(), gpu.typical())).collect()),
        );
    }
    views.extend(tables.steps(&run));
    views.extend(tables.families(&run.typical, &families));
    views.extend(tables.gaps(&run, &gaps));
    views.extend(tables.launches(&launches));
    views.extend(tables.collectives(&run, &collectives));
    let findings = Findings { workload, tables: &tables, typical: &run.typical, lost: launches.lost, in_full };
    views.extend(findings.of_run(&run, &families, &gaps, &collectives));
    Ok(views)
}

fn report_of_kept(kept: &Kept, findings: &Findings) -> Vec<RichView> {
    let (tables, typical) = (findings.tables, &kept.typical);
    let lack = "Single steps, gaps, launches and collectives need the dispatches. For those, analyze the trace itself, \
                without --shard.";
    let mut views = vec![tables.typical_step(typical, vec![kept.basis.clone(), lack.into()])];
    views.extend((!kept.wholes.is_empty()).then(|| tables.gpus(&kept.wholes)));
    views.extend((kept.steps.len() > 1).then(|| tables.typical_of_gpus(kept.steps.clone())));
    views.extend(tables.families(typical, &kept.families));
    if kept.is_complete {
        views.extend(findings.of_kept(kept));
    }
    views
}

fn comparisons(session: &Session, workloads: &[Workload], options: &Options) -> Result<Vec<RichView>> {
    let [baseline, later @ ..] = workloads else { return Ok(Vec::new()) };
    if later.is_empty() || is_unwanted(session, baseline) {
        return Ok(Vec::new());
    }
    let side = |workload: &Workload| -> Result<_> {
        if let Some(kept) = Kept::read(workload) {
            return Ok(Some(comparison::Side::of_kept(workload.info().path, kept)));
        }
        let run = real_run(workload, options, 0)?.ok();
        let run = run.filter(|run| session.is_asked_for(NAME) || !run.recording.is_filtered);
        Ok(run.map(|run| comparison::Side::of(workload.info().path, &run)))
    };
    let Some(old) = side(baseline)? else { return Ok(Vec::new()) };
    let mut views = Vec::new();
    for (number, workload) in (1..).zip(later) {
        if let Some(new) = side(workload)? {
            views.extend(comparison::views(number, &old, &new, &session.settings()));
        }
    }
    Ok(views)
}
