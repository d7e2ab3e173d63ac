//! The source lines whose values are alive at the peak.

use std::cmp::Reverse;
use std::collections::{BTreeMap, VecDeque};

use rpc_sampled_code::Line;

use crate::liveness::Liveness;
use crate::program::{Instruction, Program};
use crate::registers::{Halves, REGISTERS, registers_in};

/// A value that was moved more often than this is taken to come from the last move.
const MOST_MOVES: usize = 8;

/// A line, and the registers that hold what it computed or loaded.
pub struct Holder {
    pub line: Option<Line>,
    pub inlined_at: Option<Line>,
    pub registers: u32,
    /// The line that reads the most of them next.
    pub next_read: Option<Line>,
}

/// For each register, the positions of the instructions that name it in some role, ascending.
struct Mentions(Vec<Vec<usize>>);

#[derive(Clone, Copy, PartialEq)]
enum Direction {
    Back,
    Ahead,
}

impl Mentions {
    fn of(program: &Program, role: fn(&Instruction) -> &[Halves]) -> Self {
        let mut positions = vec![Vec::new(); REGISTERS];
        for (at, instruction) in program.instructions.iter().enumerate() {
            role(instruction).iter().flat_map(registers_in).for_each(|register| positions[register].push(at));
        }
        Self(positions)
    }

    /// The first mention on each path from the instruction at `start`, the nearest first. Its own does not count.
    fn around(&self, program: &Program, register: usize, start: usize, direction: Direction) -> Vec<usize> {
        let (blocks, positions) = (&program.flow.blocks, &self.0[register]);
        let own = blocks.partition_point(|block| block.positions.end <= start);
        let first = match direction {
            Direction::Back => blocks[own].positions.start..start,
            Direction::Ahead => start + 1..blocks[own].positions.end,
        };
        let (mut found, mut seen, mut open) = (Vec::new(), vec![false; blocks.len()], VecDeque::from([(own, first)]));
        while let Some((block, stretch)) = open.pop_front() {
            let bound = |position| positions.partition_point(|&at| at < position);
            let within = &positions[bound(stretch.start)..bound(stretch.end)];
            let (nearest, further) = match direction {
                Direction::Back => (within.last(), &blocks[block].predecessors),
                Direction::Ahead => (within.first(), &blocks[block].successors),
            };
            found.extend(nearest);
            for &next in further.iter().filter(|&&it| nearest.is_none() && !std::mem::replace(&mut seen[it], true)) {
                open.push_back((next, blocks[next].positions.clone()));
            }
        }
        found
    }
}

/// The position of the instruction that made the value which a register has after the one at `start`.
fn origin(program: &Program, writes: &Mentions, mut register: usize, start: usize) -> Option<usize> {
    let mut origin = None;
    let is_own = writes.0[register].binary_search(&start).is_ok();
    let mut writers = if is_own { vec![start] } else { writes.around(program, register, start, Direction::Back) };
    for _ in 0..MOST_MOVES {
        // A sum is set to 0 before its loop and added to inside it. The line that adds says more.
        let telling = |at: &usize| Reverse((program.loops.depth_at(*at), program.instructions[*at].line.is_some()));
        let Some(at) = writers.into_iter().min_by_key(telling) else { break };
        let instruction = &program.instructions[at];
        origin = origin.filter(|_| instruction.line.is_none()).or(Some(at));
        let copy = instruction.copies.iter().find(|(target, _)| registers_in(target).contains(&register));
        let Some((target, source)) = copy else { break };
        register = (source.start / 2 + register - target.start / 2).min(REGISTERS - 1);
        writers = writes.around(program, register, at, Direction::Back);
    }
    origin
}

/// The one that occurs most often.
pub fn commonest(lines: impl Iterator<Item = Option<Line>>) -> Option<Line> {
    let mut counts = BTreeMap::<Line, usize>::new();
    lines.flatten().for_each(|line| *counts.entry(line).or_default() += 1);
    counts.into_iter().min_by_key(|(_, count)| Reverse(*count)).map(|(line, _)| line)
}

/// Those with the most registers first.
pub fn at_peak(program: &Program, liveness: &Liveness) -> Vec<Holder> {
    let (writes, reads) = (Mentions::of(program, |it| &it.writes), Mentions::of(program, |it| &it.reads));
    let mut by_line = BTreeMap::<Option<Line>, Vec<(Option<Line>, Option<Line>)>>::new();
    for register in liveness.at_peak.registers() {
        let maker = origin(program, &writes, register, liveness.peak).map(|at| &program.instructions[at]);
        let readers = reads.around(program, register, liveness.peak, Direction::Ahead);
        let next_read = readers.iter().find_map(|&at| program.instructions[at].line);
        by_line.entry(maker.and_then(|it| it.line)).or_default().push((maker.and_then(|it| it.inlined_at), next_read));
    }
    let holder = |(line, values): (_, Vec<(Option<Line>, Option<Line>)>)| Holder {
        line,
        inlined_at: commonest(values.iter().map(|(inlined_at, _)| *inlined_at)),
        registers: values.len() as u32,
        next_read: commonest(values.iter().map(|(_, next_read)| *next_read)),
    };
    let mut holders: Vec<_> = by_line.into_iter().map(holder).collect();
    holders.sort_by_key(|holder| Reverse(holder.registers));
    holders
}
