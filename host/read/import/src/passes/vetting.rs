//! Leaves a run with each kernel launch once, in launch order, and with no time that cannot be true.

use rpc_model::{Dispatches, KernelId, Note, dispatches_in_words};

use super::matching::launch_order;
use super::{ImpossibleTimes, Run};

/// rocprof lists the waits between kernels among them, under a name that no function can have.
pub fn is_queue_packet(name: &str) -> bool {
    name.starts_with('<') && name.ends_with(" packet>")
}

pub fn packets_left_out(count: u64, nanoseconds: f64) -> Note {
    let milliseconds = nanoseconds / 1e6;
    Note::info(format!(
        "Barrier packets are waits and not kernels, and are left out: {count}, of {milliseconds:.3} ms."
    ))
}

impl Run {
    /// For each row that is left, the row that it was. None if no row has moved.
    pub(super) fn vet(&mut self) -> Option<Vec<u32>> {
        let order = self.kept_rows();
        if let Some(order) = &order {
            let length = self.dispatches.len();
            self.dispatches.reorder(order);
            self.reorder_samples(order, length);
            self.timeline.reorder_kernels(order);
        }
        let impossible = ImpossibleTimes::take_from(&mut self.dispatches);
        self.notes.extend(impossible.warnings(&self.name, |row| self.describe(row)));
        order
    }

    /// A row's id as listings show it, and its kernel's name.
    pub fn describe(&self, row: usize) -> (String, &str) {
        let (id, launch) = (self.dispatches.id(row).0, self.dispatches.launch(row));
        let label = match self.names.processes().len() {
            ..=1 => id.to_string(),
            _ => format!("{}:{id}", self.names.shown_process(launch.process.0 as usize).label),
        };
        (label, self.names.kernels.name(launch.kernel))
    }

    fn kept_rows(&mut self) -> Option<Vec<u32>> {
        let (dispatches, kernels) = (&self.dispatches, &self.names.kernels);
        let is_packet: Vec<_> =
            (0..kernels.len() as u32).map(|id| is_queue_packet(kernels.name(KernelId(id)))).collect();
        let all = || is_packet.contains(&true).then(|| (0..dispatches.len() as u32).collect());
        let mut order = launch_order(dispatches).or_else(all)?;

        let (before, mut waited_ns) = (order.len(), 0.0);
        order.retain(|&row| {
            let is_packet = is_packet[dispatches.launch(row as usize).kernel.0 as usize];
            waited_ns += dispatches.duration(row as usize).filter(|_| is_packet).map_or(0.0, |duration| duration.0);
            !is_packet
        });
        let mut notes =
            Vec::from_iter((order.len() < before).then(|| packets_left_out((before - order.len()) as u64, waited_ns)));

        let repeats = repeated_rows(dispatches, &order);
        if !repeats.is_empty() {
            order.retain(|row| repeats.binary_search(row).is_err());
            notes.push(Note::warning(format!(
                "{} of {}: recorded more than once, as when a part of a file is written again. Each counts once.",
                dispatches_in_words(&repeats, |row| self.describe(row)),
                self.name
            )));
        }
        self.notes.append(&mut notes);
        Some(order)
    }
}

/// The rows that have the process, id, GPU, kernel and times of an earlier one, ascending.
fn repeated_rows(dispatches: &Dispatches, order: &[u32]) -> Vec<u32> {
    let id = |row: &u32| (dispatches.launch(*row as usize).process, dispatches.id(*row as usize));
    let mut repeats = Vec::new();
    for rows in order.chunk_by(|a, b| id(a) == id(b)).filter(|rows| rows.len() > 1) {
        let mut seen = rustc_hash::FxHashSet::default();
        repeats.extend(rows.iter().filter(|&&row| {
            let (launch, timing) = (dispatches.launch(row as usize), dispatches.timing(row as usize));
            !seen.insert((launch.gpu, launch.kernel, timing.start_ns, timing.duration.map(|it| it.0.to_bits())))
        }));
    }
    repeats.sort_unstable();
    repeats
}
