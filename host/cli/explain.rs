//! `rpc explain`.

use std::sync::Arc;

use clap::Args;
use rpc_metrics::{BlockId, Definitions, ExtraPanel, Metric, TableRows};
use rpc_model::text::counted;
use rpc_model::values::{Cell, Direction, Value};
use rpc_model::{CounterName, InputError, listed, printable};
use rpc_query::{Explanation, Presentation, Term};
use rpc_runtime::Host;
use serde_json::{Value as Json, json};

use crate::output::log_notes;
use crate::stable_names::{self, OfAnalysis};
use crate::unit_flags::UnitFlags;
use crate::workloads::WorkloadFlags;
use crate::{Exit, console};

#[derive(Args)]
pub struct Explain {
    /// A stable name such as l2.hit_rate, or a row's id such as 17.1.2
    metric: String,

    /// Explain the metric for this architecture, without a workload [default: all that have the metric]
    #[arg(long, value_name = "ARCH", conflicts_with_all = ["path", "example"])]
    arch: Option<String>,

    /// With json, print a record for each architecture or workload
    #[arg(long, value_name = "FORMAT", value_parser = ["text", "json"])]
    output_format: Option<String>,

    #[command(flatten)]
    workloads: WorkloadFlags,

    #[command(flatten)]
    units: UnitFlags,
}

/// One explanation, for a person and for a program.
#[derive(PartialEq)]
struct Section {
    text: String,
    record: Json,
}

impl Section {
    fn under(mut self, heading: &str, field: &str, value: Json) -> Self {
        self.record[field] = value;
        Self { text: format!("{heading}\n{}", self.text), ..self }
    }
}

impl Explain {
    pub fn run(self, host: &Arc<Host>) -> Result<Exit, InputError> {
        let presentation = self.units.presentation();
        let sections = if self.workloads.is_empty() {
            self.in_general(host, &presentation)?
        } else {
            self.in_workloads(host, &presentation)?
        };
        let (texts, records): (Vec<_>, Vec<_>) = sections.into_iter().map(|it| (it.text, it.record)).unzip();
        let as_json = self.output_format.as_deref() == Some("json");
        Ok(console::print(&if as_json { format!("{:#}\n", json!(records)) } else { texts.join("\n") }))
    }

    /// One section for each group of architectures that agree.
    fn in_general(&self, host: &Host, presentation: &Presentation) -> Result<Vec<Section>, InputError> {
        let usable =
            || host.catalog.architectures().into_iter().filter(|arch| host.catalog.pack_for(arch).is_ok()).collect();
        let mut groups: Vec<(Section, Vec<&str>)> = Vec::new();
        let mut refusal = None;
        for arch in self.arch.as_deref().map_or_else(usable, |arch| vec![arch]) {
            let explained = host.definitions(arch).and_then(|definitions| {
                if let Some(metric) = stable_names::find(host, &definitions, &self.metric) {
                    return Ok(vec![of_analysis(&metric, None)]);
                }
                let section = |(metric, _)| {
                    let caveat = definitions.pack().caveat.iter().map(|caveat| format!("{}\n", printable(caveat)));
                    let explanation = Explanation::of(&definitions, metric, presentation)?;
                    let mut section = of_metric(&definitions, metric, &explanation);
                    section.text.extend(caveat);
                    Ok(section)
                };
                find(host, &definitions, &self.metric)?.into_iter().map(section).collect::<Result<Vec<_>, InputError>>()
            });
            for text in explained.map_err(|error| refusal = Some(error)).into_iter().flatten() {
                match groups.iter_mut().find(|(known, _)| *known == text) {
                    Some((_, archs)) => archs.push(arch),
                    None => groups.push((text, vec![arch])),
                }
            }
        }
        match refusal {
            Some(error) if groups.is_empty() => Err(error),
            _ => Ok(groups
                .into_iter()
                .map(|(it, archs)| it.under(&format!("On {}:", archs.join(", ")), "architectures", json!(archs)))
                .collect()),
        }
    }

    fn in_workloads(&self, host: &Arc<Host>, presentation: &Presentation) -> Result<Vec<Section>, InputError> {
        let reports = self.workloads.open(host, presentation)?;
        let mut sections = Vec::new();
        for report in &reports {
            let (info, definitions) = (report.info(), report.definitions());
            let simulated = if info.simulated { ", SIMULATED data" } else { "" };
            let (arch, count) = (info.arch.unwrap_or_default(), info.dispatch_count);
            let over = match report.kernels().map(|kernel| kernel.counted).sum::<u64>() {
                counted if counted > 0 && counted < count => {
                    format!("the {counted} of {count} dispatches with counters")
                }
                _ => counted(count, "dispatch"),
            };
            let heading = format!("In {} ({arch}{simulated}), over {over}:", info.path);
            let workload = json!({"path": info.path, "simulated": info.simulated, "dispatch_count": count});
            let mut add = |section: Section| sections.push(section.under(&heading, "workload", workload.clone()));
            if let Some(metric) = stable_names::find(host, definitions, &self.metric) {
                let values = stable_names::values(host, report, std::slice::from_ref(&metric), [None])?;
                add(of_analysis(&metric, values[0].first()));
                continue;
            }
            for (metric, index) in find(host, definitions, &self.metric)? {
                add(of_metric(definitions, metric, &report.explain(metric, index)?));
            }
        }
        log_notes(&reports);
        Ok(sections)
    }
}

/// The metric that a word names, with its index; a row of a table with a row for each index may show several.
fn find<'a>(
    host: &Host,
    definitions: &'a Definitions,
    word: &str,
) -> Result<Vec<(&'a Metric, Option<u32>)>, InputError> {
    let CounterName { base, instance } = CounterName::parse(word);
    if let Some(metric) = definitions.metric(word).or(definitions.metric(&base)) {
        if instance.is_some() && metric.dimension.is_none() {
            return Err(InputError::new(format!("{} has a single value", metric.name), "Leave the index out."));
        }
        return Ok(vec![(metric, instance)]);
    }
    let is_theirs = |panel: &ExtraPanel| definitions.pack().panels.iter().all(|own| own.id != panel.id);
    let mut of_others = host.catalog.extra_panels().into_iter().filter(is_theirs);
    if BlockId::parse(word).is_some_and(|id| of_others.any(|panel| panel.id == id.panel())) {
        let cause = format!("`{word}` is worked out by an analysis");
        return Err(InputError::new(cause, "Pass its stable name, which --list-metrics gives."));
    }
    let blocks = definitions.select(&[word.to_owned()], &[])?;
    let metrics = definitions.selected_metrics(&blocks);
    let row = blocks.ids.first().and_then(|id| id.parts().get(2).copied());
    let of_indices = |id: &BlockId| {
        id.parts().len() > 1
            && definitions
                .tables()
                .iter()
                .any(|table| table.id.overlaps(id) && matches!(table.rows, TableRows::Each(_)))
    };
    if row.is_none() && !blocks.ids.iter().any(of_indices) {
        let remedy = format!("Pass one of its metrics: {}.", listed(metrics.iter().map(|metric| &metric.name), 12));
        return Err(InputError::new(format!("`{}` is a whole panel or table", printable(word)), remedy));
    }
    Ok(metrics.into_iter().map(|metric| (metric, row.filter(|_| metric.dimension.is_some()))).collect())
}

fn add_value(record: &mut Json, cell: Option<&Cell>) {
    let Some(cell) = cell else { return };
    let reason = if let Value::Missing(missing) = &cell.value { Some(&missing.reason) } else { None };
    (record["value"], record["missing"], record["flag"]) = (json!(cell.as_number()), json!(reason), json!(cell.flag));
}

fn of_analysis(OfAnalysis { plugin, spec }: &OfAnalysis, value: Option<&Cell>) -> Section {
    let analysis = &plugin.manifest.name;
    let mut rows = vec![("Unit", spec.unit.clone()), ("Table", spec.table.clone()), ("Formula", spec.formula.clone())];
    rows.extend(value.map(|cell| ("Value", result(cell, &spec.unit))));
    rows.push(("Source", format!("the {analysis} analysis")));
    let mut record = json!({
        "name": spec.name, "title": spec.title, "about": spec.about, "unit": spec.unit, "formula": spec.formula,
        "analysis": analysis,
    });
    add_value(&mut record, value);
    Section { text: laid_out(&spec.name, &spec.title, &spec.about, rows), record }
}

fn of_metric(definitions: &Definitions, metric: &Metric, explanation: &Explanation) -> Section {
    let term = |term: &Term| {
        let value = term.value.as_ref().and_then(|value| value.as_ref().ok());
        json!({"name": term.name, "formula": term.formula, "value": value, "pass": term.pass})
    };
    let mut record = json!({
        "name": metric.name, "title": metric.title, "about": metric.about, "unit": explanation.unit.label,
        "formula": explanation.formula.as_ref().ok(), "peak": explanation.peak,
        "counters": definitions.counters_of(metric), "terms": explanation.terms.iter().map(term).collect::<Json>(),
    });
    add_value(&mut record, explanation.results.as_ref().map(|[average, ..]| average));
    Section { text: render(definitions, metric, explanation), record }
}

fn laid_out(name: &str, title: &str, about: &str, rows: Vec<(&str, String)>) -> String {
    let rows: Vec<_> = rows.into_iter().map(|(label, text)| vec![format!("  {label}"), text]).collect();
    format!("{name}: {title}\n  {about}\n\n{}", console::aligned(&rows))
}

fn render(definitions: &Definitions, metric: &Metric, explanation: &Explanation) -> String {
    let mut places: Vec<_> = definitions.places().filter(|(name, _)| *name == metric.name).map(|(_, id)| id).collect();
    places.dedup();
    let better = metric
        .better
        .map(|better| if better == Direction::Higher { "; higher is better" } else { "; lower is better" });
    let mut rows = vec![
        ("Unit", format!("{}{}", explanation.unit.label, better.unwrap_or_default())),
        ("Rows", listed(places, 12)),
    ];
    match &explanation.formula {
        Ok(formula) => rows.push(("Formula", formula.clone())),
        Err(reason) => rows.push(("Formula", format!("none: {reason}"))),
    }
    rows.extend(explanation.with_numbers.iter().map(|numbers| ("", format!("= {numbers}"))));
    rows.extend(explanation.fallbacks.iter().map(|fallback| ("Used", fallback.clone())));
    let results = explanation.results.as_ref();
    rows.extend(results.map(|[average, ..]| ("Value", result(average, &explanation.unit.label))));
    if let Some(peak) = &explanation.peak {
        rows.push(("Peak", peak.clone()));
        rows.extend(results.map(|[_, peak, _]| ("", format!("= {}", result(peak, &explanation.unit.label)))));
        rows.extend(results.map(|[.., percent]| ("Of peak", result(percent, "%"))));
    }
    rows.push(("Counters", listed(definitions.counters_of(metric), usize::MAX)));
    let terms =
        explanation.terms.iter().filter(|term| term.formula.is_some() || term.value.is_some()).map(describe_term);
    rows.extend(terms.enumerate().map(|(position, term)| (if position == 0 { "Where" } else { "" }, term)));

    laid_out(&metric.name, &metric.title, &metric.about, rows)
}

fn result(cell: &Cell, unit: &str) -> String {
    match (&cell.value, cell.as_number()) {
        (Value::Missing(missing), _) => format!("N/A: {}", missing.reason),
        (_, number) => {
            let flag = cell.flag.as_ref().map(|flag| format!(" ({flag})")).unwrap_or_default();
            format!("{} {unit}{flag}", number.map(Term::show).unwrap_or_default())
        }
    }
}

fn describe_term(term: &Term) -> String {
    let value = term
        .value
        .as_ref()
        .map(|value| value.as_ref().map_or_else(|missing| format!("N/A ({})", missing.reason), |v| Term::show(*v)));
    let text =
        [Some(term.name.clone()), term.formula.clone(), value].into_iter().flatten().collect::<Vec<_>>().join(" = ");
    term.pass.as_ref().map_or(text.clone(), |pass| format!("{text}, from {pass}"))
}
