//! The data model of a workload. It does no I/O.
//!
//! Importers build a [`Workload`]; later stages only read it. Its [`Dispatches`] are in memory, at a few bytes each.
//! Its counters can be far larger than memory, so they stay behind a [`CounterSource`] that reads them in batches.
//! Each run has a [`Timeline`] of what happened when, and [`Samples`] refer to the workload's [`Code`].

mod code;
mod compiled;
mod counters;
mod dispatch_checks;
mod dispatches;
mod error;
mod kept;
mod machine;
mod note;
pub mod pack;
mod pack_fault;
mod registers;
mod samples;
mod sparse;
mod stored;
// Plugins quote and count by the same rules. Their API must stand alone, so the file is shared, not the crate.
#[path = "../../../plugin-api/src/text.rs"]
pub mod text;
pub mod timeline;
pub mod values;
mod words;
mod workload;

pub use code::{
    Code, CodeObject, CodeObjectId, Frame, Function, FunctionId, Instruction, InstructionId, Measured, SourceFile,
    SourceId,
};
pub use compiled::{CompiledKernel, Resources};
pub use counters::{
    ColumnId, CounterBatch, CounterColumn, CounterName, CounterSource, CounterTable, PassId, RowsDone, even_batches,
};
pub use dispatch_checks::{CHECK_OUTLIER, CHECK_REASON, CHECK_UNLESS, CHECK_WHEN, CheckFormula};
pub use dispatches::{
    Dimensions, Dispatch, DispatchId, Dispatches, KernelId, KernelNames, Launch, LaunchId, LaunchSize, Nanoseconds,
    ProcessId, Shape, Timing,
};
pub use error::{InputError, closest, listed, printable};
pub use kept::{KeptRow, KeptTable};
pub use machine::{Machine, MeasuredCeiling, base_architecture, names_architecture};
pub use note::{Note, NoteLevel};
pub use pack_fault::{Focus, PackFault, PackFaults, TextPosition, rules_section};
pub use registers::RegisterCensus;
pub use samples::{Origin, OriginId, Sample, Samples, SamplingMethod, StateId, WaveState};
pub use stored::{StoredMetric, StoredResults, StoredRow};
pub use timeline::Timeline;
pub use workload::{KernelTotals, Pass, Process, Workload, dispatches_in_words};

/// The stable name of a dispatch's duration, which a workload has even without a pack.
pub const KERNEL_DURATION: &str = "kernel.duration";
/// The fact of a multiplexed workload that says how many sets of counters took turns.
pub const COUNTER_SETS: &str = "counter_sets";
