//! What the page can say of each number that a finding cites: its meaning, its formula and its inputs.

use std::cmp::Reverse;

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

/// A number of a finding that is a metric.
struct Cited<'a> {
    /// In the finding's evidence.
    position: usize,
    reading: &'a Reading,
    info: MetricInfo,
    explanation: Option<Explanation>,
    /// The explanation's inputs give the number.
    has_inputs: bool,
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

    /// With the explanation whose inputs give the cited number, or else with this workload's.
    fn find<'a>(&self, position: usize, reading: &'a Reading, info: MetricInfo) -> Result<Cited<'a>> {
        let own = self.workload.explain(&info.name, self.kernel)?;
        let cites = |explanation: &Explanation| self.cites(reading, &info, &explanation.average);
        let of_earlier = own.as_ref().filter(|own| !cites(own)).and_then(|own| {
            // The formula is shown once for both runs, so their inputs must stand for the same.
            let is_alike = |other: &Explanation| {
                let outline = |it: &Term| (it.name.clone(), it.formula.clone());
                other.formula == own.formula && other.terms.iter().map(outline).eq(own.terms.iter().map(outline))
            };
            let explain = |earlier: &Workload| earlier.explain(&info.name, self.kernel_in(earlier)).ok().flatten();
            self.earlier.iter().filter_map(explain).find(|it| is_alike(it) && cites(it))
        });
        let explanation = of_earlier.or(own);
        let has_inputs = explanation.as_ref().is_some_and(cites);
        Ok(Cited { position, reading, info, explanation, has_inputs })
    }

    /// A finding may be about one launch shape. That is the first of those that give the most of its numbers.
    fn find_in_shapes(&self, cited: &mut [Cited]) -> Result<()> {
        let lacks_inputs = cited.iter().any(|it| it.explanation.is_some() && !it.has_inputs);
        let Some(kernel) = self.kernel.filter(|_| lacks_inputs && self.earlier.is_empty()) else { return Ok(()) };
        let mut by_shape = Vec::new();
        for Cited { reading, info, .. } in &*cited {
            let shapes = self.workload.explain_shapes(&info.name, kernel)?.into_iter();
            by_shape.push(Vec::from_iter(shapes.map(|it| self.cites(reading, info, &it.average).then_some(it))));
        }
        let given = |shape: &usize| by_shape.iter().filter(|it| it.get(*shape).is_some_and(Option::is_some)).count();
        let shapes = 0..by_shape.iter().map(Vec::len).max().unwrap_or(0);
        let Some(shape) = shapes.min_by_key(|shape| Reverse(given(shape))) else { return Ok(()) };
        if given(&shape) > cited.iter().filter(|it| it.has_inputs).count() {
            for (cited, mut shapes) in cited.iter_mut().zip(by_shape) {
                if let Some(explanation) = shapes.get_mut(shape).and_then(Option::take) {
                    (cited.explanation, cited.has_inputs) = (Some(explanation), true);
                }
            }
        }
        Ok(())
    }
}

impl Encoder {
    /// Adds to the encoded `evidence` of a finding.
    pub fn explain(&mut self, finding: &Finding, subject: Subject, evidence: &mut Json) -> Result<()> {
        let subject = Subject { kernel: finding.kernel.as_ref().map(|link| link.rank).or(subject.kernel), ..subject };
        let readings: Vec<&Reading> = finding.evidence.iter().map(|evidence| &evidence.reading).collect();
        let mut cited = Vec::new();
        for (position, reading) in readings.iter().enumerate() {
            if let Some(info) = subject.workload.metrics_named(reading.metric.as_slice()).pop().flatten() {
                cited.push(subject.find(position, reading, info)?);
            }
        }
        subject.find_in_shapes(&mut cited)?;
        for cited in &cited {
            evidence[cited.position]["explained"] = self.explanation(cited);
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

    fn explanation(&mut self, Cited { info, explanation: found, has_inputs, .. }: &Cited) -> Json {
        let terms = found.as_ref().map_or(&[][..], |found| &found.terms);
        let outline = |term: &Term| {
            let formula = term.formula.as_ref().map(|formula| self.pool.text(formula));
            json!({"name": self.pool.text(&term.name), "formula": formula})
        };
        let outlines: Json = terms.iter().map(outline).collect();
        let general = json!({
            "name": self.pool.text(&info.name),
            "about": self.pool.text(&info.about),
            "better": direction(info.better),
            "formula": found.as_ref().map(|found| self.pool.text(&found.formula)),
            "terms": outlines,
        });
        let mut explained = self.pool.share(general);
        if *has_inputs {
            let value = |term: &Term| match term.value.as_number() {
                Some(number) => significant_digits(number).into(),
                None => self.cell(&term.value),
            };
            let values = terms.iter().map(value).collect();
            explained["values"] = self.pool.share(values);
        }
        explained
    }
}

/// Enough to redo the arithmetic by hand.
fn significant_digits(number: f64) -> String {
    let shown = if number.abs() >= 1e6 { number.round() } else { coordinate(number).as_f64().unwrap_or(number) };
    shown.to_string()
}
