//! Finds each range's parent: by time on its own thread, or else on the thread that launched its work.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use crate::labels::Meaning;

pub const NEVER_CLOSED: u64 = u64::MAX;

pub struct Range {
    pub meaning: Meaning,
    pub process: u32,
    pub thread: u64,
    pub free: bool,
    pub start_ns: u64,
    pub end_ns: u64,
}

/// Ranges are named by their positions.
pub struct Nesting {
    /// Parents come before their children.
    pub order: Vec<u32>,
    pub parents: Vec<Option<u32>>,
    /// The second began within the first, and outlasted it.
    pub overlaps: Vec<(u32, u32)>,
    /// Their launching thread had no range open around them.
    pub strays: Vec<u32>,
}

pub fn nest(ranges: &[Range]) -> Nesting {
    let at = |position: &u32| &ranges[*position as usize];
    let mut order: Vec<u32> = (0..ranges.len() as u32).collect();
    order.sort_by_key(|position| (at(position).start_ns, Reverse(at(position).end_ns)));
    let (mut parents, mut overlaps, mut strays) = (vec![None; ranges.len()], Vec::new(), Vec::new());
    // In each stack, no range ends later than the one below it.
    let mut stacks = FxHashMap::<(u32, u64), Vec<u32>>::default();
    for &position in &order {
        let range = at(&position);
        let around = |stack: &[u32]| stack.partition_point(|open| at(open).end_ns >= range.end_ns);
        let stack = stacks.entry((range.process, range.thread)).or_default();
        while stack.pop_if(|open| at(open).end_ns <= range.start_ns).is_some() {}
        let depth = around(stack);
        let mut parent = stack[..depth].last().copied();
        if !range.free {
            overlaps.extend(stack.drain(depth..).filter(|open| !at(open).free).map(|open| (open, position)));
        }
        stack.insert(depth, position);

        if let Some(launcher) = range.meaning.launcher.filter(|&thread| parent.is_none() && thread != range.thread) {
            let stack = stacks.get(&(range.process, launcher)).map_or(&[][..], Vec::as_slice);
            // The launching thread runs nodes of the same backward pass meanwhile.
            let started_it = |open: &u32| at(open).meaning.launcher != Some(launcher);
            let open = &stack[..around(stack)];
            parent = open.iter().copied().take_while(started_it).last().or(open.last().copied());
            strays.extend(parent.is_none().then_some(position));
        }
        parents[position as usize] = parent;
    }
    Nesting { order, parents, overlaps, strays }
}
