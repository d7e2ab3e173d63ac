//! PC sampling: the SDK's service for the life of the process, and the samples of each recording.

mod code_objects;
mod records;
mod selected;

pub use code_objects::LoadedCode;
pub use records::Record;
pub use selected::SelectedDispatches;

use crate::output::Output;
use crate::sdk::{self, Buffer, Context, Gpu, Sdk, abi};
use crate::{lock, problem};
use code_objects::CodeObjects;
use rpc_tool_protocol::sampling::{SampleLosses, Sampling, SamplingTask};
use rpc_tool_protocol::{Problem, ProblemKind, Request, Task};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// The runtime holds back 65,536 samples, all of which a kill would lose. Also, after every other flush its own thread
/// watches the wrong buffer, and loses what does not fit until the next. Short stretches spread that loss evenly.
const DRAIN_INTERVAL: Duration = Duration::from_millis(20);

struct SampledGpu {
    handle: abi::Handle,
    node_id: u32,
    /// Or why this GPU is only timed.
    buffer: Result<Buffer, Problem>,
    /// The SDK gives a running total.
    dropped: AtomicU64,
    problem_is_reported: AtomicBool,
}

/// The SDK takes sampling's settings only during `initialize`, so they are those of the process's first request.
pub struct Sampler {
    sampling: Sampling,
    context: Context,
    /// In the order of the tool's GPUs.
    gpus: Vec<SampledGpu>,
    code_objects: CodeObjects,
    drained_at: Mutex<Instant>,
}

/// Why the SDK will not sample a GPU, in the user's terms.
pub fn refusal(error: &sdk::Error) -> String {
    match error.status {
        Some(abi::STATUS_ERROR_NOT_AVAILABLE) => "the GPU does not have it, or a debugger or another profile holds it",
        Some(abi::STATUS_ERROR_INCOMPATIBLE_KERNEL) => "the amdgpu driver is too old for it",
        Some(abi::STATUS_ERROR_NOT_IMPLEMENTED) => "ROCPROFILER_PC_SAMPLING_BETA_ENABLED=1 did not reach the SDK",
        _ => return error.to_string(),
    }
    .to_owned()
}

impl Sampler {
    pub fn new(sdk: &Sdk, gpus: &[Gpu], task: &SamplingTask, receive: abi::BufferCallback) -> Result<Self, sdk::Error> {
        let context = sdk.create_context()?;
        let sampled = |(index, gpu): (usize, &Gpu)| {
            let buffer = match gpu.agent.visible && gpu.agent.architecture == task.architecture {
                true => sdk.sample(context, gpu, task.sampling, receive, index).map_err(|error| refusal(&error)),
                false => Err(format!("this profile is of the visible {} GPUs", task.architecture)),
            };
            let explain = |why| {
                let message = format!("GPU {} was only timed, with no PC sampling: {why}.", gpu.agent.gpu_index);
                problem(ProblemKind::NotSampled, message)
            };
            let (dropped, problem_is_reported) = Default::default();
            let (handle, node_id) = (gpu.handle, gpu.agent.node_id);
            SampledGpu { handle, node_id, buffer: buffer.map_err(explain), dropped, problem_is_reported }
        };
        Ok(Self {
            sampling: task.sampling,
            context,
            gpus: gpus.iter().enumerate().map(sampled).collect(),
            code_objects: CodeObjects::default(),
            drained_at: Mutex::new(Instant::now()),
        })
    }

    /// Readies a recording for what `request` asks of this process's sampler.
    pub fn begin(sampler: Option<&Result<Self, sdk::Error>>, request: &Request, output: &Output) {
        let Task::Sample(task) = &request.task else { return };
        let first = match sampler {
            Some(Ok(sampler)) if sampler.sampling == task.sampling => {
                sampler.gpus.iter().for_each(|gpu| gpu.problem_is_reported.store(false, Relaxed));
                return sampler.code_objects.save_all(&request.output, output);
            }
            Some(Err(error)) => return output.report(error.problem(ProblemKind::NotSampled, "No PC was sampled")),
            Some(Ok(sampler)) => format!("sampled otherwise ({})", sampler.sampling),
            None => "did not sample".to_owned(),
        };
        let message = format!(
            "The SDK fixes PC sampling at the first attach to a process, and that one {first}. Restart the process."
        );
        output.report(problem(ProblemKind::BadRequest, message));
    }

    pub fn start(&self, sdk: &Sdk, output: &Output) {
        if self.buffers().next().is_some()
            && let Err(error) = sdk.start(self.context)
        {
            output.report(error.problem(ProblemKind::NotSampled, "No PC was sampled"));
        }
    }

    /// The SDK flushes no buffer by itself, at exit or on a detach.
    pub fn stop(&self, sdk: &Sdk, output: &Output) {
        sdk.stop(self.context).ok();
        self.drain(sdk, output);
    }

    fn buffers(&self) -> impl Iterator<Item = Buffer> {
        self.gpus.iter().filter_map(|gpu| gpu.buffer.as_ref().ok().copied())
    }

    fn drain(&self, sdk: &Sdk, output: &Output) {
        for error in self.buffers().filter_map(|buffer| sdk.flush(buffer).err()) {
            output.report(error.problem(ProblemKind::NotSampled, "The last PC samples may be missing"));
        }
    }

    /// For a thread that has just enqueued a kernel: only then is the runtime sure to be alive.
    pub fn drain_if_due(&self, sdk: &Sdk, output: &Output) {
        let mut drained_at = lock(&self.drained_at);
        if drained_at.elapsed() >= DRAIN_INTERVAL {
            *drained_at = Instant::now();
            drop(drained_at);
            self.drain(sdk, output);
        }
    }

    /// A GPU that cannot be sampled matters only once a selected kernel runs on it.
    pub fn selected_on(&self, gpu: usize, output: &Output) {
        output.count_as_selected();
        let gpu = &self.gpus[gpu];
        if let Err(problem) = &gpu.buffer
            && !gpu.problem_is_reported.swap(true, Relaxed)
        {
            output.report(problem.clone());
        }
    }

    /// `output` is that of the recording that samples, if one does.
    pub fn code_loaded(&self, agent: abi::Handle, code: LoadedCode, output: Option<&Output>) {
        if self.gpus.iter().any(|gpu| gpu.handle == agent && gpu.buffer.is_ok()) {
            self.code_objects.add(code, output);
        }
    }

    pub fn code_unloaded(&self, id: u64) {
        self.code_objects.remove(id);
    }

    /// Writes what came in one GPU's buffer.
    pub fn receive(
        &self,
        gpu: usize,
        records: impl Iterator<Item = Record>,
        dropped_so_far: u64,
        selected: &SelectedDispatches,
        output: &Output,
    ) {
        let gpu = &self.gpus[gpu];
        let dropped = dropped_so_far.saturating_sub(gpu.dropped.fetch_max(dropped_so_far, Relaxed));
        let mut losses = SampleLosses { dropped, invalid: 0 };
        for record in records {
            match record.on(gpu.node_id) {
                Some(sample) if selected.contains(sample.dispatch_id) => output.write(&sample),
                Some(_) => {}
                None => losses.invalid += 1,
            }
        }
        if losses != SampleLosses::default() {
            output.write(&losses);
        }
    }
}
