//! A run's GPUs with their steps, and their typical step.

use rpc_plugin_api::{Result, Workload};

use crate::breakdown::Breakdown;
use crate::gaps::GapLog;
use crate::measurement::{Measurement, Work};
use crate::recording::{Device, Event, Recording};
use crate::steps::{Period, Phase};
use crate::typical::{MEASURES, SteadySteps, Typical};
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
    /// By the label's number.
    pub work: Vec<(usize, Work)>,
    pub gaps: GapLog,
    /// What each of its steady periods counts for in the typical step. It is 0 if the GPU is not averaged in.
    pub weight: f64,
}

impl Gpu {
    pub fn steady(&self) -> impl Iterator<Item = &Period> {
        self.periods.iter().filter(|period| period.phase == Phase::Steady)
    }

    pub fn typical(&self) -> Breakdown {
        self.steady().map(|period| period.time).sum::<Breakdown>() * (1.0 / self.steady().count() as f64)
    }

    pub fn period_at(&self, time: u64) -> &Period {
        &self.periods[self.periods.partition_point(|period| period.start <= time).saturating_sub(1)]
    }
}

pub struct Run<'a> {
    pub recording: Recording<'a>,
    pub gpus: Vec<Gpu>,
    pub typical: Typical,
}

/// The standard deviation of each measure between the steady steps of a GPU. None with only one.
fn deviations(gpus: &[&Gpu]) -> Option<[f64; 5]> {
    let freedom: usize = gpus.iter().map(|gpu| gpu.steady().count() - 1).sum();
    let deviation = |part| {
        let squares = |gpu: &&Gpu| {
            let mean = gpu.steady().map(|period| period.time.measure(part)).sum::<f64>() / gpu.steady().count() as f64;
            gpu.steady().map(|period| (period.time.measure(part) - mean).powi(2)).sum::<f64>()
        };
        (gpus.iter().map(squares).sum::<f64>() / freedom as f64).sqrt()
    };
    (freedom > 0).then(|| MEASURES.map(deviation))
}

impl<'a> Run<'a> {
    /// None if no GPU did anything for a known time. `step` is a part of the name with which each step begins.
    pub fn read(workload: &'a Workload, step: Option<&str>, top_count: usize) -> Result<Option<Self>> {
        let Some(recording) = Recording::read(workload) else { return Ok(None) };
        let markers = markers::find(&recording, step);
        let gpu = |(device, found): (usize, &Device)| {
            let marked = markers.get(&found.process).map(|own| markers::beginnings(&recording, found, own));
            let marked = marked.filter(|beginnings| !beginnings.is_empty()).map(|it| (it, StepSource::Markers));
            let repeated = || repetition::beginnings(&recording, found, step);
            let (beginnings, source) =
                marked.or_else(|| repeated().map(|(it, name)| (it, StepSource::Repetition(name)))).unzip();
            let Measurement { periods, work, gaps } =
                steps::measure(&recording, found, &beginnings.unwrap_or_default(), top_count);
            let whole = periods.iter().map(|period| period.time).sum();
            Gpu { device, source, whole, periods, work, gaps, weight: 0.0 }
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
        let counted: Vec<&Gpu> = gpus.iter().filter(|gpu| counts(gpu)).collect();
        let count = counted.iter().map(|gpu| gpu.steady().count() as u64).min().filter(|_| has_steps);
        let steps = count.map(|count| SteadySteps { count, deviations: deviations(&counted) });
        let typical = Typical { time: gpus.iter().map(of_gpu).sum(), gpus: counted.len() as u64, steps };
        Ok((typical.time.total() > 0.0).then_some(Self { recording, gpus, typical }))
    }

    /// The GPUs that make up the typical step. There is at least one.
    pub fn counted(&self) -> impl Iterator<Item = &Gpu> {
        self.gpus.iter().filter(|gpu| gpu.weight > 0.0)
    }

    pub fn source(&self) -> Option<&StepSource> {
        self.counted().next()?.source.as_ref()
    }

    pub fn has_steps(&self) -> bool {
        self.typical.has_steps()
    }

    pub fn name_of(&self, gpu: &Gpu) -> &str {
        &self.recording.devices[gpu.device].name
    }

    pub fn device_of(&self, gpu: &Gpu) -> &Device {
        &self.recording.devices[gpu.device]
    }

    pub fn events_of(&self, gpu: &Gpu) -> impl Iterator<Item = Event> {
        self.recording.events(self.device_of(gpu))
    }

    /// The mean over the GPUs of the time in one phase, and of the number of steps in it.
    pub fn in_phase(&self, phase: Phase) -> (Breakdown, f64) {
        let periods = || self.counted().flat_map(|gpu| &gpu.periods).filter(|period| period.phase == phase);
        let share = 1.0 / self.counted().count() as f64;
        let steps = periods().filter(|period| period.step.is_some()).count();
        (periods().map(|period| period.time).sum::<Breakdown>() * share, steps as f64 * share)
    }
}
