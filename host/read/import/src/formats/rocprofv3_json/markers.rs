//! The records of one process's marker ranges, which come apart from their texts.

use rpc_model::timeline::{Category, Dictionary, TextId};
use rustc_hash::FxHashMap;
use serde::Deserialize;

use crate::files::json::Whole;
use crate::markers::{Call, Markers, launched_by_id};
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

#[derive(Deserialize)]
pub struct CallRecord {
    operation: Option<Whole>,
    correlation_id: Option<Correlation>,
    thread_id: Option<Whole>,
    start_timestamp: Option<Whole>,
    end_timestamp: Option<Whole>,
}

impl CallRecord {
    fn call(&self) -> Option<Call> {
        let (correlation, thread) = (self.correlation_id?.internal.0, self.thread_id?.0);
        Some(Call { correlation, thread, start_ns: self.start_timestamp?.0 })
    }
}

#[derive(Default)]
pub struct MarkerRecords {
    pub texts_were_read: bool,
    texts: Dictionary,
    text_of_correlation: FxHashMap<u64, TextId>,
    ranges: Vec<(Call, u64, Category)>,
    calls: Vec<Call>,
    /// Each dispatch's id and correlation id.
    dispatches: Vec<(u64, u64)>,
}

impl MarkerRecords {
    /// The texts come first, unless another program has sorted the document.
    pub fn may_have_ranges(&self) -> bool {
        !(self.texts_were_read && self.texts.text_count() == 0)
    }

    pub fn add_message(&mut self, message: &Message) {
        self.text_of_correlation.insert(message.key.0, self.texts.intern(&message.value));
    }

    pub fn add_range(&mut self, record: &CallRecord) {
        let kind = if record.operation.is_none_or(|it| it.0 == PUSHED) { Category::Range } else { Category::FreeRange };
        self.ranges.extend(record.call().zip(record.end_timestamp).map(|(call, end)| (call, end.0, kind)));
    }

    pub fn add_call(&mut self, record: &CallRecord) {
        self.calls.extend(record.call());
    }

    pub fn add_dispatch(&mut self, id: u64, correlation: Option<Correlation>) {
        if let Some(correlation) = correlation.filter(|_| self.may_have_ranges()) {
            self.dispatches.push((id, correlation.internal.0));
        }
    }

    pub fn attach(self, run: &mut Run) {
        let mut markers = Markers::default();
        for (call, end_ns, kind) in self.ranges {
            if let Some(&text) = self.text_of_correlation.get(&call.correlation) {
                markers.add_range(self.texts.text(text), call, end_ns, kind);
            }
        }
        if !markers.is_empty() {
            let launched = launched_by_id(run, self.dispatches);
            markers.calls = self.calls;
            markers.attach(run, launched);
        }
    }
}
