//! The slices inside a thread trace's waves, which are read when a plugin asks for them.
//!
//! Their ids follow those of the stored slices. Each wave has a range of ids for its executions, and then each has one
//! for its states. A range is as long as the wave's file could need, so most of its ids have no slice.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Mutex, MutexGuard, PoisonError};

use rpc_model::timeline::{Category, Execution, Slice, SliceId, Stay, ThreadTrace};
use rpc_model::{InputError, Note, Timeline, listed};

pub(crate) struct WaveIndex {
    /// Where each range begins, and where the last one ends.
    bounds: Vec<u32>,
    read: Mutex<Read>,
}

#[derive(Default)]
struct Read {
    /// Plugins go through the ids in order, so only the latest range is kept.
    range: Option<usize>,
    executions: Vec<Execution>,
    stays: Vec<Stay>,
    /// By wave.
    faults: BTreeMap<usize, InputError>,
}

/// A slice inside a wave.
pub(crate) struct InWave {
    pub id: u32,
    pub wave: SliceId,
    pub slice: Slice,
    /// Of an execution.
    pub stall: Option<u32>,
}

impl WaveIndex {
    pub fn new(timeline: &Timeline) -> Self {
        let sizes = || timeline.thread_trace.iter().flat_map(|trace| &trace.sizes);
        let mut bounds = vec![timeline.len() as u32];
        for length in sizes().map(|size| size.executions).chain(sizes().map(|size| size.states)) {
            bounds.push(bounds[bounds.len() - 1].saturating_add(length));
        }
        Self { bounds, read: Mutex::default() }
    }

    fn read(&self) -> MutexGuard<'_, Read> {
        self.read.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn ids(&self) -> Range<u32> {
        self.bounds[0]..self.bounds[self.bounds.len() - 1]
    }

    /// Visits the slices among `ids` whose category is wanted, and reads no other.
    pub fn visit(
        &self,
        timeline: &Timeline,
        ids: Range<u32>,
        is_wanted: &dyn Fn(Category) -> bool,
        visit: &mut dyn FnMut(InWave),
    ) {
        let Some(trace) = &timeline.thread_trace else { return };
        let first = self.bounds.partition_point(|&bound| bound <= ids.start).saturating_sub(1);
        let ranges = self.bounds.windows(2).enumerate().skip(first).take_while(|(_, range)| range[0] < ids.end);
        let mut read = self.read();
        for (number, range) in ranges.filter(|(_, range)| range[0] < range[1]) {
            let category = if number < trace.sizes.len() { Category::Instruction } else { Category::WaveState };
            if !is_wanted(category) {
                continue;
            }
            read.load(trace, number);
            let wave = SliceId((number % trace.sizes.len()) as u32);
            let whole = timeline.get(wave);
            let part = |name, after: u32, duration: u32| {
                let start = whole.start.saturating_add(after.into());
                Slice::new(whole.track, category, name, start, Some(start.saturating_add(duration.into())))
            };
            let wanted = ids.start.max(range[0])..ids.end.min(range[1]);
            let skipped = (wanted.start - range[0]) as usize;
            for (id, execution) in wanted.clone().zip(read.executions.iter().skip(skipped)) {
                let (instruction, text) = trace.source.executed(execution.code);
                let slice = Slice { instruction, ..part(text, execution.after, execution.duration) };
                visit(InWave { id, wave, slice, stall: Some(execution.stall) });
            }
            for (id, stay) in wanted.zip(read.stays.iter().skip(skipped)) {
                visit(InWave { id, wave, slice: part(stay.state, stay.after, stay.duration), stall: None });
            }
        }
    }

    /// Of the waves that were asked for so far.
    pub fn warning(&self) -> Option<Note> {
        let read = self.read();
        let mut faults = read.faults.values();
        let first = faults.next()?;
        let others = listed(faults.filter_map(|fault| Some(fault.file.as_ref()?.file_name()?.display())), 3);
        let others = if read.faults.len() > 1 { format!(" These are left out too: {others}.") } else { String::new() };
        Some(Note::warning(format!("One wave is left out. {first}{others}")))
    }
}

impl Read {
    fn load(&mut self, trace: &ThreadTrace, range: usize) {
        if self.range.replace(range) == Some(range) {
            return;
        }
        (self.executions, self.stays) = Default::default();
        let wave = range % trace.sizes.len();
        let read = match range == wave {
            true => trace.source.executions(wave).map(|executions| self.executions = executions),
            false => trace.source.stays(wave).map(|stays| self.stays = stays),
        };
        self.faults.extend(read.err().map(|error| (wave, error)));
    }
}
