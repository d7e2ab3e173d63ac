//! Ties PC samples to dispatches: first to those of their run, then to the workload's.

use std::ops::Range;

use rpc_model::{Code, KernelNames, Samples};
use rustc_hash::FxHashMap;

use super::Run;
use super::matching::{identical_rows, number_processes};
use super::rows::inverse;

impl Run {
    /// Adds the samples of the one process whose dispatches are at `rows`, and the code that they refer to.
    pub fn add_samples(&mut self, mut samples: Samples, code: Code, rows: Range<usize>) {
        let row_of: FxHashMap<_, _> = rows.map(|row| (self.dispatches.id(row), row as u32)).collect();
        for origin in &mut samples.origins {
            origin.row = origin.recorded.and_then(|id| row_of.get(&id).copied());
        }
        self.append_samples(samples, code, 0);
    }

    /// The rows of their origins count from `first_row`.
    pub(super) fn append_samples(&mut self, mut more: Samples, code: Code, first_row: u32) {
        more.move_code(code, &mut self.code);
        more.origins_of_each_method().filter_map(|origin| origin.row.as_mut()).for_each(|row| *row += first_row);
        merge(&mut self.samples, more);
    }

    /// Takes the samples of another run of the application, which does not become a pass.
    pub fn adopt_samples(&mut self, mut sampled: Run) {
        number_processes(self);
        number_processes(&mut sampled);
        let rows = identical_rows(self, &sampled);
        self.samples = sampled.take_samples(Some(&rows), &self.names.kernels, &mut self.code);
        self.notes.append(&mut sampled.notes);
    }

    /// For a run whose dispatches were put in this order, and were `length` before.
    pub(super) fn reorder_samples(&mut self, order: &[u32], length: usize) {
        if let Some(samples) = &mut self.samples {
            let moved = inverse(order, length);
            samples
                .origins_of_each_method()
                .for_each(|origin| origin.row = origin.row.and_then(|row| moved[row as usize]));
        }
    }

    /// Its samples, as those of a workload, whose `code` takes in theirs. `rows` gives, for each of the workload's
    /// dispatches, the same one here.
    pub fn take_samples(&mut self, rows: Option<&[u32]>, kernels: &KernelNames, code: &mut Code) -> Option<Samples> {
        let mut samples = self.samples.take()?;
        samples.move_code(std::mem::take(&mut self.code), code);
        let in_workload = rows.map(|rows| inverse(rows, self.dispatches.len()));
        for origin in samples.origins_of_each_method() {
            let Some(row) = origin.row.map(|row| row as usize) else { continue };
            origin.kernel = kernels.find(self.names.kernels.name(self.dispatches.launch(row).kernel));
            if let Some(in_workload) = &in_workload {
                origin.row = in_workload[row];
            }
        }
        Some(samples)
    }
}

pub(super) fn merge(samples: &mut Option<Samples>, more: Samples) {
    match samples {
        Some(samples) => samples.append(more),
        None => *samples = Some(more),
    }
}
