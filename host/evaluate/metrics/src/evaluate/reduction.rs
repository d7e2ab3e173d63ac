//! A population without its dispatches: the totals and spreads that a scan would find, in a form that merges.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::spread::SpreadAccumulator;

/// Names an input, or a bound formula with all its constants, alike in every process of one release.
pub(super) type Fingerprint = u64;

#[derive(Default, Serialize, Deserialize)]
pub struct Reduction {
    /// Whether each formula's quartiles were kept. Its extremes and deviation always are.
    pub(super) formulas: BTreeMap<Fingerprint, bool>,
    pub(super) strata: BTreeMap<StratumKey, Stratum>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct StratumKey {
    pub(super) kernel: String,
    /// Set where counters took turns within each launch size.
    pub(super) size: Option<[Option<u64>; 3]>,
    pub(super) timed: bool,
    pub(super) counted: bool,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Stratum {
    pub(super) launches: u64,
    pub(super) totals: BTreeMap<Fingerprint, Total>,
    pub(super) spreads: BTreeMap<Fingerprint, SpreadAccumulator>,
}

impl Reduction {
    pub fn merge(&mut self, other: Self) {
        for (formula, quartiles) in other.formulas {
            *self.formulas.entry(formula).or_insert(quartiles) &= quartiles;
        }
        for (key, theirs) in other.strata {
            let ours = self.strata.entry(key).or_default();
            ours.launches += theirs.launches;
            for (input, Total { sum, count }) in theirs.totals {
                let total = ours.totals.entry(input).or_default();
                *total = Total { sum: total.sum + sum, count: total.count + count };
            }
            for (formula, spread) in theirs.spreads {
                let merged = ours.spreads.entry(formula).or_default();
                merged.merge(spread);
                merged.compact();
            }
        }
    }
}

/// An input's sum in one stratum, and how many dispatches hold it.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Total {
    pub sum: f64,
    pub count: u64,
}
