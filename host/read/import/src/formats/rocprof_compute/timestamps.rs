//! Takes durations from `timestamps.csv`, the run without counters that older releases made.
//!
//! Those releases then pasted its times into every other file by row position, which is wrong wherever a file lacks
//! a dispatch or orders them differently.

use rpc_model::{Note, NoteLevel, Timing};

use crate::passes::{ABSENT, ImpossibleTimes, Run, same_rows};

/// Times the first run by `timed`, and says whether that had times to give.
pub fn apply(mut timed: Run, runs: &mut [Run]) -> bool {
    let Some(first) = runs.iter().position(|run| !run.dispatches.is_empty()) else { return false };
    let (run, later) = runs[first..].split_at_mut(1);
    let run = &mut run[0];
    run.notes.append(&mut timed.notes);
    if (0..timed.dispatches.len()).all(|row| timed.dispatches.duration(row).is_none()) {
        return false;
    }
    // The later passes' times are dropped. They were pasted in, or taken by a profiler that could not time while
    // counting.
    for other in later {
        (0..other.dispatches.len()).for_each(|row| other.dispatches.set_timing(row, Timing::default()));
    }
    let rows = with_renamed(same_rows(run, &timed), run, &timed);
    let (mut misplaced, mut unmatched, mut restored) = (0, 0, 0);
    for (row, &own) in rows.iter().enumerate() {
        let recorded = run.dispatches.timing(row);
        let right = if own == ABSENT { Timing::default() } else { timed.dispatches.timing(own as usize) };
        let pasted = row < timed.dispatches.len() && recorded == timed.dispatches.timing(row);
        if recorded.duration.is_none() && right.duration.is_some() {
            restored += usize::from(recorded.start_ns.is_some());
        } else if pasted && recorded != right {
            misplaced += 1;
            unmatched += usize::from(own == ABSENT);
        } else {
            continue;
        }
        run.dispatches.set_timing(row, right);
    }
    let (file, count) = (&run.name, rows.len());
    let mut say = |level, text| run.notes.push(Note { level, text });
    if misplaced > 0 {
        let rest = if unmatched > 0 { format!(", which lacks {unmatched} of them") } else { String::new() };
        say(
            NoteLevel::Warning,
            format!(
                "Repaired the timestamps of {misplaced} of the {count} dispatches in {file}: they were pasted in by row \
             position, and were other dispatches'. The right ones come from {}{rest}.",
                timed.name
            ),
        );
    }
    if restored > 0 {
        say(NoteLevel::Info, format!("Repaired {restored} durations that {file} had lost, from {}.", timed.name));
    }
    let matched = rows.iter().filter(|&&own| own != ABSENT);
    let duration = |row: usize| timed.dispatches.duration(row).map_or(0.0, |duration| duration.0);
    let (kept, all): (f64, f64) =
        (matched.clone().map(|&own| duration(own as usize)).sum(), (0..timed.dispatches.len()).map(duration).sum());
    if let left_out @ 1.. = timed.dispatches.len() - matched.count() {
        say(
            NoteLevel::Warning,
            format!(
                "{left_out} of the {} dispatches in {}, with {:.1}% of its kernel time, are not in {file} and are left out.",
                timed.dispatches.len(),
                timed.name,
                100.0 * (all - kept) / all
            ),
        );
    }
    forget_impossible(&mut timed, run, &rows);
    true
}

/// Impossible times are found by queue, and only `timed` says in which queue a dispatch ran.
fn forget_impossible(timed: &mut Run, run: &mut Run, rows: &[u32]) {
    let has_its_times = |(row, own): (usize, &u32)| {
        *own != ABSENT && run.dispatches.timing(row) == timed.dispatches.timing(*own as usize)
    };
    let shared: Vec<_> = rows.iter().enumerate().filter(|pair| has_its_times(*pair)).collect();
    let impossible = ImpossibleTimes::take_from(&mut timed.dispatches);
    for (row, &own) in shared.into_iter().filter(|(_, own)| impossible.contains(**own)) {
        run.dispatches.set_timing(row, timed.dispatches.timing(own as usize));
    }
    run.notes.extend(impossible.warnings(&timed.name, |row| timed.describe(row)));
}

/// Matches a dispatch whose kernel was renamed in one file to the same row of the other, if that row is still free.
fn with_renamed(mut rows: Vec<u32>, run: &Run, timed: &Run) -> Vec<u32> {
    let (ours, theirs) = (&run.dispatches, &timed.dispatches);
    if ours.len() == theirs.len() {
        let mut claimed = vec![false; theirs.len()];
        rows.iter().filter(|&&own| own != ABSENT).for_each(|&own| claimed[own as usize] = true);
        for (row, own) in rows.iter_mut().enumerate().filter(|(row, own)| **own == ABSENT && !claimed[*row]) {
            if ours.launch(row).shape == theirs.launch(row).shape {
                *own = row as u32;
            }
        }
    }
    rows
}
