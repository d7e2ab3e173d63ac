//! The marker ranges that rocprofv3 recorded, and which of them launched each dispatch.
//!
//! A dispatch bears the correlation id of the latest traced call on its thread. From ROCm 7 an open range counts as a
//! call. Where the runtime is traced too, the id is that of its launch, whose time then tells the range.

pub mod csv;

use std::cmp::Reverse;

use rpc_model::timeline::{Category, Dictionary, Place, Slice, SliceId, TextId, Track};
use rpc_model::{InputError, Note, Timeline};
use rustc_hash::FxHashMap;

use crate::passes::Run;

/// What the profilers write where a call has no correlation id.
pub const UNCORRELATED: u64 = 0;

#[derive(Debug, Clone, Copy)]
pub struct Call {
    pub correlation: u64,
    pub thread: u64,
    pub start_ns: u64,
}

struct Marked {
    begun: Call,
    end_ns: u64,
    message: TextId,
    kind: Category,
}

#[derive(Debug, Clone, Copy)]
pub struct Launched {
    /// In the run's dispatches.
    pub row: u32,
    pub correlation: u64,
}

/// Of one process.
#[derive(Default)]
pub struct Markers {
    messages: Dictionary,
    ranges: Vec<Marked>,
    /// Of the runtime.
    pub calls: Vec<Call>,
    /// How many ranges have times that cannot be used.
    pub untimed: usize,
}

impl Markers {
    /// Marks, which have no length, and the one ROCTX call that is recorded among them, are passed over.
    pub fn add_range(&mut self, message: &str, begun: Call, end_ns: u64, kind: Category) {
        self.untimed += usize::from(end_ns < begun.start_ns);
        if end_ns > begun.start_ns && message != "roctxGetThreadId" {
            // ROCm 6 gives no thread to a range that was started by id.
            let kind = if begun.thread == 0 { Category::FreeRange } else { kind };
            self.ranges.push(Marked { begun, end_ns, message: self.messages.intern(message), kind });
        }
    }

    pub fn is_empty(&self) -> bool {
        self.ranges.is_empty() && self.untimed == 0
    }

    /// Gives the ranges to the process that made these launches.
    pub fn attach(mut self, run: &mut Run, mut launched: Vec<Launched>) {
        launched.sort_by_key(|launch| launch.row);
        launched.dedup_by_key(|launch| launch.row);
        let Some(first) = launched.first() else { return };
        let process = run.dispatches.launch(first.row as usize).process;
        if self.untimed > 0 {
            run.notes.push(Note::warning(format!(
                "{} of the marker ranges of {} lack a start or a later end, and are left out. What they launched \
                 counts as outside any range.",
                self.untimed, run.name
            )));
        }
        self.ranges.sort_by_key(|it| (it.begun.thread, it.begun.start_ns, Reverse(it.end_ns), it.begun.correlation));
        let recorded = self.ranges.len();
        self.ranges
            .dedup_by_key(|it| (it.begun.thread, it.begun.start_ns, it.end_ns, it.begun.correlation, it.message));
        if let repeats @ 1.. = recorded - self.ranges.len() {
            let text = format!("{repeats} of the marker ranges of {} are recorded again. Each counts once.", run.name);
            run.notes.push(Note::warning(text));
        }
        let innermost = self.innermost_by_correlation(&launched);
        let mut timeline = Timeline::default();
        timeline.dictionary = self.messages;
        for Marked { begun, end_ns, message, kind } in self.ranges {
            let track = timeline.add_track(Track { process, place: Place::Thread(begun.thread) });
            timeline.push(Slice::new(track, kind, message, begun.start_ns, Some(end_ns)));
        }
        for launch in &launched {
            if let Some(&Some(range)) = innermost.get(&launch.correlation) {
                timeline.set_kernel_launcher(launch.row, range);
            }
        }
        run.timeline.append(timeline, 0);
    }

    /// The ranges must be in order of thread and start.
    fn innermost_by_correlation(&mut self, launched: &[Launched]) -> FxHashMap<u64, Option<SliceId>> {
        let mut innermost: FxHashMap<_, _> = launched.iter().map(|launch| (launch.correlation, None)).collect();
        innermost.remove(&UNCORRELATED);
        self.calls.retain(|call| innermost.contains_key(&call.correlation));
        self.calls.sort_unstable_by_key(|call| (call.thread, call.start_ns));
        let (mut later, mut open) = ((0..).map(SliceId).zip(&self.ranges).peekable(), Vec::new());
        for call in &self.calls {
            let has_begun = |range: &Marked| (range.begun.thread, range.begun.start_ns) <= (call.thread, call.start_ns);
            open.extend(std::iter::from_fn(|| later.next_if(|(_, range)| has_begun(range))));
            let is_over = |range: &Marked| range.begun.thread != call.thread || range.end_ns <= call.start_ns;
            while open.pop_if(|(_, range)| is_over(range)).is_some() {}
            innermost.insert(call.correlation, open.last().map(|(id, _)| *id));
        }
        for (id, range) in (0..).map(SliceId).zip(&self.ranges) {
            if let Some(found) = innermost.get_mut(&range.begun.correlation) {
                *found = Some(id);
            }
        }
        innermost
    }
}

/// The dispatches are worth reading even if their ranges are damaged.
pub fn left_out(error: &InputError) -> Note {
    Note::warning(format!("The marker ranges are left out. {error}"))
}

/// The rows of one process's dispatches, from each one's id and correlation id.
pub fn launched_by_id(run: &Run, correlations: impl IntoIterator<Item = (u64, u64)>) -> Vec<Launched> {
    let correlations: FxHashMap<_, _> = correlations.into_iter().collect();
    let launched = |row| Some(Launched { row: row as u32, correlation: *correlations.get(&run.dispatches.id(row).0)? });
    (0..run.dispatches.len()).filter_map(launched).collect()
}
