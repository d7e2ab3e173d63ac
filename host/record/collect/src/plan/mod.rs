//! The pass planner: from counters to the fewest passes that the hardware's slots allow.
//!
//! The number of passes is settled first, by the fullest block. What freedom is left goes, in this order, to giving
//! each pass its own cycle count and to keeping the counters of each ratio together.

mod ratios;
mod slots;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};

use rpc_model::InputError;
use rpc_model::pack::CounterCatalog;
use rpc_tool_protocol::{Counter, CounterSet};

use slots::{Item, Slots};

/// The counters that a profile needs, and which of them belong together.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Wanted {
    /// For each counter, whether a formula reads single instances of it.
    counters: BTreeMap<String, bool>,
    ratios: Vec<BTreeSet<String>>,
}

impl Wanted {
    /// Adds the counters of one metric. Where slots are short, earlier metrics are kept together first.
    pub fn add_metric(&mut self, counters: impl IntoIterator<Item = Counter>) {
        let mut ratio = BTreeSet::new();
        for counter in counters {
            *self.counters.entry(counter.name.clone()).or_default() |= counter.per_instance;
            ratio.insert(counter.name);
        }
        if ratio.len() > 1 && !self.ratios.contains(&ratio) {
            self.ratios.push(ratio);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.counters.is_empty()
    }

    /// Drops the counters that cannot be collected, and returns their names.
    pub fn keep(&mut self, can_collect: impl Fn(&str) -> bool) -> Vec<String> {
        self.ratios.retain(|ratio| ratio.iter().all(|name| can_collect(name)));
        self.counters.extract_if(.., |name, _| !can_collect(name)).map(|(name, _)| name).collect()
    }
}

/// How much of one hardware block a plan uses.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct BlockLoad {
    pub block: String,
    /// One for each counter, two for each accumulator.
    pub slots_needed: u32,
    pub slots_per_pass: u32,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Plan {
    /// Empty if no counter is wanted.
    pub passes: Vec<CounterSet>,
    /// The blocks in use, the fullest first.
    pub loads: Vec<BlockLoad>,
}

impl Plan {
    /// The same input gives the same plan, so ranks and repeated launches agree without talking.
    pub fn new(catalog: &CounterCatalog, wanted: &Wanted) -> Result<Self, InputError> {
        if wanted.counters.is_empty() {
            return Ok(Self::default());
        }
        let mut names: Vec<&str> = wanted.counters.keys().map(String::as_str).collect();
        let required = names.len();
        let cycles = catalog.cycle_counter.as_deref().map(|cycles| {
            names.iter().position(|name| *name == cycles).unwrap_or_else(|| {
                names.push(cycles);
                required
            })
        });
        let items = (0..names.len()).map(|index| item(catalog, &names, index, index < required));
        let items = items.collect::<Result<Vec<_>, _>>()?;
        let capacities: Vec<u32> = catalog.blocks.iter().map(|block| block.slots.unwrap_or(0)).collect();

        let mut slots = Slots::fewest(&items, &capacities);
        if let Some(cycles) = cycles {
            (0..slots.passes()).for_each(|pass| _ = slots.try_add(pass, &[cycles]));
        }
        let index_of = |name: &String| names.iter().position(|known| known == name);
        let ratios: Vec<Vec<usize>> =
            wanted.ratios.iter().map(|ratio| ratio.iter().filter_map(index_of).collect()).collect();
        ratios::fill(&mut slots, &ratios, cycles);

        let counter = |index: usize| Counter {
            name: names[index].to_owned(),
            per_instance: wanted.counters.get(names[index]) == Some(&true),
        };
        let pass = |pass| CounterSet { counters: slots.items_in(pass).map(counter).collect() };
        Ok(Self { passes: (0..slots.passes()).map(pass).collect(), loads: loads(catalog, &items) })
    }
}

fn item(catalog: &CounterCatalog, names: &[&str], index: usize, required: bool) -> Result<Item, InputError> {
    let source_of = |name: &str| catalog.accumulators.iter().find(|it| it.name == name).map(|it| it.source.as_str());
    let name = names[index];
    let (event, cost) = source_of(name).map_or((name, 1), |source| (source, 2));
    let block = catalog.blocks.iter().position(|block| block.counters.iter().any(|known| known == event));
    let Some(block) = block.filter(|&block| catalog.blocks[block].slots.is_some_and(|slots| slots >= cost)) else {
        return Err(InputError::new(
            format!("the pack has no block with room for the counter {name}"),
            format!("List {event} under a block of `counters.blocks` that has {cost} or more `slots`."),
        ));
    };
    let clashes = |other: &usize| source_of(name) == Some(names[*other]) || source_of(names[*other]) == Some(name);
    Ok(Item { block, cost, required, excludes: (0..names.len()).filter(clashes).collect() })
}

fn loads(catalog: &CounterCatalog, items: &[Item]) -> Vec<BlockLoad> {
    let load = |(index, block): (usize, &rpc_model::pack::CounterBlock)| BlockLoad {
        block: block.name.clone(),
        slots_needed: items.iter().filter(|item| item.required && item.block == index).map(|item| item.cost).sum(),
        slots_per_pass: block.slots.unwrap_or(0),
    };
    let mut loads: Vec<_> = catalog.blocks.iter().enumerate().map(load).filter(|it| it.slots_needed > 0).collect();
    loads.sort_by_key(|load| std::cmp::Reverse(load.slots_needed.div_ceil(load.slots_per_pass)));
    loads
}
