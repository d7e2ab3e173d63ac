//! A metric's statistics over some dispatches, by the host's rules. Here quartiles are exact however many there are.

use std::collections::BTreeMap;

use super::{Metric, Workload};
use crate::KERNEL_DURATION;
use crate::values::{Cell, Missing, MissingKind, Statistic, UnitKind, Value};

/// Rounding may put a value this far over its limit.
const TOLERANCE: f64 = 1.0 + 1e-9;

type Column<'a> = &'a [Option<f64>];

/// Interpolated linearly between ranks.
pub(super) fn quantile(values: &[f64], fraction: f64) -> Option<f64> {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    let position = fraction * sorted.len().checked_sub(1)? as f64;
    let (low, high) = (sorted[position as usize], sorted[position.ceil() as usize]);
    Some(low + (high - low) * position.fract())
}

/// That of a sample, which needs two values.
pub(super) fn deviation(values: &[f64]) -> Option<f64> {
    let mean = values.iter().sum::<f64>() / values.len() as f64;
    let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
    (values.len() > 1).then(|| (squares / (values.len() - 1) as f64).sqrt())
}

fn undefined(reason: &str) -> Missing {
    Missing { kind: MissingKind::DivisionByZero, reason: reason.into() }
}

/// A metric, with the columns of its inputs.
pub(super) struct Bound<'a> {
    workload: &'a Workload,
    metric: &'a Metric,
    inputs: Result<Vec<Column<'a>>, Missing>,
}

impl<'a> Bound<'a> {
    pub fn new(workload: &'a Workload, metric: &'a Metric) -> Self {
        let column = |name: &String| -> Result<Column<'a>, Missing> {
            if name == KERNEL_DURATION {
                return Ok(workload.dispatches.as_ref().map_or(&[], |all| &all.duration_ns));
            }
            let found = workload.counters.iter().find(|(column, _)| column.counter == *name);
            let absent = || Missing { kind: MissingKind::NotCollected, reason: format!("{name} was not collected") };
            found.map(|(_, values)| values.as_slice()).ok_or_else(absent)
        };
        Self { workload, metric, inputs: metric.inputs.iter().map(column).collect() }
    }

    fn apply(&self, inputs: &[f64]) -> Result<f64, Missing> {
        let unavailable = |reason: &String| Missing { kind: MissingKind::Unavailable, reason: reason.clone() };
        let value = self.metric.formula.as_ref().map_err(unavailable)?(inputs);
        if value.is_finite() { Ok(value) } else { Err(undefined("division by zero")) }
    }

    pub fn of_dispatch(&self, position: usize) -> Option<f64> {
        let inputs = self.inputs.as_ref().ok()?.iter().map(|column| column[position]);
        self.apply(&inputs.collect::<Option<Vec<_>>>()?).ok()
    }

    /// The formula of the inputs' means. Each kernel that holds all inputs weighs as much as it has dispatches.
    fn average(&self, members: &[usize]) -> Result<f64, Missing> {
        let (columns, batch) = (self.inputs.clone()?, self.workload.dispatches.as_ref());
        let reads_duration = self.metric.inputs.iter().any(|name| name == KERNEL_DURATION);
        // Where it reads the duration, a kernel's dispatches without one are set apart, and then left out.
        let mut kernels = BTreeMap::<_, Vec<usize>>::new();
        for &member in members {
            let kernel = batch.map(|all| (all.kernel[member], reads_duration && all.duration_ns[member].is_none()));
            kernels.entry(kernel).or_default().push(member);
        }
        for (name, column) in self.metric.inputs.iter().zip(&columns) {
            kernels.retain(|_, launches| launches.iter().any(|&launch| column[launch].is_some()));
            if kernels.is_empty() {
                let (kind, reason) = match name.as_str() {
                    KERNEL_DURATION => (MissingKind::DurationUnknown, "the duration is unknown".into()),
                    _ => (MissingKind::NotCollected, format!("{name} was not collected for these dispatches")),
                };
                return Err(Missing { kind, reason });
            }
        }
        let mean = |column: &Column| {
            let weighted = kernels.values().map(|launches| {
                let held = launches.iter().filter_map(|&launch| column[launch]);
                held.clone().sum::<f64>() * (launches.len() as f64 / held.count() as f64)
            });
            weighted.sum::<f64>() / kernels.values().map(Vec::len).sum::<usize>() as f64
        };
        self.apply(&columns.iter().map(mean).collect::<Vec<_>>())
    }

    /// Where some of `members` have counters, those that were only timed are left out.
    pub fn cells(&self, members: &[usize], statistics: &[Statistic]) -> Vec<Cell> {
        let is_counted = |&member: &usize| self.workload.counters.iter().any(|(_, values)| values[member].is_some());
        let any_counted = members.iter().any(is_counted);
        let members: Vec<usize> = members.iter().copied().filter(|it| is_counted(it) == any_counted).collect();
        let average = self.average(&members);
        let values: Vec<f64> = members.iter().filter_map(|&member| self.of_dispatch(member)).collect();
        let of_values = |value: Option<f64>| match value {
            Some(value) => Ok(value),
            None if values.is_empty() => average.clone().and(Err(undefined("no one dispatch has a value for it"))),
            None => Err(undefined("a deviation needs two dispatches")),
        };
        let checked = |value: f64| Cell { flag: self.impossibility(value), ..Cell::number(value) };
        let at = |fraction| of_values(quantile(&values, fraction)).map(checked);
        let cell = |statistic: &Statistic| match (statistic, self.metric.peak) {
            (Statistic::Peak | Statistic::PercentOfPeak, None) => Ok(Cell::blank()),
            (Statistic::Peak, Some(peak)) => Ok(Cell::number(peak)),
            (Statistic::PercentOfPeak, Some(0.0)) => average.clone().and(Err(undefined("the peak is 0"))),
            (Statistic::PercentOfPeak, Some(peak)) => {
                average.clone().map(|value| Cell { value: Value::Number(100.0 * value / peak), ..checked(value) })
            }
            (Statistic::StdDev, _) => of_values(deviation(&values)).map(Cell::number),
            (Statistic::Avg, _) => average.clone().map(checked),
            (Statistic::Min, _) => at(0.0),
            (Statistic::Q1, _) => at(0.25),
            (Statistic::Median, _) => at(0.5),
            (Statistic::Q3, _) => at(0.75),
            (Statistic::Max, _) => at(1.0),
        };
        statistics.iter().map(|it| cell(it).unwrap_or_else(|missing| Value::Missing(missing).into())).collect()
    }

    fn impossibility(&self, value: f64) -> Option<String> {
        let fault = match self.metric.peak {
            _ if value < 0.0 => return Some("below 0: its counters disagree".into()),
            _ if self.metric.info.unit.kind == UnitKind::Percent && value > 100.0 * TOLERANCE => "above 100%",
            Some(peak) if value > peak * TOLERANCE => "above its peak",
            _ => return None,
        };
        Some(format!("{fault}: its counters or the machine's facts disagree"))
    }
}
