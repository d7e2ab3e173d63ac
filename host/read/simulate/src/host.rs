//! When each simulated kernel starts, and what the host does meanwhile.

use std::num::NonZeroU32;

use rpc_model::timeline::{Argument, ArgumentValue, Category, GpuPlace, Place, Slice, SliceId, Times, Track};
use rpc_model::{ProcessId, Timeline};
use serde::Deserialize;

const GAP_BETWEEN_LAUNCHES_NS: u64 = 4000;
const THREAD: Place = Place::Thread(1);
const GPU: Place = Place::Gpu(GpuPlace { gpu: Some(0), queue: None, stream: None });

/// In each step the host prepares its input, copies that to the GPU, launches the kernels, and waits for them.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Host {
    /// Each round of the kernels is a step. If there are more rounds than this, the last step has the rest.
    steps: Option<NonZeroU32>,
    prepare_ns: u32,
    copy_ns: u32,
    launch_ns: u32,
}

pub struct Schedule {
    /// Without one, the kernels only follow one another, as they do under counting.
    host: Option<Host>,
    timeline: Timeline,
    host_ns: u64,
    /// When the GPU's last work ends.
    gpu_ns: Option<u64>,
    step: Option<(u32, SliceId)>,
    launches: u32,
}

impl Schedule {
    pub fn new(host: Option<Host>) -> Self {
        let mut timeline = Timeline::default();
        timeline.times = if host.is_some() { Times::Real } else { Times::Serialised };
        Self { host, timeline, host_ns: 0, gpu_ns: None, step: None, launches: 0 }
    }

    /// From the host's present time on.
    fn slice(&mut self, place: Place, category: Category, name: &str, duration_ns: u64) -> Slice {
        let track = self.timeline.add_track(Track { process: ProcessId::default(), place });
        let name = self.timeline.dictionary.intern(name);
        Slice::new(track, category, name, self.host_ns, Some(self.host_ns.saturating_add(duration_ns)))
    }

    fn on_host(&mut self, category: Category, name: &str, duration_ns: u64) -> SliceId {
        let slice = self.slice(THREAD, category, name, duration_ns);
        self.host_ns = self.host_ns.saturating_add(duration_ns);
        self.timeline.push(slice)
    }

    fn end_step(&mut self) {
        if let Some((_, step)) = self.step.take() {
            let wait_ns = self.gpu_ns.unwrap_or(0).saturating_sub(self.host_ns);
            self.on_host(Category::RuntimeCall, "hipDeviceSynchronize", wait_ns);
            self.timeline.set_end(step, Some(self.host_ns));
        }
    }

    fn begin_step(&mut self, number: u32, host: Host) {
        self.step = Some((number, self.on_host(Category::Step, &format!("step {number}"), 0)));
        if host.prepare_ns > 0 {
            self.on_host(Category::Range, "prepare_input", host.prepare_ns.into());
        }
        if host.copy_ns > 0 {
            let value = ArgumentValue::Text(self.timeline.dictionary.intern("host_to_device"));
            let arguments = self.timeline.dictionary.intern_arguments(&[Argument { name: "direction", value }]);
            let copy = Slice { arguments, ..self.slice(GPU, Category::Copy, "copy to the GPU", host.copy_ns.into()) };
            let (copy, call) =
                (self.timeline.push(copy), self.on_host(Category::RuntimeCall, "hipMemcpy", host.copy_ns.into()));
            self.timeline.set_launcher(copy, call);
            self.gpu_ns = Some(self.host_ns);
        }
    }

    /// The start of the next kernel.
    pub fn launch(&mut self, round: u32, duration_ns: f64) -> u64 {
        if let Some(host) = self.host {
            let number = host.steps.map_or(round, |steps| round.min(steps.get() - 1));
            if self.step.is_none_or(|(current, _)| current != number) {
                self.end_step();
                self.begin_step(number, host);
            }
            let call = self.on_host(Category::RuntimeCall, "hipLaunchKernel", host.launch_ns.into());
            self.timeline.set_kernel_launcher(self.launches, call);
        }
        let start_ns = self.gpu_ns.map_or(0, |end| end.saturating_add(GAP_BETWEEN_LAUNCHES_NS)).max(self.host_ns);
        (self.gpu_ns, self.launches) = (Some(start_ns.saturating_add(duration_ns as u64)), self.launches + 1);
        start_ns
    }

    pub fn finish(mut self) -> Timeline {
        self.end_step();
        self.timeline
    }
}
