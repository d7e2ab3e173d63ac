//! The vector registers that are alive at each instruction.
//!
//! A register is alive where some path from the start has written it, and some path onwards reads it before writing it
//! again. The first condition matters on a GPU: the compiler skips each side of an `if` that no lane takes, so there is
//! a path around both sides, on which their results would seem alive from the start.

use crate::program::{Instruction, Program};
use crate::registers::{Count, Halves, RegisterSet};

/// A wavefront starts with its work-items' ids in up to three registers.
const GIVEN: Halves = 0..6;

pub struct Liveness {
    /// At each instruction: what it writes, and what else is still needed after it.
    pub counts: Vec<Count>,
    /// The position of the first instruction with the most.
    pub peak: usize,
    pub at_peak: RegisterSet,
}

fn step_back(needed: &mut RegisterSet, instruction: &Instruction) {
    needed.remove(&instruction.writes);
    needed.insert(&instruction.reads);
}

/// For each block, what may be read after it.
fn needed_after_blocks(program: &Program) -> Vec<RegisterSet> {
    let blocks = &program.flow.blocks;
    let (mut after, mut open) = (vec![RegisterSet::EMPTY; blocks.len()], Vec::from_iter(0..blocks.len()));
    while let Some(block) = open.pop() {
        let mut needed = after[block].clone();
        blocks[block].positions.clone().rev().for_each(|at| step_back(&mut needed, &program.instructions[at]));
        open.extend(blocks[block].predecessors.iter().filter(|&&earlier| after[earlier].include(&needed)));
    }
    after
}

/// For each block, what may have been written before it.
fn written_before_blocks(program: &Program) -> Vec<RegisterSet> {
    let blocks = &program.flow.blocks;
    let (mut before, mut open) = (vec![RegisterSet::EMPTY; blocks.len()], Vec::from_iter((0..blocks.len()).rev()));
    before[0].insert(&[GIVEN]);
    while let Some(block) = open.pop() {
        let mut written = before[block].clone();
        blocks[block].positions.clone().for_each(|at| written.insert(&program.instructions[at].writes));
        open.extend(blocks[block].successors.iter().filter(|&&later| before[later].include(&written)));
    }
    before
}

impl Liveness {
    /// The program has instructions.
    pub fn of(program: &Program) -> Self {
        let mut liveness = Self { counts: Vec::new(), peak: 0, at_peak: RegisterSet::EMPTY };
        let (mut most, bounds) = (0, written_before_blocks(program).into_iter().zip(needed_after_blocks(program)));
        for (block, (mut written, mut needed)) in program.flow.blocks.iter().zip(bounds) {
            let instructions = &program.instructions[block.positions.clone()];
            let mut needed_after = Vec::with_capacity(instructions.len());
            for instruction in instructions.iter().rev() {
                needed_after.push(needed.clone());
                step_back(&mut needed, instruction);
            }
            for (instruction, needed) in instructions.iter().zip(needed_after.iter().rev()) {
                written.insert(&instruction.writes);
                let mut alive = needed.common(&written);
                alive.insert(&instruction.writes);
                let count = alive.count();
                if count.total() > most {
                    (most, liveness.peak, liveness.at_peak) = (count.total(), liveness.counts.len(), alive);
                }
                liveness.counts.push(count);
            }
        }
        liveness
    }

    pub fn most(&self) -> u32 {
        self.counts[self.peak].total()
    }
}
