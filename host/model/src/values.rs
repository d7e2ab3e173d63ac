//! Numbers, their units, and the reasons for their absence.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum MissingKind {
    NotCollected,
    DivisionByZero,
    ClockUnknown,
    DurationUnknown,
    /// A fact of the machine, or a property of the launch, was not recorded.
    FactUnknown,
    /// The hardware cannot measure it, or the pack does not define it.
    Unavailable,
    /// Only `reason` tells, as with too few samples.
    Other,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Missing {
    pub kind: MissingKind,
    /// The reason in words, such as "TCC_HIT was not collected".
    pub reason: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Value {
    /// Always finite.
    Number(f64),
    /// A count or an identifier, shown without decimals.
    Integer(i64),
    Text(String),
    Missing(Missing),
    /// Nothing belongs here, as under Peak for a metric without one.
    Blank,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Cell {
    pub value: Value,
    /// Why the value is not to be taken at face value.
    pub flag: Option<String>,
}

/// `other` is known by its label alone, such as joules.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum UnitKind {
    Percent,
    Time,
    Cycles,
    Bytes,
    Bandwidth,
    Rate,
    Frequency,
    Count,
    Ratio,
    Other,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Unit {
    pub kind: UnitKind,
    pub label: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Direction {
    Higher,
    Lower,
}

/// What is reported of a metric over a set of dispatches.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Statistic {
    Avg,
    Min,
    Q1,
    Median,
    Q3,
    Max,
    StdDev,
    Peak,
    PercentOfPeak,
}

impl Value {
    pub fn as_number(&self) -> Option<f64> {
        match self {
            Value::Number(number) => Some(*number),
            Value::Integer(integer) => Some(*integer as f64),
            _ => None,
        }
    }
}

impl From<Value> for Cell {
    fn from(value: Value) -> Self {
        Self { value, flag: None }
    }
}

impl Cell {
    /// A number, or N/A if a division made it infinite or NaN.
    pub fn number(number: f64) -> Self {
        if number.is_finite() {
            Value::Number(number).into()
        } else {
            Self::missing(MissingKind::DivisionByZero, "division by zero")
        }
    }

    pub fn count(count: u64) -> Self {
        i64::try_from(count).map_or(Value::Number(count as f64), Value::Integer).into()
    }

    pub fn text(text: impl Into<String>) -> Self {
        Value::Text(text.into()).into()
    }

    pub fn missing(kind: MissingKind, reason: impl Into<String>) -> Self {
        Value::Missing(Missing { kind, reason: reason.into() }).into()
    }

    pub fn blank() -> Self {
        Value::Blank.into()
    }

    pub fn as_number(&self) -> Option<f64> {
        self.value.as_number()
    }
}

impl Unit {
    pub fn new(kind: UnitKind, label: impl Into<String>) -> Self {
        Self { kind, label: label.into() }
    }

    pub fn percent() -> Self {
        Self::new(UnitKind::Percent, "Percent")
    }
}
