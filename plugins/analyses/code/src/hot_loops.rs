//! The loops in which a kernel probably spends its time, and what they are made of.

use std::collections::BTreeMap;

use rpc_sampled_code::Line;

use crate::holders::commonest;
use crate::program::{Instruction, Memory, Program};

const MOST_LOOPS: usize = 3;
/// Without a measurement, each loop is taken to go round so often.
const ASSUMED_ROUNDS: u64 = 8;

pub struct HotLoop {
    pub head: usize,
    pub depth: u32,
    /// The positions of its instructions, without those of the loops inside it.
    pub own: Vec<usize>,
    /// The line with the most of them.
    pub line: Option<Line>,
}

pub fn is_measured(program: &Program) -> bool {
    program.instructions.iter().any(|instruction| instruction.weight > 0)
}

/// The hottest first.
pub fn of(program: &Program) -> Vec<HotLoop> {
    let mut loops: Vec<_> = (program.loops.all.iter().enumerate())
        .map(|(number, found)| {
            let own =
                Vec::from_iter(found.members.iter().copied().filter(|&at| program.loops.around(at) == Some(number)));
            let line = commonest(own.iter().map(|&at| program.instructions[at].line));
            HotLoop { head: found.head, depth: found.depth, own, line }
        })
        .collect();
    loops.sort_by_cached_key(|it| {
        let measured = it.instructions(program).fold(0, |sum: u64, instruction| sum.saturating_add(instruction.weight));
        std::cmp::Reverse((measured, ASSUMED_ROUNDS.saturating_pow(it.depth).saturating_mul(it.own.len() as u64)))
    });
    loops.truncate(MOST_LOOPS);
    loops
}

impl HotLoop {
    pub fn instructions<'a>(&'a self, program: &'a Program) -> impl Iterator<Item = &'a Instruction> {
        self.own.iter().map(|&at| &program.instructions[at])
    }

    /// `4 × 16 B, 2 × 4 B`: its loads from a memory by their bytes for each lane, the widest first.
    pub fn load_widths(&self, program: &Program, memory: Memory) -> String {
        let mut counts = BTreeMap::<Option<u32>, usize>::new();
        let loads = self.instructions(program).filter_map(|it| it.accesses(memory)).filter(|it| !it.is_store);
        loads.for_each(|load| *counts.entry(load.bytes).or_default() += 1);
        let words = counts.into_iter().rev().map(|(bytes, count)| match bytes {
            Some(bytes) => format!("{count} × {bytes} B"),
            None => format!("{count} of unknown width"),
        });
        words.collect::<Vec<_>>().join(", ")
    }
}
