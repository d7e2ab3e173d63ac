//! Finds the counters that no pass could hold.

use std::collections::HashMap;

use rpc_collect::Needs;
use rpc_metrics::{Definitions, keys_of_formula};
use rpc_model::pack::{CounterBlock, CounterCatalog};
use rpc_model::{PackFault, PackFaults, printable};

const LIST_IT: &str = "List it in a block under `counters`.";
/// One for the counter that is summed, and one for the sum.
const SLOTS_OF_AN_ACCUMULATOR: u32 = 2;

pub fn check_catalog(catalog: &CounterCatalog, faults: &mut PackFaults) {
    let mut homes: HashMap<&str, &CounterBlock> = HashMap::new();
    for block in &catalog.blocks {
        let keys = ["counters", "blocks", &block.name];
        if let Some(counter) = block.counters.first().filter(|_| block.slots.unwrap_or(0) == 0) {
            let cause = format!("block {} has no slots, so {counter} fits no pass", block.name);
            faults
                .push(PackFault::new(cause, "Give `slots`: how many of its counters one pass can hold.").under(&keys));
        }
        for counter in &block.counters {
            faults.check(&keys, || match homes.insert(counter, block) {
                Some(other) => {
                    let cause = format!("{counter} is in the blocks {} and {}", other.name, block.name);
                    Err(PackFault::new(cause, "Keep it in one.").on(counter))
                }
                None => check_spelling(counter),
            });
        }
    }
    let in_blocks = || catalog.blocks.iter().flat_map(|block| &block.counters).map(String::as_str);
    let home_of =
        |name: &str| homes.get(name).copied().ok_or_else(|| PackFault::unknown("counter", name, in_blocks(), LIST_IT));
    for accumulator in &catalog.accumulators {
        // A pack switches off an inherited one by declaring it `recorded_only`.
        if catalog.recorded_only.contains(&accumulator.name) {
            continue;
        }
        faults.check(&["counters", "accumulators", &accumulator.name], || {
            let block = home_of(&accumulator.source)?;
            let slots = block.slots.unwrap_or(0);
            if slots < SLOTS_OF_AN_ACCUMULATOR {
                let cause = format!(
                    "an accumulator takes {SLOTS_OF_AN_ACCUMULATOR} slots, and block {} has {slots}",
                    block.name
                );
                return Err(PackFault::new(cause, "Correct `slots`, or remove the accumulator."));
            }
            check_spelling(&accumulator.name)
        });
    }
    for event in catalog.events.iter().filter(|event| !catalog.recorded_only.contains(&event.counter)) {
        faults.check(&["counters", "events"], || home_of(&event.counter));
    }
    if let Some(counter) = &catalog.cycle_counter {
        faults.check(&["counters", "cycle_counter"], || home_of(counter));
    }
}

fn check_spelling(counter: &str) -> Result<(), PackFault> {
    let is_word = counter.chars().all(|character| character.is_ascii_alphanumeric() || character == '_');
    if is_word && counter.starts_with(|first: char| first.is_ascii_uppercase()) && !counter.ends_with("_sum") {
        return Ok(());
    }
    let remedy = "Use letters, digits and `_`, from a capital, and without `_sum` or an index.";
    Err(PackFault::new(format!("no formula could name the counter `{}`", printable(counter)), remedy).on(counter))
}

/// Finds the metrics that would stop a profile, and the sets that take more than their one pass.
pub fn check_needs(definitions: &Definitions, faults: &mut PackFaults) {
    let pack = definitions.pack();
    for metric in definitions.metrics() {
        let counters = definitions.counters_of(metric);
        if let Some(counter) = pack.counters.recorded_only.iter().find(|counter| counters.contains(*counter)) {
            let cause = format!("{} needs {counter}, which is `recorded_only` and so has no slot", metric.name);
            let fault = PackFault::new(
                cause,
                "List it in a block, read it through `either`, or make the metric `unavailable`.",
            );
            faults.push(fault.on(counter).under(&keys_of_formula(pack, &metric.name)));
        }
    }
    for set in &pack.sets {
        let metrics: Vec<_> = set.metrics.iter().filter_map(|name| definitions.metric(name)).collect();
        // Whatever keeps it from being planned is a fault already.
        let Ok(plan) = Needs::new(definitions, &metrics).plan() else { continue };
        if let (2.., Some(fullest)) = (plan.passes.len(), plan.loads.first()) {
            let cause = format!(
                "set {} takes {} passes: it needs {} slots of block {}, which has {}",
                set.name,
                plan.passes.len(),
                fullest.slots_needed,
                fullest.block,
                fullest.slots_per_pass
            );
            faults.push(PackFault::new(cause, "A set fits one pass: split it.").under(&["sets", &set.name]));
        }
    }
}
