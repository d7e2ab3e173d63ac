//! One pass's ranges in the call tree, and the range that launched each dispatch.

use std::cmp::Reverse;

use rpc_plugin_api::Workload;
use rpc_plugin_api::ranges::MarkedPass;

use crate::nesting::{NEVER_CLOSED, Nesting, Range, nest};
use crate::paths::{DEEPEST, PathId, Paths, ROOT, Step};

pub const BATCH: u32 = 1 << 14;

pub struct Placement {
    pub pass: MarkedPass,
    pub ranges: Vec<Range>,
    pub nesting: Nesting,
    /// For each range.
    pub paths: Vec<PathId>,
    /// For each dispatch.
    pub launchers: Vec<Option<u32>>,
}

fn launchers(workload: &Workload, pass: &MarkedPass) -> Vec<Option<u32>> {
    let offsets = (0..workload.info().dispatch_count).step_by(BATCH as usize);
    offsets.flat_map(|offset| workload.innermost_ranges(pass.number, offset, BATCH)).collect()
}

fn ranges(workload: &Workload, pass: &MarkedPass, paths: &mut Paths) -> Vec<Range> {
    let mut ranges = Vec::with_capacity(pass.range_count as usize);
    for batch in workload.range_batches(pass) {
        ranges.extend(paths.labels.read(workload, &batch.message).enumerate().map(|(row, meaning)| Range {
            meaning,
            process: batch.process[row],
            thread: batch.thread[row],
            free: batch.free[row],
            start_ns: batch.start_ns[row],
            end_ns: batch.end_ns[row].unwrap_or(NEVER_CLOSED),
        }));
    }
    ranges
}

impl Placement {
    /// Of the first among the passes that place the most dispatches. None if no pass has ranges.
    pub fn of_fullest_pass(workload: &Workload, paths: &mut Paths) -> Option<Self> {
        let placed = |pass: &MarkedPass| Reverse(launchers(workload, pass).iter().flatten().count());
        let mut passes = workload.marked_passes();
        let fullest = if passes.len() > 1 { passes.into_iter().min_by_key(placed) } else { passes.pop() };
        Some(Self::of(workload, fullest?, paths))
    }

    pub fn of(workload: &Workload, pass: MarkedPass, all: &mut Paths) -> Self {
        let ranges = ranges(workload, &pass, all);
        let (nesting, mut paths) = (nest(&ranges), vec![ROOT; ranges.len()]);
        for position in nesting.order.iter().map(|&position| position as usize) {
            let parent = nesting.parents[position].map_or(ROOT, |parent| paths[parent as usize]);
            let step = Step::Range(ranges[position].meaning.label);
            paths[position] = if all.all[parent].depth < DEEPEST { all.child(parent, step) } else { parent };
        }
        Self { launchers: launchers(workload, &pass), pass, ranges, nesting, paths }
    }

    /// For each dispatch. [`ROOT`] where no range launched it.
    pub fn dispatch_paths(&self) -> impl Iterator<Item = PathId> {
        self.launchers.iter().map(|range| range.map_or(ROOT, |range| self.paths[range as usize]))
    }

    /// It has no path of its own.
    pub fn is_too_deep(&self, range: usize) -> bool {
        self.nesting.parents[range].is_some_and(|parent| self.paths[parent as usize] == self.paths[range])
    }
}
