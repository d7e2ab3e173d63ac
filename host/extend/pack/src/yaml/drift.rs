//! Thresholds, as a pack and a user's file give them, and the causes of a change in time.

use rpc_model::pack::Pack;
use rpc_model::pack::drift::{Cause, Limit, Movement, Threshold};
use rpc_model::{InputError, PackFault};
use serde::Deserialize;

use super::advice::{carrier, declare_unit};
use super::{Entries, Origin};

const FORMAT_HELP: &str = "See docs/guide/compare.md for the format.";

#[derive(Deserialize, Clone, Copy)]
#[serde(remote = "Movement", rename_all = "snake_case")]
enum MovementWord {
    Increase,
    Decrease,
    Both,
}

#[derive(Deserialize, Clone, Copy)]
struct Way(#[serde(with = "MovementWord")] Movement);

/// The file that `rpc check --thresholds` takes.
#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ThresholdsFile {
    /// The pack's thresholds come before these.
    pub defaults: bool,
    pub thresholds: Vec<ThresholdEntry>,
}

impl Default for ThresholdsFile {
    fn default() -> Self {
        Self { defaults: true, thresholds: Vec::new() }
    }
}

impl ThresholdsFile {
    pub fn parse(text: &str) -> Result<Self, InputError> {
        let file: Self =
            super::deserialize(&super::syntax::normalized(text), FORMAT_HELP).map_err(PackFault::into_error)?;
        if file.thresholds.is_empty() {
            return Err(InputError::new("it holds no `thresholds`", FORMAT_HELP));
        }
        Ok(file)
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ThresholdEntry {
    pub arch: Option<String>,
    /// A kernel's name, or a regular expression.
    pub kernel: Option<String>,
    metric: Option<String>,
    relative: Option<Percent>,
    absolute: Option<f64>,
    direction: Option<Way>,
    allow_noise: Option<bool>,
    #[serde(default)]
    ignore: bool,
}

/// `5` or `5%`.
#[derive(Deserialize, Clone, Copy)]
#[serde(try_from = "String")]
pub(super) struct Percent(pub f64);

impl TryFrom<String> for Percent {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.trim_end_matches('%').trim().parse().map(Self).map_err(|_| "it is no percentage, such as 5")
    }
}

impl ThresholdEntry {
    /// The threshold, for every kernel.
    pub fn checked(&self) -> Result<Threshold, InputError> {
        let (relative, absolute) = (self.relative.map(|percent| percent.0), self.absolute);
        let has_limit = relative.is_some() || absolute.is_some();
        let fault = match (self.ignore, &self.metric) {
            (true, _) if has_limit => "it has both `ignore` and a limit",
            (true, None) if self.kernel.is_none() => "it ignores everything",
            (false, None) => "it has no `metric`",
            (false, _) if !has_limit => "it has neither `relative` nor `absolute`",
            _ if relative.iter().chain(&absolute).any(|limit| !limit.is_finite() || *limit < 0.0) => {
                "a limit is negative or not finite; `direction` gives its sign"
            }
            _ => {
                let (direction, allow_noise) = (self.direction.map(|way| way.0), self.allow_noise.unwrap_or(true));
                let limit = has_limit.then_some(Limit { direction, relative, absolute, allow_noise });
                return Ok(Threshold { metric: self.metric.clone(), kernels: None, limit });
            }
        };
        Err(InputError::new(fault, FORMAT_HELP))
    }

    pub(super) fn of_pack(&self) -> Result<Threshold, InputError> {
        if self.arch.is_some() || self.kernel.is_some() {
            return Err(InputError::new("a pack's threshold has an `arch` or a `kernel`", "Remove it."));
        }
        self.checked()
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CauseEntry {
    slower_on: Way,
    #[serde(default)]
    at_least: f64,
    time: Option<String>,
}

/// A cause's `time` becomes a metric.
pub fn add_causes(pack: &mut Pack, entries: Entries<CauseEntry>, origin: &Origin) {
    for (metric, entry) in entries.map(|metric, entry| (metric, entry)) {
        if let Some(formula) = entry.time {
            let about = "The nanoseconds that this cause can account for.";
            let (name, title) = (Cause::time_metric(&metric), format!("Time of {metric}"));
            declare_unit(pack);
            pack.metrics.push(carrier(name, title, about, origin.formula(formula)));
        }
        pack.causes.push(Cause { metric, slower_on: entry.slower_on.0, at_least: entry.at_least });
    }
}
