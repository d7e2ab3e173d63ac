//! Finds the slice that each slice lies in.

use std::cmp::Reverse;

use super::{Place, SliceId, Timeline};
use crate::sparse::Sparse;

/// The result of [`Timeline::parents`].
pub struct Parents(Sparse);

impl Parents {
    #[inline]
    pub fn of(&self, slice: SliceId) -> Option<SliceId> {
        self.0.get(slice.0).map(SliceId)
    }

    /// From `slice` itself outwards.
    pub fn upwards(&self, slice: SliceId) -> impl Iterator<Item = SliceId> {
        std::iter::successors(Some(slice), |&slice| self.of(slice))
    }
}

impl Timeline {
    /// A GPU's slice has its launcher as its parent. Any other has the innermost slice of its track that holds all of
    /// it. Of two with the same times, the one of the earlier category, or else the one recorded first, is the outer.
    pub fn parents(&self) -> Parents {
        let nests = |id: &SliceId| !matches!(self.track_of(*id).place, Place::Gpu(_));
        let end = |id: SliceId| self.end(id).unwrap_or(u64::MAX);
        let mut order: Vec<SliceId> = self.ids().filter(nests).collect();
        order.sort_unstable_by_key(|&id| {
            let row = id.0 as usize;
            (self.track[row], self.start[row], Reverse(end(id)), self.category[row], id)
        });
        let mut parents = self.launcher.clone();
        for on_track in order.chunk_by(|a, b| self.track[a.0 as usize] == self.track[b.0 as usize]) {
            // No slice in it ends later than the one below it.
            let mut open: Vec<SliceId> = Vec::new();
            for &id in on_track {
                while open.pop_if(|outer| end(*outer) <= self.start[id.0 as usize] || end(*outer) < end(id)).is_some() {
                }
                if let Some(outer) = open.last() {
                    parents.set(id.0, Some(outer.0));
                }
                open.push(id);
            }
        }
        Parents(parents)
    }
}
