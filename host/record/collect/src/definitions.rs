//! The counters that a pack defines beyond the SDK's own.

use std::collections::BTreeMap;

use rpc_model::pack::CounterCatalog;
use rpc_tool_protocol::{Definition, Source, SurveyedAgent};

use crate::System;

impl System {
    /// Those of the pack's definitions that the SDK can be given. One that it cannot resolve would abort the
    /// application, even in a pass that does not use it.
    pub fn definitions_for(&self, gpu: &SurveyedAgent, catalog: &CounterCatalog) -> Vec<Definition> {
        let define = |name: &String, source| Definition {
            name: name.clone(),
            architecture: gpu.agent.architecture.clone(),
            source,
        };
        let events = catalog.events.iter().filter_map(|event| {
            let block = catalog.blocks.iter().find(|block| block.counters.contains(&event.counter))?;
            Some(define(&event.counter, Source::Event { block: block.name.clone(), event: event.event }))
        });
        let (mut definitions, mut accumulators) = (Vec::from_iter(events), Vec::from_iter(&catalog.accumulators));
        // The survey lists no counters of an SDK that only `rocprofv3` serves, and that is given only what a pass uses.
        if let Ok(stock) = &gpu.counters {
            let is_stock = |name: &str| stock.iter().any(|counter| counter.name == name);
            definitions.retain(|event| !is_stock(&event.name));
            if !definitions.is_empty()
                && let Err(error) = self.try_out(&definitions)
            {
                let refused = refused_events(&definitions, |some| self.try_out(some).is_ok());
                definitions.retain(|event| !refused.contains(&event.name));
                let names = refused.join(", ");
                tracing::warn!("this ROCm refuses the pack's extra events {names}, so they are left out: {error}");
            }
            accumulators.retain(|it| is_stock(&it.source) || definitions.iter().any(|event| event.name == it.source));
        }
        let accumulators =
            accumulators.iter().map(|it| define(&it.name, Source::Accumulator { of: it.source.clone() }));
        definitions.into_iter().chain(accumulators).collect()
    }
}

/// The events to leave out of a list that the SDK has refused. It refuses a block that it does not know, and the events
/// above the highest number that it knows of a block. Each trial starts a process, so the trials are few.
fn refused_events(events: &[Definition], is_accepted: impl Fn(&[Definition]) -> bool) -> Vec<String> {
    let mut blocks = BTreeMap::<&str, Vec<_>>::new();
    for definition in events {
        if let Source::Event { block, event } = &definition.source {
            blocks.entry(block).or_default().push((*event, definition));
        }
    }
    let (mut accepted, mut refused) = (Vec::new(), Vec::new());
    for mut block in blocks.into_values() {
        block.sort_by_key(|(event, _)| *event);
        let block: Vec<Definition> = block.into_iter().map(|(_, definition)| definition.clone()).collect();
        let fits = |count: &usize| is_accepted(&[&accepted[..], &block[..*count]].concat());
        let count = match fits(&block.len()) {
            true => block.len(),
            false => Vec::from_iter(1..block.len()).partition_point(fits),
        };
        accepted.extend_from_slice(&block[..count]);
        refused.extend(block[count..].iter().map(|definition| definition.name.clone()));
    }
    refused
}
