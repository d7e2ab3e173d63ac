//! The workload folders of Omniperf and ROCm Compute Profiler, of every generation.

mod accumulators;
mod pc_sampling;
mod per_process;
mod profiling_config;
mod timestamps;

use std::path::Path;

use rpc_model::{InputError, Note, Workload};

use super::rocpd;
use crate::broken_files::{BrokenFiles, LOST_PROCESS};
use crate::dispatch_csv::{self, Reading};
use crate::files::names::{file_name, plain_name};
use crate::machine::{roofline, sysinfo};
use crate::passes::{Durations, ProcessKey, Repeats, Run, join};
use crate::traces::Traced;
use crate::{Importer, Scope, Source, parallel, unanalysed_files};

inventory::submit! {
    Importer { name: "a workload folder of ROCm Compute Profiler or Omniperf", scope: Scope::Folder, recognizes, read }
}

const JOINED: &str = "pmc_perf.csv";
const SYSINFO: &str = "sysinfo.csv";
const LONG_FORM: &str = "rocprof-compute workload, long form";
const READING: Reading = Reading { repeats: Repeats::Replace, lazily: true };

fn recognizes(source: &Source) -> bool {
    match source.is_folder {
        true => source.file(SYSINFO).or(source.file(JOINED)).is_some() || per_process::is_present(source),
        false => [JOINED, SYSINFO].contains(&plain_name(&source.path).as_str()),
    }
}

fn read(source: &Source) -> Result<Workload, InputError> {
    if !source.is_folder {
        return read(&Source::holding(&source.path)?);
    }
    let mut notes = Vec::new();
    let machine = source.file(SYSINFO).map(|file| sysinfo::read(file, &mut notes)).transpose()?;
    let Recording { mut format, mut runs, mut durations } = recording(source)?;
    crate::events::csv::attach_in_workload(&mut runs, source);
    match (runs.iter_mut().find(|run| !run.dispatches.is_empty()), pc_sampling::read(source)) {
        (_, Ok(None)) => {}
        (Some(first), Ok(Some(sampled))) => first.adopt_samples(sampled),
        (Some(first), Err(error)) => first.notes.push(Note::warning(format!("The PC samples are left out. {error}"))),
        (None, sampled) => {
            runs.extend(sampled?);
            (format, durations) = ("rocprof-compute workload, PC samples", Durations::MedianOfPasses);
        }
    }
    let had_files = !runs.is_empty();
    let mut workload = join(&source.path, format, runs, durations)?.ok_or_else(|| no_dispatch(had_files))?;
    workload.notes.append(&mut notes);
    match machine {
        Some(machine) => workload.machine = machine,
        None => workload.notes.push(Note::warning(format!(
            "{SYSINFO} is missing, so the GPU is unknown. Copy it here from the workload."
        ))),
    }
    workload.notes.extend(unanalysed_files::among(source.files_named(|_| true)));
    roofline::add_to(&mut workload, source.file("roofline.csv"));
    if let Some(Err(error)) =
        source.file("profiling_config.yaml").map(|file| profiling_config::read(file, &mut workload))
    {
        workload.notes.push(Note::warning(format!("All blocks are shown, profiled or not. {error}")));
    }
    Ok(workload)
}

struct Recording {
    format: &'static str,
    runs: Vec<Run>,
    durations: Durations,
}

fn recording(source: &Source) -> Result<Recording, InputError> {
    let of_passes = |format, mut runs: Vec<Run>| {
        runs.iter_mut().for_each(accumulators::name);
        Ok(Recording { format, runs, durations: Durations::MedianOfPasses })
    };
    if per_process::is_present(source) {
        return of_passes("rocprof-compute workload, files for each process", per_process::read(source)?);
    }
    let tables = |prefix: &str| source.files_named(|name| name.starts_with(prefix) && is_pass_table(name));
    let joined = source.file(JOINED);
    let results = tables("results_");
    // An analysis by newer releases leaves a joined file beside the passes, which know more.
    if !results.is_empty() {
        return of_passes(LONG_FORM, with_indexed_gpus(read_passes(&results)?));
    }
    let databases = source.files_named(|name| name.ends_with(".db"));
    if joined.is_none() && tables("pmc_perf_").is_empty() && databases.iter().any(|file| rocpd::is_rocpd(file)) {
        return of_passes("rocprof-compute workload, rocpd databases", read_databases(&databases)?);
    }
    if let Some(table) = joined.map(dispatch_csv::open).transpose()?.filter(|table| table.header.has("countername")) {
        return of_passes(LONG_FORM, with_indexed_gpus(dispatch_csv::read_table(table, READING)?));
    }
    let timestamps = source.file("timestamps.csv");
    let counted = joined.map_or_else(|| tables("pmc_perf_"), |joined| vec![joined]);
    let mut runs = read_passes(&[counted, tables("sq_"), Vec::from_iter(timestamps)].concat())?;
    let timed = timestamps.and_then(|_| runs.pop());
    if joined.is_some() && runs[0].dispatches.is_empty() {
        runs.truncate(1);
        return Ok(Recording { format: "", runs, durations: Durations::FirstRun });
    }
    runs.iter_mut().for_each(accumulators::name);
    accumulators::drop_joined_copies(&mut runs);
    let mut durations = if joined.is_some() { Durations::FirstRun } else { Durations::MedianOfPasses };
    if timed.is_some_and(|timed| timestamps::apply(timed, &mut runs)) {
        durations = Durations::FirstRun;
    }
    let format = if joined.is_some() {
        "rocprof-compute workload, wide form"
    } else {
        "rocprof-compute workload, separate passes"
    };
    Ok(Recording { format, runs, durations })
}

/// The traces that `--hip-trace` and its like leave beside a pass are not passes.
fn is_pass_table(name: &str) -> bool {
    name.ends_with(".csv")
        && !["_trace.csv", "stats.csv", "_agent_info.csv"].iter().any(|ending| name.ends_with(ending))
}

/// A pass that is damaged, or was killed before it wrote anything, costs only its own counters. A joined file is all
/// passes, so it must be whole.
fn read_passes(files: &[&Path]) -> Result<Vec<Run>, InputError> {
    let sizes: Vec<_> = files.iter().map(|file| file.metadata().map_or(0, |found| found.len())).collect();
    // A large file keeps all cores busy by itself, and has a progress bar of its own.
    let is_rest_small = sizes.iter().skip(1).all(|&bytes| parallel::threads_for(bytes) == 1);
    let threads = if is_rest_small { parallel::threads_for(sizes.iter().sum()).min(files.len()) } else { 1 };
    let read = |file: &Path| match crate::files::text::first_bytes(file, 1)?.is_empty() {
        true => Ok(vec![Run::new(file)]),
        false => dispatch_csv::read(file, READING),
    };
    let (mut runs, mut broken_files, mut files) = (Vec::new(), BrokenFiles::default(), files.iter().copied());
    let take = |(file, read): (&Path, Result<Vec<Run>, InputError>)| {
        let read = if plain_name(file) == JOINED { Some(read?) } else { broken_files.unless_broken(read) };
        runs.extend(read.unwrap_or_else(|| vec![Run::new(file)]));
        Ok(())
    };
    parallel::in_order(threads, |()| Ok(files.next()), |(), file| Ok((file, read(file))), take)?;
    broken_files.warn_in(&mut runs, "One pass is left out.")?;
    Ok(runs)
}

/// A database is named for its pass, and for its process where the pass had several.
fn read_databases(files: &[&Path]) -> Result<Vec<Run>, InputError> {
    let (mut passes, mut broken_files, mut broken) = (Vec::<Run>::new(), BrokenFiles::default(), Vec::new());
    // A whole database of another kind is some other program's, but one that is damaged may have been a pass.
    for file in files.iter().filter(|file| rocpd::is_rocpd(file) || !crate::files::sqlite::has_its_length(file)) {
        let Some(traces) = broken_files.unless_broken(rocpd::traces(file)) else {
            broken.push(file_name(file));
            continue;
        };
        for Traced { mut run, .. } in traces {
            let pid = run.names.processes().first().and_then(|process| process.pid);
            run.name = run.name.replace(&format!("_{}.", pid.unwrap_or(u64::MAX)), ".");
            run.add_to(&mut passes);
        }
    }
    for (pass, pid) in broken.iter().filter_map(|name| name.strip_suffix(".db")?.rsplit_once('_')) {
        if let Some(pass) = passes.iter_mut().find(|run| run.name.strip_suffix(".db") == Some(pass)) {
            pass.lost.push(ProcessKey { pid: pid.parse().ok(), ..ProcessKey::default() });
        }
    }
    broken_files.warn_in(&mut passes, LOST_PROCESS)?;
    Ok(passes)
}

/// The long form records node ids, and its users know the GPUs by their order.
fn with_indexed_gpus(mut runs: Vec<Run>) -> Vec<Run> {
    for run in &mut runs {
        let gpus = run.gpus();
        run.dispatches.change_launches(|launch| {
            launch.gpu = launch.gpu.map(|gpu| gpus.partition_point(|&lower| lower < gpu) as u32)
        });
    }
    runs
}

fn no_dispatch(had_files: bool) -> InputError {
    match had_files {
        true => InputError::new(
            "no dispatch was recorded: the application launched no kernel, or the kernel or dispatch filter matched none",
            "Profile again without the filter.",
        ),
        false => InputError::new(
            "no dispatch was recorded: there is no pmc_perf.csv or other file of results, as when the application fails",
            "See log.txt there if it exists, check that the application runs, and profile again.",
        ),
    }
}
