//! Lists the machine's GPUs and their counters for the host, with no application running.

use crate::counting::definitions;
use crate::problem;
use crate::sdk::{Gpu, Sdk};
use rpc_tool_protocol::{FORMAT_VERSION, Problem, ProblemKind, Request, SupportedCounter, Survey, SurveyedAgent};

pub fn run() -> Result<(), String> {
    let request = crate::tool::load_request()?;
    let mut survey = Survey { version: FORMAT_VERSION, sdk_version: None, agents: Vec::new(), problems: Vec::new() };
    if let Err(problem) = fill(&mut survey, &request) {
        survey.problems.push(problem);
    }
    survey.save(&request.output).map_err(|error| format!("cannot write in {}: {error}", request.output.display()))
}

fn fill(survey: &mut Survey, request: &Request) -> Result<(), Problem> {
    let sdk =
        Sdk::open(request.sdk_library.as_deref()).map_err(|reason| problem(ProblemKind::UnsupportedSdk, reason))?;
    let version =
        sdk.version().map_err(|it| it.problem(ProblemKind::UnsupportedSdk, "The SDK's version is unknown"))?;
    survey.sdk_version = Some(version);
    let is_served = version.is_served_by_native_tool();
    if is_served {
        survey.problems.extend(definitions::load(&sdk, request).err());
    }
    for gpu in sdk.gpus(version).map_err(|error| error.problem(ProblemKind::Sdk, "The GPUs could not be listed"))? {
        let too_old = || format!("rocprofiler-sdk {version} is older than the native tool serves");
        let counters = if is_served { counters_of(&sdk, &gpu) } else { Err(too_old()) };
        let offers = || sdk.sampling_offers(&gpu).map_err(|error| crate::sampling::refusal(&error));
        let sampling = if is_served { offers() } else { Err(too_old()) };
        survey.agents.push(SurveyedAgent { agent: gpu.agent, counters, sampling });
    }
    Ok(())
}

fn counters_of(sdk: &Sdk, gpu: &Gpu) -> Result<Vec<SupportedCounter>, String> {
    if gpu.agent.architecture.is_empty() {
        return Err(format!("/dev/dri/renderD{} could not be opened", gpu.agent.render_minor));
    }
    let known = definitions::by_public_name(sdk.counters_of(gpu).map_err(|error| error.to_string())?);
    // This makes the SDK check every definition, and abort on a bad one: better here than in the application.
    if let Some(counter) = known.values().next() {
        sdk.dimensions_of(counter.id).ok();
    }
    let supported =
        |(name, block): (String, String)| SupportedCounter { name, block: Some(block).filter(|it| !it.is_empty()) };
    Ok(known.into_iter().map(|(name, counter)| supported((name, counter.block))).collect())
}
