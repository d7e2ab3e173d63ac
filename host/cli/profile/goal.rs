//! What a profile is to measure: the metrics behind `-b`, `--set` and `--plugin`.

use std::sync::Arc;

use rpc_metrics::{BlockId, Blocks, Definitions, Metric};
use rpc_model::pack::MetricSet;
use rpc_model::{InputError, Machine, Workload, closest, listed, printable};
use rpc_query::{Filter, Presentation, Report};
use rpc_runtime::calls::Needs;
use rpc_runtime::{Host, Kind, Request, Session, Subject};

use super::Profile;

#[derive(Default)]
pub struct Goal<'a> {
    /// Those that come first have the first claim to having their counters in one pass.
    pub metrics: Vec<&'a Metric>,
    /// What `rpc analyze` shows by default, in the words of `-b`. Empty for everything.
    pub blocks: Vec<String>,
    /// The names of the pack's benchmarks to run.
    pub benchmarks: Vec<String>,
    pub pc_samples: bool,
    pub needs_ranges: bool,
}

impl<'a> Goal<'a> {
    pub fn new(
        flags: &Profile,
        host: &Arc<Host>,
        definitions: &'a Arc<Definitions>,
        machine: &Machine,
    ) -> Result<Self, InputError> {
        if flags.only_traces() {
            return Ok(Self::default());
        }
        let mut words = flags.blocks.clone();
        for name in &flags.sets {
            words.extend(set_named(definitions, name)?.metrics.iter().cloned());
        }
        if words.is_empty() && flags.plugins.is_empty() && flags.pmc.is_empty() {
            let benchmarks = definitions.pack().benchmarks.iter().map(|benchmark| benchmark.name.clone()).collect();
            return Ok(Self { metrics: everything(definitions), benchmarks, ..Self::default() });
        }
        // An empty list would select everything. Panel 0 prevents that, and needs no counter.
        let mut blocks = crate::stable_names::select(host, definitions, &words)?;
        blocks.ids.push(BlockId::of_panel(0));
        let mut metrics = definitions.selected_metrics(&blocks);

        let needs = needs_of_plugins(host, definitions, machine, blocks, &flags.plugins)?;
        let asked = needs.iter().flat_map(|needs| &needs.metrics).filter_map(|name| definitions.metric(name));
        metrics.extend(asked);
        let named = flags.plugins.iter().filter_map(|name| host.catalog.find(Kind::Analysis, name));
        words.extend(named.flat_map(|plugin| &plugin.manifest.panels).map(|panel| panel.id.to_string()));
        let pc_samples = needs.iter().any(|needs| needs.pc_samples);
        let needs_ranges = needs.iter().any(|needs| needs.marker_ranges);
        let benchmarks = needs.into_iter().flat_map(|needs| needs.benchmarks).collect();
        Ok(Self {
            metrics,
            benchmarks,
            pc_samples,
            needs_ranges,
            blocks: if words.is_empty() { vec!["0".to_owned()] } else { words },
        })
    }
}

/// The tables of all but the optional panels, and the metrics that only analyses read.
fn everything(definitions: &Definitions) -> Vec<&Metric> {
    definitions.selected_metrics(&Blocks::default()).into_iter().chain(definitions.in_no_table()).collect()
}

fn set_named<'a>(definitions: &'a Definitions, name: &str) -> Result<&'a MetricSet, InputError> {
    let pack = definitions.pack();
    pack.sets.iter().find(|set| set.name == name).ok_or_else(|| {
        let names = || pack.sets.iter().map(|set| set.name.as_str());
        let remedy = match closest(name, names()) {
            Some(closest) => format!("Did you mean `{closest}`?"),
            None => format!("Its sets are {}.", listed(names(), 20)),
        };
        InputError::new(format!("{} has no set `{}`", pack.name, printable(name)), remedy)
    })
}

/// Asks the named plugins, and the analyses whose panels `blocks` selects, about a workload with no dispatches yet.
fn needs_of_plugins(
    host: &Arc<Host>,
    definitions: &Arc<Definitions>,
    machine: &Machine,
    blocks: Blocks,
    names: &[String],
) -> Result<Vec<Needs>, InputError> {
    let workload =
        Workload { machine: machine.clone(), ..Workload::new("", "", Default::default(), Default::default()) };
    let presentation = Presentation::default();
    let settings = crate::output::OutputFlags::default().settings(&presentation);
    let report =
        Report::new(workload.into(), definitions.clone(), &Machine::default(), &Filter::default(), &[], presentation)?;
    let writer = |name: &String| host.catalog.find(Kind::Writer, name).filter(|_| !is_analysis(host, name));
    let analyses = names.iter().filter(|name| writer(name).is_none()).cloned().collect();
    let request = Request { settings, analyses, default_analyses: false, summary_only: false };
    let session = Session::new(host.clone(), vec![Subject { report: report.into(), blocks }], request)?;
    let mut needs = session.needs();
    needs.extend(names.iter().filter_map(writer).filter_map(|writer| session.needs_of_writer(writer)));
    match session.failures().first() {
        Some(failure) => {
            Err(InputError::new(failure.to_string(), "What it needs is unknown, so nothing was profiled."))
        }
        None => Ok(needs),
    }
}

pub fn is_analysis(host: &Host, name: &str) -> bool {
    host.catalog.find(Kind::Analysis, name).is_some()
}
