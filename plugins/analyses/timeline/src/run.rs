//! A run's GPUs with their steps, and the typical step on which all conclusions rest.

use rpc_plugin_api::{Result, Workload};

use crate::breakdown::Breakdown;
use crate::recording::{Event, Recording};
use crate::steps::{Period, Phase};
use crate::{markers, repetition, steps};

/// A GPU that is busy for less than this share of the busiest one's time only helps out, and is not averaged in.
const LEAST_BUSY: f64 = 0.05;

#[derive(Clone, PartialEq, Eq)]
pub enum StepSource {
    Markers,
    /// The name of the kernel with which each begins.
    Repetition(String),
}

pub struct Gpu {
    /// A position in [`Recording::devices`].
    device: usize,
    pub source: Option<StepSource>,
    pub periods: Vec<Period>,
    pub whole: Breakdown,
    /// What each of its steady periods counts for in the typical step. It is 0 if the GPU is not averaged in.
    pub weight: f64,
}

impl Gpu {
    pub fn steady(&self) -> impl Iterator<Item = &Period> {
        self.periods.iter().filter(|period| period.phase == Phase::Steady)
    }

    pub fn period_at(&self, time: u64) -> &Period {
        &self.periods[self.periods.partition_point(|period| period.start <= time).saturating_sub(1)]
    }
}

pub struct Run {
    pub recording: Recording,
    pub gpus: Vec<Gpu>,
    /// The mean over the GPUs of each one's mean steady step. Without steps, it is of the run after its start-up.
    pub typical: Breakdown,
}

impl Run {
    /// None if no GPU did anything for a known time. `step` is a part of the name with which each step begins.
    pub fn read(workload: &Workload, step: Option<&str>) -> Result<Option<Self>> {
        let Some(recording) = Recording::read(workload) else { return Ok(None) };
        let markers = markers::find(workload, &recording, step);
        let gpu = |(device, found): (usize, &crate::recording::Device)| {
            let events = &recording.events[found.events.clone()];
            let marked = markers.get(&found.process).map(|own| markers::beginnings(&recording, events, own));
            let marked = marked.filter(|beginnings| !beginnings.is_empty()).map(|it| (it, StepSource::Markers));
            let repeated = || repetition::beginnings(&recording, events, step);
            let (beginnings, source) =
                marked.or_else(|| repeated().map(|(it, name)| (it, StepSource::Repetition(name)))).unzip();
            let periods = steps::periods(&recording, events, &beginnings.unwrap_or_default());
            Gpu { device, source, whole: periods.iter().map(|period| period.time).sum(), periods, weight: 0.0 }
        };
        let mut gpus: Vec<Gpu> = recording.devices.iter().enumerate().map(gpu).collect();

        let least_busy = LEAST_BUSY * gpus.iter().map(|gpu| gpu.whole.busy()).fold(0.0, f64::max);
        let has_steps = gpus.iter().any(|gpu| gpu.source.is_some() && gpu.whole.busy() >= least_busy);
        if let Some(text) = step.filter(|_| !has_steps) {
            return Err(format!(
                "no marker range or kernel has `{text}` in its name. Give timeline.step a name that --plugin operators \
                 or --list-stats shows."
            ));
        }
        let counts = |gpu: &Gpu| gpu.whole.busy() >= least_busy && gpu.source.is_some() == has_steps;
        let counted = gpus.iter().filter(|gpu| counts(gpu)).count();
        for gpu in gpus.iter_mut().filter(|gpu| counts(gpu)) {
            gpu.weight = 1.0 / (counted * gpu.steady().count()) as f64;
        }
        let of_gpu = |gpu: &Gpu| gpu.steady().map(|period| period.time).sum::<Breakdown>() * gpu.weight;
        let typical: Breakdown = gpus.iter().map(of_gpu).sum();
        Ok((typical.total() > 0.0).then_some(Self { recording, gpus, typical }))
    }

    /// The GPUs that make up the typical step. There is at least one.
    pub fn counted(&self) -> impl Iterator<Item = &Gpu> {
        self.gpus.iter().filter(|gpu| gpu.weight > 0.0)
    }

    pub fn source(&self) -> Option<&StepSource> {
        self.counted().next()?.source.as_ref()
    }

    pub fn has_steps(&self) -> bool {
        self.source().is_some()
    }

    pub fn name_of(&self, gpu: &Gpu) -> &str {
        &self.recording.devices[gpu.device].name
    }

    pub fn events_of(&self, gpu: &Gpu) -> &[Event] {
        &self.recording.events[self.recording.devices[gpu.device].events.clone()]
    }

    /// Each period of a GPU, with the events that start in it.
    pub fn periods_of<'a>(&'a self, gpu: &'a Gpu) -> impl Iterator<Item = (&'a Period, &'a [Event])> {
        let mut rest = self.events_of(gpu);
        gpu.periods.iter().enumerate().map(move |(at, period)| {
            let end = gpu.periods.get(at + 1).map(|next| next.start);
            let count = rest.iter().take_while(|event| end.is_none_or(|end| event.start < end)).count();
            let (own, later) = rest.split_at(count);
            rest = later;
            (period, own)
        })
    }

    /// The events of the typical step, each with what it counts for.
    pub fn steady_events(&self) -> impl Iterator<Item = (&Event, f64)> {
        self.counted().flat_map(|gpu| {
            let steady = self.periods_of(gpu).filter(|(period, _)| period.phase == Phase::Steady);
            steady.flat_map(move |(_, events)| events.iter().map(move |event| (event, gpu.weight)))
        })
    }

    /// How many steady steps one GPU has. GPUs that run in step are not independent samples, so they do not add up.
    pub fn steady_count(&self) -> u64 {
        self.counted().map(|gpu| gpu.steady().count() as u64).min().unwrap_or(0)
    }

    /// The standard deviation of some measure between the steady steps of a GPU. None with only one.
    pub fn deviation(&self, measure: impl Fn(&Breakdown) -> f64) -> Option<f64> {
        let (mut squares, mut freedom) = (0.0, 0);
        for gpu in self.counted() {
            let count = gpu.steady().count();
            let mean = gpu.steady().map(|period| measure(&period.time)).sum::<f64>() / count as f64;
            squares += gpu.steady().map(|period| (measure(&period.time) - mean).powi(2)).sum::<f64>();
            freedom += count - 1;
        }
        (freedom > 0).then(|| (squares / freedom as f64).sqrt())
    }

    /// The mean over the GPUs of the time in one phase, and of the number of steps in it.
    pub fn in_phase(&self, phase: Phase) -> (Breakdown, f64) {
        let periods = || self.counted().flat_map(|gpu| &gpu.periods).filter(|period| period.phase == phase);
        let share = 1.0 / self.counted().count() as f64;
        let steps = periods().filter(|period| period.step.is_some()).count();
        (periods().map(|period| period.time).sum::<Breakdown>() * share, steps as f64 * share)
    }
}
