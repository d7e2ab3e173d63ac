//! Gives a process's runs the events in the tables beside them: those of rocprofv3, the `*_regions_trace.csv` of
//! `rocpd convert`, and the ranges of ROCm Compute Profiler's operator tracing.
//!
//! The tables of dispatches are read a second time for their correlation ids, so that they cost nothing elsewhere.

use std::collections::BTreeMap;
use std::path::Path;

use rpc_model::timeline::Category;
use rpc_model::{InputError, Note, listed};
use rustc_hash::FxHashMap;

use super::tables::{Link, Processes, read_calls, read_copies, read_links, times_of};
use super::{Events, Launched, left_out};
use crate::Source;
use crate::csv::Table;
use crate::files::names::{file_name, plain_name};
use crate::passes::Run;

const MARKERS: &str = "marker_api_trace.csv";
const REGIONS: &str = "regions_trace.csv";
const COPIES: &str = "memory_copy_trace.csv";
/// How the names of the tables of calls end, and what their rows are.
const CALLS: [(&str, Category); 4] = [
    (MARKERS, Category::Range),
    ("hip_api_trace.csv", Category::RuntimeCall),
    ("hsa_api_trace.csv", Category::RuntimeCall),
    ("rccl_api_trace.csv", Category::CollectiveCall),
];
const PROCESS_COLUMNS: [&[&str]; 2] = [&["guid"], &["processid", "pid"]];

/// The files that one run of the profiler wrote.
struct Files<'a> {
    calls: Vec<(&'a Path, Category)>,
    copies: Option<&'a Path>,
    dispatches: Vec<&'a Path>,
    /// The runs have the ids that these files give their dispatches.
    same_ids: bool,
    /// The GPU behind an agent's id.
    gpu_of: &'a (dyn Fn(u32) -> Option<u32> + Sync),
}

/// Adds the events beside rocprofv3's tables of dispatches, whose names start with `prefix`.
pub fn attach_beside(
    runs: &mut [&mut Run],
    folder: &Source,
    prefix: &str,
    dispatches: Vec<&Path>,
    gpu_of: &(dyn Fn(u32) -> Option<u32> + Sync),
) {
    let file = |ending: &str| folder.file(format!("{prefix}_{ending}").trim_start_matches('_'));
    let mut calls: Vec<_> =
        CALLS.into_iter().filter_map(|(ending, category)| Some((file(ending)?, category))).collect();
    // The table of regions holds what all the others do.
    if let Some(regions) = file(REGIONS).filter(|_| file(MARKERS).is_none()) {
        calls = vec![(regions, Category::Range)];
    }
    Files { calls, copies: file(COPIES), dispatches, same_ids: true, gpu_of }.attach(runs);
}

/// Adds each pass's ranges in a workload of ROCm Compute Profiler, which numbers its dispatches anew.
pub fn attach_in_workload(runs: &mut [Run], folder: &Source) {
    let mut runs: Vec<_> = runs.iter_mut().filter(|run| run.timeline.is_empty()).collect();
    for markers in folder.files_named(|name| name.ends_with(MARKERS)) {
        let name = plain_name(markers);
        let stem = name.trim_end_matches(MARKERS);
        let pass = stem.trim_start_matches("ml_api_trace_").trim_start_matches("torch_trace_").trim_end_matches('_');
        let own = folder.file(&format!("{stem}counter_collection.csv"));
        let dispatches = own.or(folder.file(&format!("results_{pass}.csv"))).into_iter().collect();
        let calls = vec![(markers, Category::Range)];
        Files { calls, copies: None, dispatches, same_ids: false, gpu_of: &Some }.attach(&mut runs);
    }
}

impl Files<'_> {
    fn attach(&self, runs: &mut [&mut Run]) {
        if (!self.calls.is_empty() || self.copies.is_some())
            && runs.iter().any(|run| !run.dispatches.is_empty())
            && let Err(error) = self.try_to_attach(runs)
        {
            runs[0].notes.push(left_out(&error));
        }
    }

    fn try_to_attach(&self, runs: &mut [&mut Run]) -> Result<(), InputError> {
        let open = |file: &&Path| Table::with_column(file, "Correlation_Id", &["correlationid"]);
        let of_calls = self.calls.iter().map(|(file, _)| Table::with_column(file, "Function", &["function"]));
        let mut of_calls = of_calls.collect::<Result<Vec<_>, _>>()?;
        let mut of_copies = self.copies.as_ref().map(open).transpose()?;
        let mut of_dispatches = self.dispatches.iter().map(open).collect::<Result<Vec<_>, _>>()?;
        let all = || of_dispatches.iter().chain(&of_calls).chain(&of_copies);
        let is_shared = |keys: &&[&str]| all().all(|table| table.header.position(keys).is_some());
        let process_keys = PROCESS_COLUMNS.into_iter().find(is_shared).unwrap_or_default();

        let mut processes = Processes::new();
        for (table, (_, usual)) in of_calls.iter_mut().zip(&self.calls) {
            read_calls(table, *usual, process_keys, &mut processes)?;
            runs[0].notes.extend(table.warnings());
        }
        if let Some(table) = &mut of_copies {
            read_copies(table, self.gpu_of, process_keys, &mut processes)?;
            runs[0].notes.extend(table.warnings());
        }
        if processes.values().all(Events::is_empty) {
            return Ok(());
        }
        let mut links = Vec::new();
        for table in &mut of_dispatches {
            read_links(table, process_keys, &mut links)?;
        }
        let rows = Rows::of(runs, self.same_ids && links.iter().all(|link| link.id.is_some()));
        let mut launched = BTreeMap::<_, Vec<Launched>>::new();
        for link in links {
            if let Some(&(run, row)) = rows.find(&link) {
                launched.entry((link.process, run)).or_default().push(Launched { row, correlation: link.correlation });
            }
        }
        if launched.is_empty() {
            runs[0].notes.push(Note::warning(format!(
                "The records in {} are left out: no table beside them gives the correlation ids of this recording's \
                 dispatches. Copy the *_counter_collection.csv of the same run here.",
                listed(self.calls.iter().map(|(file, _)| *file).chain(self.copies).map(file_name), 5)
            )));
        }
        for ((process, run), launched) in launched {
            if let Some(events) = processes.remove(&process) {
                events.attach(runs[run], &launched);
            }
        }
        Ok(())
    }
}

/// Each dispatch's run and row.
enum Rows {
    ById(FxHashMap<u64, (usize, u32)>),
    ByTimes(FxHashMap<(u64, u64), (usize, u32)>),
}

impl Rows {
    fn of(runs: &[&mut Run], same_ids: bool) -> Self {
        let all = || (0..runs.len()).flat_map(|run| (0..runs[run].dispatches.len()).map(move |row| (run, row)));
        if same_ids {
            let by_id: FxHashMap<_, _> =
                all().map(|(run, row)| (runs[run].dispatches.id(row).0, (run, row as u32))).collect();
            if by_id.len() == all().count() {
                return Self::ById(by_id);
            }
        }
        let timed = |(run, row): (usize, usize)| Some((times_of(runs[run].dispatches.timing(row))?, (run, row as u32)));
        Self::ByTimes(all().filter_map(timed).collect())
    }

    fn find(&self, link: &Link) -> Option<&(usize, u32)> {
        match self {
            Self::ById(rows) => rows.get(&link.id?),
            Self::ByTimes(rows) => rows.get(&link.times?),
        }
    }
}
