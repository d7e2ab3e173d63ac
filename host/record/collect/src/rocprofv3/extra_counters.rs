//! The counter definitions that `rocprofv3 --extra-counters` takes.

use std::collections::BTreeMap;

use rpc_tool_protocol::{Definition, SdkVersion, Source};
use serde::Serialize;
use serde_json::{Value, json};

pub(super) struct ExtraCounter {
    pub name: String,
    source: Value,
}

pub(super) fn of_definition(definition: &Definition) -> ExtraCounter {
    let source = match &definition.source {
        Source::Event { block, event } => json!({"block": block, "event": event}),
        Source::Accumulator { of } => json!({"expression": format!("accumulate({of}, HIGH_RES)")}),
    };
    ExtraCounter { name: definition.name.clone(), source }
}

/// `X[0]`, `X[1]`…: the CSV holds only sums, so each instance has to be a counter of its own. They share X's slot.
pub(super) fn of_instances(counter: &str, count: u32, xccs: u32) -> Vec<ExtraCounter> {
    let per_xcc = count.div_ceil(xccs);
    let instance = |index: u32| {
        // A GPU of one XCC lacks that dimension.
        let xcc = if xccs > 1 { format!("DIMENSION_XCC=[{}], ", index / per_xcc) } else { String::new() };
        let expression = format!("select({counter},[{xcc}DIMENSION_INSTANCE=[{}]])", index % per_xcc);
        ExtraCounter { name: format!("{counter}[{index}]"), source: json!({"expression": expression}) }
    };
    (0..count).map(instance).collect()
}

#[derive(Serialize)]
struct ListEntry<'a> {
    name: &'a str,
    description: &'a str,
    definitions: [Value; 1],
}

/// SDK 1.0 reads a list. Earlier ones append the text to their own file, a mapping by name.
pub(super) fn yaml(counters: &[ExtraCounter], architecture: &str, sdk: SdkVersion) -> String {
    const ABOUT: &str = "Defined by rpc";
    let text = if sdk.major >= 1 {
        let entries = counters.iter().map(|counter| {
            let mut definition = counter.source.clone();
            definition["architectures"] = json!([architecture]);
            ListEntry { name: &counter.name, description: ABOUT, definitions: [definition] }
        });
        let list = BTreeMap::from([("counters", entries.collect::<Vec<_>>())]);
        serde_yaml::to_string(&BTreeMap::from([("rocprofiler-sdk", list)]))
    } else {
        let entry = |it: &ExtraCounter| json!({"architectures": {architecture: it.source}, "description": ABOUT});
        serde_yaml::to_string(&counters.iter().map(|it| (&it.name, entry(it))).collect::<BTreeMap<_, _>>())
    };
    format!("\n{}", text.expect("YAML can hold any text and number"))
}
