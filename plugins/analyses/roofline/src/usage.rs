//! What some dispatches did under each roof, as the pack's metrics tell it.

use rpc_plugin_api::data::Selection;
use rpc_plugin_api::queries::{Key, Query};
use rpc_plugin_api::rooflines::{Arithmetic, Roof, RoofKind};
use rpc_plugin_api::values::{Cell, MissingKind, Statistic, Value};
use rpc_plugin_api::{Result, Workload};

/// Every cell of a roof that has no such metric is blank.
pub struct RoofUsage {
    /// Bytes or operations of the mean dispatch.
    pub amount: Cell,
    pub rate: Cell,
    pub peak: Cell,
    pub counted_peak: Cell,
    pub indexing: Cell,
}

pub struct Usage {
    /// A kernel's rank, where the dispatches are grouped by kernel.
    pub kernel: Option<u32>,
    /// In the order of the roofs.
    pub roofs: Vec<RoofUsage>,
}

/// Floating-point and integer operations are never added up.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Numbers {
    Float,
    Integer,
}

impl Numbers {
    pub fn of(roof: &Roof) -> Option<Self> {
        arithmetic(roof).map(|arithmetic| if arithmetic.integer { Self::Integer } else { Self::Float })
    }
}

pub fn arithmetic(roof: &Roof) -> Option<&Arithmetic> {
    if let RoofKind::Arithmetic(arithmetic) = &roof.kind { Some(arithmetic) } else { None }
}

/// The metrics of a roof's amount, rate, counted peak and indexing.
fn metrics_of(roof: &Roof) -> [Option<&String>; 4] {
    [
        roof.metrics.as_ref().map(|metrics| &metrics.amount),
        roof.metrics.as_ref().map(|metrics| &metrics.rate),
        roof.counted.as_ref().map(|counted| &counted.peak),
        arithmetic(roof).and_then(|arithmetic| arithmetic.indexing.as_ref()),
    ]
}

/// In ascending order.
pub fn metrics(roofs: &[Roof]) -> Vec<String> {
    let mut metrics: Vec<String> = roofs.iter().flat_map(metrics_of).flatten().cloned().collect();
    metrics.sort();
    metrics.dedup();
    metrics
}

/// Of the selected dispatches together, with the peaks. None if there are no such dispatches.
pub fn together(workload: &Workload, roofs: &[Roof], selection: Selection) -> Result<Option<Usage>> {
    let query = Query::of(metrics(roofs)).with_statistics([Statistic::Avg, Statistic::Peak]).over(selection);
    Ok(read(workload, roofs, query)?.pop())
}

/// One query, however many kernels there are. It leaves out the peaks, which are the same for every kernel.
pub fn by_kernel(workload: &Workload, roofs: &[Roof], ranks: Vec<u32>) -> Result<Vec<Usage>> {
    read(workload, roofs, Query::of(metrics(roofs)).over(Selection::Kernels(ranks)).by(Key::Kernel))
}

fn read(workload: &Workload, roofs: &[Roof], query: Query) -> Result<Vec<Usage>> {
    const AVG: usize = 0;
    const PEAK: usize = 1;
    let position = |name: Option<&String>| query.metrics.binary_search(name?).ok();
    let positions: Vec<_> = roofs.iter().map(|roof| metrics_of(roof).map(position)).collect();
    let groups = workload.query(query)?;
    let usages = groups.iter().map(|group| {
        let cell = |metric: Option<usize>, statistic: usize| {
            metric.and_then(|metric| group.cell_at(metric, statistic)).unwrap_or_else(Cell::blank)
        };
        let roofs = positions.iter().map(|&[amount, rate, counted_peak, indexing]| RoofUsage {
            amount: cell(amount, AVG),
            rate: cell(rate, AVG),
            peak: cell(rate, PEAK),
            counted_peak: cell(counted_peak, AVG),
            indexing: cell(indexing, AVG),
        });
        Usage { kernel: group.kernel(), roofs: roofs.collect() }
    });
    Ok(usages.collect())
}

impl Usage {
    pub fn is_unknown(&self) -> bool {
        self.roofs.iter().all(|roof| roof.amount.as_number().is_none())
    }

    /// The sum of one cell over the roofs of `numbers`. Where a type is unknown it is a flagged lower bound, and no
    /// bound at all is unknown.
    pub fn total(&self, roofs: &[Roof], numbers: Numbers, cell_of: fn(&RoofUsage) -> &Cell) -> Cell {
        let parts = roofs.iter().zip(&self.roofs).filter(|(roof, _)| Numbers::of(roof) == Some(numbers));
        let parts: Vec<(&Roof, &Cell)> = parts.map(|(roof, usage)| (roof, cell_of(usage))).collect();
        let known = parts.iter().filter_map(|(_, cell)| cell.as_number()).reduce(|a, b| a + b);
        let unknown: Vec<_> = parts.iter().filter(|(_, cell)| matches!(cell.value, Value::Missing(_))).collect();
        match (known, unknown.as_slice()) {
            (Some(sum), []) => Cell::number(sum),
            (Some(sum), _) if sum > 0.0 => {
                let names: Vec<&str> = unknown.iter().map(|(roof, _)| roof.name.as_str()).collect();
                let flag = format!("a lower bound: it lacks the {} operations", names.join(", "));
                Cell { flag: Some(flag), ..Cell::number(sum) }
            }
            (_, [(_, first), ..]) => (*first).clone(),
            (None, []) => Cell::missing(MissingKind::Unavailable, "this GPU counts no such operations"),
        }
    }
}

/// `above / below`, or why it is unknown.
pub fn ratio(above: &Cell, below: &Cell) -> Cell {
    match (above.as_number(), below.as_number()) {
        (Some(a), Some(b)) => Cell { flag: above.flag.clone().or(below.flag.clone()), ..Cell::number(a / b) },
        (None, _) => above.clone(),
        (_, None) => below.clone(),
    }
}
