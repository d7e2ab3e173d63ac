//! Puts together the files of one pass: those of its processes, and a process's trace and counters.

use rpc_model::timeline::Times;
use rpc_model::{Dispatches, Launch, LaunchId, ProcessId};
use rustc_hash::FxHashMap;

use super::{ABSENT, Run, RunColumn, Values, same_rows};

impl Run {
    /// Appends this run to the pass of the same name, or starts that pass. Its counters must not be in a file.
    pub fn add_to(self, passes: &mut Vec<Run>) {
        match passes.iter_mut().find(|pass| pass.name == self.name) {
            Some(pass) => pass.append(self),
            None => passes.push(self),
        }
    }

    /// Takes in the dispatches of other processes.
    pub fn append(&mut self, mut other: Run) {
        let first_row = self.dispatches.len() as u32;
        let processes: Vec<_> = other.names.processes().iter().map(|process| self.names.process(process)).collect();
        self.copy_rows(&other, 0..other.dispatches.len(), &processes);
        super::timelines::renumber_processes(&mut other.timeline, |process| processes.get(process).copied());
        if other.timeline.times != Times::Real {
            self.timeline.times = other.timeline.times;
        }
        self.timeline.append(other.timeline, first_row);
        self.notes.append(&mut other.notes);
        self.lost.append(&mut other.lost);
        if let Some(samples) = other.samples.take() {
            self.append_samples(samples, other.code, first_row);
        }
        let mut keys: FxHashMap<_, _> =
            self.columns.iter().map(|column| (column.counter.clone(), column.key)).collect();
        let mut next_key = self.columns.iter().map(|column| column.key + 1).max().unwrap_or(0);
        let mut new_keys = FxHashMap::default();
        for column in other.columns.into_iter().filter(|column| column.copy.is_none()) {
            let key = *keys.entry(column.counter.clone()).or_insert_with(|| {
                self.columns.push(RunColumn { key: next_key, ..column.clone() });
                next_key += 1;
                next_key - 1
            });
            new_keys.insert(column.key, key);
        }
        match (&mut self.values, other.values) {
            (Values::Stored(values), Values::Stored(mut more)) => {
                more.change_keys(|key| new_keys.get(&key).copied().unwrap_or(ABSENT));
                values.append(more, first_row);
            }
            _ => unreachable!("only a pass of one file leaves its counters there"),
        }
    }

    /// Adds what the same process's trace knows: times, and the dispatches that were not counted.
    pub fn complete_from(&mut self, mut trace: Run) {
        let mut uncounted = vec![true; trace.dispatches.len()];
        for (row, own) in same_rows(self, &trace).into_iter().enumerate().filter(|(_, own)| *own != ABSENT) {
            uncounted[own as usize] = false;
            if self.dispatches.duration(row).is_none() {
                self.dispatches.set_timing(row, trace.dispatches.timing(own as usize));
            }
        }
        // A trace has no pids.
        let processes = trace.names.processes().iter().map(|process| {
            let known = self.names.processes().iter().position(|known| known.tag == process.tag);
            known.map_or_else(|| self.names.process(process), |position| ProcessId(position as u32))
        });
        let processes: Vec<_> = processes.collect();
        self.copy_rows(&trace, (0..uncounted.len()).filter(|&row| uncounted[row]), &processes);
        self.gpus_are_indexed |= trace.gpus_are_indexed;
        self.notes.append(&mut trace.notes);
    }

    fn copy_rows(&mut self, other: &Run, rows: impl Iterator<Item = usize>, processes: &[ProcessId]) {
        let from: &Dispatches = &other.dispatches;
        self.dispatches.registers.merge(from.registers);
        let mut launches: Vec<Option<LaunchId>> = vec![None; from.launches().len()];
        for row in rows {
            let launch = *launches[from.launch_id(row).0 as usize].get_or_insert_with(|| {
                let launch = from.launch(row);
                let kernel = self.names.kernels.intern(other.names.kernels.name(launch.kernel));
                self.dispatches.intern(Launch { kernel, process: processes[launch.process.0 as usize], ..*launch })
            });
            self.dispatches.push_interned(from.id(row), launch, from.timing(row), from.counted(row));
        }
    }
}
