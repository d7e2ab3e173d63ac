//! The flags of PC sampling.

use clap::{Args, ValueEnum, value_parser};
use rpc_collect::{Method, Plan, SamplingChoice};
use rpc_model::InputError;
use rpc_tool_protocol::sampling::{Sampling, SamplingMethod};

use super::Platform;
use crate::built_ins::PC_SAMPLING;

const HEADING: &str = "PC sampling";
const EXCLUDES: [&str; 2] = ["trace_only", "bench_only"];

#[derive(Debug, Args)]
pub struct SamplingFlags {
    /// Find the instructions and source lines that waves spend their time on. The same as --plugin pc-sampling
    #[arg(long, conflicts_with_all = EXCLUDES, help_heading = HEADING)]
    pc_sampling: bool,
    /// How the samples are taken [default: stochastic, if the GPU has it]
    #[arg(long, value_name = "METHOD", conflicts_with_all = EXCLUDES, help_heading = HEADING)]
    pc_sampling_method: Option<MethodName>,
    /// The time between samples. For stochastic, it is in cycles and must be a power of two [default: 1048576]. For
    /// host_trap, it is in µs [default: 512]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..), conflicts_with_all = EXCLUDES)]
    #[arg(help_heading = HEADING)]
    pc_sampling_interval: Option<u64>,
}

#[derive(Debug, Clone, Copy, ValueEnum)]
#[value(rename_all = "snake_case")]
enum MethodName {
    /// The hardware takes snapshots, which also tell why a wave stalled. Needs MI300 or later
    Stochastic,
    /// A timer interrupts the waves. Needs MI200 or later
    #[value(alias = "host-trap")]
    HostTrap,
}

impl SamplingFlags {
    pub fn imply_analysis(&self, plugins: &mut Vec<String>) {
        let is_asked = self.pc_sampling || self.pc_sampling_method.is_some() || self.pc_sampling_interval.is_some();
        if is_asked && !plugins.iter().any(|name| name == PC_SAMPLING) {
            plugins.push(PC_SAMPLING.to_owned());
        }
    }

    fn choice(&self) -> SamplingChoice {
        let method = self.pc_sampling_method.map(|name| match name {
            MethodName::Stochastic => SamplingMethod::Stochastic,
            MethodName::HostTrap => SamplingMethod::HostTrap,
        });
        SamplingChoice { method, interval: self.pc_sampling_interval }
    }

    pub(super) fn unchecked(&self, needs_samples: bool) -> Option<Sampling> {
        needs_samples.then(|| self.choice().unchecked())
    }

    pub(super) fn settle(
        &self,
        needs_samples: bool,
        platform: &Platform,
        method: &Method,
        plan: &Plan,
    ) -> Result<Option<Sampling>, InputError> {
        if !needs_samples {
            return Ok(None);
        } else if matches!(method, Method::Attach(_)) && !plan.passes.is_empty() {
            let cause = "an attach either counts or samples PCs: the two at once can hang the GPU";
            return Err(InputError::new(
                cause,
                "Attach once with only --pc-sampling, and then again for the counters.",
            ));
        }
        self.choice().settle(&platform.system, method, &platform.gpu.agent).map(Some)
    }
}
