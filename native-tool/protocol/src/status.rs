//! What the tool reports about one process: who it is, how far it got and what went wrong.

use crate::{FORMAT_VERSION, Rank};
use serde::{Deserialize, Serialize};
use std::fmt;

pub const STATUS_FILE: &str = "status.json";

/// The file always has this size, so that rewriting it in place needs no new space on a full disk.
pub const STATUS_BYTES: usize = 4096;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Status {
    pub version: u32,
    pub host: String,
    pub pid: u32,
    pub parent_pid: u32,
    /// The rank that a launcher gave the process.
    pub rank: Option<u32>,
    /// The file name of the executable.
    pub program: String,
    /// When recording began, in nanoseconds since 1970. It gives the processes of a run their order.
    pub started_unix_ns: u64,
    pub sdk_version: SdkVersion,
    pub state: State,
    /// Dispatches launched so far.
    pub dispatches: u64,
    /// Those of them that were given a counter set.
    pub selected: u64,
    /// Those whose counter values have arrived.
    pub counted: u64,
    /// Further dispatches, launched during a pause or outside the selected ranges.
    #[serde(default)]
    pub left_out: u64,
    /// Dispatches whose thread and range are unknown, though the application uses ranges or pauses.
    #[serde(default)]
    pub unattributed: u64,
    pub problems: Vec<Problem>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum State {
    /// Still running, or ended without its exit handlers (a signal, `_exit`, `exec`): the last moments may be missing.
    Recording,
    /// The process exited normally, or the host detached.
    Finished,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Problem {
    pub kind: ProblemKind,
    /// Whole sentences for the user: the cause and, where there is one, the remedy.
    pub message: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ProblemKind {
    /// The SDK is missing, or older than ROCm 7.0. Nothing was recorded.
    UnsupportedSdk,
    /// The request makes no sense, such as a pattern that does not compile.
    BadRequest,
    /// The SDK refused a call.
    Sdk,
    /// A GPU has no counters, or is of another architecture. Its dispatches were only timed.
    AgentNotCounted,
    /// The SDK does not know a counter. The rest of its set was collected.
    UnknownCounter,
    /// A whole set could not be programmed. Its dispatches were only timed.
    SetRejected,
    /// Counter values of selected dispatches never arrived, or could not be decoded.
    CountersLost,
    /// PC samples, or the code that they refer to, are missing for a GPU or in part.
    NotSampled,
    /// The disk or the quota is full. The tables end where it happened.
    DiskFull,
    /// Any other failure to write. The tables end where it happened.
    Write,
    /// A bug in the tool. The tables end where it happened.
    Internal,
}

impl ProblemKind {
    /// Whether recording stopped early or never began, so that the pass cannot be taken as whole.
    pub fn ends_recording(self) -> bool {
        matches!(self, Self::UnsupportedSdk | Self::BadRequest | Self::DiskFull | Self::Write | Self::Internal)
    }
}

/// The SDK's own version: 0.4 to 0.6 came with ROCm 6.2 to 6.4, and 1.0 with ROCm 7.0.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct SdkVersion {
    pub major: u32,
    pub minor: u32,
    pub patch: u32,
}

impl SdkVersion {
    pub fn is_served_by_native_tool(self) -> bool {
        self.major >= 1
    }
}

impl fmt::Display for SdkVersion {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}.{}.{}", self.major, self.minor, self.patch)
    }
}

impl Status {
    pub fn new(pid: u32, started_unix_ns: u64, sdk_version: SdkVersion) -> Self {
        Self {
            version: FORMAT_VERSION,
            host: String::new(),
            pid,
            parent_pid: 0,
            rank: Rank::of_this_process().map(|rank| rank.index),
            program: String::new(),
            started_unix_ns,
            sdk_version,
            state: State::Recording,
            dispatches: 0,
            selected: 0,
            counted: 0,
            left_out: 0,
            unattributed: 0,
            problems: Vec::new(),
        }
    }

    #[cfg(feature = "host")]
    pub fn load(path: &std::path::Path) -> Result<Self, crate::ReadError> {
        crate::error::read_versioned_json(path)
    }

    /// JSON, padded to [`STATUS_BYTES`]. To fit, the longest messages are shortened, then the mildest problems go.
    pub fn to_bytes(&self) -> Vec<u8> {
        const SHORTEST_MESSAGE: usize = 160;
        let mut status = self.clone();
        status.problems.sort_by_key(|problem| !problem.kind.ends_recording());
        loop {
            let mut bytes = serde_json::to_vec(&status).unwrap_or_default();
            if bytes.len() < STATUS_BYTES || status.problems.is_empty() {
                bytes.resize(bytes.len().max(STATUS_BYTES - 1), b' ');
                bytes.push(b'\n');
                return bytes;
            }
            let longest = status.problems.iter_mut().map(|problem| &mut problem.message).max_by_key(|text| text.len());
            match longest {
                Some(text) if text.len() > SHORTEST_MESSAGE => {
                    text.truncate(text.floor_char_boundary(text.len() * 3 / 4));
                    text.push('…');
                }
                _ => drop(status.problems.pop()),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_byte_order_mark_changes_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let (path, status) = (folder.path().join(STATUS_FILE), Status::new(7, 1, SdkVersion::default()));
        std::fs::write(&path, format!("\u{feff}{}", serde_json::to_string(&status).unwrap())).unwrap();
        assert_eq!(Status::load(&path), Ok(status));
    }

    #[test]
    fn a_status_keeps_its_size_and_its_worst_problem_however_much_went_wrong() {
        let mut status = Status::new(7, 1, SdkVersion::default());
        assert_eq!(status.to_bytes().len(), STATUS_BYTES);
        status.problems = vec![Problem { kind: ProblemKind::UnknownCounter, message: "é".repeat(900) }; 60];
        status.problems.push(Problem { kind: ProblemKind::DiskFull, message: "The disk is full.".into() });
        let bytes = status.to_bytes();
        assert_eq!(bytes.len(), STATUS_BYTES);
        let read: Status = serde_json::from_slice(&bytes).unwrap();
        assert_eq!(read.problems[0].message, "The disk is full.");
    }
}
