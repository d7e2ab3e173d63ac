//! The data model of a workload. It does no I/O.
//!
//! Importers build a [`Workload`]; later stages only read it. Its [`Dispatches`] are in memory, at a few bytes each.
//! Its counters can be far larger than memory, so they stay behind a [`CounterSource`] that reads them in batches.

mod code;
mod counters;
mod dispatch_checks;
mod dispatches;
mod error;
mod machine;
mod pack_fault;
mod ranges;
mod registers;
mod samples;
mod stored;
mod words;
mod workload;

pub use code::{
    Code, CodeObject, CodeObjectId, Frame, Function, FunctionId, Instruction, InstructionId, SourceFile, SourceId,
};
pub use counters::{
    ColumnId, CounterBatch, CounterColumn, CounterName, CounterSource, CounterTable, PassId, RowsDone, even_batches,
};
pub use dispatch_checks::{CHECK_OUTLIER, CHECK_UNLESS, CHECK_WHEN, CheckFormula};
pub use dispatches::{
    Dispatch, DispatchId, Dispatches, KernelId, KernelNames, Launch, LaunchId, LaunchSize, Nanoseconds, ProcessId,
    Shape, Timing,
};
pub use error::{InputError, closest, listed, printable};
pub use machine::{Machine, MeasuredCeiling, base_architecture, names_architecture};
pub use pack_fault::{Focus, PackFault, PackFaults, TextPosition, rules_section};
pub use ranges::{Lane, MarkerRange, MessageId, Messages, RangeId, RangeKind, RangeLaunch, Ranges};
pub use registers::RegisterCensus;
pub use samples::{Origin, OriginId, Sample, Samples, SamplingMethod, StateId, WaveState};
pub use stored::{StoredMetric, StoredResults, StoredRow};
pub use workload::{KernelTotals, Note, NoteLevel, Pass, Process, Workload, dispatches_in_words};
