//! A report reduced to what merges with other ranks', and the report of what was merged.

use std::collections::BTreeMap;
use std::sync::Arc;

use rpc_metrics::{Blocks, Detail, Input, Reduction, SpreadAccumulator};
use rpc_model::values::Statistic;
use rpc_model::{InputError, KernelNames, KernelTotals, Nanoseconds};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::answers::GpuLoad;
use crate::cells::{self, Wanted};
use crate::{Presentation, Report, tables};

const EVERYTHING: Detail = Detail { extremes: true, deviation: true, quartiles: true };

#[derive(Default, Serialize, Deserialize)]
pub struct Reduced {
    pub metrics: Reduction,
    pub kernels: ReducedKernels,
}

/// By name.
#[derive(Default, Serialize, Deserialize)]
pub struct ReducedKernels(BTreeMap<String, ReducedKernel>);

#[derive(Default, Serialize, Deserialize)]
struct ReducedKernel {
    count: u64,
    counted: u64,
    sum_ns: f64,
    durations: SpreadAccumulator,
    loads: Vec<Load>,
}

#[derive(Serialize, Deserialize)]
struct Load {
    rank: Option<u32>,
    gpu: Option<u32>,
    count: u64,
    sum_ns: f64,
}

impl Reduced {
    pub fn merge(&mut self, other: Self) {
        self.metrics.merge(other.metrics);
        for (name, theirs) in other.kernels.0 {
            let ours = self.kernels.0.entry(name).or_default();
            ours.count += theirs.count;
            ours.counted += theirs.counted;
            ours.sum_ns += theirs.sum_ns;
            ours.durations.merge(theirs.durations);
            ours.loads.extend(theirs.loads);
        }
    }
}

impl ReducedKernels {
    /// Each kernel's totals, and whether any median among them is an estimate.
    pub fn totals(&self, names: &mut KernelNames) -> (Vec<KernelTotals>, bool) {
        let mut estimated = false;
        let totals = self.0.iter().map(|(name, kernel)| {
            let spread = kernel.durations.clone().finish(EVERYTHING);
            let quartiles = spread.and_then(|spread| spread.quartiles);
            estimated |= quartiles.is_some_and(|quartiles| !quartiles.exact);
            KernelTotals {
                kernel: names.intern(name),
                count: kernel.count,
                counted: kernel.counted,
                timed: spread.map_or(0, |spread| spread.count),
                sum: Nanoseconds(kernel.sum_ns),
                median: quartiles.map(|quartiles| Nanoseconds(quartiles.median)),
                min: spread.map(|spread| Nanoseconds(spread.min)),
                max: spread.map(|spread| Nanoseconds(spread.max)),
                std_dev: spread.and_then(|spread| spread.std_dev).map(Nanoseconds),
            }
        });
        (totals.collect(), estimated)
    }
}

impl Report {
    pub fn reduce(&self, blocks: &Blocks) -> Result<Reduced, InputError> {
        Ok(Reduced { metrics: self.reduce_metrics(blocks)?, kernels: self.reduce_kernels() })
    }

    /// Keeps the spreads of the tables' cells, and without `-b` those of every metric as analyses ask for it.
    fn reduce_metrics(&self, blocks: &Blocks) -> Result<Reduction, InputError> {
        let definitions = &*self.definitions;
        let sheets = tables::sheets(definitions, &self.facts, blocks);
        let shown = || sheets.iter().flat_map(|sheet| sheet.wanted(definitions));
        let others = || {
            let metrics = definitions.metrics().iter().filter(|it| blocks.is_everything() && it.dimension.is_none());
            metrics.map(|metric| Wanted { metric, index: None, statistics: &[Statistic::Median] })
        };
        self.with_population(|evaluator, population| {
            let mut prepared = Vec::new();
            for presentation in [&self.presentation, &Presentation::default()] {
                prepared.extend(cells::prepare(evaluator, definitions, presentation, shown().chain(others()))?);
            }
            // The merge may be run without `-b`, and then shows the default counters.
            let columns = [self.shown_counters(blocks), self.shown_counters(&Blocks::default())].concat();
            let columns: Vec<_> = columns.into_iter().map(|id| evaluator.bind_input(Input::Column(id))).collect();
            let spread_out = prepared.iter().filter(|item| item.detail().is_any());
            let wanted = spread_out.filter_map(|item| Some((item.bound()?, item.detail().quartiles)));
            evaluator
                .reduce(population, &wanted.chain(columns.iter().map(|column| (column, false))).collect::<Vec<_>>())
        })
    }

    fn reduce_kernels(&self) -> ReducedKernels {
        let mut reduced: Vec<_> = self.ranking.kernels.iter().map(|_| ReducedKernel::default()).collect();
        for &row in &self.rows {
            let kernel = &mut reduced[self.ranking.place_of_row(&self.workload, row) as usize];
            let duration = self.workload.dispatches.duration(row as usize).map(|duration| duration.0);
            kernel.durations.add_all(duration.as_slice(), EVERYTHING);
        }
        for GpuLoad { rank, gpu, kernel, count, sum_ns } in self.loads() {
            reduced[kernel as usize].loads.push(Load { rank, gpu, count, sum_ns });
        }
        let named = self.kernels().map(|kernel| {
            let (count, counted, sum_ns) = (kernel.count, kernel.counted, kernel.durations.map_or(0.0, |it| it.sum));
            let gathered = std::mem::take(&mut reduced[kernel.place as usize]);
            (kernel.name.clone(), ReducedKernel { count, counted, sum_ns, ..gathered })
        });
        ReducedKernels(named.collect())
    }

    /// Answers from merged parts. The workload holds their kernels' totals and their columns, and no dispatches.
    pub fn of_parts(mut self, metrics: &Arc<Reduction>, kernels: &ReducedKernels) -> Self {
        let places: FxHashMap<&str, u32> = self.kernels().map(|kernel| (kernel.name.as_str(), kernel.place)).collect();
        self.state().population =
            Some(metrics.population(self.ranking.kernels.len(), |name| places.get(name).copied()));
        let selected = kernels.0.iter().filter_map(|(name, reduced)| Some((*places.get(name.as_str())?, reduced)));
        let loads = selected.flat_map(|(kernel, reduced)| {
            reduced.loads.iter().map(move |&Load { rank, gpu, count, sum_ns }| GpuLoad {
                rank,
                gpu,
                kernel,
                count,
                sum_ns,
            })
        });
        self.loads_of_parts = Some(loads.collect());
        self
    }
}
