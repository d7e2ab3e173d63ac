//! Writes counter definitions as the YAML that the SDK takes, from the native tool or from `rocprofv3`.

use crate::{Definition, PRIVATE_PREFIX, Problem, ProblemKind, SdkVersion, Source};
use serde::Serialize;
use serde_json::{Value, json};
use std::collections::BTreeMap;

const DESCRIPTION: &str = "Defined by rpc";
const FIRST_WITH_LIST: SdkVersion = SdkVersion { major: 1, minor: 0, patch: 0 };

/// A counter in the SDK's own terms.
pub struct SdkDefinition {
    pub name: String,
    architecture: String,
    /// The keys that say what it counts.
    source: Value,
}

impl SdkDefinition {
    pub fn of_expression(name: String, architecture: &str, expression: &str) -> Self {
        Self { name, architecture: architecture.to_owned(), source: json!({"expression": expression}) }
    }
}

impl From<&Definition> for SdkDefinition {
    fn from(Definition { name, architecture, source }: &Definition) -> Self {
        let source = match source {
            Source::Event { block, event } => json!({"block": block, "event": event}),
            Source::Accumulator { of } => json!({"expression": format!("accumulate({of}, HIGH_RES)")}),
        };
        Self { name: name.clone(), architecture: architecture.clone(), source }
    }
}

#[derive(Serialize)]
struct CounterList<'a> {
    #[serde(rename = "counters-schema-version")]
    version: u32,
    counters: Vec<ListEntry<'a>>,
}

#[derive(Serialize)]
struct ListEntry<'a> {
    name: &'a str,
    description: &'a str,
    definitions: [Value; 1],
}

/// SDK 1.0 reads a list. Earlier ones append the text to their own file, which is a mapping by name.
pub fn definitions_yaml(counters: &[SdkDefinition], sdk: SdkVersion) -> String {
    let text = if sdk >= FIRST_WITH_LIST {
        let entries = counters.iter().map(|counter| {
            let mut definition = counter.source.clone();
            definition["architectures"] = json!([counter.architecture]);
            ListEntry { name: &counter.name, description: DESCRIPTION, definitions: [definition] }
        });
        let list = CounterList { version: 1, counters: entries.collect() };
        serde_yaml::to_string(&BTreeMap::from([("rocprofiler-sdk", list)]))
    } else {
        let entry =
            |it: &SdkDefinition| json!({"architectures": {&it.architecture: it.source}, "description": DESCRIPTION});
        serde_yaml::to_string(&counters.iter().map(|it| (&it.name, entry(it))).collect::<BTreeMap<_, _>>())
    };
    format!("\n{}", text.expect("YAML can hold any text and number"))
}

/// The definitions under their private names, for any SDK that the native tool serves.
pub(crate) fn for_native_tool(definitions: &[Definition]) -> Result<String, Problem> {
    let private = definitions.iter().map(|definition| under_private_name(definition, definitions));
    Ok(definitions_yaml(&private.collect::<Result<Vec<_>, _>>()?, FIRST_WITH_LIST))
}

/// The SDK aborts on a definition that it cannot parse, so nothing but a plain word goes into one.
fn word(text: &str) -> Result<&str, Problem> {
    let is_word = text.starts_with(|it: char| it.is_ascii_alphabetic())
        && text.chars().all(|it| it.is_ascii_alphanumeric() || "_-".contains(it));
    let message = || format!("The counter definitions were left out, because {text:?} is not a name.");
    if is_word { Ok(text) } else { Err(Problem { kind: ProblemKind::UnknownCounter, message: message() }) }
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
