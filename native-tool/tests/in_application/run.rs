//! Runs the test application under the tool, and reads back what was recorded.

use rpc_stand_in::{Report, StandIn};
use rpc_tool_protocol::calls::{Call, Function, MemoryCopy};
use rpc_tool_protocol::rows::{CounterLayout, CounterValues, Dispatch, Kernel};
use rpc_tool_protocol::{Counter, CounterSet, Counting, Multiplexing, ProblemKind, Process, Request, Selection, Task};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::time::{Duration, Instant};
use tempfile::TempDir;

/// Of a launch with the default grid.
pub const WAVES: f64 = 16_000.0;

pub fn tool_library() -> PathBuf {
    std::env::current_exe().unwrap().with_file_name("librpc_tool.so")
}

/// A set is its counters with spaces between them. One that ends in `[]` is kept per instance.
pub fn counting(sets: &[&str]) -> Counting {
    let counter = |name: &str| Counter { name: name.trim_end_matches("[]").into(), per_instance: name.ends_with("[]") };
    Counting {
        architecture: "gfx942".into(),
        compute_units: None,
        sets: sets.iter().map(|set| CounterSet { counters: set.split(' ').map(counter).collect() }).collect(),
        multiplexing: Multiplexing::default(),
        selection: Selection::default(),
    }
}

pub fn wait_until(what: &str, condition: impl Fn() -> bool) {
    let began = Instant::now();
    while !condition() {
        assert!(began.elapsed() < Duration::from_secs(60), "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(5));
    }
}

pub struct Run {
    pub rocm: StandIn,
    pub request: Request,
    folder: TempDir,
}

impl Run {
    pub fn new(task: Task) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let output = folder.path().canonicalize().unwrap().join("output");
        std::fs::create_dir(&output).unwrap();
        Self {
            rocm: StandIn::new().report_to(&folder.path().join("report")),
            request: Request::new(output, task),
            folder,
        }
    }

    pub fn counting(sets: &[&str]) -> Self {
        Self::new(Task::Count(counting(sets)))
    }

    pub fn on(self, change: impl FnOnce(StandIn) -> StandIn) -> Self {
        Self { rocm: change(self.rocm), ..self }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// `program` with the request, but not the tool. It runs in this run's folder.
    pub fn with_request(&self, program: &Path) -> Command {
        let mut command = self.rocm.command(program);
        command.envs([self.request.environment(&self.path("request.json")).unwrap()]).current_dir(&self.folder);
        command
    }

    pub fn with_tool(&self, program: &Path) -> Command {
        let mut command = self.with_request(program);
        command.envs([rpc_tool_protocol::tool_variable(&tool_library(), None)]);
        command
    }

    pub fn command(&self, steps: &str) -> Command {
        let mut command = self.with_tool(&self.rocm.app());
        command.args(steps.split_whitespace());
        command
    }

    /// The application must succeed, and the tool print nothing.
    #[track_caller]
    pub fn launch(&self, steps: &str) -> Vec<Process> {
        assert_quiet_success(&self.command(steps).output().unwrap());
        self.request.processes().unwrap()
    }

    #[track_caller]
    pub fn single(&self, steps: &str) -> Recorded {
        let processes = self.launch(steps);
        assert_eq!(processes.len(), 1);
        Recorded::of(&processes[0])
    }

    pub fn only_process(&self) -> Recorded {
        Recorded::of(&self.request.processes().unwrap()[0])
    }

    pub fn report(&self) -> Report {
        Report::read_all(&self.path("report"))[0]
    }
}

#[track_caller]
pub fn assert_quiet_success(output: &Output) {
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && errors.is_empty(), "{}: {errors}", output.status);
}

pub struct Recorded {
    pub process: Process,
    pub dispatches: Vec<Dispatch>,
    pub kernels: BTreeMap<u64, Kernel>,
    pub functions: Vec<Function>,
    pub calls: Vec<Call>,
    pub copies: Vec<MemoryCopy>,
    /// By dispatch id, then by `NAME` or `NAME[instance]`.
    pub values: BTreeMap<u64, BTreeMap<String, f64>>,
}

impl Recorded {
    pub fn of(process: &Process) -> Self {
        let layouts = process.all::<CounterLayout>().unwrap();
        let named = |row: CounterValues| {
            let columns = &layouts[row.layout as usize].columns;
            assert_eq!(columns.len(), row.values.len());
            let names = columns.iter().map(|column| match &column.instance {
                Some(instance) => format!("{}[{}]", column.counter, instance.index),
                None => column.counter.clone(),
            });
            (row.dispatch_id, names.zip(row.values).collect())
        };
        Self {
            process: process.clone(),
            dispatches: process.dispatches().unwrap().map(Result::unwrap).collect(),
            kernels: process.all::<Kernel>().unwrap().into_iter().map(|kernel| (kernel.id, kernel)).collect(),
            functions: process.all().unwrap(),
            calls: process.all().unwrap(),
            copies: process.all().unwrap(),
            values: process.all().unwrap().into_iter().map(named).collect(),
        }
    }

    pub fn problems(&self) -> Vec<ProblemKind> {
        self.process.status.problems.iter().map(|problem| problem.kind).collect()
    }

    pub fn message(&self) -> &str {
        &self.process.status.problems[0].message
    }

    pub fn counted_ids(&self) -> Vec<u64> {
        self.values.keys().copied().collect()
    }

    /// In dispatch order, of the dispatches that have it.
    pub fn column(&self, name: &str) -> Vec<f64> {
        self.values.values().filter_map(|row| row.get(name).copied()).collect()
    }

    pub fn durations(&self) -> Vec<Option<u64>> {
        self.dispatches.iter().map(|dispatch| dispatch.timing.map(|timing| timing.duration_ns)).collect()
    }

    pub fn timed(&self) -> usize {
        self.durations().iter().flatten().count()
    }

    pub fn symbols(&self) -> Vec<&str> {
        let symbol = |dispatch: &Dispatch| self.kernels.get(&dispatch.launch.kernel_id).map_or("", |it| &it.symbol);
        self.dispatches.iter().map(symbol).collect()
    }

    pub fn sets(&self) -> Vec<Option<u32>> {
        self.dispatches.iter().map(|dispatch| dispatch.launch.counter_set).collect()
    }
}
