//! The host's slices above a batch of a GPU's work: its launch calls, and the operators and ranges around those.
//!
//! They are fetched for one batch at a time, so a plugin never holds all slices of a large trace.

use rpc_plugin_api::timeline::SliceBatch;
use rpc_plugin_api::{Slice, Workload};
use rustc_hash::{FxHashMap, FxHashSet};

/// A push without a pop in a loop nests without end.
const DEEPEST: usize = 256;

pub struct Ancestry(FxHashMap<u32, Slice>);

impl Ancestry {
    /// The launchers of `batch`, and the parent of each fetched slice for which `climbs` is true.
    pub fn of(workload: &Workload, timeline: u32, batch: &SliceBatch, climbs: impl Fn(&Slice) -> bool) -> Self {
        Self::of_launchers(workload, timeline, &batch.parent, climbs)
    }

    /// The same for the launchers with these ids.
    pub fn of_launchers(
        workload: &Workload,
        timeline: u32,
        ids: &[Option<u32>],
        climbs: impl Fn(&Slice) -> bool,
    ) -> Self {
        let mut known = FxHashMap::default();
        let mut wanted: Vec<u32> = ids.iter().flatten().copied().collect();
        for _ in 0..DEEPEST {
            wanted.sort_unstable();
            wanted.dedup();
            wanted.retain(|id| !known.contains_key(id));
            if wanted.is_empty() {
                break;
            }
            for slice in workload.slices_with_ids(timeline, &std::mem::take(&mut wanted)) {
                wanted.extend(slice.parent.filter(|_| climbs(&slice)));
                known.insert(slice.id, slice);
            }
        }
        Self(known)
    }

    pub fn slices(&self) -> impl Iterator<Item = &Slice> {
        self.0.values()
    }

    /// From the launcher of `work` outwards.
    pub fn above(&self, work: &Slice) -> impl Iterator<Item = &Slice> + use<'_> {
        self.upwards_from(work.parent)
    }

    pub fn upwards_from(&self, launcher: Option<u32>) -> impl Iterator<Item = &Slice> + use<'_> {
        let get = |id: Option<u32>| self.0.get(&id?);
        std::iter::successors(get(launcher), move |slice| get(slice.parent)).take(DEEPEST)
    }
}

/// The text of each of `numbers`, fetched once however often it occurs.
pub fn texts_of(workload: &Workload, timeline: u32, numbers: impl Iterator<Item = u32>) -> FxHashMap<u32, String> {
    let numbers = Vec::from_iter(numbers.collect::<FxHashSet<u32>>());
    numbers.iter().copied().zip(workload.texts(timeline, &numbers)).collect()
}
