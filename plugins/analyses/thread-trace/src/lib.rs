//! The `thread-trace` analysis. `docs/guide/thread-trace.md` says what its numbers mean.
//!
//! `trace` reads a trace's instructions with their totals, and `waves` what each wave executed. From the waves,
//! `exposure` finds the cycles in which a SIMD had nothing to do, and `causes` what each wait waited for. `profile`
//! joins the three. `tables`, `listing` and `findings` show a profile, and `comparison` two traces, whose lines
//! `line_pairs` matches.

mod causes;
mod comparison;
mod exposure;
mod findings;
mod line_pairs;
mod listing;
mod profile;
mod tables;
#[cfg(test)]
mod tests;
mod trace;
mod waves;
mod wording;

use rpc_plugin_api::analyses::{KernelScope, Needs, Outcome, Scope};
use rpc_plugin_api::views::{Body, Finding, FindingKind, View};
use rpc_plugin_api::{Analysis, Options, Result, Session, Workload};
use rpc_sampled_code::Sources;

use profile::Profile;
use tables::Tables;
use trace::{Heading, Trace};

const NAME: &str = "thread-trace";
const SECTION: &str = "Thread Trace";
/// Reading a trace's waves takes time, so only so many traces have findings.
const TRACES_IN_SUMMARY: usize = 3;

pub struct ThreadTrace;

rpc_plugin_api::export_analysis!(ThreadTrace);

impl Analysis for ThreadTrace {
    fn needs(_: &Session, _: &Options) -> Result<Needs> {
        Ok(Needs::of_metrics(Vec::new()))
    }

    fn analyze(session: &Session, scope: Scope, _: &Options) -> Result<Outcome> {
        let workloads = session.workloads();
        let (position, kernel) = match scope {
            Scope::Session => return Ok(comparison::views(&workloads, session.settings().top_count as usize).into()),
            Scope::Kernel(_) if session.is_summary_only() => return Ok(Vec::new().into()),
            Scope::Kernel(KernelScope { workload, kernel }) => (workload, Some(kernel)),
            Scope::Workload(workload) => (workload, None),
        };
        let workload = workloads.get(position as usize).ok_or("there is no such workload")?;
        let mut headings = Heading::selected(workload);
        headings.retain(|heading| kernel.is_none() || heading.kernel == kernel);
        Ok(match headings.is_empty() {
            true => Vec::from_iter(kernel.is_none().then(|| not_traced(workload))),
            false => views(session, workload, &headings, kernel.is_none()),
        }
        .into())
    }
}

fn views(session: &Session, workload: &Workload, headings: &[Heading], with_findings: bool) -> Vec<View> {
    let (rows, sources) = (session.settings().top_count as usize, Sources::of(workload));
    let read = if session.is_summary_only() { TRACES_IN_SUMMARY } else { rows };
    let profile = |heading| {
        let trace = Trace::read(workload, heading);
        let waves = waves::by_engine(workload, heading, &trace);
        Profile::new(trace, waves)
    };
    let profiles: Vec<_> = headings.iter().take(read).map(profile).collect();
    let mut views = Vec::new();
    if !session.is_summary_only() {
        views = Tables { profiles: &profiles, sources: &sources, rows }.all(headings.len());
        views.push(listing::view(&profiles[0], &sources, headings.len()));
    }
    // Asked for by name, the findings are part of the report, with their reasoning.
    let summary = session.is_summary_only() || !session.is_asked_for(NAME);
    for (place, profile) in profiles.iter().enumerate().take(if with_findings { TRACES_IN_SUMMARY } else { 0 }) {
        let found = findings::findings(workload, profile, &sources, place == 0).into_iter();
        views.extend(found.map(|(title, finding)| View {
            summary,
            ..View::new(NAME, title, if summary { "Summary" } else { SECTION }, Body::Finding(finding))
        }));
    }
    views
}

fn not_traced(workload: &Workload) -> View {
    let (title, detail) = match Heading::all(workload).is_empty() {
        true => ("This workload has no thread trace", "A thread trace records every instruction of one launch."),
        false => ("No selected dispatch has a thread trace", "Leave the filters out to see those that have one."),
    };
    let command = Some("rpc profile --name NAME --thread-trace -k KERNEL -- APPLICATION".into());
    let finding = Finding { command, ..Finding::new("no-thread-trace", FindingKind::Note, detail) };
    View::new(NAME, title, SECTION, Body::Finding(finding))
}
