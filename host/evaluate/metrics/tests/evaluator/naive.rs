//! `docs/reference/numbers.md`, written out one dispatch at a time, sharing no arithmetic with the real evaluator.

use std::collections::{BTreeMap, BTreeSet};

use rpc_metrics::formula::{Binary, Expr, Unary};

pub const COUNTERS: [&str; 3] = ["A", "B", "C"];

#[derive(Debug, Clone)]
pub struct Row {
    pub kernel: u32,
    pub duration: Option<f64>,
    pub counters: [Option<f64>; 3],
}

impl Row {
    pub fn is_counted(&self) -> bool {
        self.counters.iter().any(Option::is_some)
    }

    fn read(&self, input: &Expr) -> Option<f64> {
        match input {
            Expr::Counter { name, .. } => self.counters[COUNTERS.iter().position(|known| known == name).unwrap()],
            _ => self.duration,
        }
    }
}

fn evaluate(expr: &Expr, read: &dyn Fn(&Expr) -> Option<f64>) -> Option<f64> {
    let truth = |holds: bool| if holds { 1.0 } else { 0.0 };
    Some(match expr {
        Expr::Number(number) => *number,
        Expr::If(parts) => evaluate(&parts[if evaluate(&parts[0], read)? == 0.0 { 2 } else { 1 }], read)?,
        Expr::Unary(function, operand) => match (function, evaluate(operand, read)?) {
            (Unary::Negate, x) => -x,
            (Unary::Abs, x) => x.abs(),
            (Unary::Floor, x) => x.floor(),
            (Unary::Ceil, x) => x.ceil(),
            (Unary::Round, x) => x.round(),
            (Unary::NonNegative, x) => x.max(0.0),
        },
        Expr::Binary(operator, left, right) => match (operator, evaluate(left, read)?, evaluate(right, read)?) {
            (Binary::Divide | Binary::Modulo, _, 0.0) => return None,
            (Binary::Add, a, b) => a + b,
            (Binary::Subtract, a, b) => a - b,
            (Binary::Multiply, a, b) => a * b,
            (Binary::Divide, a, b) => a / b,
            (Binary::Modulo, a, b) => a % b,
            (Binary::Min, a, b) => a.min(b),
            (Binary::Max, a, b) => a.max(b),
            (Binary::Less, a, b) => truth(a < b),
            (Binary::LessOrEqual, a, b) => truth(a <= b),
            (Binary::Greater, a, b) => truth(a > b),
            (Binary::GreaterOrEqual, a, b) => truth(a >= b),
            (Binary::Equal, a, b) => truth(a == b),
            (Binary::NotEqual, a, b) => truth(a != b),
            (Binary::And, a, b) => truth(a != 0.0 && b != 0.0),
            (Binary::Or, a, b) => truth(a != 0.0 || b != 0.0),
        },
        input => read(input)?,
    })
}

fn inputs(expr: &Expr) -> Vec<&Expr> {
    match expr {
        Expr::Counter { .. } | Expr::Dispatch(_) => vec![expr],
        _ => expr.children().into_iter().flat_map(inputs).collect(),
    }
}

/// The kernels' dispatches that hold counters; all of them if none does.
pub fn members(rows: &[Row], kernels: &[u32]) -> Vec<Row> {
    let mut members: Vec<_> = rows.iter().filter(|row| kernels.contains(&row.kernel)).cloned().collect();
    if members.iter().any(Row::is_counted) {
        members.retain(Row::is_counted);
    }
    members
}

fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let values: Vec<_> = values.collect();
    (!values.is_empty()).then(|| values.iter().sum::<f64>() / values.len() as f64)
}

/// Each dispatch stands for the mean of each input over its kernel; where the duration is read, over those that
/// are timed. It is left out if they lack an input.
pub fn average(expr: &Expr, rows: &[Row]) -> Option<f64> {
    let reads_duration = inputs(expr).iter().any(|input| matches!(input, Expr::Dispatch(_)));
    let kind = |row: &Row| (row.kernel, reads_duration && row.duration.is_some());
    let kinds: BTreeSet<_> = rows.iter().map(kind).collect();
    let mean_of =
        |like, input: &Expr| mean(rows.iter().filter(|row| kind(row) == like).filter_map(|row| row.read(input)));
    let complete: Vec<_> =
        kinds.into_iter().filter(|&like| inputs(expr).iter().all(|input| mean_of(like, input).is_some())).collect();
    evaluate(expr, &|input| {
        let means: BTreeMap<_, _> = complete.iter().map(|&like| (like, mean_of(like, input))).collect();
        mean(rows.iter().filter_map(|row| *means.get(&kind(row))?))
    })
}

pub fn sorted_values(expr: &Expr, rows: &[Row]) -> Vec<f64> {
    let mut values: Vec<_> = rows.iter().filter_map(|row| evaluate(expr, &|input| row.read(input))).collect();
    values.sort_by(f64::total_cmp);
    values
}

pub fn quantile(sorted: &[f64], fraction: f64) -> Option<f64> {
    let position = fraction * sorted.len().checked_sub(1)? as f64;
    let (low, high) = (sorted[position.floor() as usize], sorted[position.ceil() as usize]);
    Some(low + (high - low) * position.fract())
}

pub fn deviation(values: &[f64]) -> Option<f64> {
    let mean = mean(values.iter().copied()).filter(|_| values.len() > 1)?;
    Some((values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / (values.len() - 1) as f64).sqrt())
}
