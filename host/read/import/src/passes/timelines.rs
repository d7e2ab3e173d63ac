//! Gives each run's timeline its place in the workload.

use rpc_model::timeline::{Times, Track};
use rpc_model::{PassId, ProcessId, Timeline};

use super::Run;

/// The first run's timeline, and those of the others that hold something. `rows` gives for each run its row of each of
/// the workload's dispatches.
pub(super) fn of_all_passes(runs: &mut [Run], rows: &[Vec<u32>]) -> Vec<Timeline> {
    let first_processes = runs[0].names.processes().to_vec();
    let kept = runs.iter_mut().enumerate().filter(|(number, run)| *number == 0 || !run.timeline.is_empty());
    let placed = kept.map(|(number, run)| {
        let mut timeline = std::mem::take(&mut run.timeline);
        timeline.pass = PassId(number as u32);
        if !run.columns.is_empty() {
            timeline.times = Times::Serialised;
        }
        renumber_processes(&mut timeline, |own| {
            let process = match run.names.processes().get(own).and_then(|key| key.stable) {
                Some(stable) if number > 0 => first_processes.iter().position(|key| key.stable == Some(stable))?,
                _ => own,
            };
            (process < first_processes.len().max(1)).then_some(ProcessId(process as u32))
        });
        if number > 0 {
            timeline.reorder_kernels(&rows[number]);
        }
        timeline
    });
    placed.collect()
}

/// Leaves out the processes that have no new number.
pub(super) fn renumber_processes(timeline: &mut Timeline, number: impl Fn(usize) -> Option<ProcessId>) {
    timeline.change_tracks(|track| Some(Track { process: number(track.process.0 as usize)?, ..track }));
}
