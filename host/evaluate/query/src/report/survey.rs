//! How alike a kernel's launches, and the passes that recorded them, are.

use rpc_metrics::Input;
use rpc_model::{ColumnId, CounterName, InputError, PassId, Shape};
use rustc_hash::FxHashMap;

use crate::Report;

/// The launch that most exceeds the median of those with its shape. Ids are as `--dispatch` takes them.
#[derive(Debug, Clone, PartialEq)]
pub struct SlowestLaunch {
    pub id: String,
    pub duration_ns: f64,
    pub median_id: String,
    pub median_ns: f64,
    pub alike: u64,
}

/// A mean over the launches that every pass recorded.
#[derive(Debug, Clone, PartialEq)]
pub struct PassMean {
    pub pass: String,
    pub mean: f64,
}

#[derive(Debug, Clone, PartialEq)]
pub struct PassRange {
    pub low: PassMean,
    pub high: PassMean,
}

#[derive(Debug, Clone, PartialEq)]
pub struct CounterRange {
    pub counter: String,
    pub range: PassRange,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Survey {
    pub kernel: u32,
    pub grids_differ: bool,
    /// In workgroup size, registers or LDS.
    pub resources_differ: bool,
    pub slowest: Option<SlowestLaunch>,
    pub durations_ns: Option<PassRange>,
    /// Those that several passes recorded, over the kernel's first launches.
    pub counters: Vec<CounterRange>,
}

/// Passes' counters are compared over this many of a kernel's first launches, so that little is read for it.
const COMPARED_LAUNCHES: usize = 16;

/// A kernel's selected rows, by their shape.
type Launches = Vec<(Shape, Vec<u32>)>;

impl Report {
    /// A survey for each of `places` that is selected.
    pub fn survey(&self, places: &[u32], counters: &[String]) -> Result<Vec<Survey>, InputError> {
        let mut surveys = Vec::new();
        let mut compared = Vec::new();
        for (kernel, launches) in self.launches_of(places) {
            let rows = || launches.iter().flat_map(|(_, rows)| rows).map(|&row| row as usize);
            let resources = |shape: &Shape| Shape { grid_size: None, scratch_bytes: None, ..*shape };
            let first = launches[0].0;
            let timed = self.workload.passes.iter().filter(|pass| !pass.durations_ns.is_empty());
            let (names, durations): (Vec<_>, Vec<_>) = timed.map(|pass| (&*pass.name, &pass.durations_ns)).unzip();
            let duration = |pass: usize, row: usize| durations[pass].get(row).map(|&ns| f64::from(ns));
            surveys.push(Survey {
                kernel,
                grids_differ: launches.iter().any(|(shape, _)| shape.grid_size != first.grid_size),
                resources_differ: launches.iter().any(|(shape, _)| resources(shape) != resources(&first)),
                slowest: self.slowest(&launches),
                durations_ns: range(&names, rows(), duration),
                counters: Vec::new(),
            });
            let counted = rows().filter(|&row| self.workload.dispatches.counted(row));
            compared.push(counted.take(COMPARED_LAUNCHES).collect());
        }
        self.compare_counters(counters, &compared, &mut surveys)?;
        Ok(surveys)
    }

    fn launches_of(&self, places: &[u32]) -> Vec<(u32, Launches)> {
        let dispatches = &self.workload.dispatches;
        let mut kernels: Vec<Option<Launches>> = vec![None; self.ranking.kernels.len()];
        for &place in places {
            kernels.get_mut(place as usize).into_iter().for_each(|kernel| *kernel = Some(Vec::new()));
        }
        // Each distinct launch is hashed once.
        let mut position_of_launch = vec![None; dispatches.launches().len()];
        let mut position_of_shape = FxHashMap::default();
        for &row in &self.rows {
            let place = self.ranking.place_of_row(&self.workload, row);
            let Some(launches) = &mut kernels[place as usize] else { continue };
            let position =
                *position_of_launch[dispatches.launch_id(row as usize).0 as usize].get_or_insert_with(|| {
                    let shape = dispatches.launch(row as usize).shape;
                    *position_of_shape.entry((place, shape)).or_insert_with(|| {
                        launches.push((shape, Vec::new()));
                        launches.len() - 1
                    })
                });
            launches[position].1.push(row);
        }
        let launched =
            |(place, launches): (u32, Option<Launches>)| Some((place, launches.filter(|it| !it.is_empty())?));
        (0..).zip(kernels).filter_map(launched).collect()
    }

    fn slowest(&self, launches: &Launches) -> Option<SlowestLaunch> {
        let by_time = |a: &(f64, usize), b: &(f64, usize)| a.0.total_cmp(&b.0);
        let of_shape = |(_, rows): &(Shape, Vec<u32>)| {
            let timed = |&row: &u32| Some((self.workload.dispatches.duration(row as usize)?.0, row as usize));
            let mut timed: Vec<_> = rows.iter().filter_map(timed).collect();
            let (longest, alike) = (timed.iter().copied().max_by(by_time)?, timed.len());
            (alike > 1).then(|| (longest, *timed.select_nth_unstable_by((alike - 1) / 2, by_time).1, alike))
        };
        let excess = |(longest, median, _): &((f64, usize), (f64, usize), usize)| longest.0 - median.0;
        let (longest, median, alike) =
            launches.iter().filter_map(of_shape).max_by(|a, b| excess(a).total_cmp(&excess(b)))?;
        Some(SlowestLaunch {
            id: self.workload.dispatch_label(longest.1),
            duration_ns: longest.0,
            median_id: self.workload.dispatch_label(median.1),
            median_ns: median.0,
            alike: alike as u64,
        })
    }

    /// `compared` holds the rows of each survey.
    fn compare_counters(
        &self,
        counters: &[String],
        compared: &[Vec<usize>],
        surveys: &mut [Survey],
    ) -> Result<(), InputError> {
        let recordings = |counter: &String| -> Vec<(ColumnId, PassId)> {
            let (name, columns) = (CounterName::parse(counter), (0..).zip(self.workload.counters.columns()));
            columns.filter(|(_, column)| column.counter == name).map(|(id, it)| (ColumnId(id), it.pass)).collect()
        };
        let mut repeated: Vec<_> = counters.iter().map(|counter| (counter, recordings(counter))).collect();
        repeated.retain(|(_, recordings)| recordings.len() > 1);
        if repeated.is_empty() {
            return Ok(());
        }
        let mut rows = compared.concat();
        rows.sort_unstable();
        let evaluator = &mut self.state().evaluator;
        let columns = repeated.iter().flat_map(|(_, recordings)| recordings);
        let bounds: Vec<_> = columns.map(|&(column, _)| evaluator.bind_input(Input::Column(column))).collect();
        let mut columns = evaluator.per_dispatch(&bounds, &rows)?.into_iter();
        for (counter, recordings) in repeated {
            let values: Vec<_> = columns.by_ref().take(recordings.len()).collect();
            let name_of = |pass: PassId| self.workload.passes.get(pass.0 as usize).map_or("", |pass| &pass.name);
            let names: Vec<&str> = recordings.iter().map(|&(_, pass)| name_of(pass)).collect();
            for (survey, own) in surveys.iter_mut().zip(compared) {
                let positions = own.iter().filter_map(|row| rows.binary_search(row).ok());
                let range = range(&names, positions, |pass, position| values[pass][position]);
                survey.counters.extend(range.map(|range| CounterRange { counter: counter.clone(), range }));
            }
        }
        Ok(())
    }
}

/// The passes with the least and the greatest mean, over the rows that all of them hold.
fn range(
    passes: &[&str],
    rows: impl Iterator<Item = usize>,
    value: impl Fn(usize, usize) -> Option<f64>,
) -> Option<PassRange> {
    if passes.len() < 2 {
        return None;
    }
    let (mut sums, mut count, mut values) = (vec![0.0; passes.len()], 0.0, Vec::new());
    for row in rows {
        values.clear();
        values.extend((0..passes.len()).map_while(|pass| value(pass, row).filter(|value| value.is_finite())));
        if values.len() == passes.len() {
            sums.iter_mut().zip(&values).for_each(|(sum, value)| *sum += value);
            count += 1.0;
        }
    }
    let mut means: Vec<_> = passes.iter().zip(sums).filter(|_| count > 0.0).collect();
    means.sort_by(|a, b| a.1.total_cmp(&b.1));
    let mean = |&(pass, sum): &(&&str, f64)| PassMean { pass: (*pass).to_owned(), mean: sum / count };
    Some(PassRange { low: mean(means.first()?), high: mean(means.last()?) })
}
