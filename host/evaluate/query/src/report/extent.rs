//! How much there is in a report, which decides what a plugin may spend on it.

use crate::Report;
use crate::report::{BYTES_FOR_EACH_METRIC, WINDOW_BYTES};

#[derive(Debug, Clone, Copy, Default)]
pub struct Extent {
    /// Merged parts have no dispatches. There, this counts the totals, one for each kernel and GPU.
    pub dispatches: u64,
    pub kernels: u64,
    /// The length of the kernels' full names, added up.
    pub name_bytes: u64,
    /// The same, with each name counted once for each of its dispatches.
    pub launched_name_bytes: u64,
    /// The cells in one kernel's tables. None where kernels have no results of their own.
    pub cells_of_a_kernel: Option<u64>,
    /// The counters and metrics that one dispatch has.
    pub values_of_a_dispatch: u64,
    /// How often the counters are read to give the tables of all kernels.
    pub scans: u64,
    /// Of all timelines, without the kernels.
    pub slices: u64,
    pub samples: u64,
    pub instructions: u64,
}

impl Report {
    /// It is asked for at each call of a plugin, so it must not visit the kernels each time.
    pub fn extent(&self) -> Extent {
        let (name_bytes, launched_name_bytes) = *self.name_bytes.get_or_init(|| {
            let lengths = || self.kernels().map(|kernel| (kernel.name.len() as u64, kernel.count));
            let launched = lengths().map(|(length, count)| length.saturating_mul(count));
            (lengths().map(|(length, _)| length).sum(), launched.fold(0, u64::saturating_add))
        });
        let (workload, kernels) = (&self.workload, self.places.len() as u64);
        let cells: u64 = self.state().sheets.iter().map(|sheet| sheet.cell_count() as u64).sum();
        let (columns, samples) = (workload.counters.columns().len(), workload.samples.as_ref());
        Extent {
            dispatches: (workload.dispatches.len() + self.loads_of_parts.as_ref().map_or(0, Vec::len)) as u64,
            kernels,
            name_bytes,
            launched_name_bytes,
            cells_of_a_kernel: (self.has_counters() || cells > 0 || samples.is_some()).then_some(cells),
            values_of_a_dispatch: if columns > 0 { (columns + self.definitions.metrics().len()) as u64 } else { 0 },
            scans: (kernels * cells * BYTES_FOR_EACH_METRIC as u64).div_ceil(WINDOW_BYTES as u64),
            slices: workload.timelines.iter().map(slice_count).sum(),
            samples: samples.map_or(0, |samples| samples.len() as u64),
            instructions: workload.code.instructions().len() as u64,
        }
    }
}

/// A thread trace's are not read yet, so they are estimated.
fn slice_count(timeline: &rpc_model::Timeline) -> u64 {
    let waves = timeline.thread_trace.iter().flat_map(|trace| &trace.sizes);
    timeline.len() as u64 + waves.map(|size| u64::from(size.executions)).sum::<u64>()
}
