//! Rewrites the CSV files of one `rocprofv3` run as per-process tables, so that a workload has one format.

use std::collections::{BTreeMap, BTreeSet, HashMap, VecDeque};
use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use rpc_import::{Agents, DispatchRow, each_dispatch_row};
use rpc_model::{CounterName, InputError, listed};
use rpc_tool_protocol::rows::{Column, CounterLayout, CounterValues, Instance, Kernel, Launch, StreamChange, Timing};
use rpc_tool_protocol::{
    LaunchRange, Problem, ProblemKind, ROCPROFV3_FOLDER, Request, Row, STATUS_FILE, State, Status, TableWriter, Task,
};

use super::ranges::MarkerTrace;
use super::{calls, faults};
use crate::folder::write_error;
use crate::{System, SystemRoot};

const TRACE: &str = "kernel_trace.csv";
const PASS_FOLDER: &str = "pmc_1";

type Converted<T> = Result<T, Box<dyn Error>>;

/// Converts each process's files under `raw` into a folder of the request's output. Each gets `problems`.
pub(super) fn all(system: &System, raw: &Path, request: &Request, problems: &[Problem]) -> Result<(), InputError> {
    let mut traces = BTreeMap::new();
    find_traces(raw, &mut traces);
    let now = SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |time| time.as_nanos() as u64);
    // The files do not say when a process started, but pids are handed out in that order.
    for (order, ((pid, host), trace)) in (0..).zip(traces) {
        let folder = request.output.join(format!("{host}-{pid}"));
        let status = Status {
            host,
            state: State::Finished,
            problems: problems.to_vec(),
            ..Status::new(pid, now + order, system.sdk_version)
        };
        process(system, &request.task, &trace, &folder, status).map_err(|error| {
            let remedy = "rocprofv3's own files are kept there. Check the free space, then add --resume.";
            let cause = error.downcast_ref::<InputError>().map_or_else(|| error.to_string(), |it| it.cause.clone());
            InputError::new(format!("its output could not be converted: {cause}"), remedy).in_file(&trace)
        })?;
    }
    Ok(())
}

/// The files named `HOST/PID_kernel_trace.csv`. Up to ROCm 6.2.2 there is no folder for the host.
fn find_traces(folder: &Path, traces: &mut BTreeMap<(u32, String), PathBuf>) {
    for entry in folder.read_dir().into_iter().flatten().flatten() {
        if let Some(prefix) = entry.file_name().to_string_lossy().strip_suffix(TRACE) {
            let host = match folder.file_name().unwrap_or_default().to_string_lossy().as_ref() {
                ROCPROFV3_FOLDER | PASS_FOLDER => SystemRoot::default().hostname(),
                host => host.to_owned(),
            };
            traces.insert((prefix.trim_end_matches('_').parse().unwrap_or(0), host), entry.path());
        } else if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            find_traces(&entry.path(), traces);
        }
    }
}

/// The file of the same process that ends in `name`, if there is one.
fn beside(trace: &Path, name: &str) -> Option<PathBuf> {
    let path = trace.with_file_name(trace.file_name().unwrap_or_default().to_string_lossy().replace(TRACE, name));
    path.exists().then_some(path)
}

fn write<R: Row>(folder: &Path, rows: impl IntoIterator<Item = R>) -> std::io::Result<()> {
    let mut writer = TableWriter::create(folder)?;
    rows.into_iter().try_for_each(|row| writer.push(&row))?;
    writer.flush()
}

fn process(system: &System, task: &Task, trace: &Path, folder: &Path, mut status: Status) -> Converted<()> {
    fs::create_dir(folder)?;
    let agents = beside(trace, "agent_info.csv").map(|file| Agents::from_csv(&file)).transpose()?.unwrap_or_default();
    let mut traced = KernelTrace::read(trace, &agents)?;
    let counting = if let Task::Count(counting) = task { Some(counting) } else { None };
    let is_wanted = |launch: &Launch| {
        let mut gpus = system.gpus.iter().map(|gpu| &gpu.agent).filter(|gpu| gpu.node_id == launch.node_id);
        counting.is_some_and(|counting| {
            LaunchRange::any_holds(&counting.selection.launches, launch.occurrence)
                && gpus.all(|gpu| counting.refusal(gpu).is_none())
        })
    };
    let recorded;
    (status.counted, recorded) = traced.convert_counters(trace, folder, is_wanted)?;
    let launches: Vec<Launch> = traced.dispatches.iter().map(|(launch, _)| *launch).collect();
    status
        .problems
        .extend(counting.into_iter().flat_map(|it| faults::of_counting(system, it, &launches, &traced.kernels)));
    if let (Some(counting), 1..) = (counting, status.counted) {
        let asked = counting.sets.iter().flat_map(|set| &set.counters).map(|counter| &counter.name);
        let lost: Vec<_> = asked.filter(|name| !recorded.contains(*name)).collect();
        let message = format!("rocprofv3 did not record {}, so what needs them is N/A.", listed(&lost, 8));
        status.problems.extend((!lost.is_empty()).then_some(Problem { kind: ProblemKind::UnknownCounter, message }));
    }
    let read_markers = |path| MarkerTrace::read(std::io::BufReader::new(fs::File::open(path)?));
    let mut markers = beside(trace, "marker_api_trace.csv").map(read_markers).transpose()?;
    let mut on_id = |id| markers.iter_mut().for_each(|markers| markers.note_other_call(id));
    calls::convert_calls(|name| beside(trace, name), folder, &mut on_id)?;
    if let Some(file) = beside(trace, "memory_copy_trace.csv") {
        let node = |logical| agents.node_of_logical(logical).map_or(logical, |node| node as u32);
        calls::convert_copies(&file, folder, node, &mut on_id)?;
    }
    if let Some(markers) = markers {
        if !markers.place(traced.dispatches.iter_mut().map(|(launch, _)| launch).collect()) {
            let message = "This rocprofv3 does not tell in which ranges kernels were launched. ROCm 7.0's does.".into();
            status.problems.push(Problem { kind: ProblemKind::Sdk, message });
        }
        status.problems.extend(faults::late_launches(&launches, &markers.ranges, counting.is_some()));
        write(folder, markers.ranges)?;
        write(folder, markers.ends)?;
    }
    (status.dispatches, status.selected) = (traced.dispatches.len() as u64, status.counted);
    write(folder, system.gpus.iter().map(|gpu| gpu.agent.clone()))?;
    let is_suspect = system.gpus.iter().any(|gpu| gpu.agent.registers_may_be_misread_by(system.sdk_version))
        && !traced.kernels.values().any(|kernel| kernel.accum_vgprs > Some(0));
    let trusted = |kernel| if is_suspect { Kernel { arch_vgprs: None, accum_vgprs: None, ..kernel } } else { kernel };
    if !traced.streams.is_empty() {
        write(folder, traced.streams)?;
    }
    write(folder, traced.kernels.into_values().map(trusted))?;
    write(folder, traced.dispatches.iter().map(|(launch, _)| *launch))?;
    write(folder, traced.dispatches.iter().filter_map(|(_, timing)| *timing))?;
    Ok(fs::write(folder.join(STATUS_FILE), status.to_bytes())?)
}

#[derive(Default)]
struct KernelTrace {
    kernels: BTreeMap<u64, Kernel>,
    /// In the order of their ids.
    dispatches: Vec<(Launch, Option<Timing>)>,
    /// In the order of their ids. Empty before ROCm 7.0.
    streams: Vec<StreamChange>,
    /// Only where the trace has no dispatch ids: the positions of each correlation id's dispatches.
    by_correlation: HashMap<u64, VecDeque<usize>>,
}

impl KernelTrace {
    fn read(trace: &Path, agents: &Agents) -> Converted<Self> {
        let mut traced = Self::default();
        each_dispatch_row(trace, |row| {
            traced.add(row, agents);
            Ok(())
        })?;
        traced.dispatches.sort_by_key(|(it, timing)| (it.dispatch_id, it.correlation_id, timing.map(|it| it.start_ns)));
        traced.streams.sort_by_key(|change| change.dispatch_id);
        traced.streams.dedup_by_key(|change| change.stream_id);
        let mut occurrences: HashMap<&str, u64> = HashMap::new();
        for (position, (launch, timing)) in traced.dispatches.iter_mut().enumerate() {
            if launch.dispatch_id == 0 {
                launch.dispatch_id = position as u64 + 1;
                traced.by_correlation.entry(launch.correlation_id).or_default().push_back(position);
            }
            timing.iter_mut().for_each(|timing| timing.dispatch_id = launch.dispatch_id);
            let occurrence = occurrences.entry(&traced.kernels[&launch.kernel_id].symbol).or_default();
            *occurrence += 1;
            launch.occurrence = *occurrence;
        }
        Ok(traced)
    }

    fn add(&mut self, row: DispatchRow, agents: &Agents) {
        let (shape, logical) = (row.launch.shape, row.launch.gpu.unwrap_or(0));
        self.kernels.entry(row.kernel_id).or_insert_with(|| Kernel {
            id: row.kernel_id,
            symbol: row.kernel_name,
            sgprs: shape.sgprs.unwrap_or(0),
            arch_vgprs: shape.arch_vgprs,
            accum_vgprs: shape.accum_vgprs,
            ..Kernel::default()
        });
        let launch = Launch {
            dispatch_id: row.dispatch_id.unwrap_or(0),
            kernel_id: row.kernel_id,
            node_id: agents.node_of_logical(logical).map_or(logical, |node| node as u32),
            queue_id: row.launch.queue.unwrap_or(0),
            thread_id: row.thread_id,
            correlation_id: row.correlation_id,
            grid: row.grid,
            workgroup: row.workgroup,
            lds_bytes: shape.lds_bytes.unwrap_or(0),
            scratch_bytes: shape.scratch_bytes.unwrap_or(0),
            ..Launch::default()
        };
        let times = row.timing.start_ns.filter(|&start| start > 0).zip(row.timing.duration);
        let timing =
            times.map(|(start_ns, duration)| Timing { dispatch_id: 0, start_ns, duration_ns: duration.0 as u64 });
        if let Some((dispatch_id, stream)) = row.dispatch_id.zip(row.launch.stream) {
            self.streams.push(StreamChange { dispatch_id, stream_id: Some(stream) });
        }
        self.dispatches.push((launch, timing));
    }

    /// Marks the dispatch of a counters' row as counted, and returns its id, if its counters are wanted.
    fn claim(&mut self, row: &DispatchRow, is_wanted: impl Fn(&Launch) -> bool) -> Option<u64> {
        let position = if self.by_correlation.is_empty() {
            self.dispatches.binary_search_by_key(&row.dispatch_id?, |(launch, _)| launch.dispatch_id).ok()?
        } else {
            // The kernels of a graph share one correlation id.
            let name_at = |position: usize| &self.kernels[&self.dispatches[position].0.kernel_id].symbol;
            let waiting = self.by_correlation.get_mut(&row.correlation_id)?;
            waiting.remove(waiting.iter().position(|&it| *name_at(it) == row.kernel_name)?)?
        };
        let launch = &mut self.dispatches[position].0;
        launch.counter_set = is_wanted(launch).then_some(0);
        let kernel = self.kernels.get_mut(&launch.kernel_id)?;
        // Before ROCm 7.0, only the counters' file has the registers.
        let shape = row.launch.shape;
        (kernel.sgprs, kernel.arch_vgprs, kernel.accum_vgprs) =
            (shape.sgprs.unwrap_or(0), shape.arch_vgprs, shape.accum_vgprs);
        launch.counter_set.map(|_| launch.dispatch_id)
    }

    /// Returns how many dispatches have counters, and which counters those are. A dispatch's rows are adjacent.
    fn convert_counters(
        &mut self,
        trace: &Path,
        folder: &Path,
        is_wanted: impl Fn(&Launch) -> bool + Sync,
    ) -> Converted<(u64, BTreeSet<String>)> {
        let (mut writer, mut layouts, mut counted) = (TableWriter::create(folder)?, Vec::new(), 0);
        let mut convert = |rows: &mut Vec<DispatchRow>| {
            let claimed = rows.first().and_then(|first| self.claim(first, &is_wanted));
            let mut cells: Vec<_> = rows.drain(..).filter_map(|row| row.counter).collect();
            let Some(dispatch_id) = claimed else { return Ok(()) };
            cells.sort_by(|a, b| a.0.cmp(&b.0));
            let (names, values): (Vec<_>, Vec<_>) = cells.into_iter().unzip();
            let layout = layouts.iter().position(|known| *known == names).unwrap_or_else(|| {
                layouts.push(names);
                layouts.len() - 1
            });
            counted += 1;
            writer
                .push(&CounterValues { dispatch_id, layout: layout as u32, values })
                .map_err(|error| write_error(folder, error))
        };
        if let Some(file) = beside(trace, "counter_collection.csv") {
            let mut of_dispatch: Vec<DispatchRow> = Vec::new();
            each_dispatch_row(&file, |row| {
                if of_dispatch.last().is_some_and(|last| last.dispatch_id != row.dispatch_id) {
                    convert(&mut of_dispatch)?;
                }
                of_dispatch.push(row);
                Ok(())
            })?;
            convert(&mut of_dispatch)?;
        }
        writer.flush()?;
        let recorded = layouts.iter().flatten().map(|name| name.base.clone()).collect();
        let column = |CounterName { base, instance }| Column {
            counter: base,
            instance: instance.map(|index| Instance { index, coordinates: Vec::new() }),
        };
        let layout = |(id, names): (u32, Vec<_>)| CounterLayout {
            id,
            counter_set: 0,
            columns: names.into_iter().map(column).collect(),
        };
        write(folder, (0..).zip(layouts).map(layout))?;
        Ok((counted, recorded))
    }
}
