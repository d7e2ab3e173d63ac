//! The YAML form of the checks that the host makes of each dispatch. Their formulas become metrics.

use rpc_model::pack::{Metric, MetricSource, Pack};
use rpc_model::{CHECK_OUTLIER, CHECK_REASON, CHECK_UNLESS, CHECK_WHEN, CheckFormula, PackFault, PackFaults};
use serde::Deserialize;

use super::advice::{UNIT, declare_unit};
use super::{Entries, FORMAT_HELP, Origin};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CheckEntry {
    when: String,
    unless_any: Option<String>,
    outlier: Option<String>,
    title: String,
    detail: String,
    reason: Option<String>,
}

pub fn add(pack: &mut Pack, entries: Entries<CheckEntry>, origin: &Origin, faults: &mut PackFaults) {
    for metrics in entries.checked("dispatch_checks", faults, |name, entry| metrics(&name, entry, origin)) {
        declare_unit(pack);
        pack.metrics.extend(metrics);
    }
}

fn metrics(name: &str, entry: CheckEntry, origin: &Origin) -> Result<Vec<Metric>, PackFault> {
    let is_plain = |letter: char| letter.is_ascii_lowercase() || letter.is_ascii_digit() || letter == '_';
    if !name.starts_with(|letter: char| letter.is_ascii_lowercase()) || !name.chars().all(is_plain) {
        return Err(PackFault::new("a check's name is made of lower-case letters, digits and `_`", FORMAT_HELP));
    }
    let metric = |(role, source): (CheckFormula, Option<MetricSource>)| {
        Some(Metric {
            name: role.metric(name),
            title: Some(entry.title.clone()),
            about: Some(entry.detail.clone()),
            source: Some(source?),
            unit: Some(UNIT.to_owned()),
            normalized: None,
            peak: None,
            better: None,
            excess: None,
        })
    };
    let formulas = [(CHECK_WHEN, Some(entry.when)), (CHECK_UNLESS, entry.unless_any), (CHECK_OUTLIER, entry.outlier)];
    let formulas = formulas.map(|(role, text)| (role, text.map(|text| MetricSource::Formula(origin.formula(text)))));
    let reason = (CHECK_REASON, entry.reason.map(MetricSource::Unavailable));
    Ok(formulas.into_iter().chain([reason]).filter_map(metric).collect())
}
