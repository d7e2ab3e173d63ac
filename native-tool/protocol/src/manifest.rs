//! What `rpc profile` keeps beside the tool's tables: the plan of a workload, and how each run ended.

use crate::error::read_versioned_json;
use crate::markers::Markers;
use crate::sampling::Sampling;
use crate::{CounterSet, Multiplexing, Rank, ReadError, Selection};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fmt;
use std::io;
use std::path::Path;

pub const MANIFEST_FILE: &str = "rpc-workload.json";
/// In a run's folder: what `rocprofv3` writes.
pub const ROCPROFV3_FOLDER: &str = "rocprofv3";
const OUTCOME_FILE: &str = "outcome.json";

/// Written once, before the first run.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    pub version: u32,
    pub rpc_version: String,
    /// The application and its arguments. After an attach, those of the process.
    pub command: Vec<String>,
    pub rank: Option<Rank>,
    /// What the launcher calls this launch of all the ranks.
    #[serde(default)]
    pub job: Option<String>,
    pub collector: Collector,
    pub architecture: String,
    #[serde(default)]
    pub compute_units: Option<u32>,
    /// The GPU is the stand-in SDK's.
    pub simulated: bool,
    /// The blocks and metrics that were asked for. Empty if all were.
    pub blocks: Vec<String>,
    /// The analysis plugins that were collected for.
    pub plugins: Vec<String>,
    /// The raw counters that were asked for by name.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub pmc: Vec<String>,
    pub selection: Selection,
    /// Only this many kernels are counted: the hottest of the first run.
    pub top: Option<u32>,
    pub multiplexing: Option<Multiplexing>,
    #[serde(default)]
    pub markers: Option<Markers>,
    /// Counters that were needed, but that the SDK does not offer.
    pub unsupported_counters: Vec<String>,
    pub runs: Vec<Run>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Collector {
    NativeTool,
    /// The native tool, in a process that was already running.
    Attach,
    Rocprofv3,
}

/// One run of the application.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Run {
    /// The name of its folder.
    pub name: String,
    /// None: dispatches are only timed. Several: they rotate over launches.
    pub sets: Vec<CounterSet>,
    /// Only a run without counters samples PCs: the two together can hang the GPU.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sampling: Option<Sampling>,
    /// `rocprofv3` traces the selected launches' instructions. Its files are kept in the run's [`ROCPROFV3_FOLDER`].
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub thread_trace: bool,
}

/// Written when a run has ended. A run without one was cut short together with `rpc`, or by a full disk.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    pub version: u32,
    /// The run is whole, so `--resume` does not repeat it.
    pub finished: bool,
    pub ending: Ending,
    pub seconds: f64,
    /// What went wrong, in whole sentences.
    pub faults: Vec<String>,
    /// By the folder of each process that finished, its [`crate::Process::table_bytes`]. They show a damaged copy.
    #[serde(default)]
    pub table_bytes: BTreeMap<String, BTreeMap<String, u64>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    Exited(u8),
    /// The application died of this signal.
    Killed(u8),
    /// `rpc` was told to stop with this signal.
    Interrupted(u8),
    Detached,
}

impl Ending {
    /// What a shell would report.
    pub fn exit_code(self) -> u8 {
        match self {
            Self::Exited(code) => code,
            Self::Killed(signal) | Self::Interrupted(signal) => signal.saturating_add(128),
            Self::Detached => 0,
        }
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Exited(code) => write!(formatter, "the application exited with code {code}"),
            Self::Killed(signal) => write!(formatter, "the application was killed by signal {signal}"),
            Self::Interrupted(signal) => write!(formatter, "the profile was interrupted by signal {signal}"),
            Self::Detached => formatter.write_str("rpc detached"),
        }
    }
}

impl Manifest {
    pub fn save(&self, workload: &Path) -> io::Result<()> {
        save_whole(self, &workload.join(MANIFEST_FILE))
    }

    pub fn load(workload: &Path) -> Result<Self, ReadError> {
        let path = workload.join(MANIFEST_FILE);
        let manifest: Self = read_versioned_json(&path)?;
        // Run folders are read, and with --overwrite deleted: none may lead out of the workload.
        let is_plain = |name: &str| !name.is_empty() && name.chars().all(|it| it.is_ascii_alphanumeric() || it == '-');
        match manifest.runs.iter().find(|run| !is_plain(&run.name)) {
            Some(run) => Err(ReadError::new(&path, format!("{:?} is not the name of a run's folder", run.name))),
            None => Ok(manifest),
        }
    }

    pub fn sampling(&self) -> Option<Sampling> {
        self.runs.iter().find_map(|run| run.sampling)
    }

    pub fn has_thread_trace(&self) -> bool {
        self.runs.iter().any(|run| run.thread_trace)
    }

    /// What the two disagree on, if their runs cannot be taken as one profile. Ranks may run different commands.
    pub fn difference(&self, other: &Self) -> Option<&'static str> {
        let size = |manifest: &Self| manifest.rank.and_then(|rank| rank.of);
        let aspects = [
            (self.architecture != other.architecture || self.simulated != other.simulated, "another GPU"),
            (self.compute_units.zip(other.compute_units).is_some_and(|(a, b)| a != b), "a GPU of another size"),
            (size(self) != size(other), "another number of ranks"),
            (self.selection != other.selection || self.top != other.top, "other kernel filters"),
            (self.markers != other.markers, "other operator tracing or ranges"),
            (self.has_thread_trace() != other.has_thread_trace(), "other thread tracing"),
            (self.collector != other.collector, "another collector"),
            (self.multiplexing != other.multiplexing, "other multiplexing"),
            (self.sampling() != other.sampling(), "other PC sampling"),
            (self.runs != other.runs, "other counters"),
        ];
        aspects.into_iter().find_map(|(differs, aspect)| differs.then_some(aspect))
    }
}

impl Outcome {
    pub fn save(&self, run: &Path) -> io::Result<()> {
        save_whole(self, &run.join(OUTCOME_FILE))
    }

    pub fn load(run: &Path) -> Result<Option<Self>, ReadError> {
        let path = run.join(OUTCOME_FILE);
        path.exists().then(|| read_versioned_json(&path)).transpose()
    }
}

fn save_whole(value: &impl Serialize, path: &Path) -> io::Result<()> {
    write_whole(&serde_json::to_vec_pretty(value)?, path)
}

/// The file appears whole or not at all.
pub(crate) fn write_whole(bytes: &[u8], path: &Path) -> io::Result<()> {
    let draft = path.with_extension("draft");
    let saved = std::fs::write(&draft, bytes).and_then(|()| std::fs::rename(&draft, path));
    saved.inspect_err(|_| drop(std::fs::remove_file(&draft)))
}
