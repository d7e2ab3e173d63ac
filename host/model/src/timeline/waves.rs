//! The waves of a thread trace. What they did can be far larger than memory, so it stays in their files.

use std::fmt::Debug;
use std::ops::Range;

use super::TextId;
use crate::{InputError, InstructionId};

/// What makes a [`super::Timeline`] a thread trace. The timeline itself stores one slice for each wave.
#[derive(Debug)]
pub struct ThreadTrace {
    /// Such as `dispatch 6`.
    pub name: String,
    /// The row of the traced dispatch. None if the kernel trace beside it does not have that dispatch.
    pub row: Option<u32>,
    /// Its part of the workload's code. No two traces share code, so an instruction's measures are of one trace.
    pub functions: Range<u32>,
    /// By the id of each wave's slice.
    pub sizes: Vec<WaveSize>,
    pub source: Box<dyn WaveSource>,
}

/// Upper bounds that are known without reading the wave. Both are 0 if its file is missing.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct WaveSize {
    pub executions: u32,
    pub states: u32,
}

/// One execution of an instruction. Its times count cycles.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Execution {
    /// From the wave's start to the first attempt to issue it.
    pub after: u32,
    /// From that attempt to the issue.
    pub stall: u32,
    /// From that attempt to its end.
    pub duration: u32,
    /// What [`WaveSource::executed`] takes.
    pub code: u32,
}

/// A time in which a wave stayed in one state.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Stay {
    /// From the wave's start.
    pub after: u32,
    pub duration: u32,
    pub state: TextId,
}

/// Reads one wave at a time, by the id of its slice.
pub trait WaveSource: Debug + Send + Sync {
    /// In the order in which the wave ran them.
    fn executions(&self, wave: usize) -> Result<Vec<Execution>, InputError>;

    /// The instruction, if the decoder matched it to the code, and its text.
    fn executed(&self, code: u32) -> (Option<InstructionId>, TextId);

    /// In the order of time.
    fn stays(&self, wave: usize) -> Result<Vec<Stay>, InputError>;
}
