//! The `pc-sampling` analysis. `docs/guide/pc-sampling.md` says what its numbers mean.
//!
//! `hottest` keeps the top lines and instructions of the kernels, `tables` shows those, and `listing` sets one kernel's
//! source beside its instructions. `findings` says what to try.

mod findings;
mod hottest;
mod listing;
mod tables;
#[cfg(test)]
mod tests;

use rpc_plugin_api::analyses::{KernelScope, Needs, Outcome, Scope};
use rpc_plugin_api::samples::{Function, Tally};
use rpc_plugin_api::views::{Body, Finding, FindingKind, View};
use rpc_plugin_api::{Analysis, Options, Result, Session, Workload};
use rpc_sampled_code::{ANALYSIS, Measures, Sources, hottest_kernels, instructions};

use hottest::Hottest;
use tables::Tables;

const SECTION: &str = "PC Sampling";

pub struct PcSampling;

rpc_plugin_api::export_analysis!(PcSampling);

impl Analysis for PcSampling {
    fn needs(_: &Session, _: &Options) -> Result<Needs> {
        Ok(Needs { pc_samples: true, ..Needs::of_metrics(Vec::new()) })
    }

    fn analyze(session: &Session, scope: Scope, options: &Options) -> Result<Outcome> {
        let (position, kernel) = match scope {
            Scope::Workload(workload) => (workload, None),
            Scope::Kernel(KernelScope { workload, kernel }) => (workload, Some(kernel)),
            Scope::Session => return Err("it is of one workload".into()),
        };
        let workloads = session.workloads();
        let workload = workloads.get(position as usize).ok_or("there is no such workload")?;
        let rows = match options.integer("rows").unwrap_or(0) {
            0 => usize::MAX,
            rows @ 1.. => usize::try_from(rows).unwrap_or(usize::MAX),
            rows => return Err(format!("{ANALYSIS}.rows is {rows}, but it counts rows. Pass 0 or more.")),
        };
        let Some(measures) = Measures::of(workload) else {
            return Ok(Vec::from_iter(kernel.is_none().then(not_sampled)).into());
        };
        let (sources, by_offset) = (Sources::of(workload), options.text("sorting-type") == Some("offset"));
        let subject = Subject { workload, measures: &measures, sources: &sources, rows, by_offset };
        let mut views = match kernel {
            _ if session.is_summary_only() => Vec::new(),
            Some(rank) => subject.of_kernel(rank),
            None => subject.of_all_kernels(),
        };
        if kernel.is_none() {
            views.extend(findings::findings(workload));
        }
        Ok(views.into())
    }
}

struct Subject<'a> {
    workload: &'a Workload,
    measures: &'a Measures,
    sources: &'a Sources<'a>,
    rows: usize,
    by_offset: bool,
}

impl Subject<'_> {
    fn of_all_kernels(&self) -> Vec<View> {
        let sampled = hottest_kernels(self.workload);
        let total: Tally = sampled.iter().map(|kernel| &kernel.tally).sum();
        let kernels = self.workload.kernels();
        let tables = Tables { subject: self, kernels: &kernels, total: &total };
        let (mut views, mut hottest) = (vec![tables.of_kernels(&sampled)], Hottest::new(self.rows));
        let mut top_listing = None;
        for kernel in &sampled {
            if !hottest.has_room_for(kernel.tally.count) {
                break;
            }
            let functions = self.workload.sampled_code(kernel.kernel);
            hottest.add(kernel.kernel, &functions);
            top_listing.get_or_insert_with(|| self.listing(kernel.kernel, &functions));
        }
        views.extend(tables.of_code(hottest));
        let hint = "This is the kernel with the most samples. Select another (-k) for its listing.";
        top_listing.iter_mut().filter(|_| sampled.len() > 1).for_each(|view| view.notes.push(hint.into()));
        views.extend(top_listing);
        views
    }

    fn of_kernel(&self, rank: u32) -> Vec<View> {
        let functions = self.workload.sampled_code(rank);
        if functions.is_empty() {
            return Vec::new();
        }
        let total: Tally = instructions(&functions).filter_map(|instruction| instruction.tally.as_ref()).sum();
        let mut hottest = Hottest::new(self.rows);
        hottest.add(rank, &functions);
        let mut views = Tables { subject: self, kernels: &[], total: &total }.of_code(hottest);
        views.push(self.listing(rank, &functions));
        views
    }

    fn listing(&self, rank: u32, functions: &[Function]) -> View {
        let name = self.workload.kernel(rank).map(|kernel| kernel.short_name).unwrap_or_default();
        listing::view(self, &name, functions)
    }
}

fn not_sampled() -> View {
    let detail = "It was recorded without PC sampling, or merged from shards, which keep no samples.";
    let command = Some("rpc profile --name NAME --pc-sampling -- APPLICATION".into());
    let finding = Finding { command, ..Finding::new("no-samples", FindingKind::Note, detail) };
    View::new(ANALYSIS, "This workload has no PC samples", SECTION, Body::Finding(finding))
}
