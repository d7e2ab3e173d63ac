//! What `rocprofv3` is told to trace, and what to tell it next if that caught too little.

use std::collections::BTreeSet;
use std::fmt;

use rpc_model::InputError;
use rpc_model::text::counted;
use rpc_tool_protocol::rows::Agent;
use rpc_tool_protocol::{LaunchRange, Selection};

use super::capture::Capture;
use crate::rocprofv3::name_options;

const MIB: u64 = 1 << 20;
/// One engine misses most grids that do not fill the GPU, and all of them make a large grid's trace take gigabytes.
const FIRST_ENGINES: u32 = 4;
/// `rocprofv3`'s own defaults.
const FIRST_COMPUTE_UNIT: u32 = 1;
const FIRST_BUFFER: u64 = 256 * MIB;
const LARGE_BUFFER: u64 = 1024 * MIB;
/// gfx11 takes less than this for one engine.
const LARGE_BUFFER_OF_RADEON: u64 = 512 * MIB;
/// aqlprofile sets a page aside for each of 64 engines that is not traced, and refuses a share under 32 pages.
const PAGE: u64 = 4096;
const SMALLEST_SHARE: u64 = 32 * PAGE;

/// What the user has fixed. `rpc` chooses the rest.
#[derive(Debug, Clone, Copy, Default)]
pub struct TraceSettings {
    pub compute_unit: Option<u32>,
    pub engine_mask: Option<u32>,
    pub buffer_bytes: Option<u64>,
}

fn mask_of_first(engines: u32) -> u32 {
    u32::MAX >> (32 - engines.clamp(1, 32))
}

/// Such a GPU traces one SIMD of a workgroup processor. The others trace all four of a compute unit.
fn traces_one_simd(gpu: &Agent) -> bool {
    gpu.wave_size == 32
}

impl TraceSettings {
    /// `rocprofv3` would abort the application, or trace nothing.
    pub(super) fn check(self, gpu: &Agent) -> Result<(), InputError> {
        let (aim, all) = (Aim::first(gpu, self, &Selection::default()), mask_of_first(gpu.shader_engines));
        if aim.engine_mask & all == 0 {
            let engines = counted(gpu.shader_engines, "shader engine");
            let cause = format!("--att-shader-engine-mask {:#x} has none of the GPU's {engines}", aim.engine_mask);
            return Err(InputError::new(cause, format!("Leave it out, or pass a part of {all:#x}.")));
        }
        if aim.bytes_per_engine() < SMALLEST_SHARE {
            let cause = format!("--att-buffer-size is too small for {}", counted(aim.engines(), "shader engine"));
            return Err(InputError::new(cause, "Leave it out, or pass at least 5M."));
        }
        Ok(())
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Aim {
    /// Its launches are numbered as `rocprofv3` does: afresh on each GPU, and at each load of a kernel.
    kernels: Selection,
    pub compute_unit: u32,
    simd: Option<u32>,
    engine_mask: u32,
    pub buffer_bytes: u64,
}

impl Aim {
    pub fn first(gpu: &Agent, settings: TraceSettings, selection: &Selection) -> Self {
        Self {
            kernels: selection.clone(),
            compute_unit: settings.compute_unit.unwrap_or(FIRST_COMPUTE_UNIT),
            simd: traces_one_simd(gpu).then_some(0),
            engine_mask: settings.engine_mask.unwrap_or(mask_of_first(gpu.shader_engines.min(FIRST_ENGINES))),
            buffer_bytes: settings.buffer_bytes.unwrap_or(FIRST_BUFFER),
        }
    }

    pub fn engines(&self) -> u32 {
        self.engine_mask.count_ones()
    }

    pub fn bytes_per_engine(&self) -> u64 {
        let engines = u64::from(self.engines().max(1));
        self.buffer_bytes.saturating_sub((64 - engines) * PAGE) / engines / PAGE * PAGE
    }

    pub fn options(&self) -> Vec<String> {
        let mut options = name_options(&self.kernels);
        options.push("--kernel-iteration-range".to_owned());
        options.extend(self.kernels.launches.iter().map(|range| format!("[{}-{}]", range.first, range.last)));
        let numbers = [
            ("--att-target-cu", Some(self.compute_unit.to_string())),
            ("--att-simd-select", self.simd.map(|simd| format!("{simd:#x}"))),
            ("--att-shader-engine-mask", Some(format!("{:#x}", self.engine_mask))),
            ("--att-buffer-size", Some(self.buffer_bytes.to_string())),
        ];
        options.extend(numbers.into_iter().filter_map(|(flag, value)| Some([flag.to_owned(), value?])).flatten());
        options
    }

    /// An aim that may catch what this one has missed, and what that was.
    pub fn improved(&self, capture: &Capture, gpu: &Agent, settings: TraceSettings) -> Option<(Self, &'static str)> {
        let (mut next, launches) = (self.clone(), &capture.launches);
        if launches.iter().any(|it| !it.was_traced()) {
            let numbers: BTreeSet<u64> = launches.iter().map(|it| it.number_in_rocprofv3).collect();
            let symbols: BTreeSet<String> = launches.iter().map(|it| it.kernel.clone()).collect();
            if numbers.iter().all(|&number| LaunchRange::any_holds(&self.kernels.launches, number)) {
                return None;
            }
            next.kernels.launches = numbers.into_iter().map(|it| LaunchRange { first: it, last: it }).collect();
            next.kernels.kernel_symbols = symbols.into_iter().collect();
            return Some((next, "rocprofv3 numbers a kernel's launches afresh on each GPU and at each load"));
        }
        if !launches.is_empty() && launches.iter().all(|it| it.is_empty()) {
            next.engine_mask = settings.engine_mask.unwrap_or(mask_of_first(gpu.shader_engines));
            if let Some((unit, simd)) = capture.busiest_place(settings.compute_unit) {
                (next.compute_unit, next.simd) = (unit, self.simd.map(|_| simd));
            }
            let reason = "no wave ran on a traced compute unit";
            return (next.bytes_per_engine() >= SMALLEST_SHARE).then_some((next, reason));
        }
        let full_engine = launches.iter().filter(|it| it.has_waves()).find_map(|it| it.full_engine)?;
        let large = if traces_one_simd(gpu) { LARGE_BUFFER_OF_RADEON } else { LARGE_BUFFER };
        next.buffer_bytes = settings.buffer_bytes.unwrap_or(large);
        // Another launch may have had no wave on that engine.
        if let ([_], None) = (&launches[..], settings.engine_mask) {
            next.engine_mask = 1_u32.checked_shl(full_engine)?;
        }
        Some((next, "the trace filled its buffer"))
    }
}

impl fmt::Display for Aim {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (unit, engines) = (self.compute_unit, counted(self.engines(), "shader engine"));
        write!(f, "compute unit {unit} of {engines} into {} MiB", self.buffer_bytes / MIB)
    }
}
