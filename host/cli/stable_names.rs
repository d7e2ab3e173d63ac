//! The stable names of the values that analyses work out, beside those of the pack's metrics.

use std::sync::Arc;

use rpc_metrics::{BlockId, Blocks, Definitions};
use rpc_model::InputError;
use rpc_model::pack::rooflines::RoofKind;
use rpc_model::text::key;
use rpc_model::values::{Cell, MissingKind, Unit, UnitKind};
use rpc_query::views::{Body, View};
use rpc_query::{Presentation, Report};
use rpc_runtime::{Host, Kind, MetricSpec, Plugin, ScopeKind, Session};

use crate::output::OutputFlags;

/// In a manifest, it stands for each memory level of the pack's roofline.
const LEVEL: &str = "{level}";

pub struct OfAnalysis {
    pub plugin: Arc<Plugin>,
    pub spec: MetricSpec,
}

/// All that the analyses declare, for one architecture.
pub fn all(host: &Host, definitions: &Definitions) -> Vec<OfAnalysis> {
    let roofs = &definitions.pack().roofs;
    let levels = roofs.iter().filter(|roof| roof.kind == RoofKind::Memory && roof.metrics.is_some());
    let mut found = Vec::new();
    for plugin in host.catalog.of_kind(Kind::Analysis) {
        for spec in &plugin.manifest.metrics {
            let at_level = |level: &str| MetricSpec {
                name: spec.name.replace(LEVEL, &key(level)),
                title: spec.title.replace(LEVEL, level),
                about: spec.about.replace(LEVEL, level),
                formula: spec.formula.replace(LEVEL, level),
                ..spec.clone()
            };
            let specs = match spec.name.contains(LEVEL) {
                true => levels.clone().map(|roof| at_level(&roof.name)).collect(),
                false => vec![spec.clone()],
            };
            found.extend(specs.into_iter().map(|spec| OfAnalysis { plugin: plugin.clone(), spec }));
        }
    }
    found.retain(|metric| definitions.metric(&metric.spec.name).is_none());
    found
}

pub fn find(host: &Host, definitions: &Definitions, name: &str) -> Option<OfAnalysis> {
    all(host, definitions).into_iter().find(|metric| metric.spec.name == name)
}

/// What `-b` selects. An analysis's value stands for the table that shows it.
pub fn select(host: &Host, definitions: &Definitions, words: &[String]) -> Result<Blocks, InputError> {
    let block = |word: &String| match find(host, definitions, word) {
        None => Ok(word.clone()),
        Some(metric) if BlockId::parse(&metric.spec.table).is_some() => Ok(metric.spec.table),
        Some(metric) => {
            let remedy = format!("Pass --plugin {} to see its table.", metric.plugin.manifest.name);
            Err(InputError::new(format!("`{word}` is in no block"), remedy))
        }
    };
    definitions.select(&words.iter().map(block).collect::<Result<Vec<_>, _>>()?, &host.catalog.extra_panels())
}

/// For each of `kernels`, a value for each of `metrics`. None stands for all of the report's dispatches.
pub fn values(
    host: &Arc<Host>,
    report: &Arc<Report>,
    metrics: &[OfAnalysis],
    kernels: impl IntoIterator<Item = Option<u32>>,
) -> Result<Vec<Vec<Cell>>, InputError> {
    let session = host.session_on(report.clone(), OutputFlags::default().settings(&Presentation::default()))?;
    let only_kernel = report.kernels().next().filter(|_| report.kernels().len() == 1).map(|kernel| kernel.place);
    // The session keeps one kernel's results, so each analysis runs once for each kernel.
    let row = |kernel: Option<u32>| metrics.iter().map(|it| it.value(&session, kernel, only_kernel)).collect();
    kernels.into_iter().map(row).collect()
}

impl OfAnalysis {
    pub fn unit(&self) -> Unit {
        Unit::new(UnitKind::Other, &self.spec.unit)
    }

    /// Over `only_kernel`, an analysis says what it says of that kernel.
    fn value(&self, session: &Arc<Session>, kernel: Option<u32>, only_kernel: Option<u32>) -> Result<Cell, InputError> {
        let is_of_kernels = self.plugin.manifest.scopes.contains(&ScopeKind::Kernel);
        if kernel.is_some() && !is_of_kernels {
            return Ok(Cell::missing(MissingKind::Other, "it is of the whole run, which `rpc explain` shows"));
        }
        let kernel = kernel.or(only_kernel.filter(|_| is_of_kernels));
        let outcome = session.results(&self.plugin, kernel)?;
        Ok(outcome.views.iter().find_map(|view| self.value_in(view, kernel.is_some())).unwrap_or_else(|| {
            let reason =
                format!("the {} analysis gives no single value for these dispatches", self.plugin.manifest.name);
            Cell::missing(MissingKind::Other, reason)
        }))
    }

    fn value_in(&self, view: &View, is_of_kernel: bool) -> Option<Cell> {
        let name = &self.spec.name;
        match &view.body {
            Body::Table(table) => {
                let row = table.rows.iter().find(|row| row.metric.as_ref().is_some_and(|link| link.name == *name));
                row?.cells.first().cloned()
            }
            Body::Finding(finding) if finding.kernel.is_some() == is_of_kernel => {
                let mut readings = finding.evidence.iter().map(|evidence| &evidence.reading);
                readings.find(|reading| reading.metric.as_ref() == Some(name)).map(|reading| reading.cell.clone())
            }
            _ => None,
        }
    }
}
