//! Samples by source line.

use std::collections::BTreeMap;

use rpc_plugin_api::samples::{Function, Instruction, Tally};

use crate::Line;

pub struct LineTally {
    /// Of the instructions that were written on this line. These add up to all samples.
    pub own: Tally,
    /// The samples of those, and of what was inlined here.
    pub with_inlined: u64,
    /// Of its own samples, those that were inlined, by the outermost line.
    callers: BTreeMap<Line, u64>,
}

impl Default for LineTally {
    fn default() -> Self {
        Self { own: Tally::NONE, with_inlined: 0, callers: BTreeMap::new() }
    }
}

impl LineTally {
    /// The line in the outermost function at which the most of its samples were inlined.
    pub fn inlined_at(&self) -> Option<Line> {
        self.callers.iter().rev().max_by_key(|(_, count)| **count).map(|(line, _)| *line)
    }

    pub fn include(&mut self, more: &Self) {
        self.own.include(&more.own);
        self.with_inlined += more.with_inlined;
        more.callers.iter().for_each(|(line, count)| *self.callers.entry(*line).or_default() += count);
    }
}

pub fn instructions(functions: &[Function]) -> impl Iterator<Item = &Instruction> + Clone {
    functions.iter().flat_map(|function| &function.instructions)
}

/// The line that an instruction's samples count for: that of its innermost frame that has one.
pub fn own_line(instruction: &Instruction) -> Option<Line> {
    instruction.frames.iter().find_map(Line::of)
}

/// The lines that have samples. None stands for the instructions without a line.
pub fn by_line(functions: &[Function]) -> BTreeMap<Option<Line>, LineTally> {
    let mut tallies: BTreeMap<_, LineTally> = BTreeMap::new();
    for instruction in instructions(functions) {
        let Some(tally) = &instruction.tally else { continue };
        let lines: Vec<_> = instruction.frames.iter().filter_map(Line::of).collect();
        let own = tallies.entry(lines.first().copied()).or_default();
        own.own.include(tally);
        own.with_inlined += tally.count;
        if let Some(outermost) = lines.last().filter(|last| **last != lines[0]) {
            *own.callers.entry(*outermost).or_default() += tally.count;
        }
        // A recursive function has a line in several frames.
        for at in (1..lines.len()).filter(|&at| !lines[..at].contains(&lines[at])) {
            tallies.entry(Some(lines[at])).or_default().with_inlined += tally.count;
        }
    }
    tallies
}
