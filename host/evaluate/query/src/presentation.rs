//! How the user wants values shown.

use std::str::FromStr;

use rpc_metrics::{Metric, PER_KERNEL};
use rpc_model::values::{Unit, UnitKind};

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct TimeUnit {
    label: &'static str,
    pub nanoseconds: f64,
}

impl TimeUnit {
    const ALL: [Self; 4] = [
        Self { label: "ns", nanoseconds: 1.0 },
        Self { label: "us", nanoseconds: 1e3 },
        Self { label: "ms", nanoseconds: 1e6 },
        Self { label: "s", nanoseconds: 1e9 },
    ];

    pub fn unit(self) -> Unit {
        Unit::new(UnitKind::Time, self.label)
    }
}

impl Default for TimeUnit {
    fn default() -> Self {
        Self::ALL[0]
    }
}

impl FromStr for TimeUnit {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Self::ALL.into_iter().find(|unit| unit.label == text).ok_or("use s, ms, us or ns")
    }
}

/// The default is what analyses get: nanoseconds, and counts per dispatch.
#[derive(Debug, Clone)]
pub struct Presentation {
    pub normalization: String,
    pub time_unit: TimeUnit,
    /// How many rows the kernel ranking and the dispatch list have; none shows all.
    pub top_count: Option<usize>,
    /// Tables lack the rows that were not collected, and those of single channels unless they were asked for.
    pub compact: bool,
}

impl Default for Presentation {
    fn default() -> Self {
        Self {
            normalization: PER_KERNEL.to_owned(),
            time_unit: TimeUnit::default(),
            top_count: Some(10),
            compact: false,
        }
    }
}

impl Presentation {
    /// `per wave`, for `per_wave`.
    pub(crate) fn normalization_label(&self) -> String {
        self.normalization.replace('_', " ")
    }

    pub(crate) fn unit_of(&self, metric: &Metric) -> Unit {
        let mut unit = if metric.unit.kind == UnitKind::Time { self.time_unit.unit() } else { metric.unit.clone() };
        if metric.normalized {
            unit.label = format!("{} {}", unit.label, self.normalization_label());
        }
        unit
    }

    /// What a formula's value is divided by to be in [`Self::unit_of`].
    pub(crate) fn scale_of(&self, metric: &Metric) -> f64 {
        if metric.unit.kind == UnitKind::Time { self.time_unit.nanoseconds } else { 1.0 }
    }
}
