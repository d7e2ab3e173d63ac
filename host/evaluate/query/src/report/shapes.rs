//! The selected dispatches, divided by kernel and launch shape.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rpc_metrics::Population;
use rpc_model::LaunchSize;
use rustc_hash::FxHashMap;

use crate::Report;

/// Of one kernel. Each costs memory for every input.
const MOST_SHAPES: usize = 32;

pub(crate) struct Shapes {
    pub population: Population,
    /// For each kernel with several shapes, a group for each of those with the most time, in that order.
    pub groups: FxHashMap<u32, Vec<Vec<u32>>>,
}

impl Shapes {
    pub fn of(Report { workload, rows, ranking, .. }: &Report) -> Self {
        let dispatches = &workload.dispatches;
        let shape_of = |row: u32| (ranking.place_of_row(workload, row), dispatches.launch(row as usize).shape.size());
        let mut kernels = FxHashMap::<u32, FxHashMap<LaunchSize, (u64, u64)>>::default();
        for &row in rows {
            let (kernel, size) = shape_of(row);
            let (nanoseconds, launches) = kernels.entry(kernel).or_default().entry(size).or_default();
            *nanoseconds = nanoseconds.saturating_add(dispatches.duration(row as usize).map_or(0, |it| it.0 as u64));
            *launches += 1;
        }
        let (mut strata, mut groups) = (FxHashMap::default(), FxHashMap::<u32, Vec<Vec<u32>>>::default());
        for (kernel, shapes) in kernels.into_iter().filter(|(_, shapes)| shapes.len() > 1) {
            let mut shapes: BinaryHeap<_> = shapes.into_iter().map(|(size, load)| (load, Reverse(size))).collect();
            for (_, size) in std::iter::from_fn(|| shapes.pop()).take(MOST_SHAPES) {
                groups.entry(kernel).or_default().push(vec![strata.len() as u32]);
                strata.insert((kernel, size.0), strata.len() as u32);
            }
        }
        let members = rows.iter().filter_map(|&row| Some((row as usize, *strata.get(&shape_of(row))?)));
        Self { population: Population::new(workload, strata.len(), members), groups }
    }
}
