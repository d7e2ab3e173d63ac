//! Counters that the SDK's stock definitions may lack, and the YAML in which it takes them.

use crate::SdkVersion;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::collections::BTreeMap;

const DESCRIPTION: &str = "Defined by rpc";

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Definition {
    pub name: String,
    pub architecture: String,
    pub source: Source,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Source {
    /// A hardware event, by its block (`TCC`) and number.
    Event { block: String, event: u32 },
    /// The sum over all cycles of the named level counter.
    Accumulator { of: String },
}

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
    let text = if sdk.major >= 1 {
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
