//! Finds a traced dispatch in the kernel trace of the same run.

use rpc_model::{Dispatch, DispatchId, InputError, Launch, Machine, Note, ProcessId, Workload, printable};

use super::Trace;
use crate::Source;
use crate::files::names::{file_name, plain_name};
use crate::formats::rocpd;
use crate::traces::{Agents, Traces};

/// `gemm` of `void ns::gemm<8>(float*)`, since rocprofv3 may have truncated a name to that.
fn bare(name: &str) -> &str {
    let name = name.rsplit_once("(anonymous namespace)::").map_or(name, |(_, rest)| rest);
    name.split(['<', '(']).next().unwrap_or(name).rsplit([' ', ':']).next().unwrap_or(name)
}

/// The row that has the trace's dispatch id and one of its kernels, or else why no single row does.
pub fn find(workload: &Workload, trace: &Trace) -> Result<u32, Note> {
    let is_traced = |&row: &usize| {
        let name = workload.kernels.name(workload.dispatches.launch(row).kernel);
        trace.code.0.iter().any(|it| it.symbol == name || it.name == name || bare(&it.name) == bare(name))
    };
    let has_id = |&row: &usize| Some(workload.dispatches.id(row).0) == trace.files.dispatch;
    let rows: Vec<_> = (0..workload.dispatches.len()).filter(has_id).filter(is_traced).take(2).collect();
    let cause = match (rows.as_slice(), trace.files.dispatch) {
        (&[row], _) => return Ok(row as u32),
        (_, None) => "its name does not say which dispatch it is of".to_owned(),
        ([], Some(id)) => format!("that has no dispatch {id} of the traced kernel"),
        (_, Some(id)) => format!("several processes have a dispatch {id} of the traced kernel"),
    };
    let name = printable(&file_name(trace.files.path()));
    Err(Note::warning(format!("{name} is not joined to the kernel trace, because {cause}. A filter leaves it out.")))
}

/// Gives the workload one dispatch for each trace, with what the files in `folders` know of it and of its GPU.
pub fn add_only_traced(workload: &mut Workload, traces: &[Trace], folders: &[Source]) {
    let (runs, machine) = recorded_in(folders, &mut workload.notes);
    workload.machine = machine.unwrap_or_default();
    for (position, trace) in (1..).zip(traces) {
        let found: Vec<_> = runs.iter().filter_map(|run| Some((run, find(run, trace).ok()? as usize))).collect();
        let recorded = match found.as_slice() {
            [(run, row)] => Some((run, run.dispatches.get(*row))),
            _ => None,
        };
        let traced_name = trace.code.kernel().map_or("", |kernel| &kernel.name);
        let name = recorded.map_or(traced_name, |(run, dispatch)| run.kernels.name(dispatch.launch.kernel));
        let launch = recorded.map(|(_, dispatch)| dispatch.launch).unwrap_or_default();
        workload.dispatches.push(Dispatch {
            id: DispatchId(trace.files.dispatch.unwrap_or(position)),
            launch: Launch { kernel: workload.kernels.intern(name), process: ProcessId(0), ..launch },
            start_ns: recorded.and_then(|(_, dispatch)| dispatch.start_ns),
            duration: recorded.and_then(|(_, dispatch)| dispatch.duration),
            counted: false,
        });
        if let Some((run, _)) = recorded {
            workload.machine = run.machine.clone();
            workload.dispatches.registers.merge(run.dispatches.registers);
        }
    }
    // The dispatches between them are left out, so the gaps are not idle time.
    workload.timelines[0].times = rpc_model::timeline::Times::Joined;
    workload.counters = Box::new(rpc_model::CounterTable::new(workload.dispatches.len()));
}

pub fn left_out(error: &InputError) -> Note {
    Note::warning(format!("A file beside the thread trace is left out. {error}"))
}

/// The kernel traces, and the GPU if all are of one kind.
fn recorded_in(folders: &[Source], notes: &mut Vec<Note>) -> (Vec<Workload>, Option<Machine>) {
    let (mut runs, mut machines) = (Vec::new(), Vec::new());
    for folder in folders {
        let has_tables = !folder.files_named(|name| name.ends_with("kernel_trace.csv")).is_empty();
        for file in folder.files_named(|_| true) {
            let name = plain_name(file);
            let read = if name.ends_with("kernel_trace.csv") {
                crate::open(file).map(|run| runs.push(run))
            } else if name.ends_with("agent_info.csv") {
                Agents::from_csv(file).map(|agents| machines.extend(agents.only_kind()))
            } else if name.ends_with("_results.db") && !has_tables {
                rocpd::traces(file).map(|traces| {
                    machines.extend(traces.iter().filter_map(|traced| traced.agents.only_kind()));
                    runs.extend(Traces::workload_of(file, "", traces).ok());
                })
            } else {
                Ok(())
            };
            notes.extend(read.err().map(|error| left_out(&error)));
        }
    }
    let is_one_kind = machines.windows(2).all(|pair| pair[0].arch() == pair[1].arch());
    (runs, machines.into_iter().next().filter(|_| is_one_kind))
}
