//! Quartiles: exact for a few thousand values, and from a mergeable sketch beyond.

use serde::{Deserialize, Serialize};

/// Up to this many dispatches, quartiles are exact.
pub const EXACT_QUARTILES_UP_TO: usize = 4096;

/// A reduction holds a distribution for each metric and kernel, so it gives up exactness sooner.
const EXACT_IN_A_REDUCTION_UP_TO: usize = 32;

/// A sketch keeps this many bits of a value's mantissa.
const KEPT_BITS: u32 = 7;
const DROPPED_BITS: u32 = 52 - KEPT_BITS;

/// The largest relative error of a quartile that comes from a sketch: half a bucket.
pub const SKETCH_ERROR: f64 = 0.5 / (1 << KEPT_BITS) as f64;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Quartiles {
    pub q1: f64,
    pub median: f64,
    pub q3: f64,
    pub exact: bool,
}

/// The quantile of values in any order, interpolated linearly between ranks. `values` is not empty.
pub fn quantile(values: &mut [f64], fraction: f64) -> f64 {
    // After the first selection, the next rank is the least of what follows it.
    let mut ordered = 0;
    interpolate(values.len() as u64, fraction, |rank| {
        let value = *values[ordered..].select_nth_unstable_by(rank as usize - ordered, f64::total_cmp).1;
        ordered = rank as usize + 1;
        value
    })
}

fn interpolate(count: u64, fraction: f64, mut value_at: impl FnMut(u64) -> f64) -> f64 {
    let position = fraction * (count - 1) as f64;
    let low = value_at(position as u64);
    if position.fract() == 0.0 { low } else { low + (value_at(position as u64 + 1) - low) * position.fract() }
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Distribution {
    /// The values, until there are too many.
    values: Vec<f64>,
    sketch: Option<Box<Sketch>>,
}

impl Distribution {
    /// One that would soon outgrow its values never keeps them.
    pub fn expecting(count: u64) -> Self {
        Self { values: Vec::new(), sketch: (count > EXACT_QUARTILES_UP_TO as u64).then(Box::default) }
    }

    #[inline]
    pub fn add_all(&mut self, values: impl Iterator<Item = f64>, count: usize) {
        if self.sketch.is_none() && self.values.len() + count <= EXACT_QUARTILES_UP_TO {
            self.values.extend(values);
        } else {
            self.sketch().add_all(values);
        }
    }

    fn sketch(&mut self) -> &mut Sketch {
        let sketch = self.sketch.get_or_insert_default();
        sketch.add_all(std::mem::take(&mut self.values).into_iter());
        sketch
    }

    pub fn compact(&mut self) {
        if self.values.len() > EXACT_IN_A_REDUCTION_UP_TO {
            self.sketch();
        }
    }

    pub fn merge(&mut self, other: Self) {
        self.add_all(other.values.iter().copied(), other.values.len());
        if let Some(other) = other.sketch {
            self.sketch().merge(&other);
        }
    }

    /// `min` and `max` are the exact extremes, which bound an estimate.
    pub fn quartiles(mut self, count: u64, min: f64, max: f64) -> Quartiles {
        let [q1, median, q3] = [0.25, 0.5, 0.75].map(|fraction| match &self.sketch {
            Some(sketch) => interpolate(count, fraction, |rank| sketch.value_at(rank).clamp(min, max)),
            None => quantile(&mut self.values, fraction),
        });
        Quartiles { q1, median, q3, exact: self.sketch.is_none() || min == max }
    }
}

/// A histogram whose buckets are a float's leading bits, so that adding a value needs no logarithm.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
struct Sketch {
    negative: Buckets,
    zeros: u64,
    positive: Buckets,
}

impl Sketch {
    #[inline]
    fn add_all(&mut self, values: impl Iterator<Item = f64>) {
        let mut zeros = 0;
        for value in values {
            let bucket = (value.abs().to_bits() >> DROPPED_BITS) as usize;
            match value {
                0.0 => zeros += 1,
                0.0.. => self.positive.add(bucket, 1),
                _ => self.negative.add(bucket, 1),
            }
        }
        self.zeros += zeros;
    }

    fn merge(&mut self, other: &Self) {
        self.zeros += other.zeros;
        for (ours, theirs) in [(&mut self.negative, &other.negative), (&mut self.positive, &other.positive)] {
            theirs.occupied().for_each(|(bucket, count)| ours.add(bucket, count));
        }
    }

    fn value_at(&self, rank: u64) -> f64 {
        let middle = |bucket: usize| f64::from_bits((bucket as u64) << DROPPED_BITS | 1 << (DROPPED_BITS - 1));
        let negative = self.negative.occupied().rev().map(|(bucket, count)| (-middle(bucket), count));
        let positive = self.positive.occupied().map(|(bucket, count)| (middle(bucket), count));
        let mut passed = 0;
        let mut ascending = negative.chain([(0.0, self.zeros)]).chain(positive);
        let holds_rank = |(_, count): &(f64, u64)| {
            passed += count;
            passed > rank
        };
        ascending.find(holds_rank).expect("the rank is below the count").0
    }
}

/// Counts for the buckets from `first` on.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
struct Buckets {
    first: usize,
    counts: Vec<u64>,
}

impl Buckets {
    #[inline]
    fn add(&mut self, bucket: usize, count: u64) {
        if bucket.wrapping_sub(self.first) >= self.counts.len() {
            self.widen_to(bucket);
        }
        self.counts[bucket - self.first] += count;
    }

    #[cold]
    fn widen_to(&mut self, bucket: usize) {
        if self.counts.is_empty() {
            self.first = bucket;
        }
        self.counts.splice(..0, std::iter::repeat_n(0, self.first.saturating_sub(bucket)));
        self.first = self.first.min(bucket);
        self.counts.resize(self.counts.len().max(bucket - self.first + 1), 0);
    }

    fn occupied(&self) -> impl DoubleEndedIterator<Item = (usize, u64)> {
        self.counts
            .iter()
            .enumerate()
            .filter(|(_, count)| **count > 0)
            .map(|(offset, count)| (self.first + offset, *count))
    }
}
