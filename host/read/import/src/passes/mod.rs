//! The passes of a workload. Each is a [`Run`] of the application as its files recorded it, and [`join`] unites them.

mod counters;
mod impossible_times;
mod instances;
mod join;
mod lost;
mod matching;
mod merge;
mod naming;
mod numbered;
mod rows;
mod sampled;
mod stored;
mod thinning;
mod timelines;
mod vetting;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rpc_model::{
    Code, CounterBatch, CounterName, Dispatches, InputError, KernelNames, Note, Process, ProcessId, Timeline,
    dispatches_in_words,
};
use rustc_hash::FxHashMap;

use crate::files::names::file_name;

pub use impossible_times::ImpossibleTimes;
pub use join::{Durations, join};
pub use lost::give_to_likeliest;
pub use matching::same_rows;
pub use naming::tell_apart;
pub use numbered::{NumberedDispatches, NumberedLaunch, Symbol};
pub use rows::{ABSENT, Wanted};
pub use stored::{Repeats, RowValues, StoredValues};
pub use vetting::{is_queue_packet, packets_left_out};

/// What tells a run's processes apart. They sort in start order, as far as that is known.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ProcessKey {
    /// Where the recording itself says which process this is in every pass.
    pub stable: Option<StableProcess>,
    /// The position of its folder, which stands for its host.
    pub place: usize,
    pub pid: Option<u64>,
    /// Where there is no pid: a GUID, or a file's prefix.
    pub tag: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct StableProcess {
    pub rank: Option<u32>,
    /// Its place in start order among the processes of its rank.
    pub order: u32,
}

/// The names that a run's launches refer to.
#[derive(Debug, Default, Clone)]
pub struct Names {
    pub kernels: KernelNames,
    processes: Vec<ProcessKey>,
    process_ids: FxHashMap<ProcessKey, ProcessId>,
}

impl Names {
    fn shown_process(&self, number: usize) -> Process {
        match self.processes.get(number).and_then(|key| key.stable) {
            Some(StableProcess { rank: Some(rank), order: 0 }) => Process { label: rank.to_string(), rank: Some(rank) },
            Some(StableProcess { rank: Some(rank), order }) => {
                Process { label: format!("{rank}.{order}"), rank: Some(rank) }
            }
            _ => Process { label: number.to_string(), rank: None },
        }
    }

    pub fn process(&mut self, key: &ProcessKey) -> ProcessId {
        self.process_ids.get(key).copied().unwrap_or_else(|| {
            let id = ProcessId(self.processes.len() as u32);
            self.processes.push(key.clone());
            self.process_ids.insert(key.clone(), id);
            id
        })
    }

    /// By id.
    pub fn processes(&self) -> &[ProcessKey] {
        &self.processes
    }

    pub fn set_processes(&mut self, processes: Vec<ProcessKey>) {
        self.process_ids = processes.iter().cloned().zip((0..).map(ProcessId)).collect();
        self.processes = processes;
    }
}

#[derive(Debug, Clone)]
pub struct RunColumn {
    pub counter: CounterName,
    /// What the run's [`Values`] know it by.
    pub key: u32,
    /// In a file that came joined: the number of the pass that recorded the counter a second time.
    pub copy: Option<u32>,
}

/// Counter values that stay in their files until a formula needs them.
pub trait ValuesInFiles: Send + Sync {
    /// Fills the batch's row `n` from the run's row `rows[n]`.
    fn gather(&self, rows: &[u32], wanted: &[Wanted], into: &mut CounterBatch) -> Result<(), InputError>;
}

#[allow(clippy::large_enum_variant, reason = "there is one for each run, and nearly all are stored")]
pub enum Values {
    Stored(StoredValues),
    InFiles(Box<dyn ValuesInFiles>),
}

pub struct Run {
    pub name: String,
    /// The file that it is named after.
    pub file: PathBuf,
    pub names: Names,
    /// The processes whose files could not be read.
    pub lost: Vec<ProcessKey>,
    pub dispatches: Dispatches,
    /// Its processes and rows are this run's own. The join gives it its pass.
    pub timeline: Timeline,
    pub columns: Vec<RunColumn>,
    pub values: Values,
    /// The rows of their origins are this run's.
    pub samples: Option<rpc_model::Samples>,
    pub code: Code,
    /// Its GPUs are numbered among the GPUs alone, not among all agents.
    pub gpus_are_indexed: bool,
    pub notes: Vec<Note>,
}

impl Run {
    pub fn new(file: &Path) -> Self {
        Self {
            name: file_name(file),
            file: file.to_owned(),
            names: Names::default(),
            lost: Vec::new(),
            dispatches: Dispatches::default(),
            timeline: Timeline::default(),
            columns: Vec::new(),
            values: Values::Stored(StoredValues::new(Repeats::Replace)),
            samples: None,
            code: Code::default(),
            gpus_are_indexed: false,
            notes: Vec::new(),
        }
    }

    /// Warns of the dispatches for which records of a counter's instances were lost or repeated.
    pub fn check_instances(
        &mut self,
        values: &mut StoredValues,
        name: impl Fn(u32) -> CounterName,
    ) -> Result<(), InputError> {
        let uneven = values.void_uneven_sums(&self.dispatches)?;
        let Some(first) = uneven.first() else { return Ok(()) };
        let rows: Vec<u32> = uneven.iter().map(|it| it.row).collect();
        let effect = if uneven.iter().all(|it| it.is_outvoted) { "are left out" } else { "may be wrong" };
        self.notes.push(Note::warning(format!(
            "{} of {}: counters such as {} have another number of records than in other dispatches, so their sums \
             {effect}. Parts of the file were lost or repeated: copy it again from its source.",
            dispatches_in_words(&rows, |row| self.describe(row)),
            self.name,
            name(first.keys[0]),
        )));
        Ok(())
    }

    /// Gives the run its counters. `name` tells what each key of `values` stands for, and several may agree.
    pub fn set_counters(&mut self, mut values: StoredValues, name: impl Fn(u32) -> CounterName) {
        let names: BTreeMap<u32, CounterName> = values.keys().into_iter().map(|key| (key, name(key))).collect();
        let keys: BTreeMap<&CounterName, u32> = names.iter().map(|(key, name)| (name, *key)).collect();
        values.change_keys(|key| keys[&names[&key]]);
        self.columns = keys.iter().map(|(&name, &key)| RunColumn { counter: name.clone(), key, copy: None }).collect();
        self.values = Values::Stored(values);
    }

    pub fn gpus(&self) -> Vec<u32> {
        let mut gpus: Vec<_> = self.dispatches.launches().iter().filter_map(|launch| launch.gpu).collect();
        gpus.sort_unstable();
        gpus.dedup();
        gpus
    }
}

/// A counter's name, in whatever letter case it was saved. Names like `L2CacheHit` stay as they are.
pub fn counter_name(recorded: &str) -> CounterName {
    if !recorded.contains(['_', ' ']) {
        return CounterName::parse(recorded);
    }
    let upper = recorded.to_ascii_uppercase().replace(" [", "[").replace(' ', "_");
    CounterName::parse(upper.strip_suffix("_SUM").unwrap_or(&upper))
}
