//! What the page can say of each number that a finding cites: its meaning, its formula and its inputs.

use rpc_plugin_api::data::{MetricInfo, Settings};
use rpc_plugin_api::explanations::{Explanation, Term};
use rpc_plugin_api::values::{Cell, UnitKind, Value};
use rpc_plugin_api::views::{Finding, FindingKind, Reading};
use rpc_plugin_api::{Result, Workload};
use serde_json::{Value as Json, json};

use crate::cells::{coordinate, direction};
use crate::views::Encoder;

/// Whose numbers a list of views holds.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub workload: &'a Workload,
    /// In views that span workloads: the ones before it, whose numbers may be cited too.
    pub earlier: &'a [Workload],
    pub kernel: Option<u32>,
    pub settings: &'a Settings,
}

impl Subject<'_> {
    /// A finding may cite another statistic, other dispatches or another workload, which the inputs would not give.
    fn cites(&self, reading: &Reading, info: &MetricInfo, average: &Cell) -> bool {
        let scale = if info.unit.kind == UnitKind::Time { self.settings.nanoseconds_per_time_unit } else { 1.0 };
        let both = reading.cell.as_number().zip(average.as_number());
        let rounding = if matches!(reading.cell.value, Value::Integer(_)) { 0.5 } else { 0.0 };
        both.is_some_and(|(cited, average)| (cited * scale - average).abs() <= rounding + 1e-9 * average.abs())
    }

    /// The kernel of the same name in an earlier workload. One that was renamed is looked for at the same rank.
    fn kernel_in(&self, earlier: &Workload) -> Option<u32> {
        let own = self.workload.kernel(self.kernel?);
        let same = own.and_then(|own| earlier.kernels().into_iter().find(|kernel| kernel.name == own.name));
        same.map(|kernel| kernel.rank).or(self.kernel)
    }

    /// The explanation whose inputs give the cited number, and true. Otherwise this workload's, and false.
    fn find(&self, reading: &Reading, info: &MetricInfo) -> Result<Option<(Explanation, bool)>> {
        let Some(own) = self.workload.explain(&info.name, self.kernel)? else { return Ok(None) };
        if self.cites(reading, info, &own.average) {
            return Ok(Some((own, true)));
        }
        // The formula is shown once for both runs, so their inputs must stand for the same.
        let is_alike = |other: &Explanation| {
            let outline = |it: &Term| (it.name.clone(), it.formula.clone());
            other.formula == own.formula && other.terms.iter().map(outline).eq(own.terms.iter().map(outline))
        };
        let explain = |earlier: &Workload| earlier.explain(&info.name, self.kernel_in(earlier)).ok().flatten();
        let cited =
            self.earlier.iter().filter_map(explain).find(|it| is_alike(it) && self.cites(reading, info, &it.average));
        Ok(Some(cited.map_or((own, false), |cited| (cited, true))))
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
        // A change cites each quantity twice in a row: before, and after. A check may go on with its noise.
        let are_alike = |a: &&Reading, b: &&Reading| {
            a.metric == b.metric && a.unit == b.unit && (a.metric.is_some() || b.label == "now")
        };
        let mut position = 0;
        for run in readings.chunk_by(are_alike) {
            if let [before, after, others @ ..] = run
                && (after.label == "now" || finding.kind == FindingKind::Change && others.is_empty())
            {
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
        let (found, has_inputs) = subject.find(reading, &info)?.unzip();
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
        if has_inputs == Some(true) {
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
