//! The JSON columns of a workload's row.

use rpc_plugin_api::Workload;
use rpc_plugin_api::data::Settings;
use rpc_plugin_api::memory::{ChartArrow, ChartBlock, ChartLink, ChartValue};
use rpc_plugin_api::views::Flow;
use rpc_tidy::json::{Number, Object, Plain, text};
use serde::Serialize;

pub fn system(workload: &Workload) -> String {
    text(&Object::from_iter(workload.facts().iter().map(|fact| (fact.name.as_str(), Plain::from(&fact.value)))))
}

/// The first GPU's measured ceilings. Theoretical ones would pass for measurements, so there may be none.
pub fn ceilings(workload: &Workload) -> String {
    let measured = workload.measured_ceilings();
    let of_first = measured.iter().filter(|it| it.device == measured[0].device && it.best > 0.0 && it.best.is_finite());
    text(&Object::from_iter(of_first.map(|ceiling| (ceiling.name.as_str(), Number(ceiling.best)))))
}

#[derive(Serialize)]
struct Configuration<'a> {
    path: &'a str,
    format: &'a str,
    simulated: bool,
    normal_unit: &'a str,
    time_unit: &'a str,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    compact: bool,
}

pub fn configuration(workload: &Workload, settings: &Settings, compact: bool) -> String {
    let info = workload.info();
    text(&Configuration {
        path: &info.path,
        format: &info.format,
        simulated: info.simulated,
        normal_unit: &settings.normalization,
        time_unit: &settings.time_unit.label,
        compact,
    })
}

#[derive(Serialize)]
struct Chart {
    blocks: Vec<Block>,
    links: Vec<Link>,
}

#[derive(Serialize)]
struct Block {
    name: String,
    title: String,
    column: u32,
    first_row: u32,
    row_count: u32,
    values: Vec<Value>,
}

#[derive(Serialize)]
struct Link {
    source: String,
    target: String,
    arrows: Vec<Arrow>,
}

#[derive(Serialize)]
struct Arrow {
    flow: &'static str,
    value: Value,
}

#[derive(Serialize)]
struct Value {
    label: String,
    stable_name: String,
}

pub fn memory_chart(workload: &Workload) -> Option<String> {
    let value = |value: ChartValue| Value { label: value.label, stable_name: value.metric };
    let block = |ChartBlock { name, title, column, first_row, row_count, values, .. }| Block {
        name,
        title,
        column,
        first_row,
        row_count,
        values: values.into_iter().map(value).collect(),
    };
    let arrow = |arrow: ChartArrow| Arrow {
        flow: match arrow.flow {
            Flow::Forward => "forward",
            Flow::Backward => "backward",
            Flow::Both => "both",
        },
        value: value(arrow.value),
    };
    let link = |ChartLink { source, target, arrows, .. }| Link {
        source,
        target,
        arrows: arrows.into_iter().map(arrow).collect(),
    };
    let layout = workload.memory_chart()?;
    let (blocks, links) = (layout.blocks.into_iter().map(block), layout.links.into_iter().map(link));
    Some(text(&Chart { blocks: blocks.collect(), links: links.collect() }))
}
