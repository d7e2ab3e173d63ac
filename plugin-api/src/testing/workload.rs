//! The stand-in for a workload: its fields, and the methods that only read them.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ops::Range;

use super::queries::check_length;
use super::{Recording, Views, ranges};
use crate::Result;
use crate::data::*;
use crate::memory::{ChartLayout, StallNode};
use crate::rich_views::RichView;
use crate::values::Statistic;
use crate::views::View;

const LONGEST_BATCH: u32 = 1 << 16;

/// A value that queries give, whatever the dispatches hold.
#[derive(Clone)]
pub struct Answer {
    /// A kernel's rank, or none for the whole workload.
    pub kernel: Option<u32>,
    pub metric: String,
    pub statistic: Statistic,
    pub value: f64,
}

#[derive(Clone, Default)]
pub struct Workload {
    pub path: String,
    pub arch: Option<String>,
    pub simulated: bool,
    pub notes: Vec<Note>,
    pub facts: Vec<Fact>,
    pub kernels: Vec<Kernel>,
    pub dispatches: Option<DispatchBatch>,
    pub gpu_loads: Vec<GpuLoad>,
    pub ranges: Vec<ranges::Range>,
    pub timelines: super::timeline::Timelines,
    /// What [`Self::kept_tables`] gives.
    pub kept: Vec<Vec<crate::kept_tables::KeptTable>>,
    pub counters: Vec<(CounterColumn, Vec<Option<f64>>)>,
    pub metrics: Vec<MetricInfo>,
    pub metric_sets: Vec<crate::packs::MetricSet>,
    /// What [`Self::with_dispatches`] and [`Self::with_metric`] were given.
    pub recording: Recording,
    pub answers: Vec<Answer>,
    pub dispatch_values: BTreeMap<String, Vec<Option<f64>>>,
    pub rules: Vec<Rule>,
    pub surveys: Vec<Survey>,
    pub roofs: Vec<Roof>,
    pub memory_chart: Option<ChartLayout>,
    pub stall_tree: Vec<StallNode>,
    pub selected_metrics: Option<Vec<String>>,
    pub causes: Vec<Cause>,
    pub renames: Vec<Rename>,
    pub thresholds: Vec<Threshold>,
    pub measured_ceilings: Vec<MeasuredCeiling>,
    pub sampling: Option<crate::samples::Sampling>,
    /// By kernel.
    pub sampled_code: BTreeMap<u32, Vec<crate::samples::Function>>,
    /// The functions that no sample fell in.
    pub code: Vec<crate::samples::Function>,
    /// Each source file's path and text.
    pub sources: Vec<(String, Option<String>)>,
    /// By text. The pack knows no other instruction.
    pub known_instructions: BTreeMap<String, crate::classes::InstructionTraits>,
    /// By full name. The pack knows no other kernel.
    pub known_kernels: BTreeMap<String, crate::classes::KernelTraits>,
    /// By kernel; none is the whole workload.
    pub views: BTreeMap<Option<u32>, Vec<View>>,
    /// These come after `views`.
    pub rich_views: BTreeMap<Option<u32>, Vec<RichView>>,
    /// By metric and kernel.
    pub explanations: BTreeMap<(String, Option<u32>), crate::explanations::Explanation>,
    pub explanations_of_shapes: BTreeMap<(String, u32), Vec<crate::explanations::Explanation>>,
    /// By analysis and kernel.
    pub results: BTreeMap<(String, Option<u32>), Vec<View>>,
}

impl Workload {
    /// Sets the average of a metric.
    pub fn with_average(mut self, kernel: Option<u32>, metric: &str, value: f64) -> Self {
        self.answers.insert(0, Answer { kernel, metric: metric.into(), statistic: Statistic::Avg, value });
        self
    }

    /// Adds the next kernel by rank, with the totals of `count` dispatches of one duration, as saved results have them.
    pub fn with_kernel(mut self, name: &str, count: u64, duration_ns: f64) -> Self {
        let (sum, each) = (count as f64 * duration_ns, duration_ns);
        self.kernels.push(Kernel {
            rank: self.kernels.len() as u32,
            name: name.into(),
            short_name: name.into(),
            count,
            counted: count,
            durations: Some(Durations {
                sum,
                mean: each,
                median: Some(each),
                min: Some(each),
                max: Some(each),
                std_dev: Some(0.0),
                timed: count,
            }),
            percent: None,
        });
        let total: f64 = self.kernels.iter().filter_map(|kernel| Some(kernel.durations?.sum)).sum();
        for kernel in &mut self.kernels {
            kernel.percent = kernel.durations.map(|durations| 100.0 * durations.sum / total);
        }
        self
    }

    pub fn info(&self) -> WorkloadInfo {
        WorkloadInfo {
            path: self.path.clone(),
            format: "test".into(),
            arch: self.arch.clone(),
            pack: self.arch.clone(),
            simulated: self.simulated,
            dispatch_count: self.kernels.iter().map(|kernel| kernel.count).sum(),
            notes: self.notes.clone(),
        }
    }

    pub fn facts(&self) -> Vec<Fact> {
        self.facts.clone()
    }

    pub fn kernels(&self) -> Vec<Kernel> {
        self.kernels.clone()
    }

    pub fn kernel(&self, rank: u32) -> Option<Kernel> {
        self.kernels.iter().find(|kernel| kernel.rank == rank).cloned()
    }

    pub(super) fn window(&self, offset: u64, limit: u32) -> Range<usize> {
        let count = self.info().dispatch_count;
        offset.min(count) as usize..offset.saturating_add(limit.min(LONGEST_BATCH).into()).min(count) as usize
    }

    pub fn dispatches(&self, offset: u64, limit: u32) -> DispatchBatch {
        let window = self.window(offset, limit);
        macro_rules! sliced {
            ($($column:ident),*) => {
                match &self.dispatches {
                    Some(all) => DispatchBatch { $($column: all.$column[window.clone()].to_vec()),* },
                    None => DispatchBatch { $($column: Vec::new()),* },
                }
            };
        }
        sliced!(id, kernel, process, rank, gpu, queue, start_ns, duration_ns, grid_size, workgroup_size)
    }

    pub fn counter_columns(&self) -> Vec<CounterColumn> {
        self.counters.iter().map(|(column, _)| column.clone()).collect()
    }

    pub fn counters(&self, columns: &[u32], offset: u64, limit: u32) -> Result<Vec<Vec<Option<f64>>>> {
        let window = self.window(offset, limit);
        check_length(columns.len());
        if let Some(column) = columns.iter().find(|&&column| column as usize >= self.counters.len()) {
            return Err(format!("there is no counter column {column}. Use a position in `counter-columns`."));
        }
        self.check_size(columns.len() * window.len())?;
        Ok(columns.iter().map(|&column| self.counters[column as usize].1[window.clone()].to_vec()).collect())
    }

    pub fn metrics(&self) -> Vec<MetricInfo> {
        self.metrics.clone()
    }

    pub fn metric_sets(&self) -> Vec<crate::packs::MetricSet> {
        self.metric_sets.clone()
    }

    pub fn metrics_named(&self, names: &[String]) -> Vec<Option<MetricInfo>> {
        check_length(names.len());
        names.iter().map(|name| self.metrics.iter().find(|metric| metric.name == *name).cloned()).collect()
    }

    pub fn memory_chart(&self) -> Option<ChartLayout> {
        self.memory_chart.clone()
    }

    pub fn stall_tree(&self) -> Vec<StallNode> {
        self.stall_tree.clone()
    }

    pub fn rules(&self) -> Vec<Rule> {
        self.rules.clone()
    }

    pub fn survey(&self, kernels: &[u32], _counters: &[String]) -> Result<Vec<Survey>> {
        Ok(self.surveys.iter().filter(|survey| kernels.contains(&survey.kernel)).cloned().collect())
    }

    pub fn arguments(&self, _with_filters: bool) -> Vec<String> {
        vec!["-p".into(), self.path.clone()]
    }

    pub fn roofs(&self) -> Vec<Roof> {
        self.roofs.clone()
    }

    pub fn selected_metrics(&self) -> Option<Vec<String>> {
        self.selected_metrics.clone()
    }

    pub fn causes(&self) -> Vec<Cause> {
        self.causes.clone()
    }

    pub fn renames(&self) -> Vec<Rename> {
        self.renames.clone()
    }

    pub fn thresholds(&self) -> Vec<Threshold> {
        self.thresholds.clone()
    }

    pub fn measured_ceilings(&self) -> Vec<MeasuredCeiling> {
        self.measured_ceilings.clone()
    }

    pub fn views(&self, kernel: Option<u32>) -> Views {
        let plain = self.views.get(&kernel).into_iter().flatten().cloned().map(RichView::from);
        Views(RefCell::new(plain.chain(self.rich_views.get(&kernel).into_iter().flatten().cloned()).collect()))
    }

    pub fn rich_results(&self, analysis: &str, kernel: Option<u32>) -> Result<Vec<RichView>> {
        Ok(self.results(analysis, kernel)?.into_iter().map(RichView::from).collect())
    }

    pub fn results(&self, analysis: &str, kernel: Option<u32>) -> Result<Vec<View>> {
        self.results.get(&(analysis.to_owned(), kernel)).cloned().ok_or_else(|| format!("{analysis} did not run"))
    }
}
