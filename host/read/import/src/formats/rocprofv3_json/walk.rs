//! Walks the document and hands each record to its process, so that a file that is cut off still gives the earlier ones.

use std::cell::RefCell;
use std::fmt;

use rpc_model::timeline::Category;
use rpc_model::{InputError, SamplingMethod};
use serde::de::{DeserializeSeed, Deserializer, Error, IgnoredAny, MapAccess, SeqAccess, Visitor};

use super::records::Process;
use super::samples::{Entry, Sampled};
use super::template::{Batch, Template};
use crate::files::json_feed::{Feed, Skimmed};

/// Each of the SDK's records begins with it.
const FIRST_KEY: &str = "size";

/// The places in the document that hold something to read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum At {
    Document,
    Processes,
    Process,
    RecordKinds,
    Agents,
    Counters,
    Symbols,
    Dispatches,
    CountedDispatches,
    Strings,
    MarkerTexts,
    Events(Category),
    CodeObjects,
    Samples(SamplingMethod),
}

pub struct Walk<'a> {
    pub at: At,
    pub processes: &'a mut Vec<Process>,
    /// What the deserializer reads from.
    pub feed: &'a RefCell<Feed>,
}

/// Takes the samples that a [`Template`] can read.
fn skim_samples<E: Error>(feed: &mut Feed, method: SamplingMethod, sampled: &mut Sampled) -> Result<(), E> {
    let Some(template) = Template::of::<Entry>(feed.front()?, method) else { return Ok(()) };
    let read = |text: &[u8]| {
        let batch = template.read(text);
        let length = Skimmed { bytes: batch.bytes, lines: batch.lines };
        (batch, length)
    };
    let mut add =
        |batch: Batch| sampled.add_batch(method, &batch).map_err(|cause| InputError::new(cause, super::REMEDY));
    feed.skim(&|text| template.last_start(text), &read, &mut add)
}

impl Walk<'_> {
    /// Reads the front of a long array on all cores.
    fn skim<E: Error>(&mut self) -> Result<(), E> {
        let (feed, Some(process)) = (&mut *self.feed.borrow_mut(), self.processes.last_mut()) else { return Ok(()) };
        match self.at {
            At::Samples(method) => skim_samples(feed, method, &mut process.sampled),
            At::Symbols => feed.skim_objects(FIRST_KEY, |symbol| process.add_symbol(symbol)),
            At::Dispatches => feed.skim_objects(FIRST_KEY, |dispatch| process.add_dispatch(&dispatch)),
            At::Events(category) => feed.skim_objects(FIRST_KEY, |record| process.events.add(category, record)),
            _ => Ok(()),
        }
    }
}

impl<'de> DeserializeSeed<'de> for Walk<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        match self.at {
            At::Document | At::Process | At::RecordKinds | At::Strings => deserializer.deserialize_map(self),
            _ => deserializer.deserialize_seq(self),
        }
    }
}

impl<'de> Visitor<'de> for Walk<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("rocprofv3's records")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        if self.at == At::Process {
            self.processes.push(Process::default());
        }
        while let Some(key) = map.next_key::<String>()? {
            let at = match (self.at, key.as_str(), self.processes.last_mut()) {
                (At::Document, super::ROOT, _) => At::Processes,
                (At::Process, "metadata", Some(process)) => {
                    process.metadata = map.next_value()?;
                    continue;
                }
                (At::Strings, "pc_sample_instructions", Some(process)) => {
                    process.sampled.instructions = map.next_value()?;
                    continue;
                }
                (At::Strings, "pc_sample_comments", Some(process)) => {
                    process.sampled.comments = map.next_value()?;
                    continue;
                }
                (At::Process, "code_objects", _) => At::CodeObjects,
                (At::RecordKinds, "pc_sample_host_trap", _) => At::Samples(SamplingMethod::HostTrap),
                (At::RecordKinds, "pc_sample_stochastic", _) => At::Samples(SamplingMethod::Stochastic),
                (At::Process, "agents", _) => At::Agents,
                (At::Process, "counters", _) => At::Counters,
                (At::Process, "kernel_symbols", _) => At::Symbols,
                (At::Process, "buffer_records" | "callback_records", _) => At::RecordKinds,
                (At::RecordKinds, "kernel_dispatch", _) => At::Dispatches,
                (At::RecordKinds, "counter_collection", _) => At::CountedDispatches,
                (At::Process, "strings", _) => At::Strings,
                (At::Strings, "buffer_records", Some(process)) => {
                    process.events.names = map.next_value()?;
                    continue;
                }
                (At::Strings, "marker_api", _) => At::MarkerTexts,
                (At::RecordKinds, "marker_api", _) => At::Events(Category::Range),
                (At::RecordKinds, "hip_api" | "hsa_api", _) => At::Events(Category::RuntimeCall),
                (At::RecordKinds, "rccl_api", _) => At::Events(Category::CollectiveCall),
                (At::RecordKinds, "memory_copy", _) => At::Events(Category::Copy),
                _ => {
                    map.next_value::<IgnoredAny>()?;
                    continue;
                }
            };
            map.next_value_seed(Walk { at, processes: self.processes, feed: self.feed })?;
        }
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<(), A::Error> {
        self.skim()?;
        loop {
            let more = match (self.at, self.processes.last_mut()) {
                (At::Agents, Some(process)) => items.next_element()?.map(|agent| process.agents.push(agent)),
                (At::Counters, Some(process)) => items.next_element()?.map(|counter| process.add_counter(counter)),
                (At::Symbols, Some(process)) => items.next_element()?.map(|symbol| process.add_symbol(symbol)),
                (At::Dispatches, Some(process)) => {
                    items.next_element()?.map(|dispatch| process.add_dispatch(&dispatch))
                }
                (At::CountedDispatches, Some(process)) => {
                    let added = items.next_element()?.map(|counted| process.add_counted(&counted));
                    added.transpose().map_err(|error| A::Error::custom(error.cause))?
                }
                (At::MarkerTexts, Some(it)) => items.next_element()?.map(|text| it.events.add_message(&text)),
                (At::Events(category), Some(it)) => items.next_element()?.map(|record| it.events.add(category, record)),
                (At::CodeObjects, Some(process)) => {
                    items.next_element()?.map(|object| process.sampled.add_code_object(object))
                }
                (At::Samples(method), Some(process)) => {
                    let added = items.next_element()?.map(|entry| process.sampled.add(method, entry));
                    added.transpose().map_err(A::Error::custom)?
                }
                _ => items.next_element_seed(Walk { at: At::Process, processes: self.processes, feed: self.feed })?,
            };
            if more.is_none() {
                return Ok(());
            }
        }
    }
}
