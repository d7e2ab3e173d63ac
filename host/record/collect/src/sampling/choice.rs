//! Settles the method and the interval, from what the user asks and what the GPU offers.

use rpc_model::{InputError, listed};
use rpc_tool_protocol::rows::Agent;
use rpc_tool_protocol::sampling::{Sampling, SamplingMethod, SamplingOffer};

use crate::{Method, System};

const HARDWARE: &str = "host_trap needs an MI200 or later, and stochastic an MI300 or later.";

/// What the flags say. The rest is chosen for the GPU.
#[derive(Debug, Clone, Copy, Default)]
pub struct SamplingChoice {
    pub method: Option<SamplingMethod>,
    pub interval: Option<u64>,
}

/// About 2,000 times a second, by either method.
fn usual_interval(method: SamplingMethod) -> u64 {
    match method {
        SamplingMethod::Stochastic => 1 << 20,
        SamplingMethod::HostTrap => 512,
    }
}

fn intervals(offer: &SamplingOffer) -> String {
    let (SamplingOffer { shortest, longest, .. }, unit) = (*offer, offer.method.unit());
    let kind = if offer.powers_of_two { "a power of two " } else { "" };
    match longest {
        _ if longest == shortest => format!("only {shortest} {unit}, as while another process samples it"),
        u64::MAX => format!("{kind}from {shortest} {unit} up"),
        _ => format!("{kind}from {shortest} to {longest} {unit}"),
    }
}

pub(crate) fn describe_offers(offers: &[SamplingOffer]) -> String {
    listed(offers.iter().map(|offer| format!("{} ({})", offer.method, intervals(offer))), 4)
}

impl SamplingChoice {
    /// For a plan that no GPU can be asked about.
    pub fn unchecked(self) -> Sampling {
        let method = self.method.unwrap_or(SamplingMethod::Stochastic);
        Sampling { method, interval: self.interval.unwrap_or(usual_interval(method)) }
    }

    pub fn settle(self, system: &System, collector: &Method, gpu: &Agent) -> Result<Sampling, InputError> {
        if let Method::Rocprofv3(_) = collector {
            let way = match system.sdk_version.is_served_by_native_tool() {
                true => "Leave out --no-native-tool, and unset ROCPROF.",
                false => "The native tool needs ROCm 7.0 or later.",
            };
            return Err(InputError::new(
                "rpc cannot sample PCs through rocprofv3, which keeps no code objects and counts no lost samples",
                format!("{way} Or sample with rocprofv3 itself (ROCm 6.4 or later), and give `rpc analyze` its JSON."),
            ));
        }
        let offers = system.sampling_offers(gpu).map_err(|why| {
            InputError::new(format!("PCs cannot be sampled on this {}: {why}", gpu.architecture), HARDWARE)
        })?;
        self.among(&offers, &gpu.architecture)
    }

    fn among(self, offers: &[SamplingOffer], architecture: &str) -> Result<Sampling, InputError> {
        let wanted = self.unchecked().method;
        // An interval in cycles must not be taken for one in microseconds.
        let any_method_will_do = self.method.is_none() && self.interval.is_none();
        let offer =
            offers.iter().find(|offer| offer.method == wanted).or(offers.first().filter(|_| any_method_will_do));
        let offer = offer.ok_or_else(|| {
            InputError::new(
                format!("this {architecture} offers no {wanted} sampling, only {}", describe_offers(offers)),
                format!("Pass that as --pc-sampling-method. {HARDWARE}"),
            )
        })?;
        let method = offer.method;
        let interval = self.interval.unwrap_or(usual_interval(method).min(offer.longest).max(offer.shortest));
        if (offer.shortest..=offer.longest).contains(&interval) && (interval.is_power_of_two() || !offer.powers_of_two)
        {
            return Ok(Sampling { method, interval });
        }
        Err(InputError::new(
            format!("this {architecture} cannot take {method} samples every {interval} {}", method.unit()),
            format!("--pc-sampling-interval takes {}.", intervals(offer)),
        ))
    }
}
