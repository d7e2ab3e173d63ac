//! What a report answers when it is asked about its workload.

use rpc_model::Note;
use rpc_model::values::{Direction, Unit, Value};
use serde::{Deserialize, Serialize};

use crate::views::KernelLink;

#[derive(Debug, Clone, PartialEq)]
pub struct WorkloadInfo {
    pub path: String,
    /// The format that it was read from.
    pub format: String,
    pub arch: Option<String>,
    pub pack: Option<String>,
    /// The data does not come from a real GPU. Every output must say so.
    pub simulated: bool,
    /// How many dispatches the filters select.
    pub dispatch_count: u64,
    /// Repairs, warnings and caveats.
    pub notes: Vec<Note>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Fact {
    pub name: String,
    pub value: Value,
}

/// In nanoseconds, over the dispatches whose duration is known.
/// What is optional is missing only where the input is a profiler's own statistics, without dispatches.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Durations {
    pub sum: f64,
    pub mean: f64,
    pub median: Option<f64>,
    pub min: Option<f64>,
    pub max: Option<f64>,
    pub std_dev: Option<f64>,
    pub timed: u64,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Kernel {
    /// Its place by total time, from 0, before the filters on kernels: what `-k` takes.
    /// Its place by total time, from 0. WIT calls this its rank.
    pub place: u32,
    pub name: String,
    pub short_name: String,
    pub count: u64,
    /// How many of its dispatches hold counters.
    pub counted: u64,
    pub durations: Option<Durations>,
    /// Its share of all kernels' time, before the filters on kernels.
    pub percent: Option<f64>,
}

/// Consecutive dispatches, as columns of one length.
#[derive(Debug, Clone, PartialEq)]
pub struct DispatchBatch {
    /// As `--dispatch` takes it: `7`, or `process:7` where there are several processes.
    pub id: Vec<String>,
    pub kernel: Vec<u32>,
    pub process: Vec<String>,
    /// The MPI rank.
    pub rank: Vec<Option<u32>>,
    pub gpu: Vec<Option<u32>>,
    pub queue: Vec<Option<u64>>,
    pub start_ns: Vec<Option<u64>>,
    pub duration_ns: Vec<Option<f64>>,
    pub grid_size: Vec<Option<u64>>,
    pub workgroup_size: Vec<Option<u64>>,
}

/// The time that one GPU of one rank spent in one kernel, over the dispatches whose duration is known.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct GpuLoad {
    pub rank: Option<u32>,
    pub gpu: Option<u32>,
    pub kernel: u32,
    pub count: u64,
    pub sum_ns: f64,
}

/// One pass's record of one counter.
#[derive(Debug, Clone, PartialEq)]
pub struct CounterColumn {
    pub counter: String,
    pub pass: String,
}

#[derive(Debug, Clone, PartialEq)]
pub struct MetricInfo {
    pub name: String,
    pub title: String,
    pub about: String,
    /// The unit of what a query returns.
    pub unit: Unit,
    pub better: Option<Direction>,
    /// The id of the row that it is at home in.
    pub row: Option<String>,
    /// The dimension that it varies along. `name[3]` then asks for one index.
    pub dimension: Option<DimensionInfo>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct DimensionInfo {
    pub label: String,
    pub size: u32,
}

impl Kernel {
    pub fn link(&self) -> KernelLink {
        KernelLink { place: self.place, short_name: self.short_name.clone() }
    }
}
