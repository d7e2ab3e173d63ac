//! How much work a session holds for a plugin. The caps grow with it, alike for every plugin.
//!
//! Each rate is about ten times what the built-in plugins take to write everything out in their longest form.

use rpc_query::Extent;

use crate::Session;

/// So many of each make one unit of work.
const SLICES: f64 = 10.0;
const INSTRUCTIONS: f64 = 10.0;
const SAMPLES: f64 = 1000.0;
const CELLS: f64 = 20.0;
const VALUES_OF_DISPATCHES: f64 = 500.0;
const VALUES_SCANNED: f64 = 20_000.0;
const BYTES_OF_NAMES: f64 = 8192.0;
/// What the analyses add to a kernel's tables.
const CELLS_OF_ANALYSES: u64 = 1000;

/// A file of totals may claim any number of dispatches, so the work is capped. The cap allows over 30 years.
const MOST_UNITS: f64 = 1e12;

/// A plugin may keep so many bytes for each.
const KEPT_OF_A_DISPATCH: f64 = 64.0;
const KEPT_OF_A_SLICE: f64 = 512.0;
const KEPT_OF_AN_INSTRUCTION: f64 = 2048.0;
const KEPT_OF_A_KERNEL: f64 = 8192.0;
const KEPT_OF_A_CELL: f64 = 256.0;
const KEPT_OF_A_NAMES_BYTE: f64 = 32.0;

#[derive(Debug, Clone, Copy, Default)]
pub struct Work {
    /// A unit is the work of one dispatch of a plain trace.
    pub units: f64,
    pub memory_bytes: f64,
}

impl Work {
    pub fn of(session: &Session) -> Self {
        let each = session.reports().map(|report| Self::in_report(report.extent()));
        each.fold(Self::default(), |sum, work| Self {
            units: sum.units + work.units,
            memory_bytes: sum.memory_bytes + work.memory_bytes,
        })
    }

    fn in_report(extent: Extent) -> Self {
        let [dispatches, kernels, name_bytes, slices, instructions] =
            [extent.dispatches, extent.kernels, extent.name_bytes, extent.slices, extent.instructions]
                .map(|it| it as f64);
        let cells = extent.cells_of_a_kernel.map_or(0, |cells| cells + CELLS_OF_ANALYSES) as f64;
        let values = dispatches * extent.values_of_a_dispatch as f64;
        // An export may put a kernel's name beside each of its cells, dispatches and instructions.
        let names = name_bytes * (cells + instructions / kernels.max(1.0)) + extent.launched_name_bytes as f64;
        let units = [
            dispatches + kernels,
            kernels * cells / CELLS,
            values / VALUES_OF_DISPATCHES,
            values * extent.scans as f64 / VALUES_SCANNED,
            names / BYTES_OF_NAMES,
            slices / SLICES,
            instructions / INSTRUCTIONS,
            extent.samples as f64 / SAMPLES,
        ];
        let kept = [
            dispatches * KEPT_OF_A_DISPATCH,
            kernels * (KEPT_OF_A_KERNEL + cells.min(CELLS_OF_ANALYSES as f64) * KEPT_OF_A_CELL),
            name_bytes * KEPT_OF_A_NAMES_BYTE,
            slices * KEPT_OF_A_SLICE,
            instructions * KEPT_OF_AN_INSTRUCTION,
        ];
        Self { units: units.iter().sum::<f64>().min(MOST_UNITS), memory_bytes: kept.iter().sum() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_plain_trace_earns_a_unit_for_each_dispatch_and_kernel() {
        let work = Work::in_report(Extent { dispatches: 5000, kernels: 10, slices: 300, ..Extent::default() });
        assert_eq!(work.units, 5000.0 + 10.0 + 30.0);
    }

    #[test]
    fn the_output_has_room_for_a_long_name_beside_every_cell() {
        let (kernels, cells, name) = (4000, 6000, 50_000);
        let extent =
            Extent { kernels, name_bytes: kernels * name, cells_of_a_kernel: Some(cells), ..Extent::default() };
        let limits =
            super::super::Limits { memory_mib: None, time: None, output_mib: None, compile_time: Default::default() };
        // JSON may spell a character out in six.
        assert!(limits.allowance(Work::in_report(extent)).output_bytes > kernels * cells * (6 * name + 1000));
    }
}
