//! The traces of PyTorch's profiler, plain or gzipped: one file, or a folder with one for each rank.
//!
//! A trace is read as a stream, since it can be gigabytes on one line. Its `metadata` can hold the process's whole
//! environment, secrets included, and is passed over.

mod devices;
mod document;
mod event;
mod trace;

use std::cell::RefCell;
use std::io::{BufReader, Read};
use std::ops::Range;
use std::path::{Path, PathBuf};

use rpc_model::{InputError, Note, Workload, listed};
use serde::de::DeserializeSeed;
use serde_json::error::Category;

use self::document::Document;
use self::trace::{Job, RankTrace, Trace};
use super::rocprof_folder;
use crate::broken_files::BrokenFiles;
use crate::files::json::{self, Bounded};
use crate::files::json_feed::{Feed, Shared};
use crate::files::names::{file_name, plain_name};
use crate::files::text::{Text, first_bytes};
use crate::passes::{Durations, join};
use crate::rank_subset::RankSubset;
use crate::traces::cut_before_dispatches;
use crate::{Importer, Scope, Source, notes};

inventory::submit! {
    Importer { name: "a trace of PyTorch's profiler", scope: Scope::Marked, recognizes: is_trace_file, read: read_file }
}

inventory::submit! {
    Importer {
        name: "a folder with a PyTorch trace for each rank",
        scope: Scope::LooseFiles,
        recognizes: is_trace_folder,
        read: read_folder,
    }
}

const FORMAT: &str = "PyTorch trace";
const HEAD_BYTES: usize = 1 << 20;
const REMEDY: &str = "Pass the file as PyTorch's profiler wrote it.";

/// Many programs write Chrome's trace format. PyTorch's has its own keys before the events, or else among the first.
fn is_trace(path: &Path) -> bool {
    let is_object = first_bytes(path, 512).is_ok_and(|start| {
        let mut start = start.as_slice();
        json::skip_preamble(&mut start).is_ok() && start.trim_ascii_start().starts_with(b"{")
    });
    let head = if is_object { first_bytes(path, HEAD_BYTES).unwrap_or_default() } else { Vec::new() };
    let holds = |key: &str| memchr::memmem::find(&head, format!("\"{key}\"").as_bytes()).is_some();
    plain_name(path).ends_with(".pt.trace.json")
        || holds("schemaVersion") && holds("deviceProperties")
        || holds("traceEvents") && ["External id", "cpu_op", "python_function", "cuda_runtime"].into_iter().any(holds)
}

fn is_trace_file(source: &Source) -> bool {
    !source.head.is_empty() && is_trace(&source.path)
}

fn traces_in(source: &Source) -> Result<Vec<PathBuf>, InputError> {
    let own = |folder: &Source| {
        let files = folder.files_named(|name| name.ends_with(".json"));
        files.into_iter().filter(|file| is_trace(file)).map(Path::to_owned).collect::<Vec<_>>()
    };
    let mut files = own(source);
    source.descend(|folder| {
        files.extend(own(folder));
        true
    })?;
    Ok(files)
}

pub(super) fn is_trace_folder(source: &Source) -> bool {
    source.is_folder && !rocprof_folder::recognizes(source) && traces_in(source).is_ok_and(|files| !files.is_empty())
}

fn read_file(source: &Source) -> Result<Workload, InputError> {
    assemble(&source.path, vec![read_trace(&source.path)?], true)
}

fn read_folder(source: &Source) -> Result<Workload, InputError> {
    let mut broken = BrokenFiles::default();
    let traces: Vec<_> = traces_in(source)?.iter().filter_map(|file| broken.unless_broken(read_trace(file))).collect();
    let has_kernels = traces.iter().any(|trace| !trace.run.dispatches.is_empty());
    let notes = broken.into_notes(has_kernels, "One trace is left out.")?;
    let mut workload = assemble(&source.path, traces, true)?;
    workload.notes.extend(notes);
    Ok(workload)
}

/// Reads the traces that `choose` picks, given how many the folder holds. None if it holds none.
pub fn open_rank_subset(path: &Path, choose: impl Fn(usize) -> Range<usize>) -> Result<Option<RankSubset>, InputError> {
    let files = traces_in(&Source::new(path)?)?;
    if files.is_empty() {
        return Ok(None);
    }
    let traces = files[choose(files.len())].iter().map(|file| read_trace(file)).collect::<Result<Vec<_>, _>>()?;
    let mut jobs = Vec::new();
    for trace in traces.iter().filter(|trace| !trace.run.dispatches.is_empty()) {
        let cause = format!("{} has no distributedInfo, so it is no rank of a job", trace.run.name);
        jobs.push(trace.job.ok_or_else(|| InputError::new(cause, "Analyse it without --shard.").in_file(path))?);
    }
    let bytes: u64 = files.iter().filter_map(|file| Some(file.metadata().ok()?.len())).sum();
    Ok(Some(RankSubset {
        job: format!("{} traces, {bytes} bytes", files.len()),
        job_size: jobs.first().and_then(|job| job.world_size),
        ranks: jobs.iter().map(|job| job.rank).collect(),
        workload: (!jobs.is_empty()).then(|| assemble(path, traces, false)).transpose()?,
    }))
}

fn read_trace(path: &Path) -> Result<RankTrace, InputError> {
    let (feed, mut trace) = (RefCell::new(Feed::new(Text::open(path)?)), Trace::new(path));
    let mut repaired = rpc_text::Repaired::new(Shared(&feed));
    let mut stream = BufReader::with_capacity(1 << 16, Bounded::new(&mut repaired));
    let parsed = json::skip_preamble(&mut stream).map_err(serde_json::Error::io).and_then(|()| {
        Document(&mut trace, &feed).deserialize(&mut serde_json::Deserializer::from_reader(&mut stream))?;
        let mut rest = Vec::new();
        stream.take(4096).read_to_end(&mut rest).map_err(serde_json::Error::io)?;
        Ok(rest.contains(&b'{'))
    });
    let was_invalid = repaired.was_invalid;
    let Feed { text, skimmed, failure, .. } = feed.into_inner();
    if let Some(failure) = failure {
        return Err(failure.in_file(path));
    }
    let is_cut_off = match parsed {
        Ok(false) => text.cut_off,
        Ok(true) => {
            let remedy = "Keep each in a file of its own, and pass their folder.";
            return Err(InputError::new("a second document follows the first", remedy).in_file(path));
        }
        Err(error) if error.classify() == Category::Eof => true,
        Err(error) if error.classify() == Category::Io => return Err(text.failure(&error.into())),
        Err(error) => {
            let place = skimmed.place(error.line(), error.column());
            return Err(InputError::new(json::cause(&error), REMEDY).in_file(path).at(place));
        }
    };
    let mut trace = trace.finish(path).map_err(|error| error.in_file(path))?;
    trace.is_cut_off = is_cut_off;
    trace.run.notes.extend(is_cut_off.then(|| notes::cut_off(path)));
    trace.run.notes.extend(was_invalid.then(|| notes::invalid_text(path)));
    Ok(trace)
}

fn no_kernels(traces: &[RankTrace]) -> InputError {
    if traces.iter().any(|trace| trace.is_cut_off) {
        return cut_before_dispatches();
    }
    InputError::new(
        "no kernel was recorded, so the trace shows no GPU activity",
        "Give torch.profiler.profile the activity ProfilerActivity.CUDA, which also stands for AMD's GPUs. Check that \
         the profiled steps launch kernels, and that no other profiler runs at the same time.",
    )
}

/// Traces of different runs, or of different steps of one rank, must not be added up.
fn check_ranks(traces: &[RankTrace]) -> Result<(), InputError> {
    let is_other_rank = |pair: &[RankTrace]| match (pair[0].job, pair[1].job) {
        (Some(first), Some(second)) => first.rank != second.rank && first.world_size == second.world_size,
        _ => false,
    };
    if traces.windows(2).all(is_other_rank) {
        return Ok(());
    }
    let names = listed(traces.iter().map(|trace| &trace.run.name), 10);
    let cause = format!("it holds {} PyTorch traces that are not one for each rank of a job: {names}", traces.len());
    Err(InputError::new(cause, "Pass one of them, or a folder with one trace of each rank."))
}

fn absent_ranks(Job { rank, world_size }: Job, count: usize) -> Option<Note> {
    let size = world_size.filter(|&size| size as usize > count)?;
    Some(match count {
        1 => Note::info(format!(
            "This is rank {rank} of {size}. To compare the ranks, pass the folder of all their traces."
        )),
        _ => Note::warning(format!("Only {count} of the job's {size} ranks are here.")),
    })
}

/// `is_whole_input` is false if other processes read the other ranks.
fn assemble(path: &Path, traces: Vec<RankTrace>, is_whole_input: bool) -> Result<Workload, InputError> {
    let (mut traces, idle): (Vec<_>, Vec<_>) = traces.into_iter().partition(|trace| !trace.run.dispatches.is_empty());
    traces.sort_by_key(|trace| trace.job.map(|job| job.rank));
    check_ranks(&traces)?;
    let Some(first) = traces.first() else { return Err(no_kernels(&idle)) };

    let mut notes = Vec::new();
    if !idle.is_empty() {
        let names = listed(idle.iter().map(|trace| &trace.run.name), 5);
        notes.push(Note::warning(format!("These traces hold no kernel, and are left out: {names}.")));
    }
    notes.extend(first.job.filter(|_| is_whole_input).and_then(|job| absent_ranks(job, traces.len())));
    if let Some(other) = traces.iter().find(|trace| trace.base_ns.zip(first.base_ns).is_some_and(|(a, b)| a != b)) {
        let (own, other) = (&first.run.name, &other.run.name);
        notes.push(Note::warning(format!(
            "{own} and {other} count from different times, so do not compare their timestamps."
        )));
    }
    if let Some(other) = traces.iter().find(|trace| trace.machine.arch() != first.machine.arch()) {
        let (own, other) = (&first.run.name, &other.run.name);
        notes.push(Note::warning(format!(
            "{own} and {other} ran on different GPUs. The machine's facts are those of the first."
        )));
    }

    let mut traces = traces.into_iter();
    let RankTrace { mut run, machine, .. } = traces.next().ok_or_else(|| no_kernels(&idle))?;
    traces.for_each(|trace| run.append(trace.run));
    run.name = file_name(path);
    let mut workload = join(path, FORMAT, vec![run], Durations::MedianOfPasses)?.ok_or_else(|| no_kernels(&idle))?;
    workload.machine = machine;
    // Every rank's trace has the same kinds of events that are not read.
    workload.notes.dedup();
    workload.notes.splice(0..0, notes);
    Ok(workload)
}
