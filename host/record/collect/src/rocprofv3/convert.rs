//! Rewrites the CSV files of one `rocprofv3` run as per-process tables, so that a workload has one format.

use std::collections::{BTreeMap, BTreeSet, HashMap, VecDeque};
use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use rpc_model::{CounterName, InputError, listed};
use rpc_tool_protocol::rows::{Column, CounterLayout, CounterValues, Instance, Kernel, Launch, Timing};
use rpc_tool_protocol::{
    LaunchRange, Problem, ProblemKind, Request, Row, STATUS_FILE, State, Status, TableWriter, Task,
};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::faults;
use super::ranges::MarkerTrace;
use crate::{System, SystemRoot};

const TRACE: &str = "kernel_trace.csv";
const PASS_FOLDER: &str = "pmc_1";

type Outcome<T> = Result<T, Box<dyn Error>>;

/// ROCm 6.2 lacks the ids of dispatch and thread; before 7.0 registers are only in the counters' file.
#[derive(Deserialize)]
#[allow(non_snake_case, reason = "the columns' names")]
struct TraceRow {
    Agent_Id: String,
    Queue_Id: u64,
    Thread_Id: Option<u64>,
    Dispatch_Id: Option<u64>,
    Kernel_Id: u64,
    Kernel_Name: String,
    Correlation_Id: u64,
    Start_Timestamp: u64,
    End_Timestamp: u64,
    #[serde(alias = "Group_Segment_Size")]
    LDS_Block_Size: u32,
    #[serde(alias = "Private_Segment_Size")]
    Scratch_Size: u32,
    VGPR_Count: Option<u32>,
    Accum_VGPR_Count: Option<u32>,
    SGPR_Count: Option<u32>,
    Workgroup_Size_X: u32,
    Workgroup_Size_Y: u32,
    Workgroup_Size_Z: u32,
    Grid_Size_X: u32,
    Grid_Size_Y: u32,
    Grid_Size_Z: u32,
}

#[derive(Deserialize)]
#[allow(non_snake_case, reason = "the columns' names")]
struct CounterRow {
    Correlation_Id: u64,
    Dispatch_Id: u64,
    Kernel_Name: String,
    VGPR_Count: u32,
    Accum_VGPR_Count: Option<u32>,
    SGPR_Count: u32,
    Counter_Name: String,
    Counter_Value: f64,
}

#[derive(Deserialize)]
#[allow(non_snake_case, reason = "the columns' names")]
struct AgentRow {
    Node_Id: u32,
    Logical_Node_Id: u32,
}

/// Converts each process's files under `raw` into a folder of the request's output, then removes them.
pub(super) fn all(system: &System, raw: &Path, request: &Request) -> Result<(), InputError> {
    let mut traces = BTreeMap::new();
    find_traces(raw, &mut traces);
    let now = SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |time| time.as_nanos() as u64);
    // The files do not say when a process started, but pids are handed out in that order.
    for (order, ((pid, host), trace)) in (0..).zip(traces) {
        let folder = request.output.join(format!("{host}-{pid}"));
        let status = Status { host, state: State::Finished, ..Status::new(pid, now + order, system.sdk_version) };
        process(system, &request.task, &trace, &folder, status).map_err(|error| {
            let remedy = "rocprofv3's own files are kept there. Check the free space, then add --resume.";
            InputError::new(format!("its output could not be converted: {error}"), remedy).in_file(&trace)
        })?;
    }
    _ = fs::remove_dir_all(raw);
    Ok(())
}

/// The files named `HOST/PID_kernel_trace.csv`. Up to ROCm 6.2.2 there is no folder for the host.
fn find_traces(folder: &Path, traces: &mut BTreeMap<(u32, String), PathBuf>) {
    for entry in folder.read_dir().into_iter().flatten().flatten() {
        if let Some(prefix) = entry.file_name().to_string_lossy().strip_suffix(TRACE) {
            let host = match folder.file_name().unwrap_or_default().to_string_lossy().as_ref() {
                super::RAW_FOLDER | PASS_FOLDER => SystemRoot::default().hostname(),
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

fn rows<R: DeserializeOwned>(trace: &Path, name: &str) -> Outcome<impl Iterator<Item = csv::Result<R>> + use<R>> {
    let reader = beside(trace, name).map(csv::Reader::from_path).transpose()?;
    Ok(reader.into_iter().flat_map(csv::Reader::into_deserialize))
}

fn write<R: Row>(folder: &Path, rows: impl IntoIterator<Item = R>) -> std::io::Result<()> {
    let mut writer = TableWriter::create(folder)?;
    rows.into_iter().try_for_each(|row| writer.push(&row))?;
    writer.flush()
}

fn process(system: &System, task: &Task, trace: &Path, folder: &Path, mut status: Status) -> Outcome<()> {
    fs::create_dir(folder)?;
    let mut timeline = Timeline::read(trace)?;
    let counting = if let Task::Count(counting) = task { Some(counting) } else { None };
    let is_wanted = |launch: &Launch| {
        let mut gpus = system.gpus.iter().map(|gpu| &gpu.agent).filter(|gpu| gpu.node_id == launch.node_id);
        counting.is_some_and(|counting| {
            LaunchRange::any_holds(&counting.selection.launches, launch.occurrence)
                && gpus.all(|gpu| counting.refusal(gpu).is_none())
        })
    };
    let recorded;
    (status.counted, recorded) = timeline.convert_counters(trace, folder, is_wanted)?;
    let launches: Vec<Launch> = timeline.dispatches.iter().map(|(launch, _)| *launch).collect();
    status
        .problems
        .extend(counting.into_iter().flat_map(|it| faults::of_counting(system, it, &launches, &timeline.kernels)));
    if let (Some(counting), 1..) = (counting, status.counted) {
        let asked = counting.sets.iter().flat_map(|set| &set.counters).map(|counter| &counter.name);
        let lost: Vec<_> = asked.filter(|name| !recorded.contains(*name)).collect();
        let message = format!("rocprofv3 did not record {}, so what needs them is N/A.", listed(&lost, 8));
        status.problems.extend((!lost.is_empty()).then_some(Problem { kind: ProblemKind::UnknownCounter, message }));
    }
    if let Some(path) = beside(trace, "marker_api_trace.csv") {
        let markers = MarkerTrace::read(std::io::BufReader::new(fs::File::open(path)?))?;
        if !markers.place(timeline.dispatches.iter_mut().map(|(launch, _)| launch).collect()) {
            let message = "This rocprofv3 does not tell in which ranges kernels were launched. ROCm 7.0's does.".into();
            status.problems.push(Problem { kind: ProblemKind::Sdk, message });
        }
        status.problems.extend(faults::late_launches(&launches, &markers.ranges, counting.is_some()));
        write(folder, markers.ranges)?;
        write(folder, markers.ends)?;
    }
    (status.dispatches, status.selected) = (timeline.dispatches.len() as u64, status.counted);
    write(folder, system.gpus.iter().map(|gpu| gpu.agent.clone()))?;
    let is_suspect = system.gpus.iter().any(|gpu| gpu.agent.registers_may_be_misread_by(system.sdk_version))
        && !timeline.kernels.values().any(|kernel| kernel.accum_vgprs > Some(0));
    let trusted = |kernel| if is_suspect { Kernel { arch_vgprs: None, accum_vgprs: None, ..kernel } } else { kernel };
    write(folder, timeline.kernels.into_values().map(trusted))?;
    write(folder, timeline.dispatches.iter().map(|(launch, _)| *launch))?;
    write(folder, timeline.dispatches.iter().filter_map(|(_, timing)| *timing))?;
    Ok(fs::write(folder.join(STATUS_FILE), status.to_bytes())?)
}

#[derive(Default)]
struct Timeline {
    kernels: BTreeMap<u64, Kernel>,
    /// In the order of their ids.
    dispatches: Vec<(Launch, Option<Timing>)>,
    /// Only where the trace has no dispatch ids: the positions of each correlation id's dispatches.
    by_correlation: HashMap<u64, VecDeque<usize>>,
}

impl Timeline {
    fn read(trace: &Path) -> Outcome<Self> {
        let agents: Vec<AgentRow> = rows(trace, "agent_info.csv")?.collect::<Result<_, _>>()?;
        let mut timeline = Self::default();
        for row in rows::<TraceRow>(trace, TRACE)? {
            timeline.add(row?, &agents)?;
        }
        timeline
            .dispatches
            .sort_by_key(|(it, timing)| (it.dispatch_id, it.correlation_id, timing.map(|it| it.start_ns)));
        let mut occurrences: HashMap<&str, u64> = HashMap::new();
        for (position, (launch, timing)) in timeline.dispatches.iter_mut().enumerate() {
            if launch.dispatch_id == 0 {
                launch.dispatch_id = position as u64 + 1;
                timeline.by_correlation.entry(launch.correlation_id).or_default().push_back(position);
            }
            timing.iter_mut().for_each(|timing| timing.dispatch_id = launch.dispatch_id);
            let occurrence = occurrences.entry(&timeline.kernels[&launch.kernel_id].symbol).or_default();
            *occurrence += 1;
            launch.occurrence = *occurrence;
        }
        Ok(timeline)
    }

    fn add(&mut self, row: TraceRow, agents: &[AgentRow]) -> Outcome<()> {
        // Logical ids pass over the GPUs that a job or container may not use.
        let logical: u32 = row.Agent_Id.trim_start_matches("Agent ").parse()?;
        let node_id = agents.iter().find(|it| it.Logical_Node_Id == logical).map_or(logical, |it| it.Node_Id);
        self.kernels.entry(row.Kernel_Id).or_insert_with(|| Kernel {
            id: row.Kernel_Id,
            symbol: without_suffix(&row.Kernel_Name).to_owned(),
            sgprs: row.SGPR_Count.unwrap_or(0),
            arch_vgprs: row.VGPR_Count,
            accum_vgprs: row.Accum_VGPR_Count,
            ..Kernel::default()
        });
        let launch = Launch {
            dispatch_id: row.Dispatch_Id.unwrap_or(0),
            kernel_id: row.Kernel_Id,
            node_id,
            queue_id: row.Queue_Id,
            thread_id: row.Thread_Id.unwrap_or(0),
            correlation_id: row.Correlation_Id,
            grid: [row.Grid_Size_X, row.Grid_Size_Y, row.Grid_Size_Z],
            workgroup: [row.Workgroup_Size_X, row.Workgroup_Size_Y, row.Workgroup_Size_Z],
            lds_bytes: row.LDS_Block_Size,
            scratch_bytes: row.Scratch_Size,
            ..Launch::default()
        };
        let duration = row.End_Timestamp.checked_sub(row.Start_Timestamp).filter(|_| row.Start_Timestamp > 0);
        let timing = duration.map(|duration_ns| Timing { dispatch_id: 0, start_ns: row.Start_Timestamp, duration_ns });
        self.dispatches.push((launch, timing));
        Ok(())
    }

    /// Marks the dispatch of a counters' row as counted, and returns its id, if its counters are wanted.
    fn claim(&mut self, row: &CounterRow, is_wanted: impl Fn(&Launch) -> bool) -> Option<u64> {
        let position = if self.by_correlation.is_empty() {
            self.dispatches.binary_search_by_key(&row.Dispatch_Id, |(launch, _)| launch.dispatch_id).ok()?
        } else {
            // The kernels of a graph share one correlation id.
            let name_at = |position: usize| &self.kernels[&self.dispatches[position].0.kernel_id].symbol;
            let waiting = self.by_correlation.get_mut(&row.Correlation_Id)?;
            waiting.remove(waiting.iter().position(|&it| name_at(it) == without_suffix(&row.Kernel_Name))?)?
        };
        let launch = &mut self.dispatches[position].0;
        launch.counter_set = is_wanted(launch).then_some(0);
        let kernel = self.kernels.get_mut(&launch.kernel_id)?;
        (kernel.sgprs, kernel.arch_vgprs) = (row.SGPR_Count, Some(row.VGPR_Count));
        kernel.accum_vgprs = row.Accum_VGPR_Count;
        launch.counter_set.map(|_| launch.dispatch_id)
    }

    /// Returns how many dispatches have counters, and which counters those are. A dispatch's rows are adjacent.
    fn convert_counters(
        &mut self,
        trace: &Path,
        folder: &Path,
        is_wanted: impl Fn(&Launch) -> bool,
    ) -> Outcome<(u64, BTreeSet<String>)> {
        let mut rows = rows::<CounterRow>(trace, "counter_collection.csv")?.peekable();
        let (mut writer, mut layouts, mut counted) = (TableWriter::create(folder)?, Vec::new(), 0);
        while let Some(first) = rows.next().transpose()? {
            let mut cells = vec![(CounterName::parse(&first.Counter_Name), first.Counter_Value)];
            while let Some(Ok(row)) = rows.next_if(|it| it.as_ref().is_ok_and(|it| it.Dispatch_Id == first.Dispatch_Id))
            {
                cells.push((CounterName::parse(&row.Counter_Name), row.Counter_Value));
            }
            let Some(dispatch_id) = self.claim(&first, &is_wanted) else { continue };
            cells.sort_by(|a, b| a.0.cmp(&b.0));
            let (names, values): (Vec<_>, Vec<_>) = cells.into_iter().unzip();
            let layout = layouts.iter().position(|known| *known == names).unwrap_or_else(|| {
                layouts.push(names);
                layouts.len() - 1
            });
            writer.push(&CounterValues { dispatch_id, layout: layout as u32, values })?;
            counted += 1;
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

fn without_suffix(name: &str) -> &str {
    name.trim_end_matches(" [clone .kd]").trim_end_matches(".kd")
}
