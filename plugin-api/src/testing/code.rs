//! The stand-in's code and PC samples. Its code is that of `sampled_code`, in order, and then that of `code`.

use super::Workload;
use crate::code::{self, CodeCounts, CodeObject, InstructionBatch};
use crate::samples::{Function, Instruction, KernelTally, SampledListing, Sampling};

impl Workload {
    /// Adds a function that no sample fell in, in code object 0. Its instructions lie 4 bytes apart.
    pub fn with_function(mut self, name: &str, texts: &[&str]) -> Self {
        let first = 4 * self.all_instructions().count() as u64;
        let instructions = (first..).step_by(4).zip(texts).map(|(offset, text)| Instruction {
            offset: Some(offset),
            text: Some((*text).to_owned()),
            frames: Vec::new(),
            tally: None,
        });
        let (name, instructions) = (Some(name.to_owned()), instructions.collect());
        self.code.push(Function { code_object: 0, code_object_id: None, pid: None, name, instructions });
        self
    }

    fn listings(&self) -> impl Iterator<Item = &Function> {
        self.sampled_code.values().flatten().chain(&self.code)
    }

    /// Each with its code object, and the number of its function if that has a name.
    fn all_instructions(&self) -> impl Iterator<Item = (u32, Option<u32>, &Instruction)> {
        let mut numbers = 0..;
        self.listings().flat_map(move |listing| {
            let function = listing.name.as_ref().and_then(|_| numbers.next());
            listing.instructions.iter().map(move |instruction| (listing.code_object, function, instruction))
        })
    }

    pub fn code_counts(&self) -> CodeCounts {
        CodeCounts {
            objects: self.listings().map(|listing| listing.code_object + 1).max().unwrap_or(0),
            functions: self.listings().filter(|listing| listing.name.is_some()).count() as u32,
            instructions: self.all_instructions().count() as u32,
            sources: self.sources.len() as u32,
        }
    }

    pub fn code_object(&self, number: u32) -> Option<CodeObject> {
        let listing = self.listings().find(|listing| listing.code_object == number)?;
        Some(CodeObject { id: listing.code_object_id, pid: listing.pid, architecture: None })
    }

    pub fn function(&self, number: u32) -> Option<code::Function> {
        let (code_object, name) =
            self.listings().filter_map(|it| Some((it.code_object, it.name.clone()?))).nth(number as usize)?;
        Some(code::Function { code_object, name, measures: Vec::new() })
    }

    pub fn instructions_of(&self, function: u32) -> Vec<u32> {
        let numbered = (0..).zip(self.all_instructions());
        numbered.filter(|(_, (_, own, _))| *own == Some(function)).map(|(number, _)| number).collect()
    }

    pub(crate) fn instruction_batch(&self, numbers: &[u32]) -> InstructionBatch {
        let all: Vec<_> = self.all_instructions().collect();
        let number: Vec<u32> = numbers.iter().copied().filter(|&number| (number as usize) < all.len()).collect();
        let rows = || number.iter().map(|&number| all[number as usize]);
        let frames =
            |it: &Instruction| it.frames.iter().map(|it| code::Frame { source: it.source, line: it.line }).collect();
        InstructionBatch {
            code_object: rows().map(|(object, ..)| object).collect(),
            function: rows().map(|(_, function, _)| function).collect(),
            offset: rows().map(|(.., instruction)| instruction.offset).collect(),
            text: rows().map(|(.., instruction)| instruction.text.clone()).collect(),
            frames: rows().map(|(.., instruction)| frames(instruction)).collect(),
            measures: vec![Vec::new(); number.len()],
            number,
        }
    }

    pub fn source_path(&self, source: u32) -> Option<String> {
        Some(self.sources.get(source as usize)?.0.clone())
    }

    pub fn source_text(&self, source: u32) -> Option<String> {
        self.sources.get(source as usize)?.1.clone()
    }

    pub fn sampling(&self) -> Option<Sampling> {
        self.sampling.clone()
    }

    pub fn sampled_kernels(&self) -> Vec<KernelTally> {
        let total = |(&kernel, functions): (&u32, &Vec<Function>)| {
            let instructions = functions.iter().flat_map(|function| &function.instructions);
            KernelTally { kernel, tally: instructions.filter_map(|it| it.tally.as_ref()).sum() }
        };
        self.sampled_code.iter().map(total).collect()
    }

    pub fn sampled_listings(&self, kernel: u32) -> Vec<SampledListing> {
        let earlier = self.sampled_code.range(..kernel).flat_map(|(_, functions)| functions);
        let mut numbers = earlier.map(|function| function.instructions.len() as u32).sum::<u32>()..;
        let listing = |function: &Function| SampledListing {
            instruction: numbers.by_ref().take(function.instructions.len()).collect(),
            tally: function.instructions.iter().map(|instruction| instruction.tally.clone()).collect(),
        };
        self.sampled_code.get(&kernel).into_iter().flatten().map(listing).collect()
    }
}
