//! Vets the totals of whole kernels, which statistics and saved results hold in the place of dispatches.

use rpc_model::{KernelTotals, Nanoseconds, Note, Workload, listed, printable};

use crate::passes::{is_queue_packet, packets_left_out};

/// A longer launch is taken for one whose start was recorded as 0.
const DAY_NS: f64 = 86_400e9;

pub fn vet(workload: &mut Workload) {
    let Workload { kernel_totals, kernels, notes, .. } = workload;
    let packets: Vec<_> = kernel_totals.extract_if(.., |it| is_queue_packet(kernels.name(it.kernel))).collect();
    if !packets.is_empty() {
        let count = packets.iter().fold(0, |count: u64, it| count.saturating_add(it.count));
        notes.push(packets_left_out(count, packets.iter().map(|it| it.sum.0).sum()));
    }
    let mut names = Vec::new();
    for totals in kernel_totals.iter_mut().filter(|it| it.timed > 0) {
        if totals.max.map_or(totals.sum.0 / totals.timed as f64, |max| max.0) > DAY_NS {
            names.push(printable(kernels.name(totals.kernel)));
            let (median, min, max, std_dev) = Default::default();
            *totals = KernelTotals { timed: 0, sum: Nanoseconds(0.0), median, min, max, std_dev, ..*totals };
        }
    }
    if !names.is_empty() {
        notes.push(Note::warning(format!(
            "A launch is said to take more than a day, so these kernels' times are N/A: {}. Its start was probably \
             recorded as 0. Pass the kernel trace, which loses only that launch.",
            listed(names, 3)
        )));
    }
}
