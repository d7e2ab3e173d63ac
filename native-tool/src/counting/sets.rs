//! Turns the request's counter sets into the SDK's configs for one GPU, refusing those that would abort or mislead.

use super::decoder::{Decoder, Wanted};
use super::definitions;
use crate::output::Output;
use crate::sdk::{CounterId, Gpu, KnownCounter, Sdk, abi};
use crate::{lock, problem};

use rpc_tool_protocol::{CounterSet, Counting, Definition, Problem, ProblemKind, Source};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Mutex;

pub struct ProgrammedSet {
    pub config: abi::Handle,
    pub decoder: Mutex<Decoder>,
}

/// A set that could not be programmed is absent, and has been reported.
#[derive(Default)]
pub struct GpuSets(Vec<Option<ProgrammedSet>>);

impl GpuSets {
    /// `definitions_failure` is why the SDK did not take the `definitions`, if it did not.
    pub fn program(
        sdk: &Sdk,
        gpu: &Gpu,
        counting: &Counting,
        definitions: &[Definition],
        definitions_failure: Option<&Problem>,
        output: &Output,
    ) -> Self {
        // The first config makes aqlprofile set up every GPU of the kind, without a lock. A second thread would find
        // one half made, and lose its set.
        static ONE_GPU_AT_A_TIME: Mutex<()> = Mutex::new(());
        let _turn = lock(&ONE_GPU_AT_A_TIME);
        let Ok(known) = known_counters(sdk, gpu, counting).map_err(|it| output.report(it)) else {
            return Self::default();
        };
        let names = counting.sets.iter().flat_map(|set| &set.counters).map(|counter| counter.name.as_str());
        let unknown: BTreeSet<&str> = names.filter(|name| !known.contains_key(*name)).collect();
        if !unknown.is_empty() {
            let (architecture, names) = (&counting.architecture, Vec::from_iter(unknown).join(", "));
            let message =
                format!("This rocprofiler-sdk lacks these {architecture} counters, so they were left out: {names}.");
            output.report(problem(ProblemKind::UnknownCounter, message));
            definitions_failure.into_iter().for_each(|failure| output.report(failure.clone()));
        }
        let programmer = Programmer { sdk, gpu, known, definitions };
        let program = |(set, index)| {
            let reject = |reason| {
                let message = format!("Counter set {} was not collected: {reason}.", index + 1);
                output.report(problem(ProblemKind::SetRejected, message));
            };
            programmer.program(set, index).map_err(reject).ok().flatten()
        };
        Self(counting.sets.iter().zip(0..).map(program).collect())
    }

    pub fn get(&self, index: usize) -> Option<&ProgrammedSet> {
        self.0.get(index)?.as_ref()
    }
}

fn known_counters(sdk: &Sdk, gpu: &Gpu, counting: &Counting) -> Result<BTreeMap<String, KnownCounter>, Problem> {
    let agent = &gpu.agent;
    let consequence = format!("Kernels on GPU {} were only timed", agent.gpu_index);
    let refusal = |reason| problem(ProblemKind::AgentNotCounted, format!("{consequence}: {reason}."));
    if agent.architecture.is_empty() {
        return Err(refusal(format!("/dev/dri/renderD{} could not be opened. Run `rpc doctor`", agent.render_minor)));
    }
    if let Some(refusal) = counting.refusal(agent) {
        return Err(refusal);
    }
    sdk.counters_of(gpu).map(definitions::by_public_name).map_err(|error| refusal(error.to_string()))
}

struct Programmer<'a> {
    sdk: &'a Sdk,
    gpu: &'a Gpu,
    known: BTreeMap<String, KnownCounter>,
    definitions: &'a [Definition],
}

impl Programmer<'_> {
    fn program(&self, set: &CounterSet, index: u32) -> Result<Option<ProgrammedSet>, String> {
        let mut wanted: Vec<Wanted> = Vec::new();
        for counter in &set.counters {
            match (wanted.iter_mut().find(|it| it.counter.name == counter.name), self.known.get(&counter.name)) {
                (Some(repeated), _) => repeated.counter.per_instance |= counter.per_instance,
                (None, Some(known)) => wanted.push(Wanted { counter: counter.clone(), known: known.clone() }),
                (None, None) => {}
            }
        }
        if wanted.is_empty() {
            return Ok(None);
        }
        let ids: Vec<CounterId> = wanted.iter().map(|it| it.known.id).collect();
        self.check_accumulators(&wanted, &ids)?;
        let config = self.sdk.create_config(self.gpu, &ids).map_err(|error| error.to_string())?;
        Ok(Some(ProgrammedSet { config, decoder: Mutex::new(Decoder::new(index, wanted, &self.gpu.agent)) }))
    }

    fn accumulated_by(&self, name: &str) -> Option<&str> {
        self.definitions.iter().find_map(|definition| match &definition.source {
            Source::Accumulator { of } if definition.name == name => Some(of.as_str()),
            _ => None,
        })
    }

    /// The SDK accepts an accumulator beside its own source, and then mixes their values. It also accepts too many
    /// accumulators for the slots, and then aborts the application.
    fn check_accumulators(&self, wanted: &[Wanted], ids: &[CounterId]) -> Result<(), String> {
        let has = |name: &str| wanted.iter().any(|it| it.counter.name == name);
        let levels: Vec<&str> = wanted.iter().filter_map(|it| self.accumulated_by(&it.counter.name)).collect();
        if let Some(level) = levels.iter().find(|level| has(level)) {
            return Err(format!("{level} cannot share a pass with its accumulator"));
        }
        let Some(block) = levels.first().and_then(|level| self.known.get(*level)).map(|level| &level.block) else {
            return Ok(());
        };
        // An accumulator takes two slots, but the SDK counts one. So it gets a trial set with a spare counter for each.
        let is_spare = |name: &str| !has(name) && !levels.contains(&name);
        let spares = self.known.iter().filter(|(name, counter)| counter.block == *block && is_spare(name));
        let trial: Vec<CounterId> = spares.map(|(_, it)| it.id).take(levels.len()).chain(ids.iter().copied()).collect();
        match self.sdk.create_config(self.gpu, &trial) {
            Err(error) if error.status == Some(abi::STATUS_ERROR_EXCEEDS_HW_LIMIT) => {
                Err("it needs more slots than the hardware has, as an accumulator takes two".into())
            }
            _ => Ok(()),
        }
    }
}
