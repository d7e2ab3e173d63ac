//! Looks over what a run left, so that the user hears of a fault now and not after eleven more passes.

use std::collections::BTreeMap;

use rpc_model::{InputError, printable};
use rpc_tool_protocol::rows::{Column, CounterLayout, CounterValues, Timing};
use rpc_tool_protocol::sampling::Sample;
use rpc_tool_protocol::{Ending, ProblemKind, Process, ReadError, Selection, State, Task};

use crate::System;
use crate::hotspots::nothing_selected;
use crate::system::ASK_DOCTOR;

/// How a run ended, and what its method has noticed beside the tables.
pub(crate) struct Recorded {
    pub ending: Ending,
    /// In whole sentences.
    pub faults: Vec<String>,
    /// Why the run has nothing of what was asked for.
    pub failure: Option<InputError>,
}

/// What ended a process's recording early.
pub(crate) fn fatal_problem(processes: &[Process]) -> Option<&str> {
    let mut problems = processes.iter().flat_map(|process| &process.status.problems);
    problems.find(|problem| problem.kind.ends_recording()).map(|problem| problem.message.as_str())
}

/// Faults that leave the run of use.
pub(crate) fn warnings(processes: &[Process], ending: Ending, cycle_counter: Option<&str>) -> Vec<String> {
    let mut warnings = Vec::new();
    for process @ Process { status, .. } in processes {
        let mild = status.problems.iter().filter(|problem| !problem.kind.ends_recording());
        warnings.extend(mild.map(|problem| problem.message.clone()));
        if status.state == State::Recording && ending == Ending::Exited(0) && status.dispatches > 0 {
            warnings.push(format!(
                "{} ended without its exit handlers (a signal, _exit or exec), so its last dispatches may be missing.",
                printable(&status.program)
            ));
        }
        if let Some(counter) = cycle_counter.filter(|counter| reads_zero(process, counter) == Ok(true)) {
            warnings.push(format!(
                "{counter} reads 0, so the counters cannot be trusted. The GPU's power level is the usual cause. \
                 {ASK_DOCTOR}"
            ));
        }
    }
    warnings
}

/// An application with a ROCm of its own uses that, though the passes were planned with the one that `rpc` found.
pub(crate) fn other_sdk(processes: &[Process], system: &System) -> Option<String> {
    let used = processes.iter().map(|process| process.status.sdk_version).find(|&used| used != system.sdk_version)?;
    Some(format!(
        "The application used its own rocprofiler-sdk {used}, but the profile was planned with {} in {}. Pass \
         --rocm-path with the application's ROCm.",
        system.sdk_version,
        system.rocm.root.display()
    ))
}

/// `expected` has the number of instances that follows from the machine's facts.
pub(crate) fn contradicted_instances(processes: &[Process], expected: &BTreeMap<String, u32>) -> Option<String> {
    let mut layouts = processes.iter().flat_map(|process| process.all::<CounterLayout>().unwrap_or_default());
    layouts.find_map(|layout| {
        expected.iter().find_map(|(counter, &expected)| {
            let is_instance = |column: &&Column| column.counter == *counter && column.instance.is_some();
            let found = layout.columns.iter().filter(is_instance).count();
            (found > 0 && found != expected as usize).then(|| {
                format!(
                    "{counter} was read from {found} instances, but the machine's facts give {expected}. Either its \
                     sums or the peaks are wrong. Check the facts with `rpc --specs`, and that all of the machine's \
                     GPUs are in one partition mode."
                )
            })
        })
    })
}

/// Whether the counter is 0 in each of the first dispatches that hold it.
fn reads_zero(process: &Process, counter: &str) -> Result<bool, ReadError> {
    let position = |layout: CounterLayout| layout.columns.iter().position(|column| column.counter == counter);
    let positions: Vec<_> = process.all::<CounterLayout>()?.into_iter().map(position).collect();
    let value = |row: CounterValues| row.values.get((*positions.get(row.layout as usize)?)?).copied();
    let values: Vec<f64> = process.rows()?.take(100).flatten().filter_map(value).collect();
    Ok(!values.is_empty() && values.iter().all(|&value| value == 0.0))
}

/// Why the run has nothing of what was asked for, if so.
pub(crate) fn nothing_recorded(processes: &[Process], task: &Task) -> Option<InputError> {
    let total = |count: fn(&Process) -> u64| processes.iter().map(count).sum::<u64>();
    if processes.is_empty() {
        return Some(InputError::new(
            "the application launched no kernel: none of its processes started the GPU runtime",
            "Check that it uses the GPU, and that no wrapper or container drops the ROCP* environment variables.",
        ));
    }
    if total(|process| process.status.dispatches) == 0 {
        return Some(InputError::new("the application launched no kernel", "Check its arguments and its output."));
    }
    if let Task::Sample(task) = task {
        let is_filtered_out = total(|process| process.status.selected) == 0 && task.selection != Selection::default();
        return if is_filtered_out { Some(nothing_selected(processes)) } else { sampling_failure(processes) };
    }
    let Task::Count(counting) = task else { return None };
    if total(|process| process.status.counted) > 0 {
        return None;
    }
    Some(if total(|process| process.status.selected) == 0 && counting.selection != Selection::default() {
        nothing_selected(processes)
    } else if processes.iter().all(|process| process.rows::<Timing>().is_ok_and(|mut rows| rows.next().is_none())) {
        InputError::new(
            "kernels were launched, but the application ended before any had finished",
            "Have it wait for them.",
        )
    } else {
        let is_explained = processes.iter().any(|process| !process.status.problems.is_empty());
        let remedy = if is_explained { "The warnings above say why." } else { ASK_DOCTOR };
        InputError::new("kernels ran and were timed, but no counters were recorded", remedy)
    })
}

/// Kernels can be too short for any sample, which is no failure.
fn sampling_failure(processes: &[Process]) -> Option<InputError> {
    let has_samples = |process: &Process| process.rows::<Sample>().is_ok_and(|mut rows| rows.next().is_some());
    let mut problems = processes.iter().flat_map(|process| &process.status.problems);
    (problems.any(|problem| problem.kind == ProblemKind::NotSampled) && !processes.iter().any(has_samples))
        .then(|| InputError::new("kernels ran and were timed, but no PC was sampled", ASK_DOCTOR))
}
