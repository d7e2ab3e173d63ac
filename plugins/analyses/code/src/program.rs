//! One kernel's instructions, with what the pack says that each does.

use std::collections::{BTreeMap, BTreeSet};

use rpc_plugin_api::Workload;
use rpc_plugin_api::classes::InstructionTraits;
use rpc_plugin_api::text::counted;
use rpc_sampled_code::{Flow, Line, Loops, Sources};

use crate::registers::{Halves, operands};

/// Between the two operations of one dual instruction.
const DUAL: &str = " :: ";
/// What a thread trace measures of an instruction's cost.
const TRACED_CYCLES: &str = "latency";
const MOST_NAMED: usize = 3;
/// In the paths of the sources that come with a compiler. Nobody can change a line there, so its caller counts instead.
const TOOLCHAIN_FOLDERS: [&str; 5] =
    ["/include/hip/", "/lib/clang/", "/include/c++/", "/usr/include/", "/triton/language/"];

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Memory {
    Global,
    Scratch,
    Lds,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Access {
    pub memory: Memory,
    pub is_store: bool,
    /// For each lane.
    pub bytes: Option<u32>,
}

#[derive(Default)]
pub struct Instruction {
    pub offset: Option<u64>,
    /// None for a word that the disassembler does not know.
    pub text: Option<String>,
    pub line: Option<Line>,
    /// The line of the kernel itself, if it was inlined there.
    pub inlined_at: Option<Line>,
    pub kind: Option<String>,
    pub reads: Vec<Halves>,
    pub writes: Vec<Halves>,
    /// For each of its moves from registers to registers, the target and the source.
    pub copies: Vec<(Halves, Halves)>,
    pub access: Option<Access>,
    /// Its PC samples, or its cycles in a thread trace.
    pub weight: u64,
}

pub struct Program {
    pub instructions: Vec<Instruction>,
    pub flow: Flow,
    pub loops: Loops,
    /// Why its live registers are approximate. Each completes a sentence whose subject is the kernel.
    pub doubts: Vec<String>,
}

fn property<'a>(traits: &'a InstructionTraits, name: &str) -> Option<&'a str> {
    traits.properties.iter().find(|it| it.name == name).map(|it| it.value.as_str())
}

fn operations(instruction: &Instruction) -> impl Iterator<Item = &str> {
    instruction.text.iter().flat_map(|text| text.split(DUAL))
}

impl Instruction {
    /// Says whether the pack knows what the operation writes. If not, it is taken to write its first operand.
    fn learn(&mut self, operation: &str, traits: &InstructionTraits) -> bool {
        let mut operands: Vec<_> = operands(operation).collect();
        let (first, second) = (operands.first().cloned().flatten(), operands.get(1).cloned().flatten());
        let (written, is_also_read, is_known) = match property(traits, "writes") {
            Some("nothing") => (None, true, true),
            Some("first") => (first.clone(), false, true),
            Some("low_half") => (first.clone().map(|it| it.start..it.start + 1), false, true),
            Some("high_half") => (first.clone().map(|it| it.end - 1..it.end), false, true),
            Some("update") => (first.clone(), true, true),
            Some("swap") => {
                self.writes.extend(second.clone());
                (first.clone(), true, true)
            }
            _ => (first.clone(), false, false),
        };
        self.writes.extend(written);
        self.reads.extend(operands.drain(usize::from(!is_also_read)..).flatten());
        self.copies.extend(first.zip(second).filter(|_| property(traits, "copies").is_some()));
        self.kind = traits.kind.clone();
        self.access = access(traits);
        is_known
    }

    pub fn accesses(&self, memory: Memory) -> Option<Access> {
        self.access.filter(|access| access.memory == memory)
    }

    /// The scalar registers that describe the buffer which it accesses.
    fn buffer(&self) -> Option<&str> {
        self.text.as_deref().filter(|text| text.starts_with("buffer_"))?.split(", ").find(|it| it.starts_with("s["))
    }
}

fn access(traits: &InstructionTraits) -> Option<Access> {
    let memory = match property(traits, "memory")? {
        "global" => Memory::Global,
        "scratch" => Memory::Scratch,
        "lds" => Memory::Lds,
        _ => return None,
    };
    let bytes = property(traits, "bytes").and_then(|bytes| bytes.parse().ok());
    Some(Access { memory, is_store: property(traits, "access")? == "store", bytes })
}

/// The buffers that a kernel with scratch reaches it through. The pack can tell only some such accesses by their text.
fn scratch_buffers(instructions: &[Instruction]) -> BTreeSet<String> {
    let buffers = |is_wanted: fn(Access) -> bool| -> BTreeSet<String> {
        let accesses = instructions.iter().filter(|it| it.access.is_some_and(is_wanted));
        accesses.filter_map(|it| it.buffer().map(str::to_owned)).collect()
    };
    if instructions.iter().any(|it| it.accesses(Memory::Scratch).is_some()) {
        return buffers(|access| access.memory == Memory::Scratch);
    }
    // A local array that is only ever indexed shows no such access. Its buffer is then the only one.
    let (loaded, stored) = (buffers(|access| !access.is_store), buffers(|access| access.is_store));
    if loaded.len() == 1 && loaded == stored { loaded } else { BTreeSet::new() }
}

fn settle_scratch_buffers(instructions: &mut [Instruction], has_scratch: bool) {
    let buffers = if has_scratch { scratch_buffers(instructions) } else { BTreeSet::new() };
    for instruction in instructions {
        let is_scratch = instruction.buffer().map(|buffer| buffers.contains(buffer));
        if let Some((access, is_scratch)) = instruction.access.as_mut().zip(is_scratch) {
            access.memory = if is_scratch { Memory::Scratch } else { Memory::Global };
        }
    }
}

fn read_instructions(workload: &Workload, sources: &Sources, rank: u32, function: u32) -> Vec<Instruction> {
    let listings = workload.sampled_listings(rank).into_iter();
    let tallies = listings.flat_map(|listing| listing.instruction.into_iter().zip(listing.tally));
    let samples: BTreeMap<u32, u64> = tallies.filter_map(|(number, tally)| Some((number, tally?.count))).collect();
    let is_own = |line: &Line| !TOOLCHAIN_FOLDERS.iter().any(|folder| sources.path(line.source).contains(folder));
    let mut instructions = Vec::new();
    for batch in workload.instruction_batches(&workload.instructions_of(function)) {
        for (row, text) in batch.text.into_iter().enumerate() {
            let lines = || batch.frames[row].iter().filter_map(|it| Some(Line { source: it.source, number: it.line? }));
            let line = lines().find(is_own).or(lines().next_back());
            let cycles = batch.measures[row].iter().find(|it| it.name == TRACED_CYCLES).map(|it| it.value);
            instructions.push(Instruction {
                offset: batch.offset[row],
                text,
                line,
                inlined_at: lines().next_back().filter(|outermost| Some(*outermost) != line),
                weight: samples.get(&batch.number[row]).copied().or(cycles).unwrap_or(0),
                ..Instruction::default()
            });
        }
    }
    instructions
}

impl Program {
    pub fn read(workload: &Workload, sources: &Sources, rank: u32, function: u32, has_scratch: bool) -> Self {
        let mut instructions = read_instructions(workload, sources, rank, function);
        let texts: Vec<String> = instructions.iter().flat_map(operations).map(str::to_owned).collect();
        let traits = workload.instruction_traits(&texts);
        let (mut known, mut unknown, mut steps) = (texts.iter().zip(&traits), BTreeSet::new(), Vec::new());
        for instruction in &mut instructions {
            let mut last = None;
            for (operation, traits) in known.by_ref().take(operations(instruction).count()) {
                if !instruction.learn(operation, traits) {
                    unknown.extend(operation.split_whitespace().next());
                }
                last = Some(traits);
            }
            steps.push((instruction.offset, last));
        }
        settle_scratch_buffers(&mut instructions, has_scratch);
        let flow = Flow::new(steps);

        let mut doubts = Vec::new();
        if !unknown.is_empty() {
            let names: Vec<_> = unknown.iter().copied().take(MOST_NAMED).collect();
            let more = if unknown.len() > names.len() { " and more" } else { "" };
            doubts.push(format!("has instructions that the pack does not know ({}{more})", names.join(", ")));
        }
        let undecoded = instructions.iter().filter(|it| it.text.is_none()).count();
        if undecoded > 0 {
            doubts.push(format!("has {} that the disassembler does not know", counted(undecoded, "word")));
        }
        let of_pack: BTreeSet<&str> = traits.iter().filter_map(|traits| property(traits, "doubt")).collect();
        doubts.extend(of_pack.into_iter().map(str::to_owned));
        if !flow.lost_branches.is_empty() {
            doubts.push("branches out of its own code".to_owned());
        }
        let renames = traits.iter().any(|traits| property(traits, "renames_registers").is_some());
        if renames && !texts.iter().any(|text| text.contains("/*")) {
            doubts.push("has more registers than the disassembler tells apart".to_owned());
        }
        Self { instructions, loops: Loops::new(&flow), flow, doubts }
    }

    pub fn has_lines(&self) -> bool {
        self.instructions.iter().any(|instruction| instruction.line.is_some())
    }
}
