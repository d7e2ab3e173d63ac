//! Holds one change against one limit.

use rpc_changes::{Change, Pair, Sample};
use rpc_plugin_api::data::MetricInfo;
use rpc_plugin_api::drift::{Limit, Movement};
use rpc_plugin_api::values::{Direction, Value};

pub struct Checked<'a> {
    pub pair: Pair<'a>,
    pub metric: &'a MetricInfo,
    pub limit: Limit,
    pub verdict: Verdict,
}

pub enum Verdict {
    Within(Change),
    /// Over the limit, by no more than the noise could account for.
    Noisy(Change),
    Drift(Change),
    /// The mean time does not show it, but the median does.
    MedianDrift(Change),
    /// The baseline has a value and the new run has none, for this reason.
    Missing(String),
}

impl Verdict {
    pub fn of(limit: Limit, metric: &MetricInfo, was: &Sample, now: &Sample, median: Option<Change>) -> Self {
        let Some(mean) = Change::between(was, now) else {
            let reason =
                if let Value::Missing(missing) = &now.cell.value { &missing.reason } else { "it has no value" };
            return Self::Missing(reason.to_owned());
        };
        let guarded = limit.direction.unwrap_or(match metric.better {
            Some(Direction::Lower) => Movement::Increase,
            Some(Direction::Higher) => Movement::Decrease,
            None => Movement::Both,
        });
        let is_over = |change: Change| {
            change.goes(guarded)
                && limit.relative.is_none_or(|percent| change.exceeds_percent(percent))
                && limit.absolute.is_none_or(|amount| change.exceeds(amount))
        };
        let is_drift = |change: Change| is_over(change) && !(limit.allow_noise && change.is_within_noise());
        match median {
            _ if is_drift(mean) => Self::Drift(mean),
            Some(median) if mean.is_within_noise() && is_over(median) && !median.is_within_noise() => {
                Self::MedianDrift(median)
            }
            _ if is_over(mean) => Self::Noisy(mean),
            _ => Self::Within(mean),
        }
    }

    pub fn fails(&self) -> bool {
        !matches!(self, Self::Within(_) | Self::Noisy(_))
    }
}

#[cfg(test)]
mod tests {
    use rpc_plugin_api::values::Cell;

    use super::*;

    const FIVE_PERCENT: Limit = Limit { direction: None, relative: Some(5.0), absolute: None, allow_noise: true };

    /// From 200 to `now`, with a noise of about 0.7 times `deviation`.
    fn verdict(
        limit: Limit,
        better: Option<Direction>,
        now: f64,
        deviation: f64,
        median: Option<Change>,
    ) -> &'static str {
        let sample = |value| Sample { cell: Cell::number(value), deviation: Some(deviation), count: 30 };
        let metric = MetricInfo { better, ..rpc_changes::duration_info() };
        match Verdict::of(limit, &metric, &sample(200.0), &sample(now), median) {
            Verdict::Within(_) => "within",
            Verdict::Noisy(_) => "noisy",
            Verdict::Drift(_) => "drift",
            Verdict::MedianDrift(_) => "median",
            Verdict::Missing(_) => "missing",
        }
    }

    #[test]
    fn drift_is_past_every_limit_and_in_the_guarded_direction() {
        let verdicts =
            |limit, better| [189.0, 190.0, 200.0, 210.0, 211.0].map(|now| verdict(limit, better, now, 0.0, None));
        let (lower, higher) = (Some(Direction::Lower), Some(Direction::Higher));
        assert_eq!(verdicts(FIVE_PERCENT, lower), ["within", "within", "within", "within", "drift"]);
        assert_eq!(verdicts(FIVE_PERCENT, higher), ["drift", "within", "within", "within", "within"]);
        assert_eq!(verdicts(FIVE_PERCENT, None), ["drift", "within", "within", "within", "drift"]);
        assert_eq!(verdicts(Limit { direction: Some(Movement::Decrease), ..FIVE_PERCENT }, lower)[0], "drift");
        assert_eq!(verdicts(Limit { absolute: Some(11.0), ..FIVE_PERCENT }, None), ["within"; 5]);
        assert_eq!(verdicts(Limit { absolute: Some(1.0), ..FIVE_PERCENT }, None)[3], "within");
        for direction in [Movement::Increase, Movement::Decrease, Movement::Both] {
            assert_eq!(
                verdicts(Limit { direction: Some(direction), relative: None, ..FIVE_PERCENT }, None)[2],
                "within"
            );
        }
    }

    #[test]
    fn noise_excuses_a_change_only_where_it_is_allowed_and_the_median_is_unclear_too() {
        let median = |new, noise| Some(Change { old: 200.0, new, noise: Some(noise) });
        assert_eq!(verdict(FIVE_PERCENT, None, 220.0, 100.0, None), "noisy");
        assert_eq!(verdict(Limit { allow_noise: false, ..FIVE_PERCENT }, None, 220.0, 100.0, None), "drift");
        assert_eq!(verdict(FIVE_PERCENT, None, 220.0, 100.0, median(220.0, 1.0)), "median");
        assert_eq!(verdict(FIVE_PERCENT, None, 220.0, 100.0, median(220.0, 30.0)), "noisy");
        assert_eq!(verdict(FIVE_PERCENT, None, 220.0, 100.0, median(205.0, 1.0)), "noisy");
        assert_eq!(verdict(FIVE_PERCENT, None, 205.0, 1.0, median(220.0, 1.0)), "within");
    }
}
