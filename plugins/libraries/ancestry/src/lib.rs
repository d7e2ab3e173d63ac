//! The host's slices above a batch of a GPU's work: its launch calls, and the operators and ranges around those.
//!
//! They are fetched for one batch at a time, so a plugin never holds all slices of a large trace.

use rpc_plugin_api::timeline::SliceBatch;
use rpc_plugin_api::{Slice, Workload};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

/// A push without a pop in a loop nests without end.
const DEEPEST: usize = 256;
/// The position of a slice that was asked for, and has not come.
const NOT_FETCHED: u32 = u32::MAX;

pub struct Ancestry {
    slices: Vec<Slice>,
    /// For each of them, the position of its parent, if that was fetched.
    parents: Vec<Option<u32>>,
    /// By id.
    positions: FxHashMap<u32, u32>,
}

impl Ancestry {
    /// The launchers of `batch`, and the parent of each fetched slice for which `climbs` is true.
    pub fn of(workload: &Workload, timeline: u32, batch: &SliceBatch, climbs: impl Fn(&Slice) -> bool) -> Self {
        Self::of_launchers(workload, timeline, &Vec::from_iter(batch.rows().map(|slice| slice.parent)), climbs)
    }

    /// The same for the launchers with these ids.
    pub fn of_launchers(
        workload: &Workload,
        timeline: u32,
        ids: &[Option<u32>],
        climbs: impl Fn(&Slice) -> bool,
    ) -> Self {
        let mut wanted: Vec<u32> = ids.iter().flatten().copied().collect();
        let mut slices: Vec<Slice> = Vec::with_capacity(3 * wanted.len());
        let mut positions = FxHashMap::with_capacity_and_hasher(slices.capacity(), FxBuildHasher);
        for _ in 0..DEEPEST {
            wanted.retain(|&id| !positions.contains_key(&id) && positions.insert(id, NOT_FETCHED).is_none());
            if wanted.is_empty() {
                break;
            }
            for slice in workload.slices_with_ids(timeline, &std::mem::take(&mut wanted)) {
                wanted.extend(slice.parent.filter(|_| climbs(&slice)));
                positions.insert(slice.id, slices.len() as u32);
                slices.push(slice);
            }
        }
        let parents = slices.iter().map(|slice| positions.get(&slice.parent?).copied()).collect();
        Self { slices, parents, positions }
    }

    pub fn slices(&self) -> impl Iterator<Item = &Slice> {
        self.slices.iter()
    }

    /// From the launcher of `work` outwards.
    #[inline]
    pub fn above(&self, work: &Slice) -> impl Iterator<Item = &Slice> + Clone + use<'_> {
        self.upwards_from(work.parent)
    }

    #[inline]
    pub fn upwards_from(&self, launcher: Option<u32>) -> impl Iterator<Item = &Slice> + Clone + use<'_> {
        let first = launcher.and_then(|id| self.positions.get(&id).copied());
        let positions = std::iter::successors(first, |&position| *self.parents.get(position as usize)?);
        positions.take(DEEPEST).map_while(|position| self.slices.get(position as usize))
    }
}

/// The text of each of `numbers`, fetched once however often it occurs.
pub fn texts_of(workload: &Workload, timeline: u32, numbers: impl Iterator<Item = u32>) -> FxHashMap<u32, String> {
    let numbers = Vec::from_iter(numbers.collect::<FxHashSet<u32>>());
    numbers.iter().copied().zip(workload.texts(timeline, &numbers)).collect()
}
