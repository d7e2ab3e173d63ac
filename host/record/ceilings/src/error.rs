//! Why a ceiling could not be measured.

/// The text has no full stop, so that a caller can say what follows from it.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Error {
    #[error("{name} could not be loaded: {cause}")]
    Library { name: String, cause: String },
    #[error("{function} failed: {cause}")]
    Call { function: String, cause: String },
    #[error("{file} did not compile: {log}")]
    Compile { file: String, log: String },
    #[error("the pack has no kernel source named {0}")]
    NoSource(String),
    #[error("it needs {needed} bytes of GPU memory and only {free} are free")]
    Memory { needed: u64, free: u64 },
    #[error("the GPU does not report the size of its L2")]
    UnknownL2,
    #[error("work-item {item} counted {counted} steps, not {expected}")]
    WrongResult { item: usize, counted: u32, expected: u32 },
    #[error("the GPU's timer gave {0} s for a launch")]
    Timer(f64),
}
