//! Keeps the place of a process whose files could not be read.
//!
//! Passes know a process by its start order. Without its place, each later process would get another's counters.

use super::{ProcessKey, Run};

/// Gives each lost process a place among the processes of its run. If the runs have equally many processes only without
/// the lost ones, those were helpers that launched nothing, and get no place.
pub(super) fn keep_places(runs: &mut [Run]) {
    let agree = |count: fn(&Run) -> usize| {
        let counts: Vec<_> = runs.iter().filter(|run| !run.dispatches.is_empty()).map(count).collect();
        counts.windows(2).all(|pair| pair[0] == pair[1])
    };
    let agree_with = agree(|run| run.names.processes().len() + run.lost.len());
    let keep = runs.iter().filter(|run| !run.dispatches.is_empty()).count() > 1
        && (agree_with || !agree(|run| run.names.processes().len()));
    for run in runs {
        run.lost.retain(|_| keep);
        run.lost.iter().for_each(|key| _ = run.names.process(key));
    }
}

/// Gives a lost process whose pass is not known to the one with the fewest processes, and of those to the nearest.
pub fn give_to_likeliest<'a>(lost: ProcessKey, passes: impl Iterator<Item = &'a mut Run>) {
    let distance =
        |key: &ProcessKey| (key.place.abs_diff(lost.place), key.pid.zip(lost.pid).map(|(own, it)| own.abs_diff(it)));
    let unlikelihood = |run: &&mut Run| {
        let processes = run.names.processes();
        (processes.len() + run.lost.len(), processes.first().map(distance))
    };
    if let Some(run) = passes.filter(|run| !run.dispatches.is_empty()).min_by_key(unlikelihood) {
        run.lost.push(lost);
    }
}
