//! The counters that a pack defines beyond the SDK's own.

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
                tracing::warn!("this ROCm refuses the pack's extra events, so they are left out: {error}");
                definitions.clear();
            }
            accumulators.retain(|it| is_stock(&it.source) || definitions.iter().any(|event| event.name == it.source));
        }
        let accumulators =
            accumulators.iter().map(|it| define(&it.name, Source::Accumulator { of: it.source.clone() }));
        definitions.into_iter().chain(accumulators).collect()
    }
}
