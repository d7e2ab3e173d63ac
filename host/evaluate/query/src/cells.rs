//! From metrics to cells: binding, normalisation, statistics, and flags on impossible values.

use std::borrow::Cow;
use std::sync::Arc;

use rpc_metrics::formula::{Binary, Expr};
use rpc_metrics::{Bound, Definitions, Detail, Evaluator, Input, Metric, Population, Quantity, Spread, Summary};
use rpc_model::InputError;
use rpc_model::values::{Cell, Missing, MissingKind, Statistic, UnitKind, Value};

use crate::Presentation;

/// Rounding may put a value this far over its limit.
const TOLERANCE: f64 = 1.0 + 1e-9;

#[derive(Clone, Copy)]
pub struct Wanted<'a> {
    pub metric: &'a Metric,
    pub index: Option<u32>,
    pub statistics: &'a [Statistic],
}

/// A metric, bound to the workload and ready to be summarised.
#[derive(Clone)]
pub struct Prepared {
    pub metric: Arc<Metric>,
    pub index: Option<u32>,
    pub statistics: Vec<Statistic>,
    /// What it is divided by, if it is a normalised metric.
    pub normalization: Option<String>,
    value: Result<Bound, Missing>,
    peak: Option<Bound>,
    pub scale: f64,
}

/// One metric's cells for one group of dispatches.
#[derive(Clone)]
pub struct Cells {
    /// One for each statistic.
    pub cells: Vec<Cell>,
    /// Quartiles come from a sketch.
    pub estimated: bool,
}

/// `formula` as the user sees it: divided by the normaliser, if the metric is normalised.
pub fn shown_formula<'a>(metric: &Metric, formula: &'a Expr, divisor: Option<&Expr>) -> Cow<'a, Expr> {
    match divisor.filter(|_| metric.normalized) {
        Some(divisor) => Cow::Owned(Expr::Binary(Binary::Divide, formula.clone().into(), divisor.clone().into())),
        None => Cow::Borrowed(formula),
    }
}

pub fn prepare<'a>(
    evaluator: &mut Evaluator,
    definitions: &Definitions,
    presentation: &Presentation,
    wanted: impl IntoIterator<Item = Wanted<'a>>,
) -> Result<Vec<Prepared>, InputError> {
    let divisor = definitions.normalizer(&presentation.normalization)?;
    let mut shared: rustc_hash::FxHashMap<&str, Arc<Metric>> = Default::default();
    let prepare_one = |Wanted { metric, index, statistics }: Wanted<'a>| {
        let mut bind = |formula| evaluator.bind(Quantity { formula: &shown_formula(metric, formula, divisor), index });
        let unavailable = |reason: &String| Missing { kind: MissingKind::Unavailable, reason: reason.clone() };
        Prepared {
            value: metric.value.as_ref().map(&mut bind).map_err(unavailable),
            // The peak is bound even where it is not shown, since a value above it is flagged.
            peak: metric.peak.as_ref().map(bind),
            metric: shared.entry(&metric.name).or_insert_with(|| Arc::new(metric.clone())).clone(),
            index,
            statistics: statistics.to_vec(),
            normalization: metric.normalized.then(|| presentation.normalization.clone()),
            scale: presentation.scale_of(metric),
        }
    };
    Ok(wanted.into_iter().map(prepare_one).collect())
}

/// For each group, the cells of each prepared metric.
pub fn evaluate<'a>(
    evaluator: &Evaluator,
    population: &mut Population,
    groups: &[Vec<u32>],
    prepared: impl Iterator<Item = &'a Prepared> + Clone,
) -> Result<Vec<Vec<Cells>>, InputError> {
    let formulas = prepared.clone().flat_map(|item| {
        let value = item.value.iter().map(|value| (value, item.detail()));
        value.chain(item.peak.iter().map(|peak| (peak, Detail::default())))
    });
    let summaries = evaluator.summarize(population, groups, &formulas.collect::<Vec<_>>())?;
    let cells_of_group = |summaries: Vec<Summary>| {
        let mut summaries = summaries.into_iter();
        let mut next = |_: &Bound| summaries.next().expect("each formula has a summary");
        let cells_of = |item: &Prepared| {
            let unavailable = |missing: &Missing| Summary { average: Err(missing.clone()), spread: None };
            let value = item.value.as_ref().map_or_else(unavailable, &mut next);
            item.cells(&value, item.peak.as_ref().map(&mut next).as_ref())
        };
        prepared.clone().map(cells_of).collect()
    };
    Ok(summaries.into_iter().map(cells_of_group).collect())
}

impl Prepared {
    pub fn bound(&self) -> Option<&Bound> {
        self.value.as_ref().ok()
    }

    pub fn inputs(&self) -> impl Iterator<Item = Input> {
        self.value.iter().chain(&self.peak).flat_map(Bound::inputs).copied()
    }

    /// Whether it is N/A for any dispatches, and its peak is a constant.
    pub fn is_same_for_all(&self, evaluator: &Evaluator) -> bool {
        self.bound().is_none_or(|bound| evaluator.always_missing(bound).is_some()) && self.inputs().next().is_none()
    }

    /// Whether a scan keeps its values, to find their quartiles.
    pub fn keeps_values(&self) -> bool {
        self.detail().quartiles && self.bound().is_some_and(|bound| !bound.inputs().is_empty())
    }

    pub fn detail(&self) -> Detail {
        let any = |wanted: &[Statistic]| self.statistics.iter().any(|statistic| wanted.contains(statistic));
        Detail {
            extremes: any(&[Statistic::Min, Statistic::Max]),
            deviation: any(&[Statistic::StdDev]),
            quartiles: any(&[Statistic::Q1, Statistic::Median, Statistic::Q3]),
        }
    }

    fn cells(&self, value: &Summary, peak: Option<&Summary>) -> Cells {
        let average = |summary: &Summary| summary.average.clone().map(|outcome| outcome.value);
        let limit = peak.and_then(|peak| average(peak).ok());
        let of_spread = |pick: fn(&Spread) -> Option<f64>| match &value.spread {
            Some(spread) => pick(spread).ok_or_else(|| undefined("a deviation needs two dispatches")),
            None => average(value).and_then(|_| Err(undefined("no one dispatch has a value for it"))),
        };
        let floored = value.average.as_ref().is_ok_and(|outcome| outcome.floored);
        let cell = |statistic: &Statistic| {
            let measured = match (statistic, peak) {
                (Statistic::Peak | Statistic::PercentOfPeak, None) => return Cell::blank(),
                (Statistic::Peak, Some(peak)) => return self.scaled(average(peak), None),
                (Statistic::PercentOfPeak, Some(peak)) => return self.percent_of_peak(average(value), average(peak)),
                (Statistic::StdDev, _) => return self.scaled(of_spread(|spread| spread.std_dev), None),
                (Statistic::Avg, _) => average(value),
                (Statistic::Min, _) => of_spread(|spread| Some(spread.min)),
                (Statistic::Max, _) => of_spread(|spread| Some(spread.max)),
                (Statistic::Q1, _) => of_spread(|spread| Some(spread.quartiles?.q1)),
                (Statistic::Median, _) => of_spread(|spread| Some(spread.quartiles?.median)),
                (Statistic::Q3, _) => of_spread(|spread| Some(spread.quartiles?.q3)),
            };
            let floor = (floored && *statistic == Statistic::Avg)
                .then(|| "a negative difference of counters was taken as 0".into());
            let flag = measured.as_ref().ok().and_then(|&measured| self.impossibility(measured, limit)).or(floor);
            self.scaled(measured, flag)
        };
        let estimated = value.spread.and_then(|spread| spread.quartiles).is_some_and(|quartiles| !quartiles.exact);
        Cells { cells: self.statistics.iter().map(cell).collect(), estimated }
    }

    fn scaled(&self, value: Result<f64, Missing>, flag: Option<String>) -> Cell {
        value.map_or_else(
            |missing| Value::Missing(missing).into(),
            |value| Cell { flag, ..Cell::number(value / self.scale) },
        )
    }

    fn percent_of_peak(&self, value: Result<f64, Missing>, peak: Result<f64, Missing>) -> Cell {
        match (value, peak) {
            (Ok(value), Ok(peak)) if peak != 0.0 => {
                Cell { flag: self.impossibility(value, Some(peak)), ..Cell::number(100.0 * value / peak) }
            }
            (Ok(_), Ok(_)) => Value::Missing(undefined("the peak is 0")).into(),
            (Err(missing), _) | (_, Err(missing)) => Value::Missing(missing).into(),
        }
    }

    fn impossibility(&self, value: f64, peak: Option<f64>) -> Option<String> {
        let fault = match peak {
            _ if value < 0.0 => return Some("below 0: its counters disagree".to_owned()),
            _ if self.metric.unit.kind == UnitKind::Percent && value > 100.0 * TOLERANCE => "above 100%",
            Some(peak) if value > peak * TOLERANCE => "above its peak",
            _ => return None,
        };
        Some(format!(
            "{fault}: {}",
            self.metric.excess.as_deref().unwrap_or("its counters or the machine's facts disagree")
        ))
    }
}

fn undefined(reason: &str) -> Missing {
    Missing { kind: MissingKind::DivisionByZero, reason: reason.to_owned() }
}
