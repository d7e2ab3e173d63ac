//! The `code` analysis: what a kernel's compiled code shows, with or without a run. `docs/guide/code.md` explains it.
//!
//! `resources` has the compiler's counts. Where a kernel was disassembled, `program` reads its instructions, and
//! `liveness`, `holders`, `accesses` and `hot_loops` make a `study` of them. The other modules make the views.

mod accesses;
mod comparison;
mod findings;
mod holders;
mod hot_loops;
mod listing;
mod liveness;
mod program;
mod registers;
mod resources;
mod study;
mod tables;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use rpc_plugin_api::analyses::{KernelScope, Needs, Outcome, Scope};
use rpc_plugin_api::text::shell_word;
use rpc_plugin_api::views::{Body, Finding, FindingKind, View};
use rpc_plugin_api::{Analysis, COMPILED_FOR, Options, Result, Session, Workload};
use rpc_sampled_code::Sources;

use findings::Author;
use program::Program;
use resources::{Resources, SCRATCH, VGPR_SPILLS};
use study::Study;
use tables::Tables;

const NAME: &str = "code";
const SECTION: &str = "Compiled Code";

pub struct Code;

rpc_plugin_api::export_analysis!(Code);

fn is_build(workload: &Workload) -> bool {
    workload.facts().iter().any(|fact| fact.name == COMPILED_FOR)
}

impl Analysis for Code {
    fn needs(_: &Session, _: &Options) -> Result<Needs> {
        Ok(Needs::of_metrics(Vec::new()))
    }

    fn analyze(session: &Session, scope: Scope, options: &Options) -> Result<Outcome> {
        let workloads = session.workloads();
        let (position, rank) = match scope {
            Scope::Workload(workload) => (workload, None),
            Scope::Kernel(KernelScope { workload, kernel }) => (workload, Some(kernel)),
            Scope::Session => {
                let later = workloads.iter().skip(1).filter(|_| workloads.iter().all(is_build));
                return Ok(later.map(|it| comparison::view(&workloads[0], it)).collect::<Result<Vec<_>>>()?.into());
            }
        };
        let workload = workloads.get(position as usize).ok_or("there is no such workload")?;
        let listed = options.integer("instructions").and_then(|count| usize::try_from(count).ok());
        let subject =
            Subject { session, workload, rank, most_listed: listed.filter(|it| *it > 0).unwrap_or(usize::MAX) };
        Ok(subject.views()?.into())
    }
}

struct Subject<'a> {
    session: &'a Session,
    workload: &'a Workload,
    /// Set where the views are of one kernel.
    rank: Option<u32>,
    most_listed: usize,
}

impl Subject<'_> {
    fn views(&self) -> Result<Vec<View>> {
        let Self { session, workload, rank, .. } = *self;
        let (is_build, is_brief) = (is_build(workload), session.is_summary_only());
        // In the summary of a run, the advisor speaks for this analysis.
        if is_brief && !is_build && rank.is_none() {
            return Ok(Vec::new());
        }
        let mut functions = BTreeMap::new();
        for (number, function) in (0..).zip(workload.functions()) {
            // Of several functions with a kernel's name, none is known to be the one that ran.
            functions.entry(function.name).and_modify(|only| *only = None).or_insert(Some(number));
        }
        let kernels = rank.map_or_else(|| workload.kernels(), |rank| Vec::from_iter(workload.kernel(rank)));
        let mut kernels = Resources::of(workload, kernels)?;
        kernels.retain(|it| is_build || it.count(VGPR_SPILLS).is_some() || functions.contains_key(&it.kernel.name));
        if kernels.is_empty() {
            return Ok(Vec::from_iter(rank.is_none().then(no_code)));
        } else if is_build {
            // The host disassembles the first few in much the same order.
            kernels.sort_by_key(|it| (!functions.contains_key(&it.kernel.name), it.concern()));
        }
        let (sources, top) =
            (Sources::of(workload), &kernels[..kernels.len().min(session.settings().top_count as usize)]);
        let studies: Vec<_> = (top.iter())
            .filter_map(|it| {
                let (function, has_scratch) = ((*functions.get(&it.kernel.name)?)?, it.count(SCRATCH) != Some(0));
                Study::new(it, Program::read(workload, &sources, it.kernel.rank, function, has_scratch))
            })
            .collect();

        let mut views = Vec::from_iter(tables::of_resources(workload, if is_brief { top } else { &kernels }));
        if let Some(resources) = views.first_mut() {
            resources.summary = is_brief && rank.is_none();
            if top.len() < kernels.len() {
                let (shown, all) = (top.len(), kernels.len());
                resources
                    .notes
                    .push(format!("The first {shown} of {all} kernels are examined. --max-stat-num N takes more."));
            }
        }
        if !is_brief {
            views.extend(Tables { studies: &studies, sources: &sources }.all());
            let alone = studies.first().filter(|_| kernels.len() == 1);
            views.extend(alone.map(|study| listing::view(study, &sources, self.most_listed)));
        }
        for resources in top {
            let study = studies.iter().find(|study| study.resources.kernel.rank == resources.kernel.rank);
            let found = Author { resources, study, sources: &sources }.all();
            views.extend(found.filter_map(|(title, finding)| self.view_of(title, finding, is_build, kernels.len())));
        }
        Ok(views)
    }

    /// Among several kernels, only advice is shown. Of a run, the advisor gives that, since it knows what it can gain.
    fn view_of(&self, title: String, mut finding: Finding, is_build: bool, kernels: usize) -> Option<View> {
        if !is_build {
            finding.kind = FindingKind::Note;
        }
        if kernels > 1 {
            let rank = finding.kernel.as_ref().filter(|_| finding.kind == FindingKind::Advice)?.rank;
            let words: Vec<_> = self.workload.arguments(true).iter().map(|word| shell_word(word)).collect();
            finding.command = Some(format!("rpc analyze {} -k {rank} --plugin {NAME}", words.join(" ")));
        }
        Some(View::new(NAME, title, SECTION, Body::Finding(finding)))
    }
}

fn no_code() -> View {
    let detail = "Name the program, library or Triton cache that it ran, with --code PATH.";
    let finding = Finding::new("no-code", FindingKind::Note, detail);
    View::new(NAME, "The code of these kernels is not at hand", SECTION, Body::Finding(finding))
}
