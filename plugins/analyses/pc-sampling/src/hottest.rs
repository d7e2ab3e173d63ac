//! The source lines and the instructions with the most samples, over several kernels.

use std::cmp::Reverse;

use rpc_plugin_api::samples::{Function, Instruction, Tally};
use rpc_sampled_code::{Line, LineTally, by_line};

pub struct HotLine {
    pub kernel: u32,
    pub line: Option<Line>,
    pub tally: LineTally,
}

pub struct HotInstruction {
    pub kernel: u32,
    pub code_object: u32,
    pub code_object_id: Option<u64>,
    pub instruction: Instruction,
    pub tally: Tally,
}

pub struct Hottest {
    most: usize,
    /// Each with the most samples first, as long as there are more than `most` to choose from.
    pub lines: Vec<HotLine>,
    pub instructions: Vec<HotInstruction>,
}

fn keep<T>(items: &mut Vec<T>, most: usize, count: fn(&T) -> u64) {
    if items.len() >= most {
        items.sort_by_key(|item| Reverse(count(item)));
        items.truncate(most);
    }
}

impl Hottest {
    pub fn new(most: usize) -> Self {
        Self { most, lines: Vec::new(), instructions: Vec::new() }
    }

    /// Whether a kernel with so many samples in all could change anything.
    pub fn has_room_for(&self, count: u64) -> bool {
        self.lines.get(self.most - 1).is_none_or(|last| last.tally.own.count < count)
            || self.instructions.get(self.most - 1).is_none_or(|last| last.tally.count < count)
    }

    pub fn add(&mut self, kernel: u32, functions: &[Function]) {
        let lines = by_line(functions).into_iter().filter(|(_, tally)| tally.own.count > 0);
        self.lines.extend(lines.map(|(line, tally)| HotLine { kernel, line, tally }));
        for &Function { code_object, code_object_id, ref instructions, .. } in functions {
            self.instructions.extend(instructions.iter().filter_map(|instruction| {
                let tally = instruction.tally.clone()?;
                Some(HotInstruction { kernel, code_object, code_object_id, instruction: instruction.clone(), tally })
            }));
        }
        keep(&mut self.lines, self.most, |line| line.tally.own.count);
        keep(&mut self.instructions, self.most, |instruction| instruction.tally.count);
    }

    pub fn sort(&mut self, by_offset: bool) {
        if by_offset {
            self.lines.sort_by_key(|it| (it.kernel, it.line.is_none(), it.line));
            self.instructions.sort_by_key(|it| (it.kernel, it.code_object, it.instruction.offset));
        } else {
            self.lines.sort_by_key(|it| Reverse(it.tally.own.count));
            self.instructions.sort_by_key(|it| Reverse(it.tally.count));
        }
    }
}
