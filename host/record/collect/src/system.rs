//! What this machine offers a profile: ROCm, its GPUs and their counters, and a way to collect them.

use std::path::{Path, PathBuf};
use std::time::Duration;

use rpc_model::{InputError, listed};
use rpc_tool_protocol::rows::Agent;
use rpc_tool_protocol::sampling::{SAMPLING_VARIABLE, SamplingOffer};
use rpc_tool_protocol::{Definition, Request, SdkVersion, Survey, SurveyedAgent, Task};

use crate::tool_file::install_tool;
use crate::{Application, Places, Rocm, probe};

pub(crate) const ASK_DOCTOR: &str = "`rpc doctor` says what is missing and how to fix it.";

#[derive(Debug, Clone)]
pub struct System {
    pub rocm: Rocm,
    /// The native tool's library.
    pub tool: PathBuf,
    pub sdk_version: SdkVersion,
    /// All GPUs, masked ones included.
    pub gpus: Vec<SurveyedAgent>,
}

impl System {
    pub fn probe(places: &Places, application: &Application) -> Result<Self, InputError> {
        let refer = |error: InputError| InputError { remedy: format!("{} {ASK_DOCTOR}", error.remedy), ..error };
        let rocm = Rocm::find(places.rocm.as_deref(), application).map_err(refer)?;
        Self::survey(rocm, install_tool(places)?).map_err(refer)
    }

    pub(crate) fn survey(rocm: Rocm, tool: PathBuf) -> Result<Self, InputError> {
        let failed = |cause: String| {
            let cause = format!("rocprofiler-sdk could not list the GPUs: {}", cause.trim_end_matches('.'));
            InputError::new(cause, "Check that this ROCm is whole and matches the driver.").in_file(&rocm.sdk_library)
        };
        let survey = ask(&rocm, &tool, &[], None).map_err(|error| failed(error.to_string()))?;
        let problems = || listed(survey.problems.iter().map(|problem| &problem.message), 3);
        let sdk_version = survey.sdk_version.ok_or_else(|| failed(problems()))?;
        if survey.agents.is_empty() && !survey.problems.is_empty() {
            return Err(failed(problems()));
        }
        Ok(Self { rocm, tool, sdk_version, gpus: survey.agents })
    }

    /// Has the SDK check the definitions in a process of its own, since it aborts on a bad one.
    pub(crate) fn try_out(&self, definitions: &[Definition]) -> std::io::Result<()> {
        ask(&self.rocm, &self.tool, definitions, None).map(drop)
    }

    /// At least one, or why there is none. The SDK calls sampling a beta, so only this second survey switches it on.
    pub(crate) fn sampling_offers(&self, gpu: &Agent) -> Result<Vec<SamplingOffer>, String> {
        let survey = ask(&self.rocm, &self.tool, &[], Some(SAMPLING_VARIABLE)).map_err(|error| error.to_string())?;
        let same = survey.agents.into_iter().find(|surveyed| surveyed.agent.node_id == gpu.node_id);
        let offers = same.ok_or("the SDK no longer lists the GPU")?.sampling?;
        if offers.is_empty() { Err("the GPU offers no method".to_owned()) } else { Ok(offers) }
    }

    /// The GPUs that the application can use. There is at least one.
    pub fn usable_gpus(&self) -> Result<Vec<&SurveyedAgent>, InputError> {
        let is_usable = |gpu: &Agent| gpu.visible && !gpu.architecture.is_empty();
        let usable: Vec<_> = self.gpus.iter().filter(|gpu| is_usable(&gpu.agent)).collect();
        let cause = match &self.gpus[..] {
            _ if !usable.is_empty() => return Ok(usable),
            [] => "ROCm sees no AMD GPU",
            gpus if gpus.iter().any(|gpu| gpu.agent.architecture.is_empty()) => "you have no access to the GPU",
            _ => "every GPU is hidden by ROCR_VISIBLE_DEVICES or a variable like it",
        };
        Err(InputError::new(cause, ASK_DOCTOR))
    }
}

fn ask(rocm: &Rocm, tool: &Path, definitions: &[Definition], switch: Option<(&str, &str)>) -> std::io::Result<Survey> {
    let scratch = tempfile::tempdir().or_else(|_| tempfile::tempdir_in(tool.with_file_name("")))?;
    let mut request = Request::new(scratch.path().into(), Task::Survey);
    request.sdk_library = Some(rocm.sdk_library.clone());
    request.define(definitions);
    let variable = request.environment(&scratch.path().join(crate::run_files::REQUEST_FILE))?;
    probe::output_of(probe::command(probe::SURVEY, tool)?.envs([variable]).envs(switch), Duration::from_secs(120))?;
    Survey::load(scratch.path()).map_err(std::io::Error::other)
}
