//! Holds the JSON Schema to the parser: the same keys, the same required ones, the same words and types.

use std::collections::BTreeSet;

use rpc_model::PackFault;
use serde_yaml::{Mapping, Value};

use super::{FORMAT, PackFile, SCHEMA, deserialize, memory};

const NONSENSE: &str = "zzz";

/// Makes a whole file around one part of it.
type Around<'a> = &'a dyn Fn(Value) -> Value;

fn parse(file: &Value) -> Result<(), PackFault> {
    let text = serde_yaml::to_string(file).unwrap();
    match deserialize::<PackFile>(&text, "")?.memory_chart {
        Some(_) => memory::chart(&text).map(drop),
        None => Ok(()),
    }
}

/// One word, or a list of them.
fn words(value: &Value) -> BTreeSet<&str> {
    value.as_sequence().into_iter().flatten().chain([value]).filter_map(Value::as_str).collect()
}

fn with(mut mapping: Mapping, key: &str, value: Value) -> Value {
    mapping.insert(key.into(), value);
    Value::Mapping(mapping)
}

#[track_caller]
fn accepts(file: Value) {
    assert_eq!(parse(&file), Ok(()), "{file:?}");
}

/// The parser's refusal of nonsense lists what it would take.
#[track_caller]
fn offers(file: Value, expected: BTreeSet<&str>) {
    let remedy = parse(&file).unwrap_err().remedy;
    let offered = remedy.strip_prefix("Use one of ").unwrap_or_else(|| panic!("{file:?}: {remedy}"));
    assert_eq!(offered.trim_end_matches('.').split(", ").collect::<BTreeSet<_>>(), expected, "{file:?}");
}

struct Schema(Value);

impl Schema {
    fn resolved<'a>(&'a self, node: &'a Value) -> &'a Value {
        node["$ref"].as_str().map_or(node, |path| &self.0["definitions"][path.rsplit('/').next().unwrap()])
    }

    /// The smallest value that `node` allows.
    fn sample(&self, node: &Value) -> Value {
        let node = self.resolved(node);
        match words(&node["type"]).pop_first() {
            None => node["enum"][0].clone(),
            Some("null" | "object") => {
                let field = |key: &str| (Value::from(key), self.sample(&node["properties"][key]));
                Value::Mapping(words(&node["required"]).into_iter().map(field).collect())
            }
            Some(kind) => Self::sample_of(kind, node),
        }
    }

    fn sample_of(kind: &str, node: &Value) -> Value {
        match kind {
            "array" => Value::Sequence(Vec::new()),
            "boolean" => true.into(),
            "integer" => 1.into(),
            "number" => 1.5.into(),
            _ => node["examples"][0].as_str().unwrap_or(NONSENSE).into(),
        }
    }

    fn hold(&self, node: &Value, around: Around) {
        let node = self.resolved(node);
        if let Some(alternatives) = node["anyOf"].as_sequence() {
            alternatives.iter().for_each(|alternative| self.hold(alternative, around));
        } else if node["enum"].is_sequence() {
            words(&node["enum"]).into_iter().for_each(|word| accepts(around(word.into())));
            offers(around(NONSENSE.into()), words(&node["enum"]));
        } else if node["properties"].is_mapping() {
            self.hold_record(node, around);
        } else if node["additionalProperties"].is_mapping() {
            self.hold(&node["additionalProperties"], &|value| around(with(Mapping::new(), "key", value)));
        } else if node["items"].is_mapping() {
            self.hold(&node["items"], &|value| around(Value::Sequence(vec![value])));
        } else {
            let kinds = words(&node["type"]);
            kinds.iter().for_each(|kind| accepts(around(Self::sample_of(kind, node))));
            for (kind, value) in [("string", Value::from(NONSENSE)), ("number", Value::from(1.5))] {
                let file = around(value);
                assert!(kinds.contains(kind) || kinds.contains("string") || parse(&file).is_err(), "{file:?}");
            }
        }
    }

    fn hold_record(&self, node: &Value, around: Around) {
        let (properties, smallest) = (node["properties"].as_mapping().unwrap(), self.sample(node));
        let fields = || smallest.as_mapping().unwrap().clone();
        assert_eq!(node["additionalProperties"], Value::Bool(false));
        accepts(around(smallest.clone()));
        offers(around(with(fields(), NONSENSE, 1.into())), properties.keys().filter_map(Value::as_str).collect());
        for key in words(&node["required"]) {
            let mut lacking = fields();
            lacking.remove(key);
            assert!(parse(&around(Value::Mapping(lacking))).unwrap_err().cause.contains("missing field"), "{key}");
        }
        for (key, property) in properties.iter().filter(|(_, property)| property.is_mapping()) {
            self.hold(property, &|value| around(with(fields(), key.as_str().unwrap(), value)));
        }
    }
}

#[test]
fn the_schema_describes_what_the_parser_reads() {
    let schema = Schema(serde_yaml::from_str(SCHEMA).unwrap());
    schema.hold(&schema.0, &|file| file);
    assert_eq!(schema.0["properties"]["format"]["maximum"].as_u64(), Some(FORMAT.into()));
}
