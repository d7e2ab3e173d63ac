//! What happened when, in one run of the application: slices on tracks, and the links between them.
//!
//! Kernels are slices too, but they are not stored here again. They are a view over the workload's dispatches, whose
//! times [`crate::Workload::kernel_interval`] gives. A timeline only adds what launched each, and its arguments.

mod dictionary;
mod nesting;
mod slice;
#[cfg(test)]
mod tests;
mod waves;

use std::collections::BTreeSet;
use std::sync::Arc;

pub use dictionary::{Argument, ArgumentValue, ArgumentsId, Dictionary, TextId};
pub use nesting::Parents;
use rustc_hash::FxHashMap;
pub use slice::{Category, GpuPlace, Link, Place, Slice, SliceId, Track, TrackId, WavePlace};
pub use waves::{Execution, Stay, ThreadTrace, WaveSize, WaveSource};

use crate::sparse::Sparse;
use crate::words::Words;
use crate::{InstructionId, PassId};

/// How far a timeline shows the application as it runs without a profiler.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Times {
    /// The kernels ran as they do without a profiler.
    #[default]
    Real,
    /// Counting made the kernels run one at a time, with long gaps between them.
    Serialised,
    /// It was put together from pieces: the times of several runs, or the stretches between pauses. A gap in it need
    /// not be idle time.
    Joined,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Clock {
    #[default]
    Nanoseconds,
    /// Of the shader clock, as a thread trace counts.
    Cycles,
}

const STILL_OPEN: u64 = u64::MAX;
const UNCORRELATED: u64 = 0;

/// A slice takes 25 bytes, and 4 more for each of its arguments, launcher and instruction where slices have those.
#[derive(Debug, Default, Clone)]
pub struct Timeline {
    pub pass: PassId,
    pub times: Times,
    pub clock: Clock,
    pub dictionary: Dictionary,
    pub links: Vec<Link>,
    pub thread_trace: Option<Arc<ThreadTrace>>,
    tracks: Vec<Track>,
    track_ids: FxHashMap<Track, TrackId>,
    categories: BTreeSet<Category>,
    track: Vec<TrackId>,
    category: Vec<Category>,
    name: Vec<TextId>,
    start: Vec<u64>,
    duration: Words,
    correlation: Words,
    arguments: Sparse,
    instruction: Sparse,
    launcher: Sparse,
    /// These two are by the row of a dispatch.
    kernel_launcher: Sparse,
    kernel_arguments: Sparse,
}

impl Timeline {
    pub fn add_track(&mut self, track: Track) -> TrackId {
        // Most slices are on the track of the one before them.
        if let Some(&last) = self.track.last().filter(|last| self.tracks.get(last.0 as usize) == Some(&track)) {
            return last;
        }
        *self.track_ids.entry(track).or_insert_with(|| {
            self.tracks.push(track);
            TrackId(self.tracks.len() as u32 - 1)
        })
    }

    /// An end before the start counts as the start.
    #[inline]
    pub fn push(&mut self, slice: Slice) -> SliceId {
        let id = SliceId(self.track.len() as u32);
        if self.category.last() != Some(&slice.category) {
            self.categories.insert(slice.category);
        }
        self.track.push(slice.track);
        self.category.push(slice.category);
        self.name.push(slice.name);
        self.start.push(slice.start);
        self.duration.push(slice.end.map_or(STILL_OPEN, |end| end.saturating_sub(slice.start)));
        self.correlation.push(slice.correlation.unwrap_or(UNCORRELATED));
        self.arguments.set(id.0, slice.arguments.map(|arguments| arguments.0));
        self.instruction.set(id.0, slice.instruction.map(|instruction| instruction.0));
        id
    }

    /// For a reader that learns an end only later.
    pub fn set_end(&mut self, slice: SliceId, end: Option<u64>) {
        let row = slice.0 as usize;
        self.duration.set(row, end.map_or(STILL_OPEN, |end| end.saturating_sub(self.start[row])));
    }

    /// `slice` stands on a GPU's track, and `launcher` on a thread's.
    pub fn set_launcher(&mut self, slice: SliceId, launcher: SliceId) {
        self.launcher.set(slice.0, Some(launcher.0));
    }

    /// The launcher is the runtime's call where that was recorded, or else the innermost range that was open.
    pub fn set_kernel_launcher(&mut self, row: u32, launcher: SliceId) {
        self.kernel_launcher.set(row, Some(launcher.0));
    }

    pub fn set_kernel_arguments(&mut self, row: u32, arguments: Option<ArgumentsId>) {
        self.kernel_arguments.set(row, arguments.map(|arguments| arguments.0));
    }

    /// Of a copy or a memset.
    #[inline]
    pub fn launcher(&self, slice: SliceId) -> Option<SliceId> {
        self.launcher.get(slice.0).map(SliceId)
    }

    #[inline]
    pub fn kernel_launcher(&self, row: u32) -> Option<SliceId> {
        self.kernel_launcher.get(row).map(SliceId)
    }

    #[inline]
    pub fn kernel_arguments(&self, row: u32) -> Option<ArgumentsId> {
        self.kernel_arguments.get(row).map(ArgumentsId)
    }

    #[inline]
    pub fn get(&self, id: SliceId) -> Slice {
        let row = id.0 as usize;
        Slice {
            track: self.track[row],
            category: self.category[row],
            name: self.name[row],
            start: self.start[row],
            end: self.end(id),
            correlation: Some(self.correlation.get(row)).filter(|&id| id != UNCORRELATED),
            arguments: self.arguments.get(id.0).map(ArgumentsId),
            instruction: self.instruction.get(id.0).map(InstructionId),
        }
    }

    #[inline]
    pub fn category(&self, id: SliceId) -> Category {
        self.category[id.0 as usize]
    }

    #[inline]
    fn end(&self, id: SliceId) -> Option<u64> {
        let duration = self.duration.get(id.0 as usize);
        (duration != STILL_OPEN).then(|| self.start[id.0 as usize] + duration)
    }

    #[inline]
    pub fn track_of(&self, id: SliceId) -> Track {
        self.tracks[self.track[id.0 as usize].0 as usize]
    }

    /// Those of the stored slices. A kernel's is [`crate::Launch::track`].
    pub fn tracks(&self) -> &[Track] {
        &self.tracks
    }

    /// In the order in which they were recorded.
    pub fn ids(&self) -> impl Iterator<Item = SliceId> + use<> {
        (0..self.len() as u32).map(SliceId)
    }

    pub fn len(&self) -> usize {
        self.track.len()
    }

    pub fn is_empty(&self) -> bool {
        self.track.is_empty()
    }

    /// Those that its stored slices have.
    pub fn categories(&self) -> impl Iterator<Item = Category> {
        self.categories.iter().copied()
    }

    /// Whether it has a slice that [`Category::is_marked`].
    pub fn is_marked(&self) -> bool {
        self.categories().any(Category::is_marked)
    }

    /// Follows [`crate::Dispatches::reorder`].
    pub fn reorder_kernels(&mut self, rows: &[u32]) {
        self.kernel_launcher.reorder(rows);
        self.kernel_arguments.reorder(rows);
    }

    /// Changes every track, such as to number its process another way. One that becomes None is left out.
    pub fn change_tracks(&mut self, change: impl Fn(Track) -> Option<Track>) {
        let Some(changed) = self.tracks.iter().map(|&track| change(track)).collect::<Option<Vec<_>>>() else {
            let whole = self.take();
            return self.copy_from(whole, change, &FxHashMap::default(), 0);
        };
        (self.tracks, self.track_ids) = Default::default();
        let ids: Vec<_> = changed.into_iter().map(|track| self.add_track(track)).collect();
        self.track.iter_mut().for_each(|track| *track = ids[track.0 as usize]);
    }

    /// Takes in more of the same run, such as another process. Its dispatches begin at `first_row` here.
    pub fn append(&mut self, other: Self, first_row: u32) {
        let is_blank = self.is_empty() && self.kernel_arguments.iter().next().is_none();
        if is_blank && first_row == 0 {
            *self = Self { pass: self.pass, times: self.times, clock: self.clock, ..other };
        } else {
            self.copy_from(other, Some, &FxHashMap::default(), first_row);
        }
    }

    /// Keeps one of the slices that were recorded more than once, and returns how many it removed. Slices that are alike
    /// in everything are still different ones if `own_id` tells them apart.
    pub fn merge_repeats(&mut self, own_id: impl Fn(SliceId) -> u64) -> usize {
        let start = |id: &SliceId| self.start[id.0 as usize];
        let (mut order, mut originals) = (self.ids().collect::<Vec<_>>(), FxHashMap::default());
        order.sort_by_key(start);
        for at_once in order.chunk_by(|a, b| start(a) == start(b)).filter(|at_once| at_once.len() > 1) {
            let mut firsts = FxHashMap::default();
            for &id in at_once {
                let first = *firsts.entry((self.get(id), own_id(id))).or_insert(id);
                originals.extend((first != id).then_some((id, first)));
            }
        }
        if !originals.is_empty() {
            let whole = self.take();
            self.copy_from(whole, Some, &originals, 0);
        }
        originals.len()
    }

    /// Leaves an empty timeline of the same run.
    fn take(&mut self) -> Self {
        std::mem::replace(self, Self { pass: self.pass, times: self.times, clock: self.clock, ..Self::default() })
    }

    /// A slice that has one of `originals`, which came before it, becomes that one.
    fn copy_from(
        &mut self,
        mut other: Self,
        track: impl Fn(Track) -> Option<Track>,
        originals: &FxHashMap<SliceId, SliceId>,
        first_row: u32,
    ) {
        let new = self.dictionary.absorb(std::mem::take(&mut other.dictionary));
        let tracks: Vec<_> = other.tracks.iter().map(|&own| track(own).map(|track| self.add_track(track))).collect();
        let mut copy = |id: SliceId| {
            let slice = other.get(id);
            let (name, arguments) = (new.text(slice.name), slice.arguments.map(|id| new.arguments(id)));
            Some(self.push(Slice { track: tracks[slice.track.0 as usize]?, name, arguments, ..slice }))
        };
        let mut ids: Vec<Option<SliceId>> = Vec::with_capacity(other.len());
        for id in other.ids() {
            ids.push(originals.get(&id).map_or_else(|| copy(id), |original| ids[original.0 as usize]));
        }
        let moved = |id: u32| ids[id as usize];
        for (slice, launcher) in other.launcher.iter().filter_map(|(slice, by)| moved(slice).zip(moved(by))) {
            self.set_launcher(slice, launcher);
        }
        for (row, launcher) in other.kernel_launcher.iter() {
            self.kernel_launcher.set(first_row + row, moved(launcher).map(|id| id.0));
        }
        for (row, arguments) in other.kernel_arguments.iter() {
            self.set_kernel_arguments(first_row + row, Some(new.arguments(ArgumentsId(arguments))));
        }
        self.links.extend(other.links.iter().filter_map(|link| {
            Some(Link { name: new.text(link.name), source: moved(link.source.0)?, target: moved(link.target.0)? })
        }));
    }
}
