//! What a workload is held to, beside a baseline.

use serde::Serialize;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub enum Movement {
    Increase,
    Decrease,
    Both,
}

/// A change is drift if it passes all that is given here.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Limit {
    /// None: the way that is worse, or both if neither is.
    pub direction: Option<Movement>,
    /// A percentage of the baseline's value.
    pub relative: Option<f64>,
    /// In the unit of what `evaluate` returns.
    pub absolute: Option<f64>,
    /// A change within the noise between dispatches is no drift.
    pub allow_noise: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Threshold {
    /// None: every metric. There is then no limit.
    pub metric: Option<String>,
    /// The baseline's kernels, by place. None: all of them.
    pub kernels: Option<Vec<u32>>,
    /// None: it is not guarded.
    pub limit: Option<Limit>,
}

/// A metric that can explain a change in a kernel's time.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Cause {
    pub metric: String,
    /// The way that it moves when it makes a kernel slower.
    pub slower_on: Movement,
    /// A smaller change, in the metric's unit, explains nothing.
    pub at_least: f64,
}

impl Cause {
    const TIME_PREFIX: &str = "cause.";

    /// The metric of the time that a cause accounts for. The frozen record has no field for it.
    pub fn time_metric(metric: &str) -> String {
        format!("{}{}", Self::TIME_PREFIX, metric.replace('.', "_"))
    }

    pub fn is_time_metric(name: &str) -> bool {
        name.starts_with(Self::TIME_PREFIX)
    }
}

/// Two kernels, by place, that the user says are one.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Rename {
    pub baseline: u32,
    pub kernel: u32,
}
