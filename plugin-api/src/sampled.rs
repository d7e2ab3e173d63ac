//! The functions of `wit/samples.wit`, as methods of a workload.

use crate::Workload;
use crate::samples::{self, Function, SampledListing};

#[cfg(target_arch = "wasm32")]
impl Workload {
    pub fn sampling(&self) -> Option<samples::Sampling> {
        samples::sampling_of(self)
    }

    pub fn sampled_kernels(&self) -> Vec<samples::KernelTally> {
        samples::sampled_kernels(self)
    }

    pub fn sampled_listings(&self, kernel: u32) -> Vec<SampledListing> {
        samples::sampled_listings(self, kernel)
    }
}

impl Workload {
    /// The functions that a kernel's samples fell in, with their code, by code object and offset.
    pub fn sampled_code(&self, kernel: u32) -> Vec<Function> {
        self.sampled_listings(kernel).into_iter().filter_map(|listing| self.with_code(listing)).collect()
    }

    fn with_code(&self, listing: SampledListing) -> Option<Function> {
        let (mut tallies, mut instructions, mut first) = (listing.tally.into_iter(), Vec::new(), None);
        for batch in self.instruction_batches(&listing.instruction) {
            first = first.or(batch.code_object.first().copied().zip(batch.function.first().copied()));
            for ((offset, text), frames) in batch.offset.into_iter().zip(batch.text).zip(batch.frames) {
                let frames = frames.iter().map(|it| samples::Frame { source: it.source, line: it.line }).collect();
                instructions.push(samples::Instruction { offset, text, frames, tally: tallies.next()? });
            }
        }
        let (code_object, function) = first?;
        let (object, name) = (self.code_object(code_object)?, function.and_then(|it| Some(self.function(it)?.name)));
        Some(Function { code_object, code_object_id: object.id, pid: object.pid, name, instructions })
    }
}

impl samples::Tally {
    pub const NONE: Self =
        Self { count: 0, active_lanes: 0, waves: 0, issued: 0, stalls: Vec::new(), types: Vec::new() };

    pub fn include(&mut self, more: &Self) {
        self.count += more.count;
        self.active_lanes += more.active_lanes;
        self.waves += more.waves;
        self.issued += more.issued;
        for (counts, more) in [(&mut self.stalls, &more.stalls), (&mut self.types, &more.types)] {
            counts.resize(counts.len().max(more.len()), 0);
            counts.iter_mut().zip(more).for_each(|(count, more)| *count += more);
        }
    }
}

impl<'a> std::iter::Sum<&'a Self> for samples::Tally {
    fn sum<I: Iterator<Item = &'a Self>>(tallies: I) -> Self {
        let mut total = Self::NONE;
        tallies.for_each(|tally| total.include(tally));
        total
    }
}
