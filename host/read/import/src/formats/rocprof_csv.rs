//! One CSV file of rocprof 1, rocprofv2 or rocprofv3: a kernel trace, counters, PC samples or kernel statistics.

use std::path::Path;

use rpc_model::timeline::Times;
use rpc_model::{InputError, Workload};

use crate::csv::{Header, Table};
use crate::dispatch_csv::{self, KERNEL_NAME, Reading};
use crate::files::names::{plain_name, process_prefix};
use crate::passes::{Repeats, Run};
use crate::traces::{Agents, Traced, Traces, stats};
use crate::{Importer, Scope, Source, samples};

inventory::submit! {
    Importer { name: "a CSV file of rocprof or rocprofv3", scope: Scope::LooseFiles, recognizes, read }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Content {
    Dispatches,
    Samples,
    Statistics,
    /// Agents, API calls, copies or markers.
    OtherRecords,
}

impl Content {
    fn of_header(header: &Header) -> Option<Self> {
        let launch = ["starttimestamp", "beginns", "countername", "gridsize", "grd"];
        if header.position(KERNEL_NAME).is_some() && header.position(&launch).is_some() {
            Some(Self::Dispatches)
        } else if samples::csv::is_samples(header) {
            Some(Self::Samples)
        } else if stats::is_stats(header) {
            Some(Self::Statistics)
        } else {
            let is_other = header.has("agenttype")
                || header.has("starttimestamp") && header.position(&["domain", "direction", "operation"]).is_some();
            is_other.then_some(Self::OtherRecords)
        }
    }

    pub fn of(path: &Path) -> Result<Option<Self>, InputError> {
        let table = Table::open(path, |header| Self::of_header(header).is_some())?;
        Ok(table.and_then(|table| match Self::of_header(&table.header)? {
            _ if crate::unanalysed_files::content_of(path).is_some() => Some(Self::OtherRecords),
            Self::Statistics if !stats::is_of_kernels(path) => Some(Self::OtherRecords),
            content => Some(content),
        }))
    }
}

fn recognizes(source: &Source) -> bool {
    !source.head.is_empty() && (plain_name(&source.path).ends_with(".csv") || Content::of(&source.path) != Ok(None))
}

fn read(source: &Source) -> Result<Workload, InputError> {
    let path = source.path.as_path();
    match Content::of(path)? {
        Some(Content::Dispatches) => {
            let folder = Source::holding(path)?;
            let mut traces = traces(path, &folder, true)?;
            add_events(&mut traces, &folder, vec![path]);
            // A trace does not say that counters were collected in the same run.
            if ["counter_collection", "counter_collection_trace"]
                .iter()
                .any(|kind| beside(path, &folder, kind).is_some())
            {
                traces.iter_mut().for_each(|traced| traced.run.timeline.times = Times::Serialised);
            }
            Traces::workload_of(path, "rocprof CSV", traces)
        }
        Some(Content::Samples) => {
            Traces::workload_of(path, "rocprofv3 PC samples", vec![sampled(path, &Source::holding(path)?)?])
        }
        Some(Content::Statistics) => stats::read(path, &[path]),
        Some(Content::OtherRecords) => Err(InputError::new(
            "this file holds no kernel dispatches",
            "Pass the *_kernel_trace.csv or *_counter_collection.csv of the same run, or their folder.",
        )),
        None => Err(InputError::new(
            "no header with the column Kernel_Name and the times, sizes or counters of dispatches",
            "Pass a kernel trace, counters, PC samples or kernel statistics, as rocprof or rocprofv3 wrote them.",
        )),
    }
}

/// The file's runs, with the agents from the file beside it.
pub fn traces(path: &Path, folder: &Source, lazily: bool) -> Result<Vec<Traced>, InputError> {
    let runs = dispatch_csv::read(path, Reading { repeats: Repeats::Add, lazily })?;
    let traced = runs.into_iter().map(|mut run| {
        let agents = agents_beside(path, folder);
        agents.index_gpus(&mut run);
        Traced { run, agents }
    });
    Ok(traced.collect())
}

/// Adds the calls, copies and ranges that lie beside the `files` from which one process's traces were read.
pub fn add_events(traces: &mut [Traced], folder: &Source, files: Vec<&Path>) {
    let agents = traces.first().filter(|traced| traced.run.gpus_are_indexed).map(|traced| traced.agents.clone());
    // The copies' GPUs must have the numbers of the kernels'.
    let gpu_of = |id: u32| agents.as_ref().map_or(Some(id), |agents| agents.index_of_logical(id));
    let mut runs: Vec<_> = traces.iter_mut().map(|traced| &mut traced.run).collect();
    crate::events::csv::attach_beside(&mut runs, folder, &process_prefix(files[0]), files, &gpu_of);
}

/// A file of PC samples, with the kernel trace from the file beside it.
pub fn sampled(path: &Path, folder: &Source) -> Result<Traced, InputError> {
    let trace = beside(path, folder, "kernel_trace").map(|trace| traces(trace, folder, false)).transpose()?;
    let mut traced = match trace.and_then(|traces| traces.into_iter().next()) {
        Some(traced) => traced,
        None => Traced { run: Run::new(path), agents: agents_beside(path, folder) },
    };
    samples::csv::read(path, &mut traced.run)?;
    Ok(traced)
}

/// The same process's file of another kind.
fn beside<'a>(path: &Path, folder: &'a Source, kind: &str) -> Option<&'a Path> {
    folder.file(format!("{}_{kind}.csv", process_prefix(path)).trim_start_matches('_'))
}

fn agents_beside(path: &Path, folder: &Source) -> Agents {
    beside(path, folder, "agent_info").map(Agents::from_csv_or_none).unwrap_or_default()
}
