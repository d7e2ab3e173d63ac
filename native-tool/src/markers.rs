//! Follows the application's ROCTX calls: writes its ranges, and says which dispatches are recorded and in which range.

use crate::origins::Origin;
use crate::output::Output;
use crate::{calls, lock, problem, system};
use rpc_tool_protocol::markers::{Range, RangeEnd, RangeFilter, RangeKind};
use rpc_tool_protocol::{Problem, ProblemKind, Request};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;

const LONGEST_MESSAGE: usize = 4096;
/// The thread id with which a pause or a resume applies to every thread.
const ALL_THREADS: u64 = 0;

pub enum Call {
    Push(String),
    Pop,
    Start { handle: u64, message: String },
    Stop { handle: u64 },
    Pause { thread: u64 },
    Resume { thread: u64 },
}

struct OpenRange {
    id: u64,
    thread: u64,
    selects: bool,
    /// Held back while nothing is recorded. If the range ends first, it leaves no trace.
    unwritten: Option<Range>,
}

#[derive(Default)]
struct State {
    last_id: u64,
    pushed: FxHashMap<u64, Vec<OpenRange>>,
    /// By ROCTX's handle, which grows.
    started: BTreeMap<u64, OpenRange>,
    holds_back: bool,
    selecting_ranges: usize,
    /// Threads that are paused while the process is not, or the reverse.
    threads_unlike_process: FxHashSet<u64>,
    has_paused: bool,
    left_out_in_flight: FxHashSet<u64>,
}

pub struct Markers {
    filter: Option<RangeFilter>,
    pub bad_filter: Option<Problem>,
    state: Mutex<State>,
    /// Until it is set, dispatches pass without the lock.
    is_in_use: AtomicBool,
    is_paused: AtomicBool,
    has_left_out: AtomicBool,
}

impl Markers {
    pub fn new(request: &Request, is_paused: bool) -> Self {
        let patterns = request.markers.as_ref().map(|it| &it.range_patterns).filter(|patterns| !patterns.is_empty());
        let refusal = |reason| problem(ProblemKind::BadRequest, format!("A range pattern is not valid: {reason}"));
        let (filter, bad_filter) = match patterns.map(|patterns| RangeFilter::new(patterns)).transpose() {
            Ok(filter) => (filter, None),
            Err(reason) => (None, Some(refusal(reason))),
        };
        let records = filter.is_none() && !is_paused;
        Self {
            filter,
            bad_filter,
            state: Mutex::new(State { has_paused: is_paused, ..State::default() }),
            is_in_use: AtomicBool::new(!records),
            is_paused: AtomicBool::new(is_paused),
            has_left_out: AtomicBool::new(false),
        }
    }

    pub fn is_paused(&self) -> bool {
        self.is_paused.load(SeqCst)
    }

    /// Whether it matters on which thread and at which moment a kernel was launched.
    pub fn is_in_use(&self) -> bool {
        self.is_in_use.load(SeqCst)
    }

    /// `output` is absent until there can be dispatches.
    pub fn called(&self, thread: u64, call: Call, output: Option<&Output>) {
        let selects = match &call {
            Call::Push(message) | Call::Start { message, .. } => {
                self.filter.as_ref().is_some_and(|filter| filter.matches(message))
            }
            _ => false,
        };
        self.is_in_use.store(true, SeqCst);
        self.apply(&mut lock(&self.state), thread, call, selects, output);
    }

    fn apply(&self, state: &mut State, thread: u64, call: Call, selects: bool, output: Option<&Output>) {
        let begin = |state: &mut State, kind, mut message: String| {
            message.truncate(message.floor_char_boundary(LONGEST_MESSAGE));
            state.last_id += 1;
            state.selecting_ranges += usize::from(selects);
            let row = Range { id: state.last_id, kind, thread_id: thread, start_ns: system::boot_time_ns(), message };
            let output = output.filter(|_| self.records(state));
            state.holds_back |= output.is_none();
            if let Some(output) = output {
                state.write_held_back(output);
                output.write(&row);
            }
            OpenRange { id: row.id, thread, selects, unwritten: output.is_none().then_some(row) }
        };
        let end = |state: &mut State, range: Option<OpenRange>| {
            let Some(range) = range else { return };
            state.selecting_ranges -= usize::from(range.selects);
            if let (None, Some(output)) = (range.unwritten, output) {
                output.write(&RangeEnd { id: range.id, end_ns: system::boot_time_ns() });
            }
        };
        match call {
            Call::Push(message) => {
                let range = begin(state, RangeKind::Pushed, message);
                state.pushed.entry(thread).or_default().push(range);
            }
            Call::Start { handle, message } => {
                let range = begin(state, RangeKind::Started, message);
                state.started.insert(handle, range);
            }
            Call::Pop => {
                let range = state.pop(thread);
                end(state, range);
            }
            Call::Stop { handle } => {
                let range = state.started.remove(&handle);
                end(state, range);
            }
            Call::Pause { thread } => self.set_paused(state, thread, true),
            Call::Resume { thread } => self.set_paused(state, thread, false),
        }
    }

    fn set_paused(&self, state: &mut State, thread: u64, is_paused: bool) {
        state.has_paused |= is_paused;
        if thread == ALL_THREADS {
            self.is_paused.store(is_paused, SeqCst);
            state.threads_unlike_process.clear();
        } else if is_paused == self.is_paused() {
            state.threads_unlike_process.remove(&thread);
        } else {
            state.threads_unlike_process.insert(thread);
        }
    }

    /// Whether the dispatches of any thread are recorded now.
    fn records(&self, state: &State) -> bool {
        (self.filter.is_none() || state.selecting_ranges > 0)
            && !(self.is_paused() && state.threads_unlike_process.is_empty())
    }

    fn records_thread(&self, state: &State, thread_id: u64) -> bool {
        self.is_paused() == state.threads_unlike_process.contains(&thread_id) && self.records(state)
    }

    /// Whether a call or a copy that this thread begins now is recorded. If so, the ranges around it are too.
    pub fn admits(&self, thread_id: u64, output: Option<&Output>) -> bool {
        if !self.is_in_use() {
            return true;
        }
        let mut state = lock(&self.state);
        let is_recorded = self.records_thread(&state, thread_id);
        output.filter(|_| is_recorded).inspect(|output| state.write_held_back(output));
        is_recorded
    }

    /// Of a launch that this thread makes now.
    pub fn origin(&self, thread_id: u64, output: &Output) -> Origin {
        let (launched_ns, call) = (Some(system::boot_time_ns()), calls::innermost());
        let origin = Origin { thread_id, launched_ns, range: None, call, is_recorded: true };
        if !self.is_in_use() {
            return origin;
        }
        let mut state = lock(&self.state);
        if !self.records_thread(&state, thread_id) {
            return Origin { is_recorded: false, ..origin };
        }
        state.write_held_back(output);
        let innermost = state.pushed.get(&thread_id).and_then(|stack| stack.last());
        let is_within =
            |started: &&OpenRange| innermost.is_none_or(|pushed| started.thread == thread_id && started.id > pushed.id);
        let range = state.started.values().next_back().filter(is_within).or(innermost).map(|range| range.id);
        Origin { range, ..origin }
    }

    /// A launch that nobody saw being made is recorded only if no launch can have been ruled out.
    pub fn unknown_origin(&self) -> Origin {
        Origin { is_recorded: self.filter.is_none() && !lock(&self.state).has_paused, ..Origin::default() }
    }

    pub fn leave_out(&self, dispatch_id: u64) {
        lock(&self.state).left_out_in_flight.insert(dispatch_id);
        self.has_left_out.store(true, SeqCst);
    }

    /// Asked once for each dispatch, when it completes.
    pub fn left_out(&self, dispatch_id: u64) -> bool {
        self.has_left_out.load(SeqCst) && lock(&self.state).left_out_in_flight.remove(&dispatch_id)
    }
}

impl State {
    fn pop(&mut self, thread: u64) -> Option<OpenRange> {
        let stack = self.pushed.get_mut(&thread)?;
        let range = stack.pop();
        if stack.is_empty() {
            self.pushed.remove(&thread);
        }
        range
    }

    fn write_held_back(&mut self, output: &Output) {
        if std::mem::take(&mut self.holds_back) {
            let open = self.pushed.values_mut().flatten().chain(self.started.values_mut());
            let mut rows: Vec<_> = open.filter_map(|range| range.unwritten.take()).collect();
            rows.sort_unstable_by_key(|row| row.id);
            rows.iter().for_each(|row| output.write(row));
        }
    }
}
