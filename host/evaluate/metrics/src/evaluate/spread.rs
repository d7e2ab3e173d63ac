//! How a formula's values spread over dispatches, gathered in a form that merges.

use serde::{Deserialize, Serialize};

use super::quantiles::{Distribution, Quartiles};

/// What is wanted beside the average. Each part costs a visit to every dispatch.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Detail {
    pub extremes: bool,
    pub deviation: bool,
    pub quartiles: bool,
}

impl Detail {
    pub fn is_any(self) -> bool {
        self != Self::default()
    }
}

/// Over the dispatches for which the formula has a value.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Spread {
    pub count: u64,
    pub min: f64,
    pub max: f64,
    /// The sample deviation, if it was wanted and there are two values.
    pub std_dev: Option<f64>,
    pub quartiles: Option<Quartiles>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct SpreadAccumulator {
    count: u64,
    min: f64,
    max: f64,
    mean: f64,
    squared_deviations: f64,
    distribution: Distribution,
}

impl Default for SpreadAccumulator {
    fn default() -> Self {
        let (min, max) = (f64::INFINITY, f64::NEG_INFINITY);
        Self { count: 0, min, max, mean: 0.0, squared_deviations: 0.0, distribution: Distribution::default() }
    }
}

/// In four lanes, so that each comparison need not wait for the one before.
#[inline]
fn extreme(values: &[f64], start: f64, pick: impl Fn(f64, f64) -> f64) -> f64 {
    let (fours, rest) = values.as_chunks::<4>();
    let lanes = fours.iter().fold([start; 4], |lanes, four| std::array::from_fn(|lane| pick(four[lane], lanes[lane])));
    lanes.iter().chain(rest).fold(start, |found, &value| pick(value, found))
}

impl SpreadAccumulator {
    pub(super) fn expecting(dispatches: u64, detail: Detail) -> Self {
        Self { distribution: Distribution::expecting(if detail.quartiles { dispatches } else { 0 }), ..Self::default() }
    }

    /// A NaN is a dispatch without a value.
    #[inline]
    pub fn add_all(&mut self, values: &[f64], detail: Detail) {
        let known = || values.iter().copied().filter(|value| !value.is_nan());
        // A comparison with NaN is false.
        self.min = extreme(values, self.min, |value, min| if value < min { value } else { min });
        self.max = extreme(values, self.max, |value, max| if value > max { value } else { max });
        let count = known().count() as u64;
        match known().next() {
            // Measured from the first value, equal values have a deviation of exactly 0.
            Some(first) if detail.deviation => {
                let mean = first + known().map(|value| value - first).sum::<f64>() / count as f64;
                self.add_moments(count, mean, known().map(|value| (value - mean).powi(2)).sum());
            }
            _ => self.count += count,
        }
        if detail.quartiles {
            self.distribution.add_all(known(), count as usize);
        }
    }

    fn add_moments(&mut self, count: u64, mean: f64, squared_deviations: f64) {
        let (ours, theirs, step) = (self.count as f64, count as f64, mean - self.mean);
        self.squared_deviations += squared_deviations + step * step * ours * theirs / (ours + theirs);
        self.mean += step * (theirs / (ours + theirs));
        self.count += count;
    }

    pub fn merge(&mut self, other: Self) {
        if other.count == 0 {
            return;
        }
        self.add_moments(other.count, other.mean, other.squared_deviations);
        self.min = self.min.min(other.min);
        self.max = self.max.max(other.max);
        self.distribution.merge(other.distribution);
    }

    pub(super) fn is_empty(&self) -> bool {
        self.count == 0
    }

    pub(super) fn compact(&mut self) {
        self.distribution.compact();
    }

    pub fn finish(self, detail: Detail) -> Option<Spread> {
        let Self { count, min, max, .. } = self;
        (count > 0).then(|| Spread {
            count,
            min: min + 0.0,
            max: max + 0.0,
            std_dev: (detail.deviation && count > 1).then(|| (self.squared_deviations / (count - 1) as f64).sqrt()),
            quartiles: detail.quartiles.then(|| self.distribution.quartiles(count, min, max)),
        })
    }
}
