//! Cuts one GPU's run into steps, and tells start-up from the steady state.

use crate::breakdown::{Breakdown, Sweep};
use crate::labels::Activity;
use crate::recording::{Event, Recording};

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
const LEAST_EVENTS_AFTER_START_UP: usize = 100;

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

/// Without steps, the run is steady as a whole, or after a start-up that is long and does almost no computation.
fn without_steps(recording: &Recording, events: &[Event]) -> Vec<Period> {
    let computation = |event: &Event| match recording.label(event).activity {
        Activity::Computation => event.duration(),
        _ => 0.0,
    };
    let mut left = COMPUTATION_IN_START_UP * events.iter().map(computation).sum::<f64>();
    let is_past_start_up = |event: &Event| {
        left -= computation(event);
        left < 0.0
    };
    let first = events.iter().position(is_past_start_up).unwrap_or(0);
    let since_start = |event: &Event| (event.start - events[0].start) as f64;
    let is_start_up = events.len() - first >= LEAST_EVENTS_AFTER_START_UP
        && since_start(&events[first]) > LEAST_START_UP * since_start(&events[events.len() - 1]);
    vec![period(None, events[if is_start_up { first } else { 0 }].start, Phase::Steady)]
}

fn period(step: Option<u64>, start: u64, phase: Phase) -> Period {
    Period { step, start, phase, time: Breakdown::default() }
}

/// Each period lasts until the next one starts, so together they are the run. At least one is steady.
pub fn periods(recording: &Recording, events: &[Event], beginnings: &[Beginning]) -> Vec<Period> {
    let mut periods: Vec<_> = beginnings.iter().map(|it| period(Some(it.number), it.start, Phase::Steady)).collect();
    if periods.is_empty() {
        periods = without_steps(recording, events);
    }
    if periods[0].start > events[0].start {
        periods.insert(0, period(None, events[0].start, Phase::StartUp));
    }
    let (mut sweep, mut waiting) = (Sweep::starting_at(events[0].start), events.iter().peekable());
    for at in 0..periods.len() {
        let end = periods.get(at + 1).map(|next| next.start);
        while let Some(event) = waiting.next_if(|event| end.is_none_or(|end| event.start < end)) {
            sweep.add(recording.label(event).activity, event.start, event.end);
        }
        periods[at].time = sweep.cut(end);
    }
    let first_step = periods.len() - beginnings.len();
    judge(&mut periods[first_step..]);
    periods
}

fn judge(steps: &mut [Period]) {
    if steps.len() < LEAST_TO_JUDGE {
        return;
    }
    let Some((last, whole)) = steps.split_last_mut() else { return };
    last.phase = Phase::Last;
    let mut totals: Vec<f64> = whole.iter().map(|step| step.time.total()).collect();
    let middle = (totals.len() - 1) / 2;
    let longest_usual = SLOW * *totals.select_nth_unstable_by(middle, f64::total_cmp).1;
    let is_slow = |step: &Period| step.time.total() > longest_usual;
    let (warm_up, rest) = whole.split_at_mut(whole.iter().take_while(|step| is_slow(step)).count());
    warm_up.iter_mut().for_each(|step| step.phase = Phase::StartUp);
    if rest.iter().filter(|step| is_slow(step)).count() as f64 <= MOST_SLOW * rest.len() as f64 {
        rest.iter_mut().filter(|step| is_slow(step)).for_each(|step| step.phase = Phase::Slow);
    }
}
