//! The work of the typical step, added up by family, by operator, or by whatever else its labels say.

use std::collections::BTreeMap;

use crate::labels::{Activity, Label};
use crate::run::Run;

/// Of the typical step. Work that overlaps counts in full.
#[derive(Debug, Clone, Default)]
pub struct Share {
    pub name: String,
    pub nanoseconds: f64,
    pub launches: f64,
    /// The short name of its kernel with the most time. It is empty in what was kept of a run.
    pub largest: String,
}

/// The most time first. Work without a key is left out.
pub fn by(run: &Run, key: impl Fn(&Label) -> Option<String>) -> Vec<Share> {
    let labels = &run.recording.labels.all;
    let mut of_labels = vec![(0.0, 0.0); labels.len()];
    for gpu in run.counted() {
        for &(label, work) in &gpu.work {
            let (nanoseconds, launches) = &mut of_labels[label];
            *nanoseconds += work.nanoseconds as f64 * gpu.weight;
            *launches += work.launches as f64 * gpu.weight;
        }
    }
    let mut groups = BTreeMap::<String, (Share, BTreeMap<&str, f64>)>::new();
    for (label, (nanoseconds, launches)) in labels.iter().zip(of_labels).filter(|(_, (_, launches))| *launches > 0.0) {
        let Some(key) = key(label) else { continue };
        let (share, kernels) = groups.entry(key).or_default();
        share.nanoseconds += nanoseconds;
        share.launches += launches;
        *kernels.entry(&label.short_name).or_default() += nanoseconds;
    }
    let finished = |(name, (share, kernels)): (String, (Share, BTreeMap<&str, f64>))| {
        let largest = kernels.into_iter().max_by(|a, b| a.1.total_cmp(&b.1)).map_or("", |(name, _)| name);
        Share { name, largest: largest.to_owned(), ..share }
    };
    let mut shares: Vec<Share> = groups.into_iter().map(finished).collect();
    shares.sort_by(|a, b| b.nanoseconds.total_cmp(&a.nanoseconds));
    shares
}

pub fn by_family(run: &Run) -> Vec<Share> {
    by(run, |label| Some(label.family.clone()))
}

pub fn by_operator(run: &Run) -> Vec<Share> {
    by(run, |label| Some(run.recording.labels.operators[label.operator? as usize].clone()))
}

/// Only the copies, as in `host to device`. One that a kernel made goes by that kernel's name.
pub fn by_direction(run: &Run) -> Vec<Share> {
    let direction = |label: &Label| label.text("direction").map_or(label.short_name.clone(), |it| it.replace('_', " "));
    by(run, |label| (label.activity == Activity::Copy).then(|| direction(label)))
}
