//! The difference between two means, and how much of it the noise between dispatches could account for.

use rpc_plugin_api::drift::Movement;
use rpc_plugin_api::values::Cell;

/// Two values nearer than this share differ only by rounding.
const ROUNDING: f64 = 1e-9;

/// A value of one kernel in one run.
#[derive(Debug, Clone, PartialEq)]
pub struct Sample {
    pub cell: Cell,
    /// The standard deviation between dispatches.
    pub deviation: Option<f64>,
    pub count: u64,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Change {
    pub old: f64,
    pub new: f64,
    /// Without any real change, 99 differences in 100 are smaller than this. None: neither side has a deviation.
    pub noise: Option<f64>,
}

impl Change {
    /// A side whose deviation is unknown is taken to be as noisy as the other.
    pub fn between(old: &Sample, new: &Sample) -> Option<Self> {
        let own = |sample: &Sample| sample.deviation.filter(|_| sample.count > 1);
        let variance = |sample, other| Some(own(sample).or(own(other))?.powi(2) / sample.count.max(1) as f64);
        let freedom: u64 = [old, new].iter().filter(|it| own(it).is_some()).map(|it| it.count - 1).sum();
        let noise = variance(old, new).zip(variance(new, old)).map(|(a, b)| student_99(freedom) * (a + b).sqrt());
        Some(Self { old: old.cell.as_number()?, new: new.cell.as_number()?, noise })
    }

    pub fn absolute(self) -> f64 {
        let difference = self.new - self.old;
        if difference.abs() <= ROUNDING * self.old.abs() { 0.0 } else { difference }
    }

    /// None for a change from 0.
    pub fn percent(self) -> Option<f64> {
        if self.absolute() == 0.0 {
            Some(0.0)
        } else {
            (self.old != 0.0).then(|| 100.0 * self.absolute() / self.old.abs())
        }
    }

    pub fn exceeds_percent(self, percent: f64) -> bool {
        self.exceeds(percent / 100.0 * self.old.abs())
    }

    pub fn exceeds(self, amount: f64) -> bool {
        self.absolute().abs() > amount * (1.0 + ROUNDING)
    }

    pub fn is_within_noise(self) -> bool {
        !self.exceeds(self.noise.unwrap_or(0.0))
    }

    pub fn goes(self, way: Movement) -> bool {
        match way {
            Movement::Increase => self.absolute() > 0.0,
            Movement::Decrease => self.absolute() < 0.0,
            Movement::Both => self.absolute() != 0.0,
        }
    }
}

/// The two-sided 99% point of Student's t: tabulated, and from 5 degrees of freedom by Fisher's expansion.
fn student_99(freedom: u64) -> f64 {
    match freedom {
        0 | 1 => 63.657,
        2 => 9.925,
        3 => 5.841,
        4 => 4.604,
        _ => [12.1, 12.14, 8.835, 4.917, 2.576].iter().fold(0.0, |sum, term| sum / freedom as f64 + term),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sample(value: f64, deviation: Option<f64>, count: u64) -> Sample {
        Sample { cell: Cell::number(value), deviation, count }
    }

    #[test]
    fn the_critical_values_are_those_of_the_published_table() {
        for (freedom, published) in
            [(1, 63.657), (2, 9.925), (3, 5.841), (4, 4.604), (5, 4.032), (10, 3.169), (30, 2.750), (120, 2.617)]
        {
            assert!((student_99(freedom) - published).abs() < 0.005, "{freedom}: {}", student_99(freedom));
        }
    }

    #[test]
    fn the_noise_is_the_critical_value_times_the_standard_error() {
        let change = Change::between(&sample(100.0, Some(12.0), 16), &sample(110.0, Some(16.0), 16)).unwrap();
        assert!((change.noise.unwrap() - 2.750 * 5.0).abs() < 0.01);
        assert!(change.is_within_noise());
    }

    #[test]
    fn single_dispatches_have_no_noise_to_hide_in() {
        let change = Change::between(&sample(100.0, Some(0.0), 1), &sample(101.0, Some(0.0), 1)).unwrap();
        assert_eq!((change.noise, change.is_within_noise()), (None, false));
    }

    #[test]
    fn a_percentage_is_of_the_old_size_and_rounding_is_no_change() {
        let percent = |old, new| Change { old, new, noise: None }.percent();
        assert_eq!([percent(50.0, 60.0), percent(-50.0, -60.0)], [Some(20.0), Some(-20.0)]);
        assert_eq!([percent(1e12, 1e12 + 1.0), percent(0.0, 0.0)], [Some(0.0); 2]);
    }

    #[test]
    fn a_change_from_zero_has_no_percentage_and_exceeds_any() {
        let change = Change { old: 0.0, new: 4.0, noise: None };
        assert_eq!((change.percent(), change.exceeds_percent(1e6)), (None, true));
    }
}
