//! What lasts as long as the process, and the life cycle: start, fork, attach, detach, exit.

pub mod recording;

use self::recording::{Ending, Recording};
use crate::calls::CallTracer;
use crate::counting::definitions;
use crate::current::Current;
use crate::hsa::{Intercepted, Queue};
use crate::kernels::LoadedKernels;
use crate::markers::{Call, Markers};
use crate::origins::{Origin, Origins};
use crate::output::Output;
use crate::sampling::{LoadedCode, Sampler};
use crate::sdk::{self, Context, Gpu, Sdk, abi};
use crate::{problem, system};
use rpc_tool_protocol::rows::{Kernel, Launch};
use rpc_tool_protocol::{Problem, ProblemKind, REQUEST_VARIABLE, Request, SdkVersion, Task};
use std::ops::Range;
use std::path::Path;
use std::sync::OnceLock;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::Duration;

const LISTEN_ATTEMPTS: usize = 100;
const LISTEN_PAUSE: Duration = Duration::from_millis(2);

static TOOL: OnceLock<Tool> = OnceLock::new();

pub struct Callbacks {
    pub on_symbol: abi::TracingCallback,
    pub on_dispatch: abi::TracingCallback,
    pub on_marker: abi::TracingCallback,
    pub on_call: abi::TracingCallback,
    pub on_copy: abi::TracingCallback,
    pub choose_counters: abi::DispatchCallback,
    pub on_counters: abi::RecordsCallback,
    pub on_samples: abi::BufferCallback,
    pub on_hsa: abi::TableCallback,
}

/// What `initialize` got from the SDK.
struct Services {
    gpus: Vec<Gpu>,
    symbols: Context,
    dispatches: Context,
    /// For ranges, and for pauses.
    markers: Result<[Context; 2], sdk::Error>,
    /// Absent if no recording will trace calls: the SDK wraps every function that any context names.
    calls: Option<CallTracer>,
    /// Absent if nothing will be counted: setting it up reads all the SDK's counter definitions.
    counting: Option<Result<Context, sdk::Error>>,
    /// Absent unless the first request samples.
    sampler: Option<Result<Sampler, sdk::Error>>,
}

pub struct Tool {
    pub sdk: Sdk,
    pub version: SdkVersion,
    pub kernels: LoadedKernels,
    pub origins: Origins,
    /// The runtime's thread that reports the ends of kernels. It also enqueues those for which a queue had no room.
    signal_thread: AtomicU64,
    /// Why the request's counter definitions were not loaded.
    pub definitions_failure: Option<Problem>,
    first_request: Request,
    services: OnceLock<Result<Services, sdk::Error>>,
    recording: Current<Recording>,
    /// Apart from the recording, which a forked child begins only when it opens the GPU.
    markers: Current<Markers>,
    forked_in_pause: AtomicBool,
    gpu_is_open: AtomicBool,
    forked_before_gpu: AtomicBool,
    /// Such a child cannot use the GPU, and any lock may be held by a thread that it does not have.
    forked_after_gpu: AtomicBool,
}

pub fn load_request() -> Result<Request, String> {
    let path =
        std::env::var_os(REQUEST_VARIABLE).ok_or(format!("the native tool needs {REQUEST_VARIABLE} to be set"))?;
    Request::load(Path::new(&path)).map_err(|error| format!("the native tool cannot read its request: {error}"))
}

impl Tool {
    pub fn get() -> Option<&'static Self> {
        TOOL.get().filter(|tool| !tool.forked_after_gpu.load(Relaxed))
    }

    pub fn was_forked_after_gpu() -> bool {
        TOOL.get().is_some_and(|tool| tool.forked_after_gpu.load(Relaxed))
    }

    /// Whether the tool will serve this process. `caller` is the SDK's library.
    pub fn configure(version: SdkVersion, caller: Option<&Path>) -> bool {
        system::pin_this_library();
        if let Some(recording) = Self::get().and_then(Self::recording) {
            let caller = caller.map(|path| format!(", {}", path.display())).unwrap_or_default();
            let message = format!(
                "The application started a second rocprofiler-sdk{caller}. Kernels that go through it were not \
                 recorded. Make the application load one ROCm only."
            );
            recording.output.report(problem(ProblemKind::Sdk, message));
            return false;
        }
        let Ok(request) = load_request().map_err(|reason| system::complain(&reason)) else { return false };
        let Some(sdk) = Sdk::that_called(caller).filter(|_| version.is_served_by_native_tool()) else {
            let message = match version.is_served_by_native_tool() {
                true => "The native tool cannot find rocprofiler-sdk's functions. Pass --no-native-tool.".to_owned(),
                false => format!(
                    "The application loaded rocprofiler-sdk {version}, and the native tool needs 1.0 (ROCm 7.0) or \
                     later. Pass --no-native-tool."
                ),
            };
            let output = Output::create(&request, version);
            output.report(problem(ProblemKind::UnsupportedSdk, message));
            output.finish();
            return false;
        };
        let tool = Self {
            definitions_failure: definitions::load(&sdk, &request).err(),
            sdk,
            version,
            kernels: LoadedKernels::default(),
            origins: Origins::default(),
            signal_thread: AtomicU64::new(0),
            first_request: request,
            services: OnceLock::new(),
            recording: Current::default(),
            markers: Current::default(),
            forked_in_pause: AtomicBool::new(false),
            gpu_is_open: AtomicBool::new(false),
            forked_before_gpu: AtomicBool::new(false),
            forked_after_gpu: AtomicBool::new(false),
        };
        TOOL.set(tool).is_ok()
    }

    pub fn initialize(&self, callbacks: &Callbacks) {
        self.services.get_or_init(|| self.set_up(callbacks));
        // If this fails, the first kernel to be loaded does the same job.
        self.sdk.when_hsa_loads(callbacks.on_hsa).ok();
        self.begin(&self.first_request);
    }

    fn set_up(&self, callbacks: &Callbacks) -> Result<Services, sdk::Error> {
        let symbol_operations = [abi::CODE_OBJECT_LOAD, abi::CODE_OBJECT_DEVICE_KERNEL_SYMBOL_REGISTER];
        let dispatch_operations = [abi::KERNEL_DISPATCH_ENQUEUE, abi::KERNEL_DISPATCH_COMPLETE];
        // A later attach may ask for counters or calls though this one does not.
        let is_attached = std::env::var_os("ROCPROF_ATTACH_TOOL_LIBRARY").is_some();
        let may_count = matches!(self.first_request.task, Task::Count(_)) || is_attached;
        let may_trace_calls = self.first_request.traces_calls || is_attached;
        let sdk = &self.sdk;
        let gpus = sdk.gpus(self.version)?;
        let sampler = match &self.first_request.task {
            Task::Sample(task) => Some(Sampler::new(sdk, &gpus, task, callbacks.on_samples)),
            _ => None,
        };
        Ok(Services {
            gpus,
            sampler,
            symbols: sdk.tracing_context(abi::CALLBACK_TRACING_CODE_OBJECT, &symbol_operations, callbacks.on_symbol)?,
            dispatches: sdk.tracing_context(
                abi::CALLBACK_TRACING_KERNEL_DISPATCH,
                &dispatch_operations,
                callbacks.on_dispatch,
            )?,
            markers: sdk.marker_contexts(callbacks.on_marker),
            calls: may_trace_calls.then(|| CallTracer::new(sdk, callbacks.on_call, callbacks.on_copy)),
            counting: may_count.then(|| sdk.counting_context(callbacks.choose_counters, callbacks.on_counters)),
        })
    }

    fn services(&self) -> Option<&Services> {
        self.services.get()?.as_ref().ok()
    }

    pub fn sampler(&self) -> Option<&Sampler> {
        self.services()?.sampler.as_ref()?.as_ref().ok()
    }

    /// The sampler, and where its samples go, while a recording wants them.
    fn sampling(&self) -> Option<(&Sampler, &Output)> {
        let recording = self.recording().filter(|recording| recording.sampled.is_some())?;
        Some((self.sampler()?, &recording.output))
    }

    pub fn gpus(&self) -> &[Gpu] {
        self.services().map_or(&[], |services| &services.gpus)
    }

    /// None for the host.
    pub fn node_of_gpu(&self, agent: abi::Handle) -> Option<u32> {
        self.gpus().iter().find(|gpu| gpu.handle == agent).map(|gpu| gpu.agent.node_id)
    }

    pub fn recording(&self) -> Option<&'static Recording> {
        self.recording.get()
    }

    fn begin(&self, request: &Request) {
        let recording = self.recording.set(Recording::begin(self, request));
        if let Some(Some(Err(error))) = self.services().map(|services| &services.counting) {
            recording.give_up_counting(error);
        }
        if let Some(services) = self.services() {
            Sampler::begin(services.sampler.as_ref(), request, &recording.output);
        }
        self.start_context(recording, |services| services.symbols);
        self.listen_for_markers(recording);
        self.listen_for_calls(recording);
    }

    pub fn call_tracer(&self) -> Option<&CallTracer> {
        self.services()?.calls.as_ref()
    }

    /// From the start, since it is one of these calls that opens the GPU.
    fn listen_for_calls(&self, recording: &Recording) {
        if let Some(tracer) = self.call_tracer().filter(|_| recording.traces_calls) {
            tracer.start(&self.sdk).into_iter().for_each(|problem| recording.output.report(problem));
        }
    }

    /// A process that never opens the GPU, such as a launcher or a data loader, writes no range and no call.
    pub fn recording_with_gpu(&self) -> Option<&'static Recording> {
        self.recording().filter(|_| self.gpu_is_open.load(Relaxed))
    }

    /// Whether a call or a copy that the thread begins now is recorded.
    pub fn admits(&self, thread: u64) -> bool {
        self.markers().admits(thread, self.recording_with_gpu().map(|recording| &*recording.output))
    }

    pub fn markers(&self) -> &'static Markers {
        self.markers.get_or_set(|| Markers::new(&self.first_request, self.forked_in_pause.load(SeqCst)))
    }

    fn listen_for_markers(&self, recording: &Recording) {
        let Some(services) = self.services() else { return };
        let start = |contexts: [Context; 2]| contexts.into_iter().try_for_each(|context| self.sdk.start(context));
        let failure = services.markers.clone().and_then(start).err();
        let failure = failure.map(|error| error.problem(ProblemKind::Sdk, "ROCTX ranges cannot be traced"));
        failure.into_iter().chain(self.markers().bad_filter.clone()).for_each(|it| recording.output.report(it));
    }

    pub fn marker_called(&self, thread: u64, call: Call) {
        self.markers().called(thread, call, self.recording_with_gpu().map(|recording| &*recording.output));
    }

    fn start_context(&self, recording: &Recording, context: fn(&Services) -> Context) {
        let Some(services) = self.services.get() else { return };
        if let Err(error) = services.as_ref().map_err(Clone::clone).and_then(|it| self.sdk.start(context(it))) {
            recording.output.report(error.problem(ProblemKind::UnsupportedSdk, "Kernels cannot be traced"));
        }
    }

    /// Until now the tool has had no thread, and counting has been off: a shell or launcher forks as if it were alone.
    pub fn gpu_opened(&self) {
        self.gpu_is_open.store(true, SeqCst);
        if self.forked_before_gpu.swap(false, SeqCst) {
            self.begin(&self.first_request);
        }
        let Some(recording) = self.recording() else { return };
        recording.output.start_flushing();
        self.start_counting(recording);
        self.start_context(recording, |services| services.dispatches);
        if let Some((sampler, output)) = self.sampling().filter(|(_, output)| !output.has_stopped()) {
            sampler.start(&self.sdk, output);
        }
    }

    /// Counting starts before dispatches are traced, when the SDK has none in hand, and stays on until the SDK stops it.
    /// The SDK can deadlock on any switch with kernels in flight, and no tool can tell when there are none.
    fn start_counting(&self, recording: &Recording) {
        if let Some(Ok(context)) = self.services().and_then(|services| services.counting.as_ref())
            && recording.counts()
            && let Err(error) = self.sdk.start(*context)
        {
            recording.give_up_counting(&error);
        }
    }

    pub fn code_loaded(&self, agent: abi::Handle, code: LoadedCode) {
        let Some(sampler) = self.sampler() else { return };
        if !self.gpu_is_open.load(Relaxed) {
            self.gpu_opened();
        }
        sampler.code_loaded(agent, code, self.sampling().map(|(_, output)| output));
    }

    pub fn kernel_loaded(&self, kernel: Kernel) {
        if !self.gpu_is_open.load(Relaxed) {
            self.gpu_opened();
        }
        self.kernels.add(kernel);
    }

    pub fn kernel_unloaded(&self, id: u64) {
        self.kernels.remove(id);
    }

    pub fn slots_reserved(&self, queue: Queue, slots: Range<u64>) {
        if let Some(recording) = self.recording() {
            self.origins.note(queue, slots, self.markers().origin(system::thread_id(), &recording.output));
        }
    }

    pub fn enqueuing(&self, agent: abi::Handle, launch: Launch, packet: Intercepted) {
        if let Some(recording) = self.recording() {
            recording.launched(self, agent, launch, self.origin(packet, &recording.output));
        }
    }

    fn origin(&self, packet: Intercepted, output: &Output) -> Option<Origin> {
        match packet {
            Intercepted::Slot(queue, slot) => self.origins.take(queue, slot),
            Intercepted::UnknownSlot => None,
            Intercepted::OtherQueue => Some(system::thread_id())
                .filter(|&thread| thread != self.signal_thread.load(Relaxed))
                .map(|thread| self.markers().origin(thread, output)),
        }
    }

    pub fn enqueued(&self, dispatch_id: u64) {
        if let Some(recording) = self.recording() {
            // Still here only if counting was off, which the end of the recording reports.
            recording.take_choice(dispatch_id);
        }
        if let Some((sampler, output)) = self.sampling() {
            sampler.drain_if_due(&self.sdk, output);
        }
    }

    pub fn completed(&self, dispatch_id: u64, start_ns: u64, end_ns: u64) {
        self.signal_thread.store(system::thread_id(), Relaxed);
        if let Some(recording) = self.recording().filter(|_| !self.markers().left_out(dispatch_id)) {
            recording.completed(dispatch_id, start_ns, end_ns);
        }
    }

    /// Runs in the child. The parent's recording is left to the parent.
    pub fn forked(&self) {
        self.recording.take();
        if let Some(markers) = self.markers.get() {
            self.forked_in_pause.store(markers.is_paused(), SeqCst);
            self.markers.take();
        }
        let flag = if self.gpu_is_open.load(SeqCst) { &self.forked_after_gpu } else { &self.forked_before_gpu };
        flag.store(true, SeqCst);
    }

    /// The first attach follows `initialize`, whose recording it keeps. A later one brings a new request.
    pub fn attach(&self) -> bool {
        match self.recording() {
            Some(recording) => {
                self.start_context(recording, |services| services.symbols);
                self.listen_for_markers(recording);
                self.listen_for_calls(recording);
            }
            None => match load_request() {
                Ok(request) => {
                    self.markers.set(Markers::new(&request, false));
                    self.begin(&request);
                }
                Err(reason) => system::complain(&reason),
            },
        }
        self.gpu_opened();
        self.recording().is_some()
    }

    pub fn detach(&'static self) {
        self.end(Ending::Detach);
        // The SDK announces a kernel only to a running context, and the next attach must know those loaded meanwhile.
        // It stops every context once more when this returns, and does not tell when it has.
        let Some(services) = self.services() else { return };
        let listen_again = || {
            for _ in 0..LISTEN_ATTEMPTS {
                std::thread::sleep(LISTEN_PAUSE);
                self.sdk.start(services.symbols).ok();
            }
        };
        system::spawn_with_signals_blocked("rpc-symbols", listen_again).ok();
    }

    pub fn finalize(&self) {
        self.end(Ending::Exit);
    }

    fn end(&self, ending: Ending) {
        if let Some((sampler, output)) = self.sampling() {
            sampler.stop(&self.sdk, output);
        }
        if let Some(recording) = self.recording() {
            recording.end(ending);
            self.recording.take();
        }
    }
}
