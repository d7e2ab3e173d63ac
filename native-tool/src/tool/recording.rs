//! Serves one request: numbers each launch, gives it a counter set or none, and writes what comes back.

use super::Tool;
use crate::counting::{GpuSets, Selector};
use crate::origins::Origin;
use crate::output::{LastWrite, Output};
use crate::sampling::SelectedDispatches;
use crate::sdk::{self, Sdk, abi};
use crate::{lock, problem, system};
use rpc_tool_protocol::calls::{Call, Library, MemoryCopy};
use rpc_tool_protocol::rows::{Launch, Timing};
use rpc_tool_protocol::{Counting, Definition, ProblemKind, Request, Task};
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64, AtomicUsize};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

/// How long a detach, or an end without exit handlers, waits for the kernels in flight.
const PATIENCE: Duration = Duration::from_secs(2);

/// Travels through the SDK with a dispatch or a copy: which recording, GPU and set its records belong to.
#[derive(Debug, Clone, Copy)]
pub struct Ticket(pub u64);

impl Ticket {
    fn new(recording: u32, gpu: usize, set: usize) -> Self {
        Self(u64::from(recording) << 32 | (gpu as u64) << 20 | set as u64)
    }

    fn recording(self) -> u32 {
        (self.0 >> 32) as u32
    }

    fn gpu(self) -> usize {
        (self.0 >> 20 & 0xfff) as usize
    }

    fn set(self) -> usize {
        (self.0 & 0xf_ffff) as usize
    }
}

pub struct Choice {
    dispatch_id: u64,
    pub config: abi::Handle,
    pub ticket: Ticket,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    Exit,
    Detach,
}

pub struct Recording {
    pub output: Arc<Output>,
    /// Set if PCs are sampled.
    pub sampled: Option<SelectedDispatches>,
    pub traces_calls: bool,
    number: u32,
    pid: u32,
    counting: Option<Counting>,
    definitions: Vec<Definition>,
    counting_failed: AtomicBool,
    selector: Mutex<Selector>,
    /// For each of the tool's GPUs, made when a dispatch there is first selected.
    sets: Vec<OnceLock<GpuSets>>,
    /// Made when a dispatch is enqueued, and taken a moment later when the SDK asks for its config.
    choices: Mutex<Vec<Choice>>,
    choice_count: AtomicUsize,
    /// Timings, copies and sets of counter records: how many are due for the launches so far, and how many have come.
    results_due: AtomicU64,
    results_arrived: AtomicU64,
}

impl Recording {
    pub fn begin(tool: &Tool, request: &Request) -> Self {
        static RECORDINGS: AtomicU32 = AtomicU32::new(0);
        let output = Output::create(request, tool.version);
        tool.gpus().iter().for_each(|gpu| output.write(&gpu.agent));
        output.flush();
        let counting = match &request.task {
            Task::Count(counting) if !counting.sets.is_empty() => Some(counting.clone()),
            _ => None,
        };
        let (selector, sampled) = match &request.task {
            Task::Sample(task) => {
                (Some(Selector::of_one_set(&task.selection)), Some(SelectedDispatches::new(&task.selection)))
            }
            _ => (counting.as_ref().map(Selector::new), None),
        };
        let selector = selector.transpose().map_err(|problem| output.report(problem));
        let selector = selector.ok().flatten().unwrap_or_default();
        Self {
            output,
            sampled,
            traces_calls: request.traces_calls,
            number: RECORDINGS.fetch_add(1, Relaxed),
            pid: std::process::id(),
            counting,
            definitions: request.definitions.clone(),
            counting_failed: AtomicBool::new(false),
            selector: Mutex::new(selector),
            sets: tool.gpus().iter().map(|_| OnceLock::new()).collect(),
            choices: Mutex::default(),
            choice_count: AtomicUsize::new(0),
            results_due: AtomicU64::new(0),
            results_arrived: AtomicU64::new(0),
        }
    }

    pub fn counts(&self) -> bool {
        self.counting.is_some() && !self.counting_failed.load(Relaxed) && !self.output.has_stopped()
    }

    pub fn give_up_counting(&self, error: &sdk::Error) {
        if self.counting.is_some() && !self.counting_failed.swap(true, Relaxed) {
            self.output
                .report(error.problem(ProblemKind::Sdk, "Counting had to be given up, and kernels were only timed"));
        }
    }

    /// `origin` is absent if it is unknown.
    pub fn launched(&self, tool: &Tool, agent: abi::Handle, mut launch: Launch, origin: Option<Origin>) {
        let Some(gpu) = tool.gpus().iter().position(|gpu| gpu.handle == agent) else { return };
        if self.output.has_stopped() {
            return;
        }
        let markers = tool.markers();
        if origin.is_none() && markers.is_in_use() {
            self.output.count_as_unattributed();
        }
        // The SDK gives a launch that is passed on late the id of whichever call is open then, or a new one.
        if let Some(origin) = origin.filter(|_| self.traces_calls) {
            launch.correlation_id = origin.call;
        }
        let origin = origin.unwrap_or_else(|| markers.unknown_origin());
        (launch.thread_id, launch.launched_ns, launch.range) = (origin.thread_id, origin.launched_ns, origin.range);
        if !origin.is_recorded {
            markers.leave_out(launch.dispatch_id);
            self.sampled.iter().for_each(|sampled| sampled.set(launch.dispatch_id, false));
            return self.output.leave_out_launch();
        }
        let agent = &tool.gpus()[gpu].agent;
        launch.node_id = agent.node_id;
        let kernel_id = launch.kernel_id;
        let first_launch = || {
            let kernel = tool.kernels.row(kernel_id, agent, tool.gpus(), tool.version);
            kernel.inspect(|kernel| self.output.write(kernel)).map(|kernel| kernel.symbol).unwrap_or_default()
        };
        let turn = lock(&self.selector).take_turn(&launch, first_launch);
        launch.occurrence = turn.occurrence;
        if let Some(sampled) = &self.sampled {
            sampled.set(launch.dispatch_id, turn.set.is_some());
            if let Some(sampler) = tool.sampler().filter(|_| turn.set.is_some()) {
                sampler.selected_on(gpu, &self.output);
            }
        }
        launch.counter_set = turn.set.and_then(|set| self.choose(tool, gpu, set, launch.dispatch_id));
        self.results_due.fetch_add(1 + u64::from(launch.counter_set.is_some()), Relaxed);
        self.output.write_launch(&launch);
    }

    fn choose(&self, tool: &Tool, gpu: usize, set: usize, dispatch_id: u64) -> Option<u32> {
        let counting = self.counting.as_ref().filter(|_| self.counts())?;
        let failure = tool.definitions_failure.as_ref();
        let program =
            || GpuSets::program(&tool.sdk, &tool.gpus()[gpu], counting, &self.definitions, failure, &self.output);
        let config = self.sets[gpu].get_or_init(program).get(set)?.config;
        let mut choices = lock(&self.choices);
        choices.push(Choice { dispatch_id, config, ticket: Ticket::new(self.number, gpu, set) });
        self.choice_count.store(choices.len(), SeqCst);
        Some(set as u32)
    }

    pub fn take_choice(&self, dispatch_id: u64) -> Option<Choice> {
        if self.choice_count.load(SeqCst) == 0 {
            return None;
        }
        let mut choices = lock(&self.choices);
        let place = choices.iter().position(|choice| choice.dispatch_id == dispatch_id)?;
        self.choice_count.store(choices.len() - 1, SeqCst);
        Some(choices.swap_remove(place))
    }

    pub fn completed(&self, dispatch_id: u64, start_ns: u64, end_ns: u64) {
        if let Some(duration_ns) = end_ns.checked_sub(start_ns).filter(|_| start_ns > 0) {
            self.output.write(&Timing { dispatch_id, start_ns, duration_ns });
        }
        self.arrived();
    }

    /// `call` gets its function's id here.
    pub fn call_returned(&self, tool: &Tool, library: Library, operation: i32, call: Call) {
        let known = tool.call_tracer().and_then(|it| it.function_id(library, operation, self.number, &self.output));
        if let Some(function_id) = known {
            self.output.write(&Call { function_id, ..call });
        }
    }

    /// The ticket is never 0, which is what the SDK gives back for a copy that got none.
    pub fn copy_began(&self) -> Ticket {
        self.results_due.fetch_add(1, Relaxed);
        Ticket::new(self.number, 0, 1)
    }

    pub fn copy_ended(&self, ticket: Ticket, copy: &MemoryCopy) {
        if ticket.0 != 0 && ticket.recording() == self.number {
            self.output.write(copy);
            self.arrived();
        }
    }

    pub fn counted(&self, sdk: &Sdk, ticket: Ticket, dispatch_id: u64, records: &[abi::CounterRecord]) {
        let set = self.sets.get(ticket.gpu()).and_then(OnceLock::get).and_then(|sets| sets.get(ticket.set()));
        if let Some(set) = set.filter(|_| ticket.recording() == self.number) {
            lock(&set.decoder).write(sdk, dispatch_id, records, &self.output);
            self.arrived();
        }
    }

    /// An application that ends without its exit handlers usually does so when its GPU has just gone idle.
    fn arrived(&self) {
        if self.results_arrived.fetch_add(1, Relaxed) + 1 >= self.results_due.load(Relaxed) {
            self.output.flush_if_affordable();
        }
    }

    /// Whether the results of all launches so far came in time.
    fn wait_for_results(&self) -> bool {
        let due = self.results_due.load(Relaxed);
        system::wait_until(PATIENCE, || self.results_arrived.load(Relaxed) >= due)
    }

    /// The process is about to call `_exit`, or `exec`, which `may_return`. That can be in a signal handler or in the
    /// child of a `vfork`, so this takes no lock and allocates nothing.
    pub fn save_before_abrupt_end(&self, may_return: bool) {
        if self.pid == std::process::id() && !self.output.has_stopped() {
            // The runtime may still hold PC samples.
            let is_whole = self.wait_for_results() && self.sampled.is_none();
            self.output.await_last_write(if is_whole && !may_return { LastWrite::Finish } else { LastWrite::Flush });
        }
    }

    pub fn end(&self, ending: Ending) {
        if ending == Ending::Detach {
            self.wait_for_results();
        }
        let tally = self.output.tally();
        let lost = if self.counting.is_some() { tally.selected.saturating_sub(tally.counted) } else { 0 };
        // A detach cuts through dispatches in flight, which is no fault.
        if lost > 0 && !self.output.has_stopped() && (ending == Ending::Exit || tally.counted == 0) {
            let message =
                format!("No counter values were recorded for {lost} of the {} selected dispatches.", tally.selected);
            self.output.report(problem(ProblemKind::CountersLost, message));
        }
        self.output.finish();
    }
}
