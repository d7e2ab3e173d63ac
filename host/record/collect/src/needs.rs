//! From metrics to the passes that measure them, on one GPU.

use std::collections::{BTreeMap, BTreeSet};

use rpc_metrics::formula::{Expr, Index};
use rpc_metrics::{Definitions, Metric};
use rpc_model::pack::CounterCatalog;
use rpc_model::{CounterName, InputError};
use rpc_tool_protocol::Counter;

use crate::named_counters::{self, Offer};
use crate::{Plan, Wanted};

/// What a list of metrics needs counted, and the counters that were asked for by name.
pub struct Needs {
    /// The pack's, with the named counters that it lacks.
    catalog: CounterCatalog,
    wanted: Wanted,
    /// The same, with the counters that every choice of `-n` divides by.
    with_normalizers: Wanted,
    /// The counters that are read by instance, with the dimension that they are read along.
    pub dimensions: BTreeMap<String, String>,
}

impl Needs {
    pub fn new(definitions: &Definitions, metrics: &[&Metric]) -> Self {
        let mut indexed = BTreeMap::new();
        for formula in metrics.iter().flat_map(|metric| metric.value.iter().chain(&metric.peak)) {
            find_indexed(definitions, formula, &mut indexed);
        }
        let counters = |names: BTreeSet<String>| {
            names.into_iter().map(|name| Counter { per_instance: indexed.contains_key(&name), name })
        };
        let mut wanted = Wanted::default();
        metrics.iter().for_each(|metric| wanted.add_metric(counters(definitions.counters_of(metric))));
        let mut with_normalizers = wanted.clone();
        if metrics.iter().any(|metric| metric.normalized) {
            let names = definitions.pack().normalizers.iter().map(|normalizer| &normalizer.name);
            for divisor in names.filter_map(|name| definitions.normalizer(name).ok().flatten()) {
                with_normalizers.add_metric(counters(definitions.counters_in(divisor)));
            }
        }
        let dimensions = indexed.into_iter().filter_map(|(counter, along)| Some((counter, along?))).collect();
        Self { catalog: definitions.pack().counters.clone(), wanted, with_normalizers, dimensions }
    }

    /// Adds counters by the user's names for them, and returns the SDK's. They share a pass if there is room.
    pub fn add_named(&mut self, names: &[String], offer: Option<&Offer>) -> Result<Vec<String>, InputError> {
        let counters = named_counters::resolve(names, &mut self.catalog, offer)?;
        self.wanted.add_metric(counters.clone());
        self.with_normalizers.add_metric(counters.clone());
        Ok(counters.into_iter().map(|counter| counter.name).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.wanted.is_empty()
    }

    /// Leaves out the counters that are not `offered`, and returns their names.
    pub fn limit_to(&mut self, offered: &BTreeSet<String>) -> Vec<String> {
        self.with_normalizers.keep(|name| offered.contains(name));
        self.wanted.keep(|name| offered.contains(name))
    }

    /// The normalisers' counters come along unless they would cost a pass.
    pub fn plan(&self) -> Result<Plan, InputError> {
        let catalog = &self.catalog;
        let plan = Plan::new(catalog, &self.wanted)?;
        if self.with_normalizers == self.wanted {
            return Ok(plan);
        }
        let fuller = Plan::new(catalog, &self.with_normalizers)?;
        Ok(if fuller.passes.len() == plan.passes.len() { fuller } else { plan })
    }
}

/// Adds the counters that `formula` reads by instance, each with its dimension if it names one.
fn find_indexed(definitions: &Definitions, formula: &Expr, found: &mut BTreeMap<String, Option<String>>) {
    match formula {
        Expr::Counter { name, index: Some(index) } => {
            let along = found.entry(CounterName::parse(name).base).or_default();
            if let Index::Along(dimension) = index {
                *along = Some(dimension.clone());
            }
        }
        Expr::Name(name) => {
            definitions.resolve(name).into_iter().flatten().for_each(|named| find_indexed(definitions, named, found));
        }
        _ => formula.children().into_iter().for_each(|child| find_indexed(definitions, child, found)),
    }
}
