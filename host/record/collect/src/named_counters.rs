//! Raw counters that the user asks for by name.

use std::collections::BTreeSet;

use rpc_model::pack::{CounterBlock, CounterCatalog};
use rpc_model::{CounterName, InputError, closest, printable};
use rpc_tool_protocol::{Counter, SupportedCounter};

/// What is assumed of a block whose slots the pack does not give.
const FEWEST_SLOTS: u32 = 1;

/// What this machine's ROCm can count.
pub struct Offer<'a> {
    pub names: &'a BTreeSet<String>,
    /// With their blocks. It is empty before ROCm 7.0.
    pub surveyed: &'a [SupportedCounter],
}

/// The counters behind `names`. Those that the pack does not use are added to their blocks in `catalog`.
///
/// `TCC_HIT_sum` is `TCC_HIT`, and `TCC_HIT[3]` keeps each of its instances. Without an `offer`, only the pack's own
/// counters are known.
pub fn resolve(
    names: &[String],
    catalog: &mut CounterCatalog,
    offer: Option<&Offer>,
) -> Result<Vec<Counter>, InputError> {
    let mut counters: Vec<Counter> = Vec::new();
    for name in names.iter().flat_map(|list| list.split_whitespace()) {
        let CounterName { base, instance } = CounterName::parse(name);
        place_in_block(&base, catalog, offer)?;
        match counters.iter_mut().find(|counter| counter.name == base) {
            Some(repeated) => repeated.per_instance |= instance.is_some(),
            None => counters.push(Counter { name: base, per_instance: instance.is_some() }),
        }
    }
    Ok(counters)
}

fn place_in_block(name: &str, catalog: &mut CounterCatalog, offer: Option<&Offer>) -> Result<(), InputError> {
    let of_pack = || {
        let events = catalog.blocks.iter().filter(|block| block.slots.is_some()).flat_map(|block| &block.counters);
        events.chain(catalog.accumulators.iter().map(|it| &it.name)).map(String::as_str)
    };
    let is_of_pack = of_pack().any(|known| known == name);
    let refusal = |cause: &str, remedy: String| InputError::new(format!("--pmc `{}` {cause}", printable(name)), remedy);
    let suggestion =
        |known: &mut dyn Iterator<Item = &str>| closest(name, known).map(|it| format!("Did you mean `{it}`? "));
    let Some(offer) = offer else {
        let remedy = suggestion(&mut of_pack()).unwrap_or_default() + "On a machine with the GPU, leave out --arch.";
        return if is_of_pack { Ok(()) } else { Err(refusal("is not among the pack's counters", remedy)) };
    };
    if !offer.names.contains(name) {
        let remedy = suggestion(&mut offer.names.iter().map(String::as_str)).unwrap_or_default();
        return Err(refusal("is not a counter of this GPU in this ROCm", remedy + "`rocprofv3 -L` lists them."));
    }
    if is_of_pack {
        return Ok(());
    }
    let block = match offer.surveyed.iter().find(|counter| counter.name == name) {
        Some(counter) => counter.block.clone(),
        None => catalog.blocks.iter().map(|it| it.name.clone()).find(|block| name.starts_with(&format!("{block}_"))),
    };
    let block = block.ok_or_else(|| {
        let remedy = "Name the raw counters in its formula, which `rocprofv3 -L` shows, or ask for a metric with -b.";
        refusal("is not a raw counter, so its passes cannot be planned", remedy.to_owned())
    })?;
    match catalog.blocks.iter_mut().find(|known| known.name == block) {
        Some(known) => {
            known.slots.get_or_insert(FEWEST_SLOTS);
            known.counters.push(name.to_owned());
        }
        None => catalog.blocks.push(CounterBlock {
            name: block,
            slots: Some(FEWEST_SLOTS),
            counters: vec![name.to_owned()],
        }),
    }
    Ok(())
}
