//! What each wave executed. The waves are read one shader engine at a time, so that a long trace fits in memory.

use rpc_plugin_api::Workload;
use rpc_plugin_api::timeline::{ArgumentValue, Category, Place, SliceBatch};
use rustc_hash::FxHashMap;

use crate::trace::{Heading, Life, Trace};

/// In the place of a step, where the decoder matched an execution to no instruction.
pub const UNMATCHED: u32 = u32::MAX;

/// Few enough slices to stay in a core's cache on their way from the host.
const BATCH: u32 = 1 << 11;
/// Executions, over all waves. Damaged totals may claim any number.
const MOST_RESERVED: u64 = 1 << 24;

/// Its times count cycles from the wave's start.
#[derive(Debug, Clone, Copy)]
pub struct Execution {
    pub step: u32,
    pub attempt: u32,
    pub issue: u32,
    pub end: u32,
}

pub struct Wave {
    pub life: Life,
    /// Empty if its file is missing or damaged.
    pub executions: Vec<Execution>,
}

impl Wave {
    pub fn time(&self, after: u32) -> u64 {
        self.life.begin.saturating_add(after.into())
    }
}

/// For each track, its engine, compute unit and SIMD.
pub fn simds_of_tracks(workload: &Workload, heading: &Heading) -> Vec<[u32; 3]> {
    let simd = |place| match place {
        Place::Wave(place) => [place.shader_engine, place.compute_unit, place.simd],
        _ => [0; 3],
    };
    workload.tracks(heading.timeline.number).into_iter().map(|track| simd(track.place)).collect()
}

/// The host numbers waves by engine, and their executions in the same order.
pub fn by_engine<'a>(
    workload: &'a Workload,
    heading: &'a Heading,
    trace: &Trace,
) -> impl FnMut(&[Life], usize) -> Vec<Wave> + use<'a> {
    let batch_from = move |first| workload.slice_batch(heading.timeline.number, &[Category::Instruction], first, BATCH);
    let firsts = (0..heading.timeline.id_count).step_by(BATCH as usize);
    let mut batches = firsts.map(batch_from).filter(|batch| !batch.id.is_empty());
    let (mut batch, mut row) = (SliceBatch::from_iter([]), 0);
    let (steps, mut stalls) = (trace.step_numbers(), FxHashMap::default());
    // A list that grows by doubling would leave as much memory again behind it.
    let usual_length = trace.totals().hits.min(MOST_RESERVED) / trace.wave_count().max(1);
    move |lives, first| {
        let mut waves: Vec<_> = lives.iter().map(|&life| Wave { life, executions: Vec::new() }).collect();
        loop {
            if row == batch.id.len() {
                let Some(next) = batches.next() else { return waves };
                (batch, row) = (next, 0);
                add_stalls(workload, heading, &batch, &mut stalls);
            }
            let slice = batch.row(row);
            let wave = slice.parent.and_then(|parent| waves.get_mut((parent as usize).checked_sub(first)?));
            let Some(wave) = wave else { return waves };
            let after = |time: u64| u32::try_from(time.saturating_sub(wave.life.begin)).unwrap_or(u32::MAX);
            let (attempt, end) = (after(slice.start), after(slice.end.unwrap_or(slice.start)));
            let stall = slice.arguments.and_then(|number| stalls.get(&number).copied()).unwrap_or(0);
            let step = slice.instruction.and_then(|number| steps.get(&number).copied()).unwrap_or(UNMATCHED);
            if wave.executions.is_empty() {
                wave.executions.reserve_exact(usual_length as usize + 1);
            }
            wave.executions.push(Execution { step, attempt, issue: attempt.saturating_add(stall).min(end), end });
            row += 1;
        }
    }
}

/// Looks up the stall in each list of arguments that is new.
fn add_stalls(workload: &Workload, heading: &Heading, batch: &SliceBatch, stalls: &mut FxHashMap<u32, u32>) {
    let mut new: Vec<u32> = batch.rows().filter_map(|it| it.arguments).filter(|it| !stalls.contains_key(it)).collect();
    new.sort_unstable();
    new.dedup();
    for (&number, arguments) in new.iter().zip(workload.slice_arguments(heading.timeline.number, &new)) {
        let stall = arguments.iter().find(|argument| argument.name == "stall").map(|argument| &argument.value);
        stalls.insert(number, if let Some(&ArgumentValue::Integer(cycles)) = stall { cycles as u32 } else { 0 });
    }
}
