//! Carries marker ranges along when runs are put together.

use rpc_model::{Lane, PassId, ProcessId, Ranges};

use super::Run;
use super::rows::inverse;

/// The ranges of all runs. `rows` gives for each run its row of each of the workload's dispatches.
pub(super) fn of_all_passes(runs: &mut [Run], rows: &[Vec<u32>]) -> Ranges {
    let mut all = Ranges::default();
    let first_processes = runs[0].names.processes().to_vec();
    for (number, run) in runs.iter_mut().enumerate().filter(|(_, run)| !run.ranges.is_empty()) {
        let joined_rows = (number > 0).then(|| inverse(&rows[number], run.dispatches.len()));
        let row = |own: u32| joined_rows.as_ref().map_or(Some(own), |joined| joined[own as usize]);
        let lane = |lane: Lane| {
            let process = match run.names.processes().get(lane.process.0 as usize).and_then(|key| key.stable) {
                Some(stable) => first_processes.iter().position(|key| key.stable == Some(stable))?,
                None => lane.process.0 as usize,
            };
            let is_known = process < first_processes.len().max(1);
            is_known.then_some(Lane { pass: PassId(number as u32), process: ProcessId(process as u32), ..lane })
        };
        let known = all.launches.len();
        all.append(std::mem::take(&mut run.ranges), lane, row);
        all.launches[known..].sort_unstable_by_key(|launch| launch.row);
    }
    all
}

/// Follows [`rpc_model::Dispatches::reorder`] of `length` rows.
pub(super) fn reorder(ranges: &mut Ranges, order: &[u32], length: usize) {
    if !ranges.launches.is_empty() {
        let rows = inverse(order, length);
        ranges.launches.retain_mut(|launch| rows[launch.row as usize].map(|row| launch.row = row).is_some());
    }
}

/// The lane in another numbering of processes. None if its process has no place there.
pub(super) fn renumbered(lane: Lane, number: impl Fn(usize) -> Option<ProcessId>) -> Option<Lane> {
    Some(Lane { process: number(lane.process.0 as usize)?, ..lane })
}
