//! Teaches the SDK the counters that its stock definitions may lack.

use crate::sdk::{KnownCounter, Sdk};
use rpc_tool_protocol::{PRIVATE_PREFIX, Problem, ProblemKind, Request};
use std::collections::BTreeMap;

pub fn load(sdk: &Sdk, request: &Request) -> Result<(), Problem> {
    let Some(yaml) = request.definitions_yaml.clone().transpose()? else { return Ok(()) };
    let loaded = sdk.append_definitions(&yaml);
    loaded.map_err(|error| error.problem(ProblemKind::Sdk, "The SDK did not take the extra counter definitions"))
}

/// The counters under the names that the host knows.
pub fn by_public_name(counters: Vec<KnownCounter>) -> BTreeMap<String, KnownCounter> {
    let (private, stock): (Vec<_>, Vec<_>) = counters.into_iter().partition(|it| it.name.starts_with(PRIVATE_PREFIX));
    let mut named = BTreeMap::new();
    for counter in stock.into_iter().chain(private).filter(|counter| !counter.is_constant) {
        named.entry(counter.name.trim_start_matches(PRIVATE_PREFIX).to_owned()).or_insert(counter);
    }
    named
}
