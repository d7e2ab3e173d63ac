//! Says how many launches stand behind the values of a multiplexed run, and which kernels had too few.

use std::collections::BTreeMap;

use rpc_model::{KernelId, KernelNames, Launch, LaunchSize, Nanoseconds, Note, listed, printable};

const KERNELS_NAMED: usize = 10;
const UNEVEN_RATIO: f64 = 1.5;
const NOISE_NS: f64 = 5_000.0;

pub struct Coverage {
    sets: usize,
    by_size: bool,
    /// For the launches that take turns with one another, how many hold each set.
    launches: BTreeMap<(KernelId, Option<LaunchSize>), Vec<SetLaunches>>,
}

#[derive(Clone, Default)]
struct SetLaunches {
    count: u64,
    timed: u64,
    nanoseconds: f64,
}

/// How many times the mean duration of one set's launches is that of another's, if that is more than noise.
fn unevenness(sets: &[SetLaunches]) -> Option<f64> {
    let means = || sets.iter().filter(|set| set.timed > 0).map(|set| set.nanoseconds / set.timed as f64);
    let (least, most) = (means().reduce(f64::min)?, means().reduce(f64::max)?);
    (most >= UNEVEN_RATIO * least && most - least >= NOISE_NS).then(|| most / least)
}

impl Coverage {
    pub fn new(sets: usize, by_size: bool) -> Self {
        Self { sets, by_size, launches: BTreeMap::new() }
    }

    pub fn add(&mut self, launch: &Launch, duration: Option<Nanoseconds>, set: u32) {
        let group = (launch.kernel, self.by_size.then(|| launch.shape.size()));
        let sets = self.launches.entry(group).or_insert_with(|| vec![SetLaunches::default(); self.sets]);
        if let Some(set) = sets.get_mut(set as usize) {
            set.count += 1;
            set.timed += u64::from(duration.is_some());
            set.nanoseconds += duration.map_or(0.0, |duration| duration.0);
        }
    }

    pub fn notes(&self, names: &KernelNames) -> Vec<Note> {
        let sets = self.sets;
        let (mut covered, mut short, mut uneven) = (Vec::new(), Vec::new(), Vec::new());
        let mut kernels: Vec<_> =
            self.launches.iter().map(|(id, sets)| (sets.iter().map(|set| set.count).sum::<u64>(), id, sets)).collect();
        kernels.sort_by_key(|(total, ..)| std::cmp::Reverse(*total));
        for (total, &(kernel, size), of_sets) in kernels {
            let counts: Vec<_> = of_sets.iter().map(|set| set.count).collect();
            let mut name = printable(names.name(kernel));
            let has_other_sizes =
                self.launches.range((kernel, None)..).take(2).filter(|it| it.0.0 == kernel).count() > 1;
            if let Some(grid) = size.and_then(|size| size.grid_size).filter(|_| has_other_sizes) {
                name += &format!(" at grid size {grid}");
            }
            uneven.extend(unevenness(of_sets).map(|ratio| format!("{name} ({ratio:.1} times)")));
            let held = counts.iter().filter(|&&count| count > 0).count();
            match (counts.iter().min().unwrap_or(&0), counts.iter().max().unwrap_or(&0)) {
                (0, _) => short.push(format!("{name} ({held} of {sets} sets)")),
                (least, most) if least == most => covered.push(format!("{least} of {total} for {name}")),
                (least, most) => covered.push(format!("{least} to {most} of {total} for {name}")),
            }
        }
        let mut notes = Vec::new();
        if !covered.is_empty() {
            notes.push(Note::info(format!(
                "Counters were multiplexed: {sets} sets took turns, so a value that spans sets assumes that a kernel's \
                 launches are alike. Launches behind each counter: {}.",
                listed(covered, KERNELS_NAMED)
            )));
        }
        if !uneven.is_empty() {
            notes.push(Note::warning(format!(
                "Launches took longer under one set of counters than under another, so averages and rates may be off by \
                 as much: {}. Leave warm-up out with --launch, or profile without --iteration-multiplexing.",
                listed(uneven, KERNELS_NAMED)
            )));
        }
        if !short.is_empty() {
            notes.push(Note::warning(format!(
                "Too few launches for multiplexing, so values that need another set are N/A for these, or leave them out: \
                 {}. Each needs {sets} launches in one process. Launch them more often, ask for fewer counters with -b, or \
                 profile without --iteration-multiplexing.",
                listed(short, KERNELS_NAMED)
            )));
        }
        notes
    }
}
