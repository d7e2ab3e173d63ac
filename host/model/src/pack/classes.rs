//! What a pack knows of instructions and kernels, as classes that a regular expression selects.
//!
//! Something may be in several classes. For each trait, the first class that gives it decides.

use serde::Serialize;

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct InstructionClass {
    pub name: String,
    /// Its first group is the number that `waits` and `target` read.
    pub pattern: String,
    /// A regular expression for the architectures on which the class holds.
    pub arch: Option<String>,
    pub kind: Option<String>,
    pub raises: Option<Vec<String>>,
    pub waits: Vec<WaitField>,
    pub flow: Option<ControlFlow>,
    pub target: Option<TargetField>,
    pub properties: Vec<Property>,
}

/// The bits of an operand that say how many of a counter's operations may stay under way.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct WaitField {
    pub counter: String,
    pub shift: u8,
    pub bits: u8,
}

/// A signed operand that counts units, from so many bytes after the instruction's start.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct TargetField {
    pub bits: u8,
    pub unit_bytes: u8,
    pub from_bytes: u8,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub enum ControlFlow {
    Next,
    Branch,
    Jump,
    Call,
    Exit,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Property {
    pub name: String,
    pub value: String,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct KernelClass {
    pub name: String,
    pub pattern: String,
    pub family: Option<String>,
    pub owner: Option<String>,
    pub properties: Vec<Property>,
}
