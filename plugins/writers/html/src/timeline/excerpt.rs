//! Chooses the slices to draw where not all fit, in memory that follows their number and not the trace's size.
//!
//! Half of the room goes to the longest slices, which give the run its shape. The other half goes to one stretch in the
//! middle of the run, of which every slice is kept. What launched or holds a kept slice is kept too.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::ops::Range;

use rpc_plugin_api::timeline::{TimelineInfo, Track};
use rpc_plugin_api::{Slice, Workload};
use rustc_hash::{FxHashMap, FxHashSet};

/// The complete stretch is a whole number of these parts of the run.
const START_BINS: usize = 1 << 16;
/// Omitted slices are counted in at most so many parts of the run.
const MOST_OMITTED_BINS: usize = 1024;

/// What one pass over all slices tells.
pub struct Survey<'a> {
    workload: &'a Workload,
    info: &'a TimelineInfo,
    pub count: usize,
    /// From the first start to the last end.
    pub length: u64,
    /// Each process is drawn from its own first slice, since they cannot be on one clock and run together.
    pub is_realigned: bool,
    /// The time that is drawn as zero, by track.
    origins: Vec<u64>,
    counts_by_class: BTreeMap<u64, usize>,
    counts_by_start: OnceCell<Vec<usize>>,
}

pub struct Excerpt {
    pub slices: Vec<Slice>,
    /// No slice that starts in this stretch is omitted. None if none is omitted anywhere.
    pub complete: Option<Range<u64>>,
    /// By track: how many omitted slices start in each of some equal parts of the run.
    pub omitted: BTreeMap<u32, Vec<u32>>,
}

/// The duration, rounded down to five binary digits. A slice that never ended is the longest.
fn duration_class(slice: &Slice) -> u64 {
    let duration = slice.end.map_or(u64::MAX, |end| end.saturating_sub(slice.start));
    let dropped = duration.checked_ilog2().unwrap_or(0).saturating_sub(4);
    duration >> dropped << dropped
}

impl<'a> Survey<'a> {
    /// None if there is no slice.
    pub fn of(workload: &'a Workload, info: &'a TimelineInfo, tracks: &[Track]) -> Option<Self> {
        let (mut of_tracks, mut counts_by_class) = (vec![(u64::MAX, 0); tracks.len()], FxHashMap::default());
        for slice in workload.slices(info, &[]) {
            let (start, end) = &mut of_tracks[slice.track as usize];
            (*start, *end) = (slice.start.min(*start), slice.end.unwrap_or(0).max(slice.start).max(*end));
            *counts_by_class.entry(duration_class(&slice)).or_default() += 1;
        }
        let mut spans = BTreeMap::<u32, Range<u64>>::new();
        for (track, (start, end)) in tracks.iter().zip(of_tracks).filter(|(_, (start, end))| start <= end) {
            let span = spans.entry(track.process).or_insert(start..end);
            *span = span.start.min(start)..span.end.max(end);
        }
        let starts = || spans.values().map(|span| span.start);
        let (first, is_realigned) = (starts().min()?, starts().max() > spans.values().map(|span| span.end).min());
        let origin = |span: &Range<u64>| if is_realigned { span.start } else { first };
        Some(Self {
            workload,
            info,
            count: counts_by_class.values().sum(),
            length: spans.values().map(|span| span.end - origin(span)).max()?.max(1),
            is_realigned,
            origins: tracks.iter().map(|track| spans.get(&track.process).map_or(0, origin)).collect(),
            counts_by_class: counts_by_class.into_iter().collect(),
            counts_by_start: OnceCell::new(),
        })
    }

    pub fn start_of(&self, slice: &Slice) -> u64 {
        slice.start - self.origins[slice.track as usize]
    }

    fn bin_of(&self, slice: &Slice, bins: usize) -> usize {
        let start = self.start_of(slice);
        // Dividing 128 bits is slow.
        let wide = || (u128::from(start) * bins as u128 / u128::from(self.length)) as u64;
        (start.checked_mul(bins as u64).map_or_else(wide, |product| product / self.length) as usize).min(bins - 1)
    }

    /// The bins from the median start on that hold at most `most` slices.
    fn middle_bins(&self, most: usize) -> Range<usize> {
        let counts = self.counts_by_start.get_or_init(|| {
            let mut counts = vec![0; START_BINS];
            self.workload.slices(self.info, &[]).for_each(|slice| counts[self.bin_of(&slice, START_BINS)] += 1);
            counts
        });
        let first = how_many_fit(counts.iter().copied(), self.count / 2);
        first..first + how_many_fit(counts[first..].iter().copied(), most)
    }

    /// About `most` slices. None if what launched or holds them would make them twice as many.
    pub fn excerpt(&self, most: usize) -> Option<Excerpt> {
        let all = self.workload.slices(self.info, &[]);
        if self.count <= most {
            return Some(Excerpt { slices: all.collect(), complete: None, omitted: BTreeMap::new() });
        }
        let longest_first = || self.counts_by_class.iter().rev();
        let kept_classes = how_many_fit(longest_first().map(|(_, count)| *count), most / 2);
        let too_short = longest_first().nth(kept_classes).map_or(0, |(class, _)| *class);
        let middle = self.middle_bins(most / 2);
        let bins = (most / self.origins.len()).clamp(1, MOST_OMITTED_BINS);

        let (mut slices, mut omitted) = (Vec::new(), BTreeMap::<u32, Vec<u32>>::new());
        for slice in all {
            if duration_class(&slice) > too_short || middle.contains(&self.bin_of(&slice, START_BINS)) {
                slices.push(slice);
            } else {
                omitted.entry(slice.track).or_insert_with(|| vec![0; bins])[self.bin_of(&slice, bins)] += 1;
            }
        }
        let (mut known, mut searched) = (slices.iter().map(|slice| slice.id).collect::<FxHashSet<_>>(), 0);
        while searched < slices.len() {
            let parents = slices[searched..].iter().filter_map(|slice| slice.parent);
            let lacking: Vec<u32> = parents.filter(|id| known.insert(*id)).collect();
            if known.len() > 2 * most {
                return None;
            }
            searched = slices.len();
            for parent in self.workload.slices_with_ids(self.info.number, &lacking) {
                omitted.entry(parent.track).and_modify(|counts| counts[self.bin_of(&parent, bins)] -= 1);
                slices.push(parent);
            }
        }
        omitted.retain(|_, counts| counts.iter().any(|count| *count > 0));
        let time = |bin: usize| (bin as u128 * u128::from(self.length)).div_ceil(START_BINS as u128) as u64;
        Some(Excerpt { slices, complete: Some(time(middle.start)..time(middle.end)), omitted })
    }
}

/// How many of the first counts add up to no more than `most`.
fn how_many_fit(counts: impl Iterator<Item = usize>, most: usize) -> usize {
    let mut sum = 0;
    let fits = |count: &usize| {
        sum += count;
        sum <= most
    };
    counts.take_while(fits).count()
}
