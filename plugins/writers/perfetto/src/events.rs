//! Events in the Trace Event format, and the tracks that they stand on.

use std::collections::BTreeMap;

use rpc_tidy::json::{Number, Object};
use serde::Serialize;

/// The format counts microseconds. A double keeps every nanosecond of the first ten days.
pub fn microseconds(nanoseconds: u64) -> Option<f64> {
    Some(nanoseconds as f64 / 1e3)
}

/// The fields have the format's own names. Those that are None are left out.
#[derive(Default, Serialize)]
pub struct Event<'a> {
    /// The phase, which is the kind of event.
    pub ph: char,
    pub name: &'a str,
    pub pid: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tid: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cat: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ts: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dur: Option<f64>,
    /// The scope of an instant.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub s: Option<char>,
    /// The slice that the end of an arrow binds to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bp: Option<char>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub args: Option<Object<'a, Argument<'a>>>,
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum Argument<'a> {
    Text(&'a str),
    Count(u64),
    Integer(i64),
    Number(Number),
    Flag(bool),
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

struct Lane {
    thread: usize,
    free_from_ns: u64,
}

pub struct Trace<'a> {
    write: &'a mut dyn FnMut(&Event),
    /// By workload and name.
    processes: BTreeMap<(usize, String), usize>,
    /// By process and name.
    queues: BTreeMap<(usize, String), Vec<Lane>>,
    /// Processes and threads share one range of ids.
    last_id: usize,
    arrows: u64,
}

impl<'a> Trace<'a> {
    pub fn new(write: &'a mut dyn FnMut(&Event)) -> Self {
        Self { write, processes: BTreeMap::new(), queues: BTreeMap::new(), last_id: 0, arrows: 0 }
    }

    pub fn event(&mut self, event: Event) {
        (self.write)(&event);
    }

    fn name_track(&mut self, kind: &str, process: usize, thread: usize, name: &str) {
        let args = Some(Object(vec![("name", Argument::Text(name))]));
        self.event(Event { ph: 'M', name: kind, pid: process, tid: Some(thread), args, ..Event::default() });
    }

    pub fn process(&mut self, workload: usize, name: &str) -> usize {
        let next = self.last_id + 1;
        let process = *self.processes.entry((workload, name.to_owned())).or_insert(next);
        if process == next {
            self.last_id = next;
            self.name_track("process_name", process, process, name);
        }
        process
    }

    /// A thread of the queue that is free at that time: viewers drop slices that overlap without nesting.
    pub fn lane(&mut self, process: usize, queue: &str, start_ns: u64, end_ns: u64) -> usize {
        let lanes = self.queues.entry((process, queue.to_owned())).or_default();
        if let Some(lane) = lanes.iter_mut().find(|lane| lane.free_from_ns <= start_ns) {
            lane.free_from_ns = end_ns;
            return lane.thread;
        }
        lanes.push(Lane { thread: self.last_id + 1, free_from_ns: end_ns });
        let row = lanes.len();
        self.thread(process, queue, row)
    }

    /// A new track. `row` counts from 1 among those of its name.
    pub fn thread(&mut self, process: usize, name: &str, row: usize) -> usize {
        self.last_id += 1;
        let name = if row == 1 { name.to_owned() } else { format!("{name} ({row})") };
        self.name_track("thread_name", process, self.last_id, &name);
        self.last_id
    }

    /// Between the slices that start at these places. The format has none that points back in time.
    pub fn arrow(&mut self, name: &str, from: Place, to: Place) {
        if from.start_ns <= to.start_ns {
            self.arrows += 1;
            for (phase, place, bp) in [('s', from, None), ('f', to, Some('e'))] {
                self.event(Event { cat: Some(name), id: Some(self.arrows), bp, ..place.event(phase, name) });
            }
        }
    }
}
