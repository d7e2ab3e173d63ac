//! Describes a recording by its dispatches and metrics. The stand-in derives the rest, as the host does.

use std::collections::{BTreeMap, BTreeSet};

use super::statistics::{deviation, quantile};
use super::{Metric, Workload};
use crate::data::{CounterColumn, DispatchBatch, Durations, Kernel};

/// One launch of a kernel. What is not set was not recorded.
#[derive(Debug, Clone, Default)]
pub struct Dispatch {
    kernel: String,
    process: String,
    rank: Option<u32>,
    gpu: Option<u32>,
    queue: Option<u64>,
    start_ns: Option<u64>,
    duration_ns: Option<f64>,
    grid_size: Option<u64>,
    workgroup_size: Option<u32>,
    lds_bytes: Option<u32>,
    counters: BTreeMap<String, f64>,
}

impl Dispatch {
    /// The name is also the kernel's short name.
    pub fn of(kernel: impl Into<String>) -> Self {
        Self { kernel: kernel.into(), process: "0".into(), ..Self::default() }
    }

    /// As in a recording, only a duration above 0 is known.
    pub fn lasting(self, duration_ns: f64) -> Self {
        Self { duration_ns: (duration_ns > 0.0).then_some(duration_ns), ..self }
    }

    pub fn starting_at(self, start_ns: u64) -> Self {
        Self { start_ns: Some(start_ns), ..self }
    }

    pub fn on_gpu(self, gpu: u32) -> Self {
        Self { gpu: Some(gpu), ..self }
    }

    pub fn in_queue(self, queue: u64) -> Self {
        Self { queue: Some(queue), ..self }
    }

    pub fn in_process(self, label: impl Into<String>) -> Self {
        Self { process: label.into(), ..self }
    }

    /// In the process of this MPI rank, which has the rank for its label.
    pub fn in_rank(self, rank: u32) -> Self {
        Self { rank: Some(rank), ..self.in_process(rank.to_string()) }
    }

    /// The sizes are in work-items.
    pub fn with_shape(self, grid_size: u64, workgroup_size: u32, lds_bytes: u32) -> Self {
        Self { grid_size: Some(grid_size), workgroup_size: Some(workgroup_size), lds_bytes: Some(lds_bytes), ..self }
    }

    /// Sets a counter, or the value of a [`Metric`] that has no formula.
    pub fn with(mut self, name: impl Into<String>, value: f64) -> Self {
        self.counters.insert(name.into(), value);
        self
    }
}

/// What a workload's builders were given.
#[derive(Clone, Default)]
pub struct Recording {
    dispatches: Vec<Dispatch>,
    pub(super) metrics: Vec<Metric>,
    gpu_filter: Vec<u32>,
    kernel_filter: Vec<u32>,
    /// For each selected dispatch. A batch of dispatches has no column for it.
    pub(super) lds_bytes: Vec<Option<u32>>,
}

impl Recording {
    pub(super) fn is_empty(&self) -> bool {
        self.dispatches.is_empty() && self.metrics.is_empty()
    }

    /// Whether the dispatches, filtered or not, ran on more than one GPU or rank.
    pub(super) fn has_several_gpus(&self) -> bool {
        self.dispatches.windows(2).any(|pair| (pair[0].rank, pair[0].gpu) != (pair[1].rank, pair[1].gpu))
    }

    /// Their labels, in the order of their first dispatches.
    pub(super) fn processes(&self) -> Vec<&str> {
        let mut seen = BTreeSet::new();
        self.dispatches.iter().map(|it| it.process.as_str()).filter(|label| seen.insert(*label)).collect()
    }

    /// Each dispatch with its id, which counts from 1 in each process.
    fn identified(&self) -> Vec<(String, &Dispatch)> {
        let (has_several, mut counts) = (self.processes().len() > 1, BTreeMap::<&str, u64>::new());
        let mut identified = Vec::new();
        for dispatch in &self.dispatches {
            let count = counts.entry(&dispatch.process).or_default();
            *count += 1;
            let id = if has_several { format!("{}:{count}", dispatch.process) } else { count.to_string() };
            identified.push((id, dispatch));
        }
        identified
    }
}

impl Workload {
    /// Adds dispatches, and sets `kernels`, `dispatches` and `counters` from all that were added so far.
    pub fn with_dispatches(mut self, dispatches: impl IntoIterator<Item = Dispatch>) -> Self {
        self.recording.dispatches.extend(dispatches);
        self.derived()
    }

    pub fn with_metric(mut self, metric: Metric) -> Self {
        self.metrics.push(metric.info.clone());
        self.recording.metrics.push(metric);
        self
    }

    /// Filters the added dispatches as `--kernel` does: the kernels that remain keep their ranks and their shares.
    pub fn with_kernel_filter(mut self, ranks: &[u32]) -> Self {
        self.recording.kernel_filter = ranks.to_vec();
        self.derived()
    }

    /// Filters the added dispatches as `--gpu-id` does: the kernels are ranked among those that remain.
    pub fn with_gpu_filter(mut self, gpus: &[u32]) -> Self {
        self.recording.gpu_filter = gpus.to_vec();
        self.derived()
    }

    fn derived(mut self) -> Self {
        let passes =
            |filter: &[u32], value: Option<u32>| filter.is_empty() || value.is_some_and(|it| filter.contains(&it));
        let recording = &self.recording;
        let mut selected = recording.identified();
        selected.retain(|(_, dispatch)| passes(&recording.gpu_filter, dispatch.gpu));
        self.kernels = ranked(selected.iter().map(|(_, dispatch)| *dispatch));
        self.kernels.retain(|kernel| passes(&recording.kernel_filter, Some(kernel.rank)));
        let ranks: BTreeMap<&str, u32> = self.kernels.iter().map(|it| (it.name.as_str(), it.rank)).collect();
        selected.retain(|(_, dispatch)| ranks.contains_key(dispatch.kernel.as_str()));

        let each = || selected.iter().map(|(_, dispatch)| dispatch);
        self.dispatches = Some(DispatchBatch {
            id: selected.iter().map(|(id, _)| id.clone()).collect(),
            kernel: each().map(|it| ranks[it.kernel.as_str()]).collect(),
            process: each().map(|it| it.process.clone()).collect(),
            rank: each().map(|it| it.rank).collect(),
            gpu: each().map(|it| it.gpu).collect(),
            queue: each().map(|it| it.queue).collect(),
            start_ns: each().map(|it| it.start_ns).collect(),
            duration_ns: each().map(|it| it.duration_ns).collect(),
            grid_size: each().map(|it| it.grid_size).collect(),
            workgroup_size: each().map(|it| it.workgroup_size.map(u64::from)).collect(),
        });
        let counters: BTreeSet<&String> = recording.dispatches.iter().flat_map(|it| it.counters.keys()).collect();
        let column = |counter: &String| {
            let values = each().map(|dispatch| dispatch.counters.get(counter).copied()).collect();
            (CounterColumn { counter: counter.clone(), pass: "pass 0".into() }, values)
        };
        self.counters = counters.into_iter().map(column).collect();
        self.recording.lds_bytes = each().map(|it| it.lds_bytes).collect();
        self
    }
}

/// By total time, then by count, then by name.
fn ranked<'a>(dispatches: impl Iterator<Item = &'a Dispatch>) -> Vec<Kernel> {
    let mut by_name = BTreeMap::<&String, Vec<&Dispatch>>::new();
    dispatches.for_each(|dispatch| by_name.entry(&dispatch.kernel).or_default().push(dispatch));
    let kernel = |(name, launches): (&String, Vec<&Dispatch>)| Kernel {
        rank: 0,
        name: name.clone(),
        short_name: name.clone(),
        count: launches.len() as u64,
        counted: launches.iter().filter(|launch| !launch.counters.is_empty()).count() as u64,
        durations: durations(launches.iter().filter_map(|launch| launch.duration_ns).collect()),
        percent: None,
    };
    let mut kernels: Vec<Kernel> = by_name.into_iter().map(kernel).collect();
    let time = |kernel: &Kernel| kernel.durations.map_or(0.0, |durations| durations.sum);
    kernels.sort_by(|a, b| time(b).total_cmp(&time(a)).then(b.count.cmp(&a.count)));
    let total: f64 = kernels.iter().map(time).sum();
    for (rank, kernel) in (0..).zip(&mut kernels) {
        (kernel.rank, kernel.percent) = (rank, kernel.durations.map(|durations| durations.sum / total * 100.0));
    }
    kernels
}

fn durations(times: Vec<f64>) -> Option<Durations> {
    let sum: f64 = times.iter().sum();
    (!times.is_empty()).then(|| Durations {
        sum,
        mean: sum / times.len() as f64,
        median: quantile(&times, 0.5),
        min: quantile(&times, 0.0),
        max: quantile(&times, 1.0),
        std_dev: deviation(&times),
        timed: times.len() as u64,
    })
}
