//! A slice, and the track that it stands on.

use super::{ArgumentsId, TextId};
use crate::{InstructionId, Launch, ProcessId};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Category {
    /// One iteration of the application, as its framework marked it.
    Step,
    /// A marker range that was pushed and popped, so it nests with the others of its thread.
    Range,
    /// A marker range that was started and stopped by id. It may overlap others, and end on another thread.
    FreeRange,
    PythonFrame,
    /// An operator of a framework, such as `aten::mm`.
    Operator,
    /// A call into a library of collectives, such as `ncclAllReduce`.
    CollectiveCall,
    /// A call into the GPU's runtime, such as `hipLaunchKernel`.
    RuntimeCall,
    Kernel,
    Copy,
    Memset,
    /// A wave from its start to its end, in a thread trace.
    Wave,
    /// A time in which a wave stayed in one state.
    WaveState,
    /// One execution of an instruction.
    Instruction,
}

impl Category {
    /// Whether the application or its framework named it. These make up the tree of operators.
    pub fn is_marked(self) -> bool {
        matches!(self, Self::Step | Self::Range | Self::FreeRange | Self::Operator)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Track {
    pub process: ProcessId,
    pub place: Place,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Place {
    /// By the operating system's id.
    Thread(u64),
    Gpu(GpuPlace),
    Wave(WavePlace),
}

/// As far as it was recorded. Several of the runtime's streams may share one of the hardware's queues.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct GpuPlace {
    pub gpu: Option<u32>,
    pub queue: Option<u64>,
    pub stream: Option<u64>,
}

/// A slot in which waves run one after another.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct WavePlace {
    pub gpu: Option<u32>,
    pub shader_engine: u32,
    pub compute_unit: u32,
    pub simd: u32,
    pub slot: u32,
}

impl Launch {
    /// Where its kernel slices stand.
    pub fn track(&self) -> Track {
        let place = GpuPlace { gpu: self.gpu, queue: self.queue, stream: self.stream };
        Track { process: self.process, place: Place::Gpu(place) }
    }
}

/// A position among a [`super::Timeline`]'s slices.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct SliceId(pub u32);

/// A position in [`super::Timeline::tracks`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct TrackId(pub u32);

/// Something that took time. Its times count ticks of its timeline's clock.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Slice {
    pub track: TrackId,
    pub category: Category,
    pub name: TextId,
    pub start: u64,
    /// None if it was still open when the recording ended.
    pub end: Option<u64>,
    /// The profiler's id for a call, which the work that it caused shares. It is never 0.
    pub correlation: Option<u64>,
    pub arguments: Option<ArgumentsId>,
    /// What it executed.
    pub instruction: Option<InstructionId>,
}

impl Slice {
    pub fn new(track: TrackId, category: Category, name: TextId, start: u64, end: Option<u64>) -> Self {
        Self { track, category, name, start, end, correlation: None, arguments: None, instruction: None }
    }
}

/// A relation between two slices other than a launch.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Link {
    /// Such as `backward`, from an operator to the one that computes its gradient.
    pub name: TextId,
    pub source: SliceId,
    pub target: SliceId,
}
