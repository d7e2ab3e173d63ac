//! The columns of metrics: those of the pack, those that analyses work out, and totals.

use std::sync::Arc;

use rpc_model::values::{Cell, MissingKind, Statistic, Unit, UnitKind};
use rpc_model::{CounterName, InputError, KERNEL_DURATION, printable};
use rpc_query::Report;
use rpc_query::query::{Answer, Key, KeyValue, Query};
use rpc_query::views::{Column, ColumnRole};
use rpc_runtime::Host;

use crate::built_ins::{KERNEL_LAUNCHES, TOTAL_DURATION, TOTAL_LAUNCHES};
use crate::stable_names::{self, OfAnalysis};

pub const DEFAULT_METRICS: [&str; 2] = [TOTAL_DURATION, KERNEL_DURATION];
const TOTALS: [&str; 3] = [TOTAL_DURATION, TOTAL_LAUNCHES, KERNEL_LAUNCHES];
/// An analysis reads the counters again for each group that is not a kernel.
const MOST_ANALYSED_GROUPS: usize = 256;

/// A column, with a cell for each group.
pub struct Filled {
    pub heading: Column,
    pub cells: Vec<Cell>,
}

impl Filled {
    fn new(title: &str, unit: Option<Unit>, cells: impl IntoIterator<Item = Cell>) -> Self {
        Self { heading: Column::new(title, ColumnRole::Value, unit), cells: cells.into_iter().collect() }
    }
}

fn launches(title: &str, answer: &Answer) -> Filled {
    Filled::new(title, None, answer.dispatch_counts.iter().map(|&count| Cell::count(count)))
}

pub fn count(answer: &Answer) -> Filled {
    launches("count", answer)
}

pub fn total_time(answer: &Answer) -> Filled {
    let unknown = || Cell::missing(MissingKind::DurationUnknown, "no duration was recorded");
    let cells = answer.total_ns.iter().map(|total| total.map_or_else(unknown, Cell::number));
    Filled::new(TOTAL_DURATION, Some(Unit::new(UnitKind::Time, "ns")), cells)
}

/// Those of `names` that the evaluator answers. A name that nobody knows is an error.
pub fn of_the_pack(host: &Host, report: &Report, names: &[String]) -> Result<Vec<String>, InputError> {
    let mut known = Vec::new();
    for name in names.iter().filter(|name| !TOTALS.contains(&name.as_str())) {
        let CounterName { base, instance } = CounterName::parse(name);
        match report.metric_named(&base) {
            Some(metric) if metric.dimension.is_some() != instance.is_some() => {
                let remedy = format!("Write {base}{}.", if instance.is_some() { "" } else { "[INDEX]" });
                let has = if instance.is_some() { "a single value" } else { "a value for each index" };
                return Err(InputError::new(format!("{base} has {has}"), remedy));
            }
            Some(_) => known.push(name.clone()),
            None if stable_names::find(host, report.definitions(), name).is_some() => {}
            None => {
                stable_names::select(host, report.definitions(), std::slice::from_ref(name))?;
                let cause = format!("`{}` is no metric's stable name", printable(name));
                return Err(InputError::new(cause, "--list-metrics gives the names beside the ids."));
            }
        }
    }
    Ok(known)
}

pub struct Source<'a> {
    pub host: &'a Arc<Host>,
    pub report: &'a Arc<Report>,
    pub question: &'a Query,
    pub answer: &'a Answer,
}

impl Source<'_> {
    pub fn columns(&self, names: &[String]) -> Result<Vec<Filled>, InputError> {
        let mut of_analyses = stable_names::all(self.host, self.report.definitions());
        of_analyses.retain(|metric| names.contains(&metric.spec.name));
        let rows = self.analysed(&of_analyses)?;
        let column = |name: &String| match of_analyses.iter().position(|metric| metric.spec.name == *name) {
            Some(at) => Filled::new(name, Some(of_analyses[at].unit()), rows.iter().map(|row| row[at].clone())),
            None => self.evaluated(name),
        };
        Ok(names.iter().map(column).collect())
    }

    fn evaluated(&self, name: &str) -> Filled {
        let Some(position) = self.question.metrics.iter().position(|metric| metric == name) else {
            return if name == TOTAL_DURATION { total_time(self.answer) } else { launches(name, self.answer) };
        };
        let unit = match self.question.statistics[0] {
            Statistic::PercentOfPeak => Some(Unit::percent()),
            _ => self.report.metric_named(&CounterName::parse(name).base).map(|metric| metric.unit.clone()),
        };
        Filled::new(name, unit, (0..self.answer.group_count()).map(|group| self.answer.cell(position, group)))
    }

    /// For each group, a cell for each metric.
    fn analysed(&self, metrics: &[OfAnalysis]) -> Result<Vec<Vec<Cell>>, InputError> {
        let Some(name) = metrics.first().map(|metric| &metric.spec.name) else { return Ok(Vec::new()) };
        if self.question.statistics != [Statistic::Avg] {
            return Err(InputError::new(format!("{name} has only an average"), "Leave --statistic out."));
        }
        if self.question.group_by == [Key::Kernel] {
            let place = |key: &KeyValue| if let KeyValue::Kernel(place) = key { Some(*place) } else { None };
            return stable_names::values(self.host, self.report, metrics, self.answer.keys[0].iter().map(place));
        }
        let groups = self.answer.group_count();
        if groups > MOST_ANALYSED_GROUPS {
            let cause = format!("{name} can be worked out for {MOST_ANALYSED_GROUPS} groups, and there are {groups}");
            return Err(InputError::new(cause, "Group by kernel alone, or select fewer dispatches, as with -k."));
        }
        let of_group = |report: Result<Report, InputError>| {
            Ok(stable_names::values(self.host, &report?.into(), metrics, [None])?.remove(0))
        };
        self.report.split(&self.question.group_by)?.map(of_group).collect()
    }
}
