//! A kernel's accesses to memory, by source line.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rpc_sampled_code::Line;

use crate::holders::commonest;
use crate::program::{Access, Memory, Program};

/// One load can move four times as much.
pub const NARROW_BYTES: u32 = 4;
/// How many instructions are searched for a line.
const NEIGHBOURS: usize = 256;

/// The accesses of one line at one depth of loops.
pub struct Site {
    pub line: Option<Line>,
    pub inlined_at: Option<Line>,
    pub depth: u32,
    pub stores: usize,
    pub loads: usize,
}

/// Those in the deepest loops first, and then those with the most instructions.
fn sites(program: &Program, positions: impl Iterator<Item = usize>, is_wanted: fn(Access) -> bool) -> Vec<Site> {
    let mut by_place = BTreeMap::<_, Vec<_>>::new();
    for at in positions {
        let instruction = &program.instructions[at];
        let Some(access) = instruction.access.filter(|access| is_wanted(*access)) else { continue };
        // A spill that the compiler gave no line belongs to the code before it in its block.
        let block = &program.flow.blocks[program.flow.blocks.partition_point(|block| block.positions.end <= at)];
        let (before, after) = program.instructions[block.positions.clone()].split_at(at + 1 - block.positions.start);
        let placed =
            before.iter().rev().chain(after).take(NEIGHBOURS).find(|it| it.line.is_some()).unwrap_or(instruction);
        by_place.entry((placed.line, program.loops.depth_at(at))).or_default().push((placed.inlined_at, access));
    }
    let site = |((line, depth), accesses): (_, Vec<(Option<Line>, Access)>)| {
        let stores = accesses.iter().filter(|(_, access)| access.is_store).count();
        let inlined_at = commonest(accesses.iter().map(|(inlined_at, _)| *inlined_at));
        Site { line, inlined_at, depth, stores, loads: accesses.len() - stores }
    };
    let mut sites: Vec<_> = by_place.into_iter().map(site).collect();
    sites.sort_by_key(|site| Reverse((site.depth, site.stores + site.loads)));
    sites
}

pub fn of_scratch(program: &Program) -> Vec<Site> {
    sites(program, 0..program.instructions.len(), |access| access.memory == Memory::Scratch)
}

/// The loads from global memory of at most [`NARROW_BYTES`], among the instructions at these positions.
pub fn narrow_loads(program: &Program, positions: impl Iterator<Item = usize>) -> Vec<Site> {
    sites(program, positions, |it| {
        it.memory == Memory::Global && !it.is_store && it.bytes.is_some_and(|bytes| bytes <= NARROW_BYTES)
    })
}
