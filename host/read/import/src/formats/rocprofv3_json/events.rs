//! The records of one process's calls, ranges and copies, which come apart from their names.

use rpc_model::timeline::{Category, Dictionary, TextId};
use rustc_hash::FxHashMap;
use serde::Deserialize;

use crate::events::{Call, Events, MemoryCopy, UNCORRELATED, launched_by_id};
use crate::files::json::{Handle, Whole};
use crate::passes::Run;

/// The number of `roctxRangePushA` and of `roctxThreadRangeA`, each among the operations of its kind.
const PUSHED: u64 = 1;

#[derive(Clone, Copy, Deserialize)]
pub struct Correlation {
    internal: Whole,
}

#[derive(Deserialize)]
pub struct Message {
    key: Whole,
    value: String,
}

/// The names of the operations of one kind of record.
#[derive(Deserialize)]
pub struct KindNames {
    #[serde(default)]
    operations: Vec<String>,
}

#[derive(Deserialize)]
pub struct EventRecord {
    kind: Option<Whole>,
    operation: Option<Whole>,
    correlation_id: Option<Correlation>,
    thread_id: Option<Whole>,
    start_timestamp: Option<Whole>,
    end_timestamp: Option<Whole>,
    /// A copy alone has what follows.
    bytes: Option<Whole>,
    src_agent_id: Option<Handle>,
    dst_agent_id: Option<Handle>,
    stream_id: Option<Handle>,
}

/// A record's kind and operation.
type Operation = Option<(u16, u16)>;

impl EventRecord {
    fn operation(&self) -> Operation {
        self.kind?.0.try_into().ok().zip(self.operation?.0.try_into().ok())
    }

    fn correlation(&self) -> u64 {
        self.correlation_id.map_or(UNCORRELATED, |id| id.internal.0)
    }

    fn times(&self) -> Option<(u64, u64)> {
        Some((self.start_timestamp?.0, self.end_timestamp?.0))
    }
}

/// Dispatches whose ids and correlation ids both count up by one, as all do in a trace of kernels alone.
struct Consecutive {
    id: u64,
    correlation: u64,
    count: u64,
}

#[derive(Default)]
pub struct EventRecords {
    /// By kind.
    pub names: Vec<KindNames>,
    texts: Dictionary,
    text_of_correlation: FxHashMap<u64, TextId>,
    calls: Vec<(Category, Operation, Call)>,
    copies: Vec<EventRecord>,
    dispatches: Vec<Consecutive>,
    events: Events,
}

impl EventRecords {
    pub fn add_message(&mut self, message: &Message) {
        self.text_of_correlation.insert(message.key.0, self.texts.intern(&message.value));
    }

    pub fn add(&mut self, category: Category, record: EventRecord) {
        let is_free = category == Category::Range && record.operation.is_some_and(|operation| operation.0 != PUSHED);
        let category = if is_free { Category::FreeRange } else { category };
        match record.times() {
            _ if category == Category::Copy => self.copies.push(record),
            Some((start_ns, end_ns)) => {
                let (correlation, thread) = (record.correlation(), record.thread_id.map_or(0, |thread| thread.0));
                self.calls.push((category, record.operation(), Call { correlation, thread, start_ns, end_ns }));
            }
            None => self.events.add_untimed(category),
        }
    }

    pub fn add_dispatch(&mut self, id: u64, correlation: Option<Correlation>) {
        let Some(Whole(correlation)) = correlation.map(|it| it.internal) else { return };
        match self.dispatches.last_mut() {
            Some(last) if [id.wrapping_sub(last.id), correlation.wrapping_sub(last.correlation)] == [last.count; 2] => {
                last.count += 1
            }
            _ => self.dispatches.push(Consecutive { id, correlation, count: 1 }),
        }
    }

    /// `gpu_of` gives the GPU behind an agent's handle.
    pub fn attach(self, run: &mut Run, gpu_of: impl Fn(u64) -> Option<u32>) {
        let mut events = self.events;
        let name = |operation: Operation| {
            let known =
                operation.and_then(|(kind, it)| self.names.get(usize::from(kind))?.operations.get(usize::from(it)));
            known.map_or("(unnamed)", String::as_str)
        };
        for (category, operation, call) in self.calls {
            if !category.is_marked() {
                events.add_call(category, name(operation), call);
            } else if let Some(&text) = self.text_of_correlation.get(&call.correlation) {
                events.add_call(category, self.texts.text(text), call);
            }
        }
        let handle = |id: &Option<Handle>| id.as_ref().map(|id| id.handle.0);
        for copy in &self.copies {
            events.add_copy(&MemoryCopy {
                direction: name(copy.operation()),
                source: handle(&copy.src_agent_id).and_then(&gpu_of),
                destination: handle(&copy.dst_agent_id).and_then(&gpu_of),
                stream: handle(&copy.stream_id),
                bytes: copy.bytes.map(|bytes| bytes.0),
                correlation: copy.correlation(),
                times: copy.times(),
            });
        }
        if !events.is_empty() {
            let each = |it: Consecutive| {
                (0..it.count).map(move |step| (it.id.wrapping_add(step), it.correlation.wrapping_add(step)))
            };
            let launched = launched_by_id(run, self.dispatches.into_iter().flat_map(each));
            events.attach(run, &launched);
        }
    }
}
