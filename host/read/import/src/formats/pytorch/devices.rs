//! The machine's facts, from a trace's `deviceProperties`.

use std::path::Path;

use rpc_model::Machine;
use rpc_model::timeline::Dictionary;
use serde::Deserialize;

use crate::files::json::Whole;

#[derive(Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Device {
    name: String,
    compute_major: Option<Whole>,
    compute_minor: Option<Whole>,
    num_sms: Option<Whole>,
    warp_size: Option<Whole>,
    max_threads_per_block: Option<Whole>,
    max_threads_per_multiprocessor: Option<Whole>,
    /// Only a build for ROCm writes it.
    max_shared_memory_per_multi_processor: Option<Whole>,
}

impl Device {
    fn is_of_amd(&self) -> bool {
        self.max_shared_memory_per_multi_processor.is_some() || self.name.starts_with("AMD ")
    }

    /// A trace lacks the last digit of the architecture. It is named only where the rest leaves one product.
    fn architecture(&self) -> Option<&'static str> {
        match (self.compute_major?.0, self.compute_minor?.0, self.num_sms.map(|count| count.0)) {
            (9, 0, Some(120)) => Some("gfx908"),
            (9, 0, Some(104 | 110)) => Some("gfx90a"),
            (9, 4, _) => Some("gfx942"),
            (9, 5, _) => Some("gfx950"),
            _ => None,
        }
    }
}

/// The vendor, if the devices' names or the calls among `texts` show that it is not AMD.
pub fn other_vendor(devices: &[Device], texts: &Dictionary) -> Option<&'static str> {
    const VENDORS: [(&str, &[&str]); 2] = [
        ("NVIDIA", &["cudaLaunchKernel", "cudaLaunchKernelExC", "cudaGraphLaunch", "cuLaunchKernel"]),
        ("Intel", &["urEnqueueKernelLaunch", "zeCommandListAppendLaunchKernel"]),
    ];
    let is_used = |(vendor, calls): &(&str, &[&str])| {
        devices.iter().any(|it| it.name.starts_with(vendor)) || calls.iter().any(|call| texts.find(call).is_some())
    };
    VENDORS.into_iter().find(is_used).map(|(vendor, _)| vendor).filter(|_| !devices.iter().any(Device::is_of_amd))
}

/// The ids of the kernels' devices need not be those of this list, so only a list of equal GPUs tells which kind ran.
pub fn machine(path: &Path, devices: &[Device]) -> Machine {
    let mut machine = Machine::default();
    let Some(device) = devices.first().filter(|first| devices.iter().all(|it| it == *first)) else { return machine };
    machine.source = Some(path.to_owned());
    machine.set("gpu_model", device.name.trim_start_matches("AMD Instinct "));
    if let Some(architecture) = device.architecture().filter(|_| device.is_of_amd()) {
        machine.set(Machine::ARCH, architecture);
        let waves = device
            .max_threads_per_multiprocessor
            .zip(device.warp_size)
            .and_then(|(all, each)| all.0.checked_div(each.0).map(Whole));
        let counts = [
            ("cu_per_gpu", device.num_sms),
            ("wave_size", device.warp_size),
            ("workgroup_max_size", device.max_threads_per_block),
            ("max_waves_per_cu", waves),
        ];
        for (fact, count) in counts {
            machine.set(fact, count.map(|count| count.0.to_string()).unwrap_or_default());
        }
    }
    machine
}
