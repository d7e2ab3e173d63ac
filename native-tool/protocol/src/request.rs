//! What the host asks of the tool for one run of the application.

use crate::error::parse_versioned_json;
use crate::markers::Markers;
use crate::rows::Agent;
use crate::sampling::{SAMPLING_VARIABLE, SamplingTask};
use crate::{Definition, FORMAT_VERSION, Problem, ProblemKind, ReadError, Selection};
use serde::{Deserialize, Serialize};
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

/// Holds the path of the request. An attached process receives only the variables that start with `ROCP`.
pub const REQUEST_VARIABLE: &str = "ROCP_RPC_REQUEST";

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Request {
    pub version: u32,
    /// An existing folder, in which each process makes its own. Absolute: the application may change directory.
    pub output: PathBuf,
    /// An existing folder on another file system, which takes a process's status when `output` is too full for it.
    pub spare_output: Option<PathBuf>,
    /// The SDK library to open if the process has not loaded one. Without it: `ROCM_PATH`, then the usual places.
    pub sdk_library: Option<PathBuf>,
    /// Counters that the SDK's stock definitions may lack. Those that it has already are left as they are.
    /// The SDK takes definitions once per process, so give an attached process all that any later pass needs.
    pub definitions: Vec<Definition>,
    /// The same as the SDK takes them, or why it must not be given them. [`Request::define`] sets both.
    #[serde(default)]
    pub definitions_yaml: Option<Result<String, Problem>>,
    #[serde(default)]
    pub markers: Option<Markers>,
    /// Record copies, and calls into HIP and RCCL.
    #[serde(default)]
    pub traces_calls: bool,
    pub task: Task,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Task {
    /// List the agents and their counters: see [`crate::SURVEY_FUNCTION`].
    Survey,
    /// Time every dispatch. Nothing is serialised.
    Trace,
    /// Time every dispatch, and count the selected ones.
    Count(Counting),
    /// Time every dispatch, and sample the PCs of the selected ones. Nothing is serialised.
    Sample(SamplingTask),
}

impl Task {
    /// What the SDK needs in the application's environment to do it.
    pub fn variable(&self) -> Option<(&'static str, &'static str)> {
        matches!(self, Self::Sample(_)).then_some(SAMPLING_VARIABLE)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Counting {
    /// The `gfx…` name that the sets were planned for. Dispatches on other GPUs are only timed.
    pub architecture: String,
    /// So are those on a GPU with another number of these, such as one in another partition mode.
    #[serde(default)]
    pub compute_units: Option<u32>,
    /// One set: a pass of a replay. Several: they rotate over the selected launches, as `multiplexing` says.
    pub sets: Vec<CounterSet>,
    pub multiplexing: Multiplexing,
    pub selection: Selection,
}

impl Counting {
    /// Why the GPU's dispatches are only timed, if it is unlike the one that the sets were planned for.
    pub fn refusal(&self, gpu: &Agent) -> Option<Problem> {
        let Agent { gpu_index, architecture, compute_units, .. } = gpu;
        let reason = match self.compute_units {
            _ if *architecture != self.architecture => {
                format!("it is a {architecture}, and the counters were chosen for {}", self.architecture)
            }
            Some(planned) if planned != *compute_units => {
                format!(
                    "it has {compute_units} CUs, and the profile is of a GPU with {planned}, as in another partition mode"
                )
            }
            _ => return None,
        };
        let message =
            format!("Kernels on GPU {gpu_index} were only timed: {reason}. To count there, pass --device {gpu_index}.");
        Some(Problem { kind: ProblemKind::AgentNotCounted, message })
    }
}

/// Counters that fit the hardware's slots together.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct CounterSet {
    pub counters: Vec<Counter>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Counter {
    /// The SDK's name for it, without `_sum` or an index.
    pub name: String,
    /// Keep a value for each hardware instance (an L2 channel, say). Otherwise only their sum is kept.
    pub per_instance: bool,
}

/// Which launches take turns with one another.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Multiplexing {
    /// Those of one kernel name.
    Kernel,
    /// Those of one kernel name, grid, workgroup and LDS size.
    #[default]
    KernelLaunchParams,
}

impl Request {
    pub fn new(output: PathBuf, task: Task) -> Self {
        Self {
            version: FORMAT_VERSION,
            output,
            spare_output: None,
            sdk_library: None,
            definitions: Vec::new(),
            definitions_yaml: None,
            markers: None,
            traces_calls: false,
            task,
        }
    }

    pub fn load(path: &Path) -> Result<Self, ReadError> {
        parse_versioned_json(path, &std::fs::read_to_string(path).map_err(|error| ReadError::new(path, error))?)
    }
}

#[cfg(feature = "host")]
impl Request {
    pub fn define(&mut self, definitions: &[Definition]) {
        self.definitions = definitions.to_vec();
        self.definitions_yaml = (!definitions.is_empty()).then(|| crate::sdk_yaml::for_native_tool(definitions));
    }

    /// Saves the request at the absolute `path`, and returns the variable that leads the tool to it.
    pub fn environment(&self, path: &Path) -> std::io::Result<(&'static str, OsString)> {
        std::fs::write(path, serde_json::to_vec_pretty(self)?)?;
        Ok((REQUEST_VARIABLE, path.into()))
    }

    /// The processes of the run in start order, with any status that had to go to `spare_output`.
    pub fn processes(&self) -> Result<Vec<crate::Process>, ReadError> {
        crate::Process::all_in_with_spare(&self.output, self.spare_output.as_deref())
    }
}

/// The variable that makes the SDK load `tool`, after the tools that `inherited` (its present value) names.
pub fn tool_variable(tool: &Path, inherited: Option<&OsStr>) -> (&'static str, OsString) {
    let mut list = inherited.unwrap_or_default().to_owned();
    if !list.is_empty() && !list.as_encoded_bytes().ends_with(b":") {
        list.push(":");
    }
    list.push(tool);
    // SDK 1.0 drops the last entry of a list unless a colon ends it.
    if list.as_encoded_bytes().contains(&b':') {
        list.push(":");
    }
    ("ROCP_TOOL_LIBRARIES", list)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_of_tools_ends_in_a_colon_and_a_single_tool_does_not() {
        let list = |inherited: Option<&str>| tool_variable(Path::new("/t.so"), inherited.map(OsStr::new)).1;
        assert_eq!(list(None), "/t.so");
        assert_eq!(list(Some("")), "/t.so");
        assert_eq!(list(Some("/a.so")), "/a.so:/t.so:");
        assert_eq!(list(Some("/a.so:")), "/a.so:/t.so:");
    }

    #[test]
    fn a_newer_request_is_reported_as_newer() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("request.json");
        std::fs::write(&path, r#"{"version": 99, "task": "unheard of"}"#).unwrap();
        assert!(Request::load(&path).unwrap_err().cause.contains("format version 99"));
    }
}
