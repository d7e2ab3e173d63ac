//! Reading a workload's code. `wit/code.wit` documents the functions and their columns.

use crate::Workload;
use crate::code::{self, InstructionBatch};

const BATCH: usize = 1 << 14;

#[cfg(target_arch = "wasm32")]
impl Workload {
    pub fn code_counts(&self) -> code::CodeCounts {
        code::counts(self)
    }

    pub fn code_object(&self, number: u32) -> Option<code::CodeObject> {
        code::object_numbered(self, number)
    }

    pub fn function(&self, number: u32) -> Option<code::Function> {
        code::function_numbered(self, number)
    }

    pub fn instructions_of(&self, function: u32) -> Vec<u32> {
        code::instructions_of(self, function)
    }

    pub fn source_path(&self, source: u32) -> Option<String> {
        code::source_path(self, source)
    }

    pub fn source_text(&self, source: u32) -> Option<String> {
        code::source_text(self, source)
    }

    fn instruction_batch(&self, numbers: &[u32]) -> InstructionBatch {
        code::instructions(self, numbers)
    }
}

impl Workload {
    /// The instructions with these numbers, in that order.
    pub fn instruction_batches(&self, numbers: &[u32]) -> impl Iterator<Item = InstructionBatch> {
        numbers.chunks(BATCH).map(|numbers| self.instruction_batch(numbers))
    }

    /// Every function, by number.
    pub fn functions(&self) -> impl Iterator<Item = code::Function> {
        (0..self.code_counts().functions).filter_map(|number| self.function(number))
    }
}
