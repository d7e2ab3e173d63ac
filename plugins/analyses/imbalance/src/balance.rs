//! Each GPU's time, against the others'.

use std::collections::BTreeMap;
use std::fmt::{self, Display};

/// One GPU, as one rank used it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    pub rank: Option<u32>,
    pub gpu: Option<u32>,
}

impl Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.rank, self.gpu) {
            (Some(rank), Some(gpu)) => write!(f, "rank {rank}, GPU {gpu}"),
            (Some(rank), None) => write!(f, "rank {rank}"),
            (None, Some(gpu)) => write!(f, "GPU {gpu}"),
            (None, None) => f.write_str("an unknown GPU"),
        }
    }
}

/// Nanoseconds at each place where there are any.
#[derive(Default)]
pub struct Times(pub BTreeMap<Place, f64>);

pub struct Spread {
    pub places: usize,
    pub min: f64,
    /// The lower of two middle values, so that of two GPUs the slower can stand out.
    pub median: f64,
    pub mean: f64,
    pub max: f64,
    pub slowest: Place,
}

impl Spread {
    /// How much longer the slowest takes than it would with the work spread evenly.
    pub fn imbalance_percent(&self) -> f64 {
        (100.0 * (self.max / self.mean - 1.0)).max(0.0)
    }
}

impl Times {
    pub fn slowest_first(&self) -> Vec<(Place, f64)> {
        let mut times: Vec<_> = self.0.iter().map(|(place, time)| (*place, *time)).collect();
        times.sort_by(|a, b| b.1.total_cmp(&a.1));
        times
    }

    pub fn spread(&self) -> Option<Spread> {
        let times = self.slowest_first();
        let (&(slowest, max), places) = (times.first()?, times.len());
        let mean = self.0.values().sum::<f64>() / places as f64;
        Some(Spread { places, min: times[places - 1].1, median: times[places / 2].1, mean, max, slowest })
    }
}
