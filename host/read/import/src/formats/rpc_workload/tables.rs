//! Reads the tables of one run's processes into a [`Run`].

use std::path::Path;

use rpc_model::timeline::{Category, Place, SliceId};
use rpc_model::{
    CounterName, Dimensions, DispatchId, InputError, KernelId, Launch, Nanoseconds, ProcessId, Shape, Timing,
};
use rpc_tool_protocol::listing::Listing;
use rpc_tool_protocol::markers::Range;
use rpc_tool_protocol::rows::{self, Agent, CounterLayout, CounterValues, Kernel};
use rpc_tool_protocol::sampling::Sampling;
use rpc_tool_protocol::{Process, ReadError, Row, demangle, table_file_name};
use rustc_hash::FxHashMap;

use super::coverage::Coverage;
use super::damage::{Damage, damaged};
use super::values::TableValues;
use super::{calls, ranges, samples};
use crate::events::{Launched, UNCORRELATED};
use crate::passes::{ProcessKey, Run, RunColumn, StableProcess, Values};

const UNKNOWN_KERNEL: &str = "[unknown kernel]";
/// The SDK's id for a kernel that it does not know.
const NO_KERNEL: u64 = 0;

/// Why each of these folders could not be read.
pub type BrokenProcesses = std::collections::BTreeMap<std::path::PathBuf, InputError>;

/// Gathers the processes of all ranks of one run.
pub struct RunReader {
    pub damage: Damage,
    run: Run,
    values: TableValues,
    keys: FxHashMap<(u32, CounterName), u32>,
    kernel_of_symbol: FxHashMap<String, KernelId>,
    /// Set if the run rotated several sets of counters.
    coverage: Option<Coverage>,
    sampling: Option<Sampling>,
}

impl RunReader {
    pub fn new(name: &str, coverage: Option<Coverage>, sampling: Option<Sampling>) -> Self {
        let (values, keys, kernel_of_symbol, damage) = Default::default();
        let run = Run { gpus_are_indexed: true, ..Run::new(Path::new(name)) };
        Self { damage, run, values, keys, kernel_of_symbol, coverage, sampling }
    }

    /// `processes` are in start order. Those that launched nothing, such as shells, take no place in that order.
    /// One that cannot be read joins `broken`, and spoils this reader. One that is there already only keeps its place.
    pub fn add_rank(&mut self, rank: Option<u32>, processes: &[Process], broken: &mut BrokenProcesses) {
        let mut started: FxHashMap<Option<u32>, u32> = FxHashMap::default();
        for process in processes {
            let has_launches = process.rows::<rows::Launch>().map(|mut launches| launches.next().is_some());
            if !has_launches.unwrap_or(process.status.dispatches > 0) {
                self.damage.check_count(process, rows::Launch::TABLE, 0, process.status.dispatches);
                continue;
            }
            // With the launcher inside `rpc profile`, only the processes know their ranks.
            let rank = rank.or(process.status.rank);
            let order = started.entry(rank).or_default();
            let stable = Some(StableProcess { rank, order: *order });
            *order += 1;
            if !broken.contains_key(&process.folder)
                && let Err(error) = self.add_process(process, &ProcessKey { stable, ..ProcessKey::default() })
            {
                broken.insert(process.folder.clone(), damaged(error));
            }
        }
    }

    fn add_process(&mut self, process: &Process, key: &ProcessKey) -> Result<(), ReadError> {
        let (id, first_row) = (self.run.names.process(key), self.run.dispatches.len());
        self.add_dispatches(process, id)?;
        self.add_counters(process, first_row)?;
        if let Some(sampling) = self.sampling {
            let (samples, code) = samples::of_process(process, sampling, &mut self.damage)?;
            self.run.add_samples(samples, code, first_row..self.run.dispatches.len());
        }
        Ok(())
    }

    /// For a rank whose processes were added.
    pub fn add_listing(&mut self, listing: Listing) {
        if self.run.samples.is_some() {
            samples::add_listing(&mut self.run.code, listing);
        }
    }

    fn add_dispatches(&mut self, process: &Process, id: ProcessId) -> Result<(), ReadError> {
        let gpus: FxHashMap<u32, u32> =
            self.damage.all::<Agent>(process)?.iter().map(|it| (it.node_id, it.gpu_index)).collect();
        let kernels: FxHashMap<u64, Kernel> =
            self.damage.all::<Kernel>(process)?.into_iter().map(|it| (it.id, it)).collect();
        let range_ids = ranges::read(process, id, &mut self.run.timeline, &mut self.damage)?;
        let (events, mut launched) = (calls::read(process, &gpus, &mut self.damage)?, Vec::new());
        let streams = self.damage.all::<rows::StreamChange>(process)?;
        let (mut known, mut dispatches) = (FxHashMap::default(), process.dispatches()?);
        let (mut count, mut untimed, mut lacks_ranges) = (0, 0, false);
        for dispatch in dispatches.by_ref() {
            let rows::Dispatch { launch: row, timing } = dispatch?;
            (count, untimed) = (count + 1, untimed + u64::from(timing.is_none()));
            let same =
                (row.kernel_id, row.node_id, row.queue_id, row.grid, row.workgroup, row.lds_bytes, row.scratch_bytes);
            let earlier_changes = &streams[..streams.partition_point(|change| change.dispatch_id <= row.dispatch_id)];
            let stream = earlier_changes.last().and_then(|change| change.stream_id);
            let launch = *known.entry((same, stream)).or_insert_with(|| {
                let kernel = kernels.get(&row.kernel_id);
                if kernel.is_none() && row.kernel_id != NO_KERNEL {
                    self.damage.note_gap(process, Kernel::TABLE, "lacks the names of some kernels");
                }
                if !gpus.contains_key(&row.node_id) {
                    self.damage.note(process, Agent::TABLE, "lacks a GPU that was used");
                }
                let launch = Launch {
                    kernel: self.kernel_named(kernel.map_or(UNKNOWN_KERNEL, |kernel| &kernel.symbol)),
                    process: id,
                    gpu: gpus.get(&row.node_id).copied(),
                    queue: Some(row.queue_id),
                    stream,
                    shape: shape(&row, kernel),
                    dimensions: Some(Dimensions {
                        grid: row.grid.map(u64::from),
                        workgroup: row.workgroup.map(u64::from),
                    }),
                };
                self.run.dispatches.intern(launch)
            });
            let timing = Timing {
                start_ns: timing.map(|timing| timing.start_ns),
                duration: timing.filter(|it| it.duration_ns > 0).map(|it| Nanoseconds(it.duration_ns as f64)),
            };
            let (position, range) = (self.run.dispatches.len() as u32, row.range.and_then(|id| range_ids.find(id)));
            match range {
                Some(range) => self.run.timeline.set_kernel_launcher(position, range),
                None => lacks_ranges |= row.range.is_some(),
            }
            if !events.is_empty() {
                let keeps_range = range.is_some_and(|range| self.is_of_another_thread(range, row.thread_id));
                let correlation = if keeps_range { UNCORRELATED } else { row.correlation_id };
                launched.push(Launched { row: position, correlation });
            }
            self.run.dispatches.push_interned(DispatchId(row.dispatch_id), launch, timing, false);
        }
        events.attach(&mut self.run, &launched);
        dispatches.cut_off_tables().for_each(|table| self.damage.note_cut(process, table));
        self.damage.check_count(process, rows::Launch::TABLE, count, process.status.dispatches);
        if lacks_ranges {
            self.damage.note(process, Range::TABLE, "lacks ranges in which kernels were launched");
        }
        if untimed > 0 {
            self.damage.note_gap(
                process,
                rows::Timing::TABLE,
                format!("lacks the times of {untimed} of {count} dispatches"),
            );
        }
        Ok(())
    }

    /// A call lies only in the ranges of its own thread, so through its call a kernel would lose such a range.
    fn is_of_another_thread(&self, range: SliceId, thread: u64) -> bool {
        let timeline = &self.run.timeline;
        timeline.category(range) == Category::FreeRange
            && (thread == 0 || timeline.track_of(range).place != Place::Thread(thread))
    }

    fn kernel_named(&mut self, symbol: &str) -> KernelId {
        let names = &mut self.run.names.kernels;
        *self.kernel_of_symbol.entry(symbol.to_owned()).or_insert_with(|| names.intern(&demangle(symbol)))
    }

    fn add_counters(&mut self, process: &Process, first_row: usize) -> Result<(), ReadError> {
        let layouts = self.damage.all::<CounterLayout>(process)?;
        if layouts.is_empty() && process.status.counted == 0 {
            return Ok(());
        }
        let positions: FxHashMap<u32, usize> = layouts.iter().enumerate().map(|(at, it)| (it.id, at)).collect();
        let keys = layouts.iter().map(|layout| self.keys_of(layout)).collect();
        let path = process.folder.join(table_file_name(CounterValues::TABLE));
        let first_layout = self.values.add_file(path.clone(), keys);

        let dispatches = &mut self.run.dispatches;
        let mut by_id: Vec<u32> = (first_row as u32..dispatches.len() as u32).collect();
        by_id.sort_by_key(|&row| dispatches.id(row as usize));
        let (mut table, mut count) = (process.rows::<CounterValues>()?, 0);
        while let Some(counters) = table.next().transpose()? {
            count += 1;
            let Some(&position) = positions.get(&counters.layout) else {
                self.damage.note(process, CounterLayout::TABLE, "lacks layouts that counters have");
                continue;
            };
            let found =
                by_id.binary_search_by_key(&DispatchId(counters.dispatch_id), |&row| dispatches.id(row as usize));
            // A killed process may have written the values of a launch that it never wrote.
            let (Ok(found), layout) = (found, &layouts[position]) else { continue };
            if layout.columns.len() != counters.values.len() {
                let cause = format!("the values of dispatch {} do not fit their layout", counters.dispatch_id);
                return Err(ReadError::new(&path, cause));
            }
            // A row ends with its values, which have a fixed size.
            let (row, offset) = (by_id[found] as usize, table.end_of_row() - size_of_val(&counters.values[..]) as u64);
            self.values.place(row, first_layout + position as u32, offset);
            dispatches.set_counted(row, true);
            if let Some(coverage) = &mut self.coverage {
                coverage.add(dispatches.launch(row), dispatches.duration(row), layout.counter_set);
            }
        }
        if table.was_cut_off() {
            self.damage.note_cut(process, CounterValues::TABLE);
        }
        self.damage.check_count(process, CounterValues::TABLE, count, process.status.counted);
        Ok(())
    }

    /// An instance's value goes to its own column, and adds to the counter's total.
    fn keys_of(&mut self, layout: &CounterLayout) -> Vec<(usize, u32)> {
        let mut keys = Vec::new();
        for (index, column) in layout.columns.iter().enumerate() {
            for instance in [None].into_iter().chain(column.instance.as_ref().map(|instance| Some(instance.index))) {
                let counter = CounterName { base: column.counter.clone(), instance };
                let key = self.keys.entry((layout.counter_set, counter.clone())).or_insert_with(|| {
                    let key = self.run.columns.len() as u32;
                    let copy = self.coverage.as_ref().map(|_| layout.counter_set.saturating_add(1));
                    self.run.columns.push(RunColumn { counter, key, copy });
                    key
                });
                keys.push((index, *key));
            }
        }
        keys
    }

    pub fn finish(mut self) -> Run {
        self.run.columns.sort_by_key(|column| column.copy);
        self.run
            .notes
            .extend(self.coverage.iter().flat_map(|it| it.notes(&self.run.names.kernels)).collect::<Vec<_>>());
        Run { values: Values::InFiles(Box::new(self.values)), ..self.run }
    }
}

fn shape(launch: &rows::Launch, kernel: Option<&Kernel>) -> Shape {
    Shape {
        grid_size: launch.grid.iter().try_fold(1, |size: u64, &extent| size.checked_mul(extent.into())),
        workgroup_size: launch.workgroup.iter().try_fold(1, |size: u32, &extent| size.checked_mul(extent)),
        lds_bytes: Some(launch.lds_bytes),
        scratch_bytes: Some(launch.scratch_bytes),
        arch_vgprs: kernel.and_then(|kernel| kernel.arch_vgprs),
        accum_vgprs: kernel.and_then(|kernel| kernel.accum_vgprs),
        // No kernel runs without scalar registers: 0 is what an old rocprofv3 leaves unsaid.
        sgprs: kernel.map(|kernel| kernel.sgprs).filter(|&sgprs| sgprs > 0),
    }
}
