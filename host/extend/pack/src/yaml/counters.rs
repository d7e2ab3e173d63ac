//! The YAML form of the counter catalog.

use rpc_model::pack::{Accumulator, CounterBlock, CounterCatalog, CounterEvent};
use serde::Deserialize;

use super::entries::Entries;

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
pub struct CountersEntry {
    cycle_counter: Option<String>,
    blocks: Entries<BlockEntry>,
    accumulators: Entries<String>,
    events: Entries<u32>,
    recorded_only: Vec<String>,
}

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
struct BlockEntry {
    slots: Option<u32>,
    counters: Vec<String>,
}

impl From<CountersEntry> for CounterCatalog {
    fn from(entry: CountersEntry) -> Self {
        Self {
            cycle_counter: entry.cycle_counter,
            blocks: entry.blocks.map(|name, block| CounterBlock { name, slots: block.slots, counters: block.counters }),
            accumulators: entry.accumulators.map(|name, source| Accumulator { name, source }),
            events: entry.events.map(|counter, event| CounterEvent { counter, event }),
            recorded_only: entry.recorded_only,
        }
    }
}
