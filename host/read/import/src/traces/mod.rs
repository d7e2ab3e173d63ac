//! What the outputs of tracers share, whichever file format holds them.

mod agents;
pub mod stats;
pub mod unnumbered;

use std::path::Path;

use rpc_model::{InputError, Note, Workload, listed, printable};
use rustc_hash::FxHashSet;

use crate::passes::{Durations, ProcessKey, Run, give_to_likeliest, join, tell_apart};

pub use agents::Agents;

/// What one file, or one process's files, recorded. Its GPUs are numbered among those of its machine.
pub struct Traced {
    pub run: Run,
    pub agents: Agents,
}

/// Gathers traces into passes, and those into a workload.
#[derive(Default)]
pub struct Traces {
    passes: Vec<(PassKey, Run)>,
    machine: Option<rpc_model::Machine>,
    architectures: Vec<String>,
}

/// Processes are of one pass if their files lie in the same pass's folder, or else record the same counters.
#[derive(PartialEq)]
enum PassKey {
    Folder(String),
    Counters(Vec<rpc_model::CounterName>),
}

impl Traces {
    /// The workload of a single file.
    pub fn workload_of(path: &Path, format: &str, traces: Vec<Traced>) -> Result<Workload, InputError> {
        let mut all = Self::default();
        traces.into_iter().for_each(|traced| all.add(traced, None));
        let explained = |error| match error == no_gpu_activity() {
            true => crate::unanalysed_files::thread_trace_beside(path).unwrap_or(error),
            false => error,
        };
        let mut workload = all.into_workload(path, format).map_err(explained)?;
        workload.notes.extend(crate::unanalysed_files::beside(path));
        Ok(workload)
    }

    pub fn add(&mut self, Traced { run, agents }: Traced, pass_folder: Option<&str>) {
        if run.dispatches.is_empty() && run.notes.is_empty() {
            return;
        }
        let used = if run.gpus_are_indexed { run.gpus() } else { Vec::new() };
        // Samples without a trace do not say which GPU ran.
        let untraced = (used.is_empty() && run.samples.is_some()).then(|| agents.only_kind()).flatten();
        for machine in used.into_iter().filter_map(|gpu| agents.machine(gpu)).chain(untraced) {
            let arch = machine.arch().unwrap_or_default().to_owned();
            if !self.architectures.contains(&arch) {
                self.architectures.push(arch);
            }
            self.machine.get_or_insert(machine);
        }
        let mut counters: Vec<_> = run.columns.iter().map(|column| column.counter.clone()).collect();
        counters.sort();
        let key = pass_folder.map_or(PassKey::Counters(counters), |folder| PassKey::Folder(folder.to_owned()));
        match self.passes.iter_mut().find(|(known, _)| *known == key) {
            Some((_, pass)) => pass.append(run),
            None => self.passes.push((key, run)),
        }
    }

    /// For a process whose files could not be read. Call it after all others were added.
    pub fn add_lost(&mut self, process: ProcessKey, pass_folder: Option<String>) {
        let folder = pass_folder.map(PassKey::Folder);
        let may_be_its_own = |(key, _): &&mut (PassKey, Run)| folder.as_ref().is_none_or(|folder| folder == key);
        give_to_likeliest(process, self.passes.iter_mut().filter(may_be_its_own).map(|(_, run)| run));
    }

    pub fn is_empty(&self) -> bool {
        self.passes.iter().all(|(_, run)| run.dispatches.is_empty())
    }

    pub fn into_workload(self, path: &Path, format: &str) -> Result<Workload, InputError> {
        let mut runs: Vec<Run> = self.passes.into_iter().map(|(_, run)| run).collect();
        // A run without counters saw every dispatch.
        runs.sort_by_key(|run| !run.columns.is_empty());
        if matches!(runs.as_slice(), [timed, counted] if is_passed_over(timed, counted)) {
            let timed = runs.remove(0);
            runs[0].append(timed);
        }
        tell_apart(&mut runs);
        let names = listed(runs.iter().map(|run| &run.name), 5);
        let (several, cut_off) = (runs.len() > 1, runs.iter().any(|run| !run.notes.is_empty()));
        let label = |key: &ProcessKey| match key.pid {
            Some(pid) => format!("pid {pid}"),
            None if key.tag.is_empty() => "one without a name".to_owned(),
            None => printable(&key.tag),
        };
        let mut processes = runs.first().map(|run| run.names.processes().to_vec()).unwrap_or_default();
        processes.sort();
        let workload = join(path, format, runs, Durations::MedianOfPasses)?;
        let mut workload = workload.ok_or_else(|| if cut_off { cut_before_dispatches() } else { no_gpu_activity() })?;
        workload.machine = self.machine.unwrap_or_default();
        // These profilers record only the counters that they are given.
        workload.named_counters = workload.counters.columns().iter().map(|it| it.counter.base.clone()).collect();
        if processes.len() > 1 {
            let (count, labels) = (processes.len(), listed(processes.iter().map(label), 8));
            workload
                .notes
                .insert(0, Note::info(format!("The dispatches of {count} processes are counted together: {labels}.")));
        }
        if several {
            workload.notes.insert(0, Note::info(format!("These were joined as runs of one application: {names}.")));
        }
        if let [first, _, ..] = self.architectures.as_slice() {
            let all = self.architectures.join(" and ");
            workload.notes.push(Note::warning(format!(
                "Kernels ran on {all}. Metrics are those of {first}: choose its GPUs with --gpu-id."
            )));
        }
        Ok(workload)
    }
}

pub fn no_gpu_activity() -> InputError {
    InputError::new(
        "no dispatch was recorded, so the trace shows no GPU activity",
        "The usual causes: rocprofv3 ran without --kernel-trace or --pmc; a kernel filter matched nothing; the \
         application fell back to the CPU, or saw no GPU; its kernels ran in a child process, which has files of its \
         own; or it was killed before the trace was written.",
    )
}

pub fn cut_before_dispatches() -> InputError {
    InputError::new(
        "the file is cut off before its first whole dispatch",
        "Copy it again from its source, or trace again.",
    )
}

/// Whether `timed` holds processes that a kernel filter passed over. Another run of the same application would have
/// launched the kernels that were counted.
fn is_passed_over(timed: &Run, counted: &Run) -> bool {
    let rows = (0..counted.dispatches.len()).filter(|&row| counted.dispatches.counted(row));
    let kernels: FxHashSet<_> = rows.map(|row| counted.dispatches.launch(row).kernel).collect();
    let is_shared = |kernel| timed.names.kernels.find(counted.names.kernels.name(kernel)).is_some();
    timed.columns.is_empty() && !kernels.is_empty() && !kernels.into_iter().any(is_shared)
}
