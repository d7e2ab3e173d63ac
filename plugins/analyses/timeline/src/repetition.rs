//! Finds steps from the repetition of kernels.
//!
//! A kernel that runs once in each step cuts the run into pieces with about the same number of kernels. So does one
//! that runs once in each layer of a model, but it runs more often. The rarest kernel that cuts evenly is taken.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::labels::Activity;
use crate::recording::{Event, Recording};
use crate::steps::Beginning;

const LEAST_STEPS: usize = 3;
/// Beyond this, the repetitions are single launches that nobody would call steps.
const MOST_STEPS: usize = 1 << 18;
/// A piece is regular if its length is within this share of the median's.
const TOLERANCE: f64 = 0.1;
/// Of the kernels between the first cut and the last, at least this share must be in regular pieces.
const LEAST_REGULAR: f64 = 0.8;
/// And at least this share of all kernels.
const LEAST_COVERED: f64 = 0.5;

fn cuts_evenly(cuts: &[u32], kernel_count: usize) -> bool {
    let mut lengths: Vec<u32> = cuts.windows(2).map(|pair| pair[1] - pair[0]).collect();
    let middle = lengths.len() / 2;
    let median = f64::from(*lengths.select_nth_unstable(middle).1);
    let regular = || lengths.iter().map(|&it| f64::from(it)).filter(|it| (it - median).abs() <= TOLERANCE * median);
    let (within, between) = (regular().sum::<f64>(), f64::from(cuts[cuts.len() - 1] - cuts[0]));
    regular().count() >= LEAST_STEPS - 1
        && within >= LEAST_REGULAR * between
        && within + median >= LEAST_COVERED * kernel_count as f64
}

fn kernels<'a>(recording: &'a Recording, events: &'a [Event]) -> impl Iterator<Item = (&'a Event, u32)> {
    let labelled = events.iter().map(|event| (event, recording.label(event)));
    labelled.filter(|(_, it)| it.is_kernel && it.activity != Activity::Copy).map(|(event, it)| (event, it.name))
}

/// The number of the name of the kernel with which each step begins.
fn leading_kernel(recording: &Recording, events: &[Event]) -> Option<u32> {
    let (mut places, mut kernel_count) = (FxHashMap::<u32, Vec<u32>>::default(), 0);
    for (_, name) in kernels(recording, events) {
        let own = places.entry(name).or_default();
        if own.len() <= MOST_STEPS {
            own.push(kernel_count as u32);
        }
        kernel_count += 1;
    }
    let mut by_count = BTreeMap::<usize, Vec<(u32, u32)>>::new();
    for (&name, cuts) in &places {
        if (LEAST_STEPS..=MOST_STEPS).contains(&cuts.len()) && cuts_evenly(cuts, kernel_count) {
            by_count.entry(cuts.len()).or_default().push((cuts[0], name));
        }
    }
    // A lone kernel may be something that is done every few steps.
    let agreed = by_count.values().find(|names| names.len() > 1).or(by_count.values().next())?;
    agreed.iter().min().map(|&(_, name)| name)
}

/// With `wanted`, a step begins with each kernel whose short name contains it. Also gives the first one's name.
pub fn beginnings(recording: &Recording, events: &[Event], wanted: Option<&str>) -> Option<(Vec<Beginning>, String)> {
    let leads: Vec<bool> = match wanted {
        Some(text) => recording.labels.all.iter().map(|it| it.is_kernel && it.short_name.contains(text)).collect(),
        None => {
            let name = leading_kernel(recording, events)?;
            recording.labels.all.iter().map(|label| label.name == name).collect()
        }
    };
    let leading = || events.iter().filter(|event| leads[event.label_number()]);
    let name = recording.label(leading().next()?).short_name.clone();
    Some(((0..).zip(leading()).map(|(number, event)| Beginning { number, start: event.start }).collect(), name))
}
