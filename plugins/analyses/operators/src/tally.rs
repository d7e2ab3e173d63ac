//! Adds up dispatches and their time along the paths of the call tree.

use std::cmp::Ordering;

use rpc_plugin_api::{Workload, dispatch_batches};
use rustc_hash::FxHashMap;

use crate::labels::{Kind, Label};
use crate::paths::{PathId, Paths, ROOT, Step};
use crate::placement::{BATCH, Placement};

#[derive(Debug, Clone, Copy, Default)]
pub struct Work {
    pub dispatches: u64,
    /// Those whose duration is known.
    pub timed: u64,
    pub nanoseconds: f64,
}

impl Work {
    fn add(&mut self, other: Self) {
        self.dispatches += other.dispatches;
        self.timed += other.timed;
        self.nanoseconds += other.nanoseconds;
    }

    pub fn compare(&self, other: &Self) -> Ordering {
        self.nanoseconds.total_cmp(&other.nanoseconds).then(self.dispatches.cmp(&other.dispatches))
    }
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Calls {
    pub count: u64,
    pub work: Work,
    /// The least and the most GPU time of one call.
    pub extremes: Option<(f64, f64)>,
}

impl Calls {
    fn add(&mut self, other: Self) {
        self.count += other.count;
        self.work.add(other.work);
        let widened = self.extremes.zip(other.extremes).map(|(a, b)| (a.0.min(b.0), a.1.max(b.1)));
        self.extremes = widened.or(self.extremes).or(other.extremes);
    }

    fn one(work: Work) -> Self {
        let extremes = (work.timed == work.dispatches).then_some((work.nanoseconds, work.nanoseconds));
        Self { count: 1, work, extremes }
    }
}

/// All calls of one name, wherever they stand.
pub struct Named<'a> {
    pub label: &'a Label,
    /// Launched in no further range.
    pub own: Work,
    /// A call within another of the same name is part of that one.
    pub calls: Calls,
}

pub struct Tally {
    /// For each path. One with no calls is not in the tree.
    pub calls: Vec<Calls>,
    pub outside: PathId,
}

impl Tally {
    /// Adds the kernels to `paths`. What was launched in no range of this `kind` counts as outside.
    pub fn new(workload: &Workload, placement: &Placement, paths: &mut Paths, kind: Kind, with_idle: bool) -> Self {
        let outside = paths.child(ROOT, Step::Outside);
        let of_kind = paths.innermost(kind, |_, _| true);
        let mut calls = vec![Calls::default(); paths.all.len()];
        let mut of_ranges = vec![Work::default(); placement.ranges.len()];
        for (offset, batch) in dispatch_batches(workload, BATCH) {
            let launchers = &placement.launchers[offset as usize..];
            for ((&kernel, duration), range) in batch.kernel.iter().zip(batch.duration_ns).zip(launchers) {
                let work =
                    Work { dispatches: 1, timed: duration.is_some().into(), nanoseconds: duration.unwrap_or(0.0) };
                let range =
                    range.map(|range| range as usize).filter(|&range| of_kind[placement.paths[range]].is_some());
                let leaf = paths.child(range.map_or(outside, |range| placement.paths[range]), Step::Kernel(kernel));
                calls.resize(paths.all.len(), Calls::default());
                calls[leaf].add(Calls::one(work));
                calls[ROOT].work.add(work);
                match range {
                    Some(range) => of_ranges[range].add(work),
                    None => calls[outside].add(Calls::one(work)),
                }
            }
        }
        let mut is_kept: Vec<_> = placement.paths.iter().map(|&path| with_idle && of_kind[path].is_some()).collect();
        for range in placement.nesting.order.iter().rev().map(|&range| range as usize) {
            let work = of_ranges[range];
            if work.dispatches == 0 && !is_kept[range] {
                continue;
            }
            if let Some(parent) = placement.nesting.parents[range].map(|parent| parent as usize) {
                of_ranges[parent].add(work);
                is_kept[parent] = true;
            }
            if !placement.is_too_deep(range) {
                calls[placement.paths[range]].add(Calls::one(work));
            }
        }
        Self { calls, outside }
    }

    pub fn whole(&self) -> Work {
        self.calls[ROOT].work
    }

    pub fn in_tree(&self) -> impl Iterator<Item = PathId> {
        (0..self.calls.len()).filter(|&path| self.calls[path].count > 0)
    }

    /// The ranges of one kind, those with the most time of their own first.
    pub fn by_name<'a>(&self, paths: &'a Paths, kind: Kind) -> Vec<Named<'a>> {
        let key = |label: &'a Label| (label.kind, label.name.as_str(), label.arguments.as_deref());
        let (owners, mut positions, mut all) = (paths.innermost(kind, |_, _| true), FxHashMap::default(), Vec::new());
        for path in self.in_tree() {
            let Some(label) = owners[path].and_then(|owner| paths.label(owner)) else { continue };
            let position = *positions.entry(key(label)).or_insert_with(|| {
                all.push(Named { label, own: Work::default(), calls: Calls::default() });
                all.len() - 1
            });
            let is_same = |above: PathId| paths.label(above).is_some_and(|above| key(above) == key(label));
            if matches!(paths.all[path].step, Step::Kernel(_)) {
                all[position].own.add(self.calls[path].work);
            } else if owners[path] == Some(path) && !paths.upwards(path).skip(1).any(is_same) {
                all[position].calls.add(self.calls[path]);
            }
        }
        all.sort_by(|a, b| b.own.compare(&a.own).then(b.calls.work.compare(&a.calls.work)));
        all
    }
}
