//! Marker ranges as slices on their threads, with an arrow to each dispatch that they launched.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rpc_plugin_api::Workload;
use rpc_plugin_api::ranges::MarkedProcess;

use crate::events::{Argument, Event, Trace, microseconds};

/// The pass whose clock the dispatches have.
const PASS: u32 = 0;
const MESSAGES_AT_ONCE: usize = 1 << 14;

struct Range {
    message: u32,
    process: u32,
    thread: u64,
    start_ns: u64,
    end_ns: Option<u64>,
    /// Where it was drawn.
    slice: Option<Place>,
}

#[derive(Clone, Copy)]
pub struct Place {
    pub process: usize,
    pub thread: usize,
    pub start_ns: u64,
}

impl Place {
    pub fn event(self, ph: char, name: &str) -> Event<'_> {
        Event {
            ph,
            name,
            pid: self.process,
            tid: Some(self.thread),
            ts: microseconds(self.start_ns),
            ..Event::default()
        }
    }
}

/// A process's track, and the time that is its 0.
pub struct Track {
    pub process: usize,
    pub origin_ns: u64,
}

/// One row of a thread, with the ends of the slices that are open in it.
struct Stack {
    thread: usize,
    ends: Vec<u64>,
}

impl Stack {
    fn takes(&mut self, start_ns: u64, end_ns: u64) -> bool {
        while self.ends.pop_if(|end| *end <= start_ns).is_some() {}
        self.ends.last().is_none_or(|&end| end_ns <= end)
    }
}

#[derive(Default)]
pub struct Ranges {
    all: Vec<Range>,
    pub processes: Vec<MarkedProcess>,
}

impl Ranges {
    pub fn read(workload: &Workload) -> Self {
        let Some(pass) = workload.marked_passes().into_iter().find(|pass| pass.number == PASS) else {
            return Self::default();
        };
        let mut all = Vec::with_capacity(pass.range_count as usize);
        for batch in workload.range_batches(&pass) {
            all.extend(batch.message.iter().enumerate().map(|(row, &message)| Range {
                message,
                process: batch.process[row],
                thread: batch.thread[row],
                start_ns: batch.start_ns[row],
                end_ns: batch.end_ns[row],
                slice: None,
            }));
        }
        Self { all, processes: workload.marked_processes() }
    }

    /// Each range's rank and start.
    pub fn starts(&self) -> impl Iterator<Item = (Option<u32>, u64)> {
        self.all.iter().map(|range| (self.processes[range.process as usize].rank, range.start_ns))
    }

    /// `tracks` has one for each process, or None for one that is not shown.
    pub fn write(&mut self, workload: &Workload, trace: &mut Trace, tracks: &[Option<Track>]) {
        let mut last_ns = vec![0; tracks.len()];
        for range in &self.all {
            let last = &mut last_ns[range.process as usize];
            *last = range.end_ns.unwrap_or(range.start_ns).max(*last);
        }
        let mut order: Vec<usize> = (0..self.all.len()).collect();
        order.sort_by_key(|&at| (self.all[at].start_ns, Reverse(self.all[at].end_ns.unwrap_or(u64::MAX))));
        let mut threads = BTreeMap::<(u32, u64), Vec<Stack>>::new();
        for chunk in order.chunks(MESSAGES_AT_ONCE) {
            let messages: Vec<_> = chunk.iter().map(|&at| self.all[at].message).collect();
            for (&at, message) in chunk.iter().zip(workload.range_messages(&messages)) {
                let range = &mut self.all[at];
                let Some(Track { process, origin_ns }) = tracks[range.process as usize] else { continue };
                let end_ns = range.end_ns.unwrap_or(last_ns[range.process as usize]).max(range.start_ns);
                // Viewers drop slices that overlap without nesting, so those get a further row.
                let stacks = threads.entry((range.process, range.thread)).or_default();
                let row =
                    stacks.iter_mut().position(|stack| stack.takes(range.start_ns, end_ns)).unwrap_or_else(|| {
                        let thread = trace.thread(process, &format!("Thread {}", range.thread), stacks.len() + 1);
                        stacks.push(Stack { thread, ends: Vec::new() });
                        stacks.len() - 1
                    });
                stacks[row].ends.push(end_ns);
                let place = Place { process, thread: stacks[row].thread, start_ns: range.start_ns - origin_ns };
                write_slice(trace, &message, place, end_ns - range.start_ns, range.end_ns.is_none());
                range.slice = Some(place);
            }
        }
    }

    /// For each of some dispatches, the slice of the range that launched it.
    pub fn launchers(&self, workload: &Workload, offset: u64, count: usize) -> Vec<Option<Place>> {
        if self.all.is_empty() {
            return vec![None; count];
        }
        let ranges = workload.innermost_ranges(PASS, offset, count as u32);
        ranges.into_iter().map(|range| self.all[range? as usize].slice).collect()
    }
}

fn write_slice(trace: &mut Trace, message: &str, place: Place, duration_ns: u64, never_closed: bool) {
    let marker = rpc_markers::parse(message);
    let arguments = marker.arguments();
    let args = [
        marker.location.map(|location| ("source", Argument::Text(location))),
        arguments.as_deref().map(|arguments| ("arguments", Argument::Text(arguments))),
        never_closed.then_some(("never_closed", Argument::Flag(true))),
    ];
    trace.event(Event {
        cat: Some(marker.backend.unwrap_or("user")),
        dur: microseconds(duration_ns),
        args: Some(args.into_iter().flatten().collect()),
        ..place.event('X', &marker.name)
    });
}

pub fn write_arrow(trace: &mut Trace, from: Place, to: Place) {
    let id = Some(trace.next_arrow());
    for (phase, place, bp) in [('s', from, None), ('f', to, Some('e'))] {
        trace.event(Event { cat: Some("launch"), id, bp, ..place.event(phase, "launch") });
    }
}
