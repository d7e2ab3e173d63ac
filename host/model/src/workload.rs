//! A whole recording.

use std::collections::BTreeMap;
use std::path::PathBuf;

use crate::{
    Code, CompiledKernel, CounterSource, CounterTable, Dispatches, KeptTable, KernelId, KernelNames, Machine,
    MeasuredCeiling, Nanoseconds, Note, StoredResults, Timeline, printable,
};

/// One run of the application, or a file in which several runs were already joined.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Pass {
    pub name: String,
    /// How long each dispatch took in this pass, NaN where unknown. Empty if the pass has no times of its own.
    pub durations_ns: Vec<f32>,
}

/// A process is known by its rank and start order, because pids change with each pass.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Process {
    /// What stands before the colon in `process:id`.
    pub label: String,
    pub rank: Option<u32>,
}

/// What a profiler's own summary, or a saved result, says of a kernel.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct KernelTotals {
    pub kernel: KernelId,
    pub count: u64,
    /// How many of its dispatches held counters.
    pub counted: u64,
    /// How many had a duration. The times are of these.
    pub timed: u64,
    pub sum: Nanoseconds,
    pub median: Option<Nanoseconds>,
    pub min: Option<Nanoseconds>,
    pub max: Option<Nanoseconds>,
    pub std_dev: Option<Nanoseconds>,
}

pub struct Workload {
    pub path: PathBuf,
    /// The format that it was read from, in words.
    pub format: String,
    /// The data does not come from a real GPU.
    pub simulated: bool,
    pub machine: Machine,
    /// The major and minor number of the rocprofiler-sdk that recorded it, where the files state them.
    pub sdk_version: Option<(u32, u32)>,
    pub ceilings: Vec<MeasuredCeiling>,
    /// The blocks that were asked for when it was profiled; empty if all were.
    pub profiled_blocks: Vec<String>,
    /// The counters that the user asked for by name, without `_sum` or an index.
    pub named_counters: Vec<String>,
    pub kernels: KernelNames,
    /// Never empty.
    pub processes: Vec<Process>,
    pub dispatches: Dispatches,
    /// How many more were launched, where the gaps in their ids show that a trace was thinned out.
    pub unrecorded_dispatches: u64,
    /// Filled only where a summary is all there is. There are then no dispatches.
    pub kernel_totals: Vec<KernelTotals>,
    pub passes: Vec<Pass>,
    /// Never empty. The first is of the run that gave the dispatches their starts, and it alone shows them as slices.
    pub timelines: Vec<Timeline>,
    /// Set where the dispatches' durations are medians over the passes. The first pass then has its own, and this holds
    /// by row those that are too long for it to keep exactly.
    pub long_first_durations: Option<Vec<(u32, u64)>>,
    pub code: Code,
    /// The kernels whose code object is at hand.
    pub compiled: BTreeMap<KernelId, CompiledKernel>,
    /// Counters took turns over the launches of each kernel and [`crate::Shape::size`], which are averaged apart.
    pub multiplexed_by_shape: bool,
    pub counters: Box<dyn CounterSource>,
    /// Values in the place of counters. Dispatches that they were computed from are marked as counted.
    pub stored: Option<StoredResults>,
    /// What analyses made of dispatches that are gone: the tables of a saved result, or those of each shard.
    pub kept_tables: Vec<Vec<KeptTable>>,
    /// Set if it was sampled, even if no sample came of it.
    pub samples: Option<crate::Samples>,
    /// What the importer repaired, or could not match.
    pub notes: Vec<Note>,
}

impl Workload {
    /// A workload of one process, without counters.
    pub fn new(path: impl Into<PathBuf>, format: &str, kernels: KernelNames, dispatches: Dispatches) -> Self {
        Self {
            path: path.into(),
            format: format.to_owned(),
            simulated: false,
            machine: Machine::default(),
            sdk_version: None,
            ceilings: Vec::new(),
            profiled_blocks: Vec::new(),
            named_counters: Vec::new(),
            kernels,
            processes: vec![Process { label: "0".to_owned(), rank: None }],
            counters: Box::new(CounterTable::new(dispatches.len())),
            dispatches,
            unrecorded_dispatches: 0,
            kernel_totals: Vec::new(),
            passes: Vec::new(),
            timelines: vec![Timeline::default()],
            long_first_durations: None,
            code: Code::default(),
            compiled: BTreeMap::new(),
            multiplexed_by_shape: false,
            stored: None,
            kept_tables: Vec::new(),
            samples: None,
            notes: Vec::new(),
        }
    }

    /// When a dispatch started and ended, both in the run of the first timeline.
    #[inline]
    pub fn kernel_interval(&self, row: usize) -> Option<(u64, u64)> {
        let start = self.dispatches.start_ns(row)?;
        let duration = match &self.long_first_durations {
            None => self.dispatches.whole_duration(row)?,
            Some(long) => match long.binary_search_by_key(&(row as u32), |(row, _)| *row) {
                Ok(found) => long[found].1,
                Err(_) => self.passes[0].durations_ns.get(row).filter(|duration| !duration.is_nan())?.round() as u64,
            },
        };
        Some((start, start.saturating_add(duration)))
    }

    /// It is compiled code that was not run. Each kernel stands as one dispatch, which has no time.
    pub fn is_build(&self) -> bool {
        self.machine.get(Machine::COMPILED_FOR).is_some()
    }

    /// Its values cannot be split by dispatch.
    pub fn is_of_whole_kernels(&self) -> bool {
        self.stored.is_some() || !self.kernel_totals.is_empty()
    }

    /// It has counters, or values that were computed from them.
    pub fn has_counters(&self) -> bool {
        !self.counters.columns().is_empty() || self.stored.is_some()
    }

    /// The dispatch's id as `--dispatch` takes it and every listing shows it.
    pub fn dispatch_label(&self, row: usize) -> String {
        let id = self.dispatches.id(row).0;
        match self.processes.as_slice() {
            [_] => id.to_string(),
            several => format!("{}:{id}", several[self.dispatches.launch(row).process.0 as usize].label),
        }
    }

    /// [`dispatches_in_words`] for some of its rows.
    pub fn rows_in_words(&self, rows: &[u32]) -> String {
        dispatches_in_words(rows, |row| {
            (self.dispatch_label(row), self.kernels.name(self.dispatches.launch(row).kernel))
        })
    }
}

/// `Dispatch 7 (gemm)`, or the first few of several. `describe` gives a row's id and its kernel's name.
pub fn dispatches_in_words<'a>(rows: &[u32], describe: impl Fn(usize) -> (String, &'a str)) -> String {
    const NAMED: usize = 4;
    let name = |&row: &u32| {
        let (id, kernel) = describe(row as usize);
        let bare_name = kernel.split(['(', '<']).next().filter(|start| start.len() > "void ".len());
        format!("{id} ({})", printable(bare_name.unwrap_or(kernel)))
    };
    let named = rows.iter().take(NAMED).map(name).collect::<Vec<_>>().join(", ");
    match rows.len() {
        1 => format!("Dispatch {named}"),
        ..=NAMED => format!("Dispatches {named}"),
        count => format!("Dispatches {named} and {} more", count - NAMED),
    }
}
