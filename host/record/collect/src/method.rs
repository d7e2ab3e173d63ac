//! The ways to record an application, and what each can do on this machine.

use std::collections::{BTreeMap, BTreeSet};

use rpc_model::InputError;
use rpc_tool_protocol::markers::Markers;
use rpc_tool_protocol::{Collector, Definition, Manifest, Source, SurveyedAgent};

use crate::preload::{self, Variables};
use crate::system::ASK_DOCTOR;
use crate::{Attach, Plan, Rocprofv3, System, ThreadTracer, markers};

pub enum Method {
    NativeTool,
    Attach(Attach),
    Rocprofv3(Rocprofv3),
    ThreadTrace(Box<ThreadTracer>),
}

impl Method {
    /// The native tool, unless the SDK is too old for it or the user asks for `rocprofv3`.
    pub fn choose(system: &System, no_native_tool: bool, attach: Option<Attach>) -> Result<Self, InputError> {
        let native = system.sdk_version.is_served_by_native_tool();
        match attach {
            Some(attach) if native && crate::attach::library(&system.rocm).is_some() => Ok(Self::Attach(attach)),
            Some(_) => Err(InputError::new(
                format!("the ROCm in {} cannot attach to a running process", system.rocm.root.display()),
                "Use ROCm 7.1 or later, or let rpc start the application.",
            )),
            None if native && !no_native_tool && crate::rocm::chosen_rocprofv3().is_none() => Ok(Self::NativeTool),
            None => Rocprofv3::find(system).map(Self::Rocprofv3),
        }
    }

    pub fn collector(&self) -> Collector {
        match self {
            Self::NativeTool => Collector::NativeTool,
            Self::Attach(_) => Collector::Attach,
            Self::Rocprofv3(_) | Self::ThreadTrace(_) => Collector::Rocprofv3,
        }
    }

    /// What this method adds to the application's environment in every run.
    pub fn environment(&self, system: &System, markers: Option<&Markers>) -> Result<Variables, InputError> {
        let (mut variables, mut preloaded) = (Vec::new(), Vec::new());
        if let Self::NativeTool = self {
            variables.extend(preload::sdk_variables(&system.rocm.sdk_library));
            preloaded.push(preload::HOOKS.install(system)?);
        }
        if let Some(markers) = markers {
            let forwarder = preload::ROCTX.install(system)?;
            variables.extend(markers::environment(system, markers, &forwarder)?);
            preloaded.push(forwarder);
        }
        variables.extend(preload::variables(&preloaded));
        Ok(variables)
    }

    /// The counters that can be collected on `gpu`: the SDK's own, and those of `definitions` if it takes any.
    /// `instances` says how many instances the counters have that are wanted one by one.
    pub fn offered_counters(
        &mut self,
        gpu: &SurveyedAgent,
        definitions: &[Definition],
        instances: BTreeMap<String, u32>,
    ) -> Result<BTreeSet<String>, InputError> {
        let (mut offered, takes_definitions) = match (self, &gpu.counters) {
            (Self::Rocprofv3(rocprofv3), _) => {
                (rocprofv3.learn_counters(gpu, instances)?, rocprofv3.takes_definitions())
            }
            (_, Ok(counters)) => (counters.iter().map(|counter| counter.name.clone()).collect(), true),
            (_, Err(why)) => {
                let cause =
                    format!("ROCm has no counters for {}: {}", gpu.agent.architecture, why.trim_end_matches('.'));
                return Err(InputError::new(cause, format!("--trace-only still times its kernels. {ASK_DOCTOR}")));
            }
        };
        for definition in definitions.iter().filter(|_| takes_definitions) {
            if !matches!(&definition.source, Source::Accumulator { of } if !offered.contains(of)) {
                offered.insert(definition.name.clone());
            }
        }
        Ok(offered)
    }

    /// The plan, with any pass split that is too large for this method.
    pub fn fit(&self, plan: Plan, cycle_counter: Option<&str>) -> Plan {
        match self {
            Self::Rocprofv3(rocprofv3) => Plan { passes: rocprofv3.fit(plan.passes, cycle_counter), ..plan },
            Self::NativeTool | Self::Attach(_) | Self::ThreadTrace(_) => plan,
        }
    }

    /// Refuses a profile that this method cannot make.
    pub fn check(&self, manifest: &Manifest) -> Result<(), InputError> {
        match self {
            Self::Rocprofv3(rocprofv3) => rocprofv3.check(manifest),
            Self::ThreadTrace(tracer) => tracer.rocprofv3.check(manifest),
            Self::NativeTool | Self::Attach(_) => Ok(()),
        }
    }
}
