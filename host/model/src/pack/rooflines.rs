//! A GPU's ceilings, and how to measure them.

use serde::{Deserialize, Serialize};

/// The highest rate that the counters can show, where they do not count what the roof's benchmark counts.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct CountedCeiling {
    /// The benchmark that measures it.
    pub ceiling: Option<String>,
    /// Without that measurement it is the roof's times this, or its theoretical value if that is less.
    pub scale: f64,
    /// The metric of its theoretical value.
    pub peak: String,
    pub why: String,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Arithmetic {
    pub data_type: String,
    /// Operations of one pipe take turns. Pipes work at the same time.
    pub pipe: String,
    pub integer: bool,
    /// A metric: up to so many of these operations are taken for indexing, not for the kernel's work.
    pub indexing: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub enum RoofKind {
    Memory,
    Arithmetic(Arithmetic),
}

/// The metrics that hold a kernel against a roof.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct RoofMetrics {
    /// The name of its row in table 4.1.
    pub row: String,
    /// Bytes or operations of a dispatch.
    pub amount: String,
    /// The amount in a nanosecond. Its peak is the theoretical ceiling.
    pub rate: String,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Roof {
    /// Its column in `roofline.csv`, and the name of its benchmark.
    pub ceiling: String,
    pub name: String,
    pub kind: RoofKind,
    /// None: no counter tells of it, and it is only a line in the chart.
    pub metrics: Option<RoofMetrics>,
    pub counted: Option<CountedCeiling>,
    pub caveat: Option<String>,
    /// The ceiling of the inherited roof that a new one stands before.
    pub before: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum BenchmarkInput {
    None,
    /// So many bytes, a power of two, read again and again.
    Resident(u64),
    /// The largest power of two within this share of the device's L2, read again and again.
    ShareOfL2(f64),
    /// So many bytes, or half the free memory if that is less, read once in a launch.
    Streamed(u64),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Benchmark {
    /// The ceiling that it measures.
    pub name: String,
    /// The name of a kernel source.
    pub source: String,
    pub kernel: String,
    /// A regular expression for the instruction that is timed.
    pub instruction: String,
    /// How many steps a work-item makes in an iteration.
    pub steps: u32,
    /// Bytes or operations of one work-item's step.
    pub work: f64,
    /// Beyond this, the kernel's number type cannot count its steps.
    pub max_iterations: Option<u32>,
    pub input: BenchmarkInput,
}

/// A file of GPU code. It runs outside the sandbox.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct KernelSource {
    pub name: String,
    pub text: String,
}
