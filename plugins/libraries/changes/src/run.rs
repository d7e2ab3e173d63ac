//! One workload's kernels, with their times and metrics as samples.

use std::collections::BTreeMap;

use rpc_plugin_api::data::{Kernel, MetricInfo, Selection, WorkloadInfo};
use rpc_plugin_api::queries::{Key, Query};
use rpc_plugin_api::values::{Cell, Direction, MissingKind, Statistic, Unit, UnitKind};
use rpc_plugin_api::{COUNTER_SETS, KERNEL_DURATION, Result, Workload};

use crate::scatter::{self, Scatter};
use crate::{Change, Pair, Sample};

const WIDER_SCATTER: f64 = 3.0;

/// By rank, a sample for each metric that was asked for.
pub type Samples = BTreeMap<u32, Vec<Sample>>;

pub struct Run<'a> {
    pub workload: &'a Workload,
    pub info: WorkloadInfo,
    pub kernels: Vec<Kernel>,
    scatter: BTreeMap<u32, Scatter>,
}

/// A kernel's time needs no pack.
pub fn duration_info() -> MetricInfo {
    MetricInfo {
        name: KERNEL_DURATION.into(),
        title: "Time".into(),
        about: "The mean duration of the kernel's dispatches.".into(),
        unit: Unit::new(UnitKind::Time, "ns"),
        better: Some(Direction::Lower),
        row: None,
        dimension: None,
    }
}

fn time(nanoseconds: Option<f64>) -> Cell {
    nanoseconds.map_or_else(|| Cell::missing(MissingKind::DurationUnknown, "the duration is unknown"), Cell::number)
}

/// Whether the new scatter is itself the slowdown, which would otherwise hide in it. One slow launch is not enough:
/// without the slowest, half of the rise must remain, and be beyond the baseline's own noise.
fn some_launches_slowed(was: &Sample, now: &Sample, new: &Kernel) -> Option<bool> {
    let durations = new.durations.filter(|it| it.timed > 2)?;
    let others = Cell::number((durations.sum - durations.max?) / (durations.timed - 1) as f64);
    let rest = Change::between(was, &Sample { cell: others, deviation: None, count: durations.timed - 1 })?;
    let is_wider = now.deviation? > WIDER_SCATTER * was.deviation?;
    Some(is_wider && rest.absolute() > rest.noise? && 2.0 * rest.absolute() >= durations.mean - rest.old)
}

impl<'a> Run<'a> {
    pub fn new(workload: &'a Workload) -> Self {
        Self { workload, info: workload.info(), kernels: workload.kernels(), scatter: scatter::by_kernel(workload) }
    }

    /// One query, however many kernels there are.
    pub fn samples<'k>(&self, kernels: impl Iterator<Item = &'k Kernel>, metrics: &[String]) -> Result<Samples> {
        // Under multiplexing, a counter is held by only its share of the launches.
        let sets = self.workload.facts().into_iter().find(|fact| fact.name == COUNTER_SETS);
        let sets = sets.and_then(|fact| fact.value.as_number()).map_or(1, |sets| (sets as u64).max(1));
        let counts: BTreeMap<u32, u64> =
            kernels.map(|it| (it.rank, if it.counted > 0 { it.counted.div_ceil(sets) } else { it.count })).collect();
        if metrics.is_empty() || counts.is_empty() {
            return Ok(counts.into_keys().map(|rank| (rank, Vec::new())).collect());
        }
        let query = Query::of(metrics).with_statistics([Statistic::Avg, Statistic::StdDev]).by(Key::Kernel);
        let groups = self.workload.query(query.over(Selection::Kernels(counts.keys().copied().collect())))?;
        let samples = groups.iter().filter_map(|group| {
            let rank = group.kernel()?;
            let sample = |metric| {
                let (cell, deviation) = (group.cell_at(metric, 0)?, group.cell_at(metric, 1)?.as_number());
                Some(Sample { cell, deviation, count: counts[&rank] })
            };
            Some((rank, (0..metrics.len()).filter_map(sample).collect()))
        });
        Ok(samples.collect())
    }

    /// The share of a kernel's deviation that is left once its launch sizes are told apart. None without dispatches;
    /// and within that, if no size was launched twice.
    fn noise_share(&self, kernel: &Kernel) -> Option<Option<f64>> {
        let whole = kernel.durations?.std_dev.filter(|deviation| *deviation > 0.0)?;
        Some(self.scatter.get(&kernel.rank)?.within_sizes.map(|within| within / whole))
    }

    /// The mean times of a pair, whose new kernel is in `new`. A run without dispatches takes the other's noise share.
    pub fn times(&self, new: &Run, pair: Pair) -> [Sample; 2] {
        let shares = [self.noise_share(pair.old), new.noise_share(pair.new)];
        let sides = [(pair.old, shares[0].or(shares[1])), (pair.new, shares[1].or(shares[0]))];
        let [was, now] = sides.map(|(kernel, share)| Sample {
            cell: time(kernel.durations.map(|it| it.mean)),
            deviation: kernel.durations.and_then(|it| Some(it.std_dev? * share.unwrap_or(Some(1.0))?)),
            count: kernel.durations.map_or(0, |it| it.timed),
        });
        let deviation = now.deviation.filter(|_| some_launches_slowed(&was, &now, pair.new) != Some(true));
        [was, Sample { deviation, ..now }]
    }

    /// The change of the median time, which a slow first launch cannot hide. None where its noise is unknown.
    pub fn median_change(&self, new: &Run, pair: Pair) -> Option<Change> {
        let [old, new] = [(self, pair.old), (new, pair.new)].map(|(run, kernel)| Sample {
            cell: time(kernel.durations.and_then(|it| it.median)),
            deviation: run.scatter.get(&kernel.rank).and_then(|it| it.of_median),
            count: kernel.durations.map_or(0, |it| it.timed),
        });
        Change::between(&old, &new).filter(|change| change.noise.is_some())
    }
}
