//! Joins the runs of a workload by identity: process, kernel, launch shape and occurrence.

use std::path::Path;

use rpc_model::timeline::Times;
use rpc_model::{
    Code, CounterColumn, Dispatches, InputError, Nanoseconds, Note, Pass, PassId, Timing, Workload, listed, printable,
};
use rustc_hash::FxHashMap;

use super::counters::{JoinedCounters, JoinedRun};
use super::matching::{identical_rows, number_processes};
use super::{ABSENT, Run};

/// Where the workload's durations come from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Durations {
    MedianOfPasses,
    /// The first run came already joined.
    FirstRun,
}

/// The first run that has dispatches gives the workload its dispatches and their ids. None if no run has any.
pub fn join(
    path: &Path,
    format: &str,
    mut runs: Vec<Run>,
    durations: Durations,
) -> Result<Option<Workload>, InputError> {
    if let Some(run) = runs.iter().find(|run| run.dispatches.len() >= ABSENT as usize) {
        return Err(InputError::new(
            format!("{} has more than 4 billion dispatches", run.name),
            "Profile a shorter run.",
        ));
    }
    super::tell_apart(&mut runs);
    super::lost::keep_places(&mut runs);
    let vetted = runs.into_iter().map(|mut run| {
        number_processes(&mut run);
        (run.vet(), run)
    });
    let (runs, mut empty): (Vec<_>, Vec<_>) = vetted.partition(|(_, run)| !run.dispatches.is_empty());
    let (former_rows, mut runs): (Vec<_>, Vec<Run>) = runs.into_iter().unzip();
    if runs.is_empty() {
        return Ok(None);
    }
    let mut notes: Vec<Note> = runs
        .iter_mut()
        .chain(empty.iter_mut().map(|(_, run)| run))
        .flat_map(|run| std::mem::take(&mut run.notes))
        .collect();
    if !empty.is_empty() {
        let names = listed(empty.iter().map(|(_, run)| &run.name), 5);
        notes.push(Note::warning(format!("No dispatch was recorded in {names}, so what needs their counters is N/A.")));
    }
    let count = runs[0].dispatches.len();
    let counted_rows = if runs[0].columns.is_empty() { 0 } else { count as u32 };
    let mut rows = vec![(0..counted_rows).collect()];
    rows.extend(runs[1..].iter().map(|run| identical_rows(&runs[0], run)));
    notes.extend(mismatch_note(&runs, &rows));
    let mut code = Code::default();
    let samples = joined_samples(&mut runs, &rows, &mut code);
    let mut timelines = super::timelines::of_all_passes(&mut runs, &rows);
    if durations == Durations::FirstRun {
        timelines[0].times = Times::Joined;
    }

    let mut passes: Vec<Pass> = runs.iter().map(|run| Pass { name: run.name.clone(), ..Pass::default() }).collect();
    let mut dispatches = std::mem::take(&mut runs[0].dispatches);
    let takes_medians = runs.len() > 1 && durations == Durations::MedianOfPasses;
    let long_first_durations = takes_medians.then(|| long_durations(&dispatches));
    if runs.len() > 1 {
        merge_rows(&mut dispatches, &runs, &rows, durations, &mut passes);
    }
    let names = std::mem::take(&mut runs[0].names);
    let mut counters = JoinedCounters { dispatch_count: count, ..JoinedCounters::default() };
    for (number, ((run, mut rows), former)) in runs.into_iter().zip(rows).zip(former_rows).enumerate() {
        // The counters have stayed where they were read.
        if let Some(former) = former {
            rows.iter_mut().filter(|row| **row != ABSENT).for_each(|row| *row = former[*row as usize]);
        }
        let mut pass_of_copy = FxHashMap::default();
        for column in run.columns {
            let pass = column.copy.map_or(number, |copy| {
                *pass_of_copy.entry(copy).or_insert_with(|| {
                    passes.push(Pass { name: format!("{}, pass {copy}", run.name), ..Pass::default() });
                    passes.len() - 1
                })
            });
            counters.columns.push(CounterColumn { counter: column.counter, pass: PassId(pass as u32) });
            counters.origins.push((number, column.key));
        }
        counters.runs.push(JoinedRun { values: run.values, rows });
    }
    let processes: Vec<_> = (0..names.processes().len().max(1)).map(|number| names.shown_process(number)).collect();
    let mut workload = Workload::new(path, format, names.kernels, dispatches);
    (workload.processes, workload.timelines) = (processes, timelines);
    workload.long_first_durations = long_first_durations;
    (workload.passes, workload.notes, workload.counters) = (passes, notes, Box::new(counters));
    (workload.samples, workload.code) = (samples, code);
    super::thinning::note(&mut workload);
    Ok(Some(workload))
}

/// By row, the durations that a pass would round.
fn long_durations(dispatches: &Dispatches) -> Vec<(u32, u64)> {
    let durations = (0..dispatches.len()).filter_map(|row| Some((row as u32, dispatches.duration(row)?.0 as u64)));
    durations.filter(|&(_, duration)| duration as f32 as u64 != duration).collect()
}

fn joined_samples(runs: &mut [Run], rows: &[Vec<u32>], code: &mut Code) -> Option<rpc_model::Samples> {
    runs.iter().find(|run| run.samples.is_some())?;
    let (kernels, mut samples) = (runs[0].names.kernels.clone(), None);
    for (number, (run, rows)) in runs.iter_mut().zip(rows).enumerate() {
        let taken = run.take_samples((number > 0).then_some(rows.as_slice()), &kernels, code);
        taken.into_iter().for_each(|more| super::sampled::merge(&mut samples, more));
    }
    samples
}

/// Gives each pass its own durations, and each dispatch what the later passes know of it.
fn merge_rows(dispatches: &mut Dispatches, runs: &[Run], rows: &[Vec<u32>], durations: Durations, passes: &mut [Pass]) {
    let mut known = Vec::with_capacity(runs.len());
    for row in 0..dispatches.len() {
        known.clear();
        for (number, ((run, rows), pass)) in runs.iter().zip(rows).zip(passes.iter_mut()).enumerate() {
            let duration = if number == 0 {
                dispatches.duration(row)
            } else if rows[row] == ABSENT {
                None
            } else {
                dispatches.set_counted(row, dispatches.counted(row) || run.dispatches.counted(rows[row] as usize));
                run.dispatches.duration(rows[row] as usize)
            };
            known.extend(duration.map(|duration| duration.0));
            pass.durations_ns.push(duration.map_or(f32::NAN, |duration| duration.0 as f32));
        }
        if durations == Durations::MedianOfPasses && !known.is_empty() {
            known.sort_unstable_by(f64::total_cmp);
            let median = (known[(known.len() - 1) / 2] + known[known.len() / 2]) / 2.0;
            dispatches.set_timing(row, Timing { duration: Some(Nanoseconds(median)), ..dispatches.timing(row) });
        }
    }
    for (number, pass) in passes.iter_mut().enumerate() {
        if number == 0 && durations == Durations::FirstRun || pass.durations_ns.iter().all(|duration| duration.is_nan())
        {
            pass.durations_ns = Vec::new();
        }
    }
}

fn mismatch_note(runs: &[Run], rows: &[Vec<u32>]) -> Option<Note> {
    let first = &runs[0];
    let (mut differences, mut kernels) = (Vec::new(), std::collections::BTreeSet::new());
    for (run, rows) in runs.iter().zip(rows).skip(1) {
        let mut unmatched = vec![true; run.dispatches.len()];
        let mut lacking = 0;
        for (row, &own) in rows.iter().enumerate() {
            if own == ABSENT {
                lacking += 1;
                kernels.insert(first.names.kernels.name(first.dispatches.launch(row).kernel));
            } else {
                unmatched[own as usize] = false;
            }
        }
        let others = (0..unmatched.len()).filter(|&row| unmatched[row]);
        kernels.extend(others.map(|row| run.names.kernels.name(run.dispatches.launch(row).kernel)));
        match (lacking, run.dispatches.len() + lacking - rows.len()) {
            (0, 0) => {}
            (0, extra) => differences.push(format!("{} has {extra} more", run.name)),
            (_, 0) => differences.push(format!("{} lacks {lacking}", run.name)),
            (_, extra) => differences.push(format!("{} lacks {lacking} and has {extra} others", run.name)),
        }
    }
    (!differences.is_empty()).then(|| {
        Note::warning(format!(
            "The passes did not launch the same kernels. Beside the {} dispatches of {}, {}. A dispatch has no \
             counters from a pass that lacks it, and those that the first pass lacks are left out. Kernels: {}.",
            first.dispatches.len(),
            first.name,
            listed(differences, 5),
            listed(kernels.into_iter().map(printable), 2),
        ))
    })
}
