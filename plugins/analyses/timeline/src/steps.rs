//! Cuts one GPU's run into steps, and tells start-up from the steady state.

use crate::breakdown::Breakdown;
use crate::labels::Activity;
use crate::measurement::Measurement;
use crate::recording::{Device, Recording};

/// A step is slow if it takes this many times the median step.
const SLOW: f64 = 1.5;
/// If more than this share of the steps are slow, they are no exception, and belong to the steady state.
const MOST_SLOW: f64 = 0.2;
/// With fewer steps, there is no telling which of them is the usual one.
const LEAST_TO_JUDGE: usize = 3;

/// Without steps, start-up lasts until this share of the computation is done.
const COMPUTATION_IN_START_UP: f64 = 0.01;
/// It is told apart only if it is this share of the run, and so many events follow it.
const LEAST_START_UP: f64 = 0.25;
const LEAST_EVENTS_AFTER_START_UP: u32 = 100;

#[derive(Clone, Copy)]
pub struct Beginning {
    pub number: u64,
    pub start: u64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Phase {
    /// What comes before the first step, and the slow steps at the start.
    StartUp,
    Steady,
    /// One of a few steps that take much longer than the others.
    Slow,
    /// It has no next step to end it, and holds whatever the application did afterwards.
    Last,
}

impl Phase {
    pub fn name(self) -> &'static str {
        match self {
            Self::StartUp => "start-up",
            Self::Steady => "steady",
            Self::Slow => "slow",
            Self::Last => "last",
        }
    }
}

/// A step, or a part of the run that is in no step.
pub struct Period {
    pub step: Option<u64>,
    pub start: u64,
    pub phase: Phase,
    pub time: Breakdown,
}

/// Where a run without steps leaves a start-up that is long and does almost no computation.
fn end_of_start_up(recording: &Recording, device: &Device, whole: &Measurement) -> Option<u64> {
    let computes = |label: usize| recording.labels.all[label].activity == Activity::Computation;
    let all: f64 = whole.work.iter().filter(|(label, _)| computes(*label)).map(|(_, it)| it.nanoseconds as f64).sum();
    let mut left = COMPUTATION_IN_START_UP * all;
    let (before, first) = (0..).zip(recording.events(device)).find(|(_, event)| {
        left -= if computes(event.label_number()) { event.duration() } else { 0.0 };
        left < 0.0
    })?;
    let since_start = |time: u64| (time - whole.periods[0].start) as f64;
    let is_start_up = device.count - before >= LEAST_EVENTS_AFTER_START_UP
        && since_start(first.start) > LEAST_START_UP * since_start(recording.start_of(device, device.count - 1));
    is_start_up.then_some(first.start)
}

fn period(step: Option<u64>, start: u64, phase: Phase) -> Period {
    Period { step, start, phase, time: Breakdown::default() }
}

/// Each period lasts until the next one starts, so together they are the run. At least one is steady.
pub fn measure(recording: &Recording, device: &Device, beginnings: &[Beginning], top_count: usize) -> Measurement {
    let start = recording.start_of(device, 0);
    let measure = |mut periods: Vec<Period>| {
        if periods[0].start > start {
            periods.insert(0, period(None, start, Phase::StartUp));
        }
        Measurement::of(recording, device, periods, top_count)
    };
    if beginnings.is_empty() {
        let from = |start: u64| measure(vec![period(None, start, Phase::Steady)]);
        let whole = from(start);
        return end_of_start_up(recording, device, &whole).map_or(whole, from);
    }
    let phases = beginnings.iter().zip(phases(beginnings));
    measure(phases.map(|(it, phase)| period(Some(it.number), it.start, phase)).collect())
}

fn phases(steps: &[Beginning]) -> Vec<Phase> {
    if steps.len() < LEAST_TO_JUDGE {
        return vec![Phase::Steady; steps.len()];
    }
    let totals = || steps.windows(2).map(|pair| pair[1].start - pair[0].start);
    let median = *totals().collect::<Vec<_>>().select_nth_unstable((steps.len() - 2) / 2).1;
    let is_slow = || totals().map(|total| total as f64 > SLOW * median as f64);
    let warm_up = is_slow().take_while(|&is_slow| is_slow).count();
    let later = || is_slow().skip(warm_up);
    let are_rare = later().filter(|&is_slow| is_slow).count() as f64 <= MOST_SLOW * later().count() as f64;
    let later = later().map(|is_slow| if is_slow && are_rare { Phase::Slow } else { Phase::Steady });
    std::iter::repeat_n(Phase::StartUp, warm_up).chain(later).chain([Phase::Last]).collect()
}
