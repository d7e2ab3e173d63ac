//! Each kernel's durations over time. Every dot is a real dispatch, and thinning never hides an outlier.

use std::collections::HashMap;

use rpc_plugin_api::data::{Kernel, Settings};
use rpc_plugin_api::values::{Unit, UnitKind};
use rpc_plugin_api::views::{Axis, Body, Curve, Series, View};
use rpc_plugin_api::{Workload, dispatch_batches};
use serde_json::Value as Json;

use crate::pool::text;
use crate::views::Encoder;

/// The top kernels keep this many dots each.
const MOST_DOTS: u64 = 1000;
const TOP_KERNELS: usize = 20;
/// The other kernels share this many, but each keeps at least `FEWEST_DOTS`.
const SHARED_DOTS: u64 = 30_000;
const FEWEST_DOTS: u64 = 16;

#[derive(Clone)]
struct Dot {
    /// Among all selected dispatches.
    position: u64,
    id: String,
    start_ns: Option<u64>,
    duration_ns: f64,
}

/// Keeps the shortest and the longest of every `stride` consecutive dispatches.
struct Thinned {
    stride: u64,
    seen: u64,
    extremes: Vec<[Dot; 2]>,
}

impl Thinned {
    fn new(count: u64, dots: u64) -> Self {
        Self { stride: if count <= dots { 1 } else { count.div_ceil(dots / 2) }, seen: 0, extremes: Vec::new() }
    }

    fn add(&mut self, duration_ns: f64, dot: impl Fn() -> Dot) {
        match self.extremes.last_mut().filter(|_| !self.seen.is_multiple_of(self.stride)) {
            None => self.extremes.push([dot(), dot()]),
            Some([shortest, _]) if duration_ns < shortest.duration_ns => *shortest = dot(),
            Some([_, longest]) if duration_ns >= longest.duration_ns => *longest = dot(),
            Some(_) => {}
        }
        self.seen += 1;
    }

    fn dots(&self) -> Vec<&Dot> {
        let mut dots: Vec<&Dot> = self.extremes.iter().flatten().collect();
        dots.sort_by_key(|dot| dot.position);
        dots.dedup_by_key(|dot| dot.position);
        dots
    }
}

/// Reads all dispatches. The first start comes with them if they all have one, on the clock of one process.
fn thin(workload: &Workload, kernels: &[Kernel]) -> (HashMap<u32, Thinned>, Option<u64>) {
    let shared = (SHARED_DOTS / kernels.len().max(1) as u64).clamp(FEWEST_DOTS, MOST_DOTS);
    let empty = |(place, kernel): (usize, &Kernel)| {
        Some((kernel.rank, Thinned::new(kernel.durations?.timed, if place < TOP_KERNELS { MOST_DOTS } else { shared })))
    };
    let mut thinned: HashMap<u32, Thinned> = kernels.iter().enumerate().filter_map(empty).collect();
    let (mut origin, mut first_process) = (Some(u64::MAX), None);
    for (offset, batch) in dispatch_batches(workload, 1 << 14) {
        for (row, rank) in batch.kernel.iter().enumerate() {
            let (Some(kernel), Some(duration_ns)) = (thinned.get_mut(rank), batch.duration_ns[row]) else { continue };
            let (start_ns, process) = (batch.start_ns[row], &batch.process[row]);
            let same_clock = first_process.get_or_insert_with(|| process.clone()) == process;
            origin = origin.zip(start_ns).filter(|_| same_clock).map(|(origin, start)| origin.min(start));
            let position = offset + row as u64;
            kernel.add(duration_ns, || Dot { position, id: batch.id[row].clone(), start_ns, duration_ns });
        }
    }
    (thinned, origin)
}

/// A series whose curves also say which dispatch each dot is, and how they were thinned.
pub fn view(workload: &Workload, kernels: &[Kernel], settings: &Settings, encoder: &mut Encoder) -> Option<Json> {
    let (thinned, origin) = thin(workload, kernels);
    let timed: Vec<_> = kernels.iter().filter_map(|kernel| Some((kernel, thinned.get(&kernel.rank)?))).collect();
    if timed.is_empty() {
        return None;
    }
    let x = |dot: &&Dot| origin.zip(dot.start_ns).map_or(dot.position as f64, |(zero, at)| (at - zero) as f64 / 1e6);
    let curve = |(kernel, thinned): &(&Kernel, &Thinned)| Curve {
        label: kernel.name.clone(),
        kernel: Some(kernel.link()),
        x: thinned.dots().iter().map(x).collect(),
        y: thinned.dots().iter().map(|dot| dot.duration_ns / settings.nanoseconds_per_time_unit).collect(),
    };
    let (title, unit) = match origin {
        Some(_) => ("Start, after the first dispatch", Some(Unit::new(UnitKind::Time, "ms"))),
        None => ("Place in the dispatch list", None),
    };
    let series = Series {
        x: Axis { title: title.into(), unit, logarithmic: false },
        y: Axis { title: "Duration".into(), unit: Some(settings.time_unit.clone()), logarithmic: true },
        curves: timed.iter().map(curve).collect(),
    };
    let mut encoded =
        encoder.view(&View::new("durations", "Durations over Time", "Durations", Body::Series(series)).into());
    for (position, (_, thinned)) in timed.iter().enumerate() {
        let curve = &mut encoded["curves"][position];
        curve["dispatches"] = thinned.dots().iter().map(|dot| text(&dot.id)).collect();
        curve["stride"] = thinned.stride.into();
    }
    Some(encoded)
}
