//! What the page can say of each number that a finding cites: its meaning, its formula and its inputs.

use rpc_plugin_api::data::{MetricInfo, Settings};
use rpc_plugin_api::explanations::Term;
use rpc_plugin_api::values::{Cell, UnitKind};
use rpc_plugin_api::views::{Finding, FindingKind, Reading};
use rpc_plugin_api::{Result, Workload};
use serde_json::{Value as Json, json};

use crate::cells::{coordinate, direction};
use crate::views::Encoder;

/// Whose numbers a list of views holds.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub workload: &'a Workload,
    pub kernel: Option<u32>,
    pub settings: &'a Settings,
}

impl Subject<'_> {
    /// A finding may cite another statistic, other dispatches or another workload, which the inputs would not give.
    fn cites(&self, reading: &Reading, info: &MetricInfo, average: &Cell) -> bool {
        let scale = if info.unit.kind == UnitKind::Time { self.settings.nanoseconds_per_time_unit } else { 1.0 };
        let both = reading.cell.as_number().zip(average.as_number());
        both.is_some_and(|(cited, average)| (cited * scale - average).abs() <= 1e-9 * average.abs())
    }
}

impl Encoder {
    /// Adds to the encoded `evidence` of a finding.
    pub fn explain(&mut self, finding: &Finding, subject: Subject, evidence: &mut Json) -> Result<()> {
        let kernel = finding.kernel.as_ref().map(|link| link.rank).or(subject.kernel);
        let readings: Vec<&Reading> = finding.evidence.iter().map(|evidence| &evidence.reading).collect();
        for (position, reading) in readings.iter().enumerate() {
            let Some(name) = &reading.metric else { continue };
            if let Some(explained) = self.explanation(reading, name, Subject { kernel, ..subject })? {
                evidence[position]["explained"] = explained;
            }
        }
        // A change cites each quantity twice in a row: before, and after.
        let are_alike = |a: &&Reading, b: &&Reading| {
            a.metric == b.metric && a.unit == b.unit && (a.metric.is_some() || b.label == "now")
        };
        let mut position = 0;
        for run in readings.chunk_by(are_alike) {
            if let ([before, after], FindingKind::Change) = (run, finding.kind) {
                let both = before.cell.as_number().zip(after.cell.as_number());
                let percent = both.filter(|(old, _)| *old != 0.0).map(|(old, new)| 100.0 * (new - old) / old.abs());
                let is_time = after.unit.as_ref().is_some_and(|unit| unit.kind == UnitKind::Time);
                evidence[position + 1]["change"] = json!({"percent": percent.map(coordinate), "isTime": is_time});
            }
            position += run.len();
        }
        Ok(())
    }

    fn explanation(&mut self, reading: &Reading, name: &str, subject: Subject) -> Result<Option<Json>> {
        let Some(info) = subject.workload.metrics_named(&[name.to_owned()]).pop().flatten() else { return Ok(None) };
        let found = subject.workload.explain(name, subject.kernel)?;
        let terms = found.as_ref().map_or(&[][..], |found| &found.terms);
        let outline = |term: &Term| {
            let formula = term.formula.as_ref().map(|formula| self.pool.text(formula));
            json!({"name": self.pool.text(&term.name), "formula": formula})
        };
        let outlines: Json = terms.iter().map(outline).collect();
        let general = json!({
            "name": self.pool.text(name),
            "about": self.pool.text(&info.about),
            "better": direction(info.better),
            "formula": found.as_ref().map(|found| self.pool.text(&found.formula)),
            "terms": outlines,
        });
        let mut explained = self.pool.share(general);
        if found.as_ref().is_some_and(|found| subject.cites(reading, &info, &found.average)) {
            let value = |term: &Term| match term.value.as_number() {
                Some(number) => significant_digits(number).into(),
                None => self.cell(&term.value),
            };
            let values = terms.iter().map(value).collect();
            explained["values"] = self.pool.share(values);
        }
        Ok(Some(explained))
    }
}

/// Enough to redo the arithmetic by hand.
fn significant_digits(number: f64) -> String {
    let shown = if number.abs() >= 1e6 { number.round() } else { coordinate(number).as_f64().unwrap_or(number) };
    shown.to_string()
}
