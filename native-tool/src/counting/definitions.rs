//! Teaches the SDK the counters that its stock definitions may lack.
//!
//! The SDK takes definitions only before it is asked anything, so the tool cannot know which it has. Each is therefore
//! defined under a private name, which is used only where the stock name is missing.

use crate::problem;
use crate::sdk::{KnownCounter, Sdk};
use rpc_tool_protocol::{Definition, Problem, ProblemKind, SdkDefinition, SdkVersion, Source, definitions_yaml};
use std::collections::BTreeMap;

const PRIVATE_PREFIX: &str = "RPC_";

pub fn load(sdk: &Sdk, version: SdkVersion, definitions: &[Definition]) -> Result<(), Problem> {
    if definitions.is_empty() {
        return Ok(());
    }
    let private = definitions.iter().map(|definition| under_private_name(definition, definitions));
    let loaded = sdk.append_definitions(&definitions_yaml(&private.collect::<Result<Vec<_>, _>>()?, version));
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

/// The SDK aborts on a definition that it cannot parse, so nothing but a plain word goes into one.
fn word(text: &str) -> Result<&str, Problem> {
    let is_word = text.starts_with(|it: char| it.is_ascii_alphabetic())
        && text.chars().all(|it| it.is_ascii_alphanumeric() || "_-".contains(it));
    let message = || format!("The counter definitions were left out, because {text:?} is not a name.");
    if is_word { Ok(text) } else { Err(problem(ProblemKind::UnknownCounter, message())) }
}

fn under_private_name(definition: &Definition, all: &[Definition]) -> Result<SdkDefinition, Problem> {
    let (name, architecture) = (word(&definition.name)?, word(&definition.architecture)?);
    let source = match &definition.source {
        Source::Event { block, event } => Source::Event { block: word(block)?.to_owned(), event: *event },
        Source::Accumulator { of } => {
            let is_ours = all.iter().any(|other| other.name == *of && other.architecture == architecture);
            Source::Accumulator { of: format!("{}{}", if is_ours { PRIVATE_PREFIX } else { "" }, word(of)?) }
        }
    };
    Ok((&Definition { name: format!("{PRIVATE_PREFIX}{name}"), architecture: architecture.to_owned(), source }).into())
}
