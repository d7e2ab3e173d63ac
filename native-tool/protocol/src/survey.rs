//! The agents of a machine and the counters that they support, learnt before any application runs.

use crate::rows::Agent;
use crate::sampling::SamplingOffer;
use crate::{Problem, SdkVersion};
use serde::{Deserialize, Serialize};
use std::ffi::CStr;
use std::io;
use std::path::Path;

/// The tool exports `extern "C" fn() -> c_int` under this name. It reads the request that
/// [`crate::REQUEST_VARIABLE`] names, opens the SDK, loads the request's definitions and saves a [`Survey`] in the
/// request's output folder. It returns 0 if it saved one, even one that holds only problems.
///
/// Call it in a process made for the purpose: the SDK cannot be unloaded, and aborts on some faults.
pub const SURVEY_FUNCTION: &CStr = c"rpc_tool_survey";

const SURVEY_FILE: &str = "survey.json";

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Survey {
    pub version: u32,
    /// Unknown if no SDK could be opened. With an SDK that the tool does not serve, `agents` lists no counters.
    pub sdk_version: Option<SdkVersion>,
    /// The GPUs, masked ones included, by node id.
    pub agents: Vec<SurveyedAgent>,
    pub problems: Vec<Problem>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SurveyedAgent {
    pub agent: Agent,
    /// Sorted by name; or why the SDK lists none.
    pub counters: Result<Vec<SupportedCounter>, String>,
    /// Its methods of PC sampling; or why the SDK lists none.
    pub sampling: Result<Vec<SamplingOffer>, String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct SupportedCounter {
    pub name: String,
    /// The hardware block. Derived counters and accumulators have none.
    pub block: Option<String>,
}

impl Survey {
    pub fn save(&self, output: &Path) -> io::Result<()> {
        std::fs::write(output.join(SURVEY_FILE), serde_json::to_vec(self)?)
    }

    #[cfg(feature = "host")]
    pub fn load(output: &Path) -> Result<Self, crate::ReadError> {
        crate::error::read_versioned_json(&output.join(SURVEY_FILE))
    }
}
