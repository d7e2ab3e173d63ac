//! The launches that rules are tested on: all of a kernel's, or those of one shape.

use rpc_plugin_api::data::{Kernel, Selection};
use rpc_plugin_api::queries::{Key, Query, Refusal, RefusalKind, Shape};
use rpc_plugin_api::values::Cell;
use rpc_plugin_api::{Group, Groups, Result, Workload};

/// A kernel with more shapes is judged only as a whole, so that the answer stays small.
const MOST_SHAPES: usize = 500;

/// The averages of the rules' metrics, for each top kernel and for each shape of those that have several.
pub struct Readings {
    kernels: Groups,
    shapes: Option<Groups>,
}

#[derive(Clone, Copy)]
pub struct Launches<'a> {
    group: Option<Group<'a>>,
    /// Of the kernel's time, or of its launches if it has no times.
    pub share: f64,
}

/// None where the workload has only the totals of whole kernels, or too many groups.
fn by_shape(workload: &Workload, query: Query, ranks: Vec<u32>) -> Result<Option<Groups>> {
    if ranks.is_empty() {
        return Ok(None);
    }
    match workload.query(query.over(Selection::Kernels(ranks)).by(Key::Shape)) {
        Err(Refusal { kind: RefusalKind::NotRecorded | RefusalKind::TooLarge, .. }) => Ok(None),
        answer => Ok(Some(answer?)),
    }
}

fn of_kernel(groups: &Groups, rank: u32) -> impl Iterator<Item = Group<'_>> {
    groups.iter().filter(move |group| group.kernel() == Some(rank))
}

impl Readings {
    /// Whole kernels cost no scan, because `needs` named every metric. The shapes of the `mixed` ones cost one.
    pub fn of(workload: &Workload, metrics: &[String], ranks: &[u32], mixed: &[u32]) -> Result<Self> {
        let kernels = workload.query(Query::of(metrics).over(Selection::Kernels(ranks.to_vec())).by(Key::Kernel))?;
        let mut split = if metrics.is_empty() { Vec::new() } else { mixed.to_vec() };
        let times = by_shape(workload, Query::of_times(), split.clone())?;
        let shape_count = |rank| times.as_ref().map_or(0, |times| of_kernel(times, rank).count());
        split.retain(|&rank| (2..=MOST_SHAPES).contains(&shape_count(rank)));
        Ok(Self { kernels, shapes: by_shape(workload, Query::of(metrics), split)? })
    }

    pub fn whole(&self, kernel: &Kernel) -> Launches<'_> {
        Launches { group: of_kernel(&self.kernels, kernel.rank).next(), share: 1.0 }
    }

    /// The greatest share first. Empty unless the kernel was split.
    pub fn shapes(&self, kernel: &Kernel) -> Vec<Launches<'_>> {
        let share = |group: Group| match kernel.durations {
            Some(durations) => group.total_ns().unwrap_or(0.0) / durations.sum,
            None => group.dispatch_count() as f64 / kernel.count as f64,
        };
        let groups = self.shapes.iter().flat_map(|shapes| of_kernel(shapes, kernel.rank));
        let mut shapes: Vec<_> = groups.map(|group| Launches { group: Some(group), share: share(group) }).collect();
        shapes.sort_by(|a, b| b.share.total_cmp(&a.share));
        shapes
    }
}

impl Launches<'_> {
    pub fn cell(&self, metric: &str) -> Option<Cell> {
        Some(self.group?.average(metric))
    }

    pub fn number(&self, metric: &str) -> Option<f64> {
        self.cell(metric)?.as_number()
    }

    /// None for all of a kernel's launches.
    pub fn shape(&self) -> Option<Shape> {
        self.group?.shape()
    }

    pub fn count(&self) -> u64 {
        self.group.map_or(0, Group::dispatch_count)
    }
}
