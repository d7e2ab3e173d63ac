//! The YAML form of machine facts and their rules.

use rpc_model::pack::{FactDeclaration, FactKind, FactPattern, FactRule};
use serde::Deserialize;

use super::Origin;
use super::entries::Entries;

#[derive(Deserialize)]
#[serde(remote = "FactKind", rename_all = "snake_case")]
enum FactKindWord {
    Text,
    Count,
    Frequency,
    Number,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FactEntry {
    title: String,
    #[serde(with = "FactKindWord")]
    kind: FactKind,
    unit: Option<String>,
    example: Option<String>,
}

pub fn declaration(name: String, entry: FactEntry) -> FactDeclaration {
    FactDeclaration { name, title: entry.title, kind: entry.kind, unit: entry.unit, example: entry.example }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RuleEntry {
    fact: String,
    #[serde(default, rename = "where")]
    patterns: Entries<String>,
    when: Option<String>,
    value: String,
    #[serde(default)]
    repair: bool,
    why: String,
}

pub fn rule(entry: RuleEntry, origin: &Origin) -> FactRule {
    FactRule {
        fact: entry.fact,
        patterns: entry.patterns.map(|fact, regex| FactPattern { fact, regex }),
        when: entry.when.map(|text| origin.formula(text)),
        value: origin.formula(entry.value),
        repair: entry.repair,
        why: entry.why.trim().to_owned(),
    }
}
