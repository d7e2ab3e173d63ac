//! One pass's ranges in the call tree, and the range that launched each dispatch.

use std::cmp::Reverse;

use rpc_plugin_api::timeline::{Category, Place, TimelineInfo};
use rpc_plugin_api::{Slice, Workload};

use crate::labels::Labels;
use crate::nesting::{NEVER_CLOSED, Nesting, Range, nest};
use crate::paths::{DEEPEST, PathId, Paths, ROOT, Step};

pub const BATCH: u32 = 1 << 14;

const MOST_RESERVED: u64 = 1 << 23;

const MARKED: [Category; 4] = [Category::Step, Category::Range, Category::FreeRange, Category::Operator];
const CALLS: [Category; 2] = [Category::CollectiveCall, Category::RuntimeCall];

pub struct Placement {
    pub timeline: TimelineInfo,
    pub ranges: Vec<Range>,
    pub nesting: Nesting,
    /// For each range.
    pub paths: Vec<PathId>,
    /// For each dispatch.
    pub launchers: Vec<Option<u32>>,
}

/// The timelines that have ranges or operators.
pub fn marked_timelines(workload: &Workload) -> impl Iterator<Item = TimelineInfo> {
    workload.timelines().into_iter().filter(|timeline| timeline.categories.iter().any(|it| MARKED.contains(it)))
}

/// For each dispatch, the id of the slice that launched it.
fn launching_slices(workload: &Workload, timeline: &TimelineInfo) -> impl Iterator<Item = Option<u32>> {
    let offsets = (0..workload.info().dispatch_count).step_by(BATCH as usize);
    offsets.flat_map(|offset| workload.launchers(timeline.number, offset, BATCH))
}

/// What a slice of the host is to the tree.
#[derive(Clone, Copy)]
enum Role {
    /// By position.
    Range(u32),
    /// It stands for the slice around it.
    Within(u32),
    Outside,
}

/// The ranges, and the role of each slice by its id.
fn read(workload: &Workload, timeline: &TimelineInfo, labels: &mut Labels) -> (Vec<Range>, Vec<Role>) {
    // Room that stays unused takes no memory, and growing would leave each smaller allocation behind.
    let kernels = if timeline.number == 0 { workload.info().dispatch_count } else { 0 };
    let most = u64::from(timeline.id_count).saturating_sub(kernels).min(MOST_RESERVED) as usize;
    let (tracks, mut ranges, mut roles) =
        (workload.tracks(timeline.number), Vec::with_capacity(most), Vec::with_capacity(most));
    let categories = [&MARKED[..], &CALLS, &[Category::PythonFrame]].concat();
    for batch in workload.slice_batches(timeline, &categories) {
        let slices: Vec<Slice> = batch.into_rows().collect();
        for slice in &slices {
            roles.resize(slice.id as usize, Role::Outside);
            roles.push(slice.parent.map_or(Role::Outside, Role::Within));
        }
        let named: Vec<Slice> = slices.into_iter().filter(|slice| !CALLS.contains(&slice.category)).collect();
        for (slice, meaning) in named.iter().zip(labels.read(workload, timeline.number, &named)) {
            let track = &tracks[slice.track as usize];
            if let (Some(meaning), Place::Thread(thread)) = (meaning, track.place) {
                roles[slice.id as usize] = Role::Range(ranges.len() as u32);
                let (free, end_ns) = (slice.category == Category::FreeRange, slice.end.unwrap_or(NEVER_CLOSED));
                ranges.push(Range { meaning, process: track.process, thread, free, start_ns: slice.start, end_ns });
            }
        }
    }
    (ranges, roles)
}

/// The innermost range that holds a slice. The slices on the way remember it.
fn innermost_range(roles: &mut [Role], mut id: u32) -> Option<u32> {
    let mut passed = Vec::new();
    while let Role::Within(parent) = *roles.get(id as usize)? {
        passed.push(std::mem::replace(&mut id, parent));
    }
    let found = roles[id as usize];
    passed.into_iter().for_each(|id| roles[id as usize] = found);
    if let Role::Range(position) = found { Some(position) } else { None }
}

impl Placement {
    /// Of the first among the passes that place the most dispatches. None if no pass has ranges.
    pub fn of_fullest_pass(workload: &Workload, paths: &mut Paths) -> Option<Self> {
        let placed = |timeline: &TimelineInfo| Reverse(Self::placed_count(workload, timeline));
        let mut marked: Vec<_> = marked_timelines(workload).collect();
        let fullest = if marked.len() > 1 { marked.into_iter().min_by_key(placed) } else { marked.pop() };
        Some(Self::of(workload, fullest?, paths))
    }

    /// How many dispatches a run launched in ranges. Without calls in between, that needs no range to be read.
    fn placed_count(workload: &Workload, timeline: &TimelineInfo) -> usize {
        let launchers = launching_slices(workload, timeline).flatten();
        if !timeline.categories.iter().any(|category| CALLS.contains(category)) {
            return launchers.count();
        }
        let (_, mut roles) = read(workload, timeline, &mut Labels::default());
        launchers.filter_map(|id| innermost_range(&mut roles, id)).count()
    }

    pub fn of(workload: &Workload, timeline: TimelineInfo, all: &mut Paths) -> Self {
        let (ranges, mut roles) = read(workload, &timeline, &mut all.labels);
        let launchers = launching_slices(workload, &timeline).map(|id| innermost_range(&mut roles, id?)).collect();
        drop(roles);
        let (nesting, mut paths) = (nest(&ranges), vec![ROOT; ranges.len()]);
        for position in nesting.order.iter().map(|&position| position as usize) {
            let parent = nesting.parents[position].map_or(ROOT, |parent| paths[parent as usize]);
            let step = Step::Range(ranges[position].meaning.label);
            paths[position] = if all.all[parent].depth < DEEPEST { all.child(parent, step) } else { parent };
        }
        Self { launchers, timeline, ranges, nesting, paths }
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
