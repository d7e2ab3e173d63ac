//! PC samples, added up by kernel and by instruction.

use rpc_model::SamplingMethod;

#[derive(Debug, Clone, PartialEq)]
pub struct Sampling {
    pub method: SamplingMethod,
    pub interval: Option<u64>,
    /// Lost to full buffers, if they were counted.
    pub dropped: Option<u64>,
    /// Marked as unusable by the hardware, if they were counted.
    pub invalid: Option<u64>,
    /// In no tally, because their dispatch is not known.
    pub unattributed: u64,
    /// False if the execution masks were saved with fewer digits than they have. `active-lanes` then means nothing.
    pub lanes_known: bool,
    /// The SDK's names without their prefix, such as `WAITCNT`, sorted.
    pub stall_reasons: Vec<String>,
    pub instruction_types: Vec<String>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Tally {
    pub count: u64,
    /// Summed over the samples.
    pub active_lanes: u64,
    /// The waves on the compute unit, summed over the samples. Only the stochastic method has this and what follows.
    pub waves: u64,
    pub issued: u64,
    /// For each of `stall-reasons`. With `issued` they add up to `count`.
    pub stalls: Vec<u64>,
    /// For each of `instruction-types`.
    pub types: Vec<u64>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct KernelTally {
    pub kernel: u32,
    pub tally: Tally,
}

/// `source` is what `source-path` and `source-text` take. Lines count from 1.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Frame {
    pub source: u32,
    pub line: Option<u32>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Instruction {
    /// From the code object's load base. Without one, it stands for all with the same text and frames.
    pub offset: Option<u64>,
    /// As LLVM disassembles it.
    pub text: Option<String>,
    /// Inlined frames, innermost first.
    pub frames: Vec<Frame>,
    /// None if no sample fell on it.
    pub tally: Option<Tally>,
}

/// Instructions of one code object, by offset.
#[derive(Debug, Clone, PartialEq)]
pub struct Function {
    /// The same wherever the same code was loaded.
    pub code_object: u32,
    /// As the first process that loaded it knew it.
    pub code_object_id: Option<u64>,
    pub pid: Option<u64>,
    /// With a name, these are all instructions of that symbol. Without, they are only those that were sampled.
    pub name: Option<String>,
    pub instructions: Vec<Instruction>,
}

impl Tally {
    pub const NONE: Self =
        Self { count: 0, active_lanes: 0, waves: 0, issued: 0, stalls: Vec::new(), types: Vec::new() };
}

/// A [`Function`], as the numbers of its instructions, with the tally of each that has one.
#[derive(Debug, Clone, PartialEq)]
pub struct SampledListing {
    pub instruction: Vec<u32>,
    pub tally: Vec<Option<Tally>>,
}
