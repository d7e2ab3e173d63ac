//! The YAML form of metrics and of what their formulas use.

use rpc_model::PackFault;
use rpc_model::pack::{Dimension, Metric, MetricSource, NamedFormula, NamedUnit, Requirement};
use rpc_model::values::{Direction, Unit, UnitKind};
use serde::Deserialize;

use super::Origin;

#[derive(Deserialize)]
#[serde(remote = "UnitKind", rename_all = "snake_case")]
enum UnitKindWord {
    Percent,
    Time,
    Cycles,
    Bytes,
    Bandwidth,
    Rate,
    Frequency,
    Count,
    Ratio,
    Other,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct UnitEntry {
    label: String,
    #[serde(with = "UnitKindWord")]
    kind: UnitKind,
}

pub fn unit(name: String, entry: UnitEntry) -> NamedUnit {
    NamedUnit { name, unit: Unit::new(entry.kind, entry.label) }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct DimensionEntry {
    label: String,
    size: String,
}

pub fn dimension(name: String, entry: DimensionEntry, origin: &Origin) -> Dimension {
    Dimension { name, label: entry.label, size: origin.formula(entry.size) }
}

pub fn named_formula(name: String, text: String, origin: &Origin) -> NamedFormula {
    NamedFormula { name, formula: origin.formula(text) }
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Better {
    Higher,
    Lower,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MetricEntry {
    title: Option<String>,
    about: Option<String>,
    value: Option<String>,
    unavailable: Option<String>,
    #[serde(default)]
    required: bool,
    unit: Option<String>,
    normalized: Option<bool>,
    peak: Option<String>,
    better: Option<Better>,
    excess: Option<String>,
}

pub fn metric(name: String, entry: MetricEntry, origin: &Origin) -> Result<(Metric, Option<Requirement>), PackFault> {
    let source = match (entry.value, entry.unavailable) {
        (Some(_), Some(_)) => return Err(PackFault::new("has both `value` and `unavailable`", "Keep one of them.")),
        (Some(text), None) => Some(MetricSource::Formula(origin.formula(text))),
        (None, reason) => reason.map(MetricSource::Unavailable),
    };
    if entry.required && source.is_some() {
        return Err(PackFault::new("is `required`, so it has no `value` or `unavailable`", "Keep one of them."));
    }
    let about = entry.about.map(|about| about.trim().to_owned());
    let requirement = entry.required.then(|| Requirement {
        name: name.clone(),
        about: about.clone().unwrap_or_default(),
        formerly: None,
    });
    let metric = Metric {
        name,
        title: entry.title,
        about,
        source,
        unit: entry.unit,
        normalized: entry.normalized,
        peak: entry.peak.map(|text| origin.formula(text)),
        better: entry.better.map(|better| match better {
            Better::Higher => Direction::Higher,
            Better::Lower => Direction::Lower,
        }),
        excess: entry.excess,
    };
    Ok((metric, requirement))
}
