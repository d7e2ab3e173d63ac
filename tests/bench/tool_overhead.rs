//! What the native tool costs for each dispatch, in time and in memory: `cargo bench -p rpc-tool`.
//!
//! The test application runs under the tool and under a tool whose callbacks do nothing, in turns. The difference in
//! the process's CPU time, all threads and the kernel included, is the tool's own cost. The stand-in makes every
//! callback on the launching thread, so that its hand-overs between threads add no noise.

use rpc_stand_in::StandIn;
use rpc_tool_protocol::calls::{Call, MemoryCopy};
use rpc_tool_protocol::sampling::{Sample, Sampling, SamplingMethod, SamplingTask};
use rpc_tool_protocol::{Counter, CounterSet, Counting, Multiplexing, Request, Selection, Task, tool_variable};
use std::process::{Command, ExitCode};
use std::time::{Duration, Instant};

const DISPATCHES: u64 = 1_000_000;
const REPEATS: usize = 5;
/// On a gfx90a: 32 L2 channels, twice 8 shader engines, and 2 single counters.
const FIFTY_RECORDS: [&str; 5] = ["TCC_HIT", "SQ_WAVES", "SQ_INSTS_VALU", "GRBM_GUI_ACTIVE", "GRBM_COUNT"];

struct Case {
    title: &'static str,
    /// The kernels that are counted, if any are.
    pattern: Option<&'static str>,
    per_instance: bool,
    traces_calls: bool,
    /// The application makes copies in place of launches.
    copies: bool,
    limit: Duration,
}

const TIMED: Case = Case {
    title: "kernels only",
    pattern: None,
    per_instance: false,
    traces_calls: false,
    copies: false,
    limit: Duration::from_micros(1),
};
const COUNTED: Case =
    Case { title: "50 records, summed", pattern: Some("saxpy"), limit: Duration::from_micros(10), ..TIMED };
const CASES: [Case; 6] = [
    TIMED,
    Case { title: "traced, with its call", traces_calls: true, ..TIMED },
    Case { title: "a copy, with its call", traces_calls: true, copies: true, ..TIMED },
    Case { title: "unselected", pattern: Some("gemm"), ..TIMED },
    COUNTED,
    Case { title: "50 records, all kept", per_instance: true, ..COUNTED },
];

#[derive(Clone, Copy)]
struct Cost {
    cpu: Duration,
    wall: Duration,
    peak_kib: u64,
}

impl Case {
    fn selects(&self) -> bool {
        self.pattern == Some("saxpy")
    }

    fn task(&self) -> Task {
        let Some(pattern) = self.pattern else { return Task::Trace };
        let counters = FIFTY_RECORDS.map(|name| Counter { name: name.into(), per_instance: self.per_instance });
        Task::Count(Counting {
            compute_units: None,
            architecture: "gfx90a".into(),
            sets: vec![CounterSet { counters: counters.into() }],
            multiplexing: Multiplexing::default(),
            selection: Selection { kernel_patterns: vec![pattern.into()], ..Selection::default() },
        })
    }

    fn under_idle_tool(&self) -> Cost {
        let mut command = self.application(DISPATCHES);
        command.envs(self.traces_calls.then_some(("SCRIPTED_CALLS", "1")));
        command.envs([tool_variable(&StandIn::scripted_tool(), None)]).env("SCRIPTED_TOOL", "idle");
        if self.pattern.is_some() {
            command.env("SCRIPTED_COUNTERS", if self.selects() { FIFTY_RECORDS.join(" ") } else { String::new() });
        }
        measure(command)
    }

    /// Also gives the bytes written.
    fn under_native_tool(&self, dispatches: u64) -> (Cost, u64) {
        let (folder, output) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
        let request = Request { traces_calls: self.traces_calls, ..Request::new(output.path().into(), self.task()) };
        let tool = std::env::current_exe().unwrap().with_file_name("librpc_tool.so");
        let mut command = self.application(dispatches);
        command.envs([tool_variable(&tool, None), request.environment(&folder.path().join("request")).unwrap()]);
        let cost = measure(command);

        let process = &request.processes().unwrap()[0];
        assert_eq!(process.status.problems, []);
        assert_eq!(process.status.counted, if self.selects() { dispatches } else { 0 });
        let timed = process.dispatches().unwrap().filter(|dispatch| dispatch.as_ref().unwrap().timing.is_some());
        assert_eq!((timed.count() + process.rows::<MemoryCopy>().unwrap().count()) as u64, dispatches);
        assert_eq!(process.rows::<Call>().unwrap().count() as u64, if self.traces_calls { dispatches } else { 0 });
        (cost, process.folder.read_dir().unwrap().map(|file| file.unwrap().metadata().unwrap().len()).sum())
    }

    fn application(&self, dispatches: u64) -> Command {
        let step = if self.copies { format!("copy=4096:{dispatches},to=0") } else { format!("saxpy:{dispatches}") };
        let rocm = StandIn::new().gpus(&["gfx90a"]);
        let mut command = rocm.command(rocm.app());
        command.env("STAND_IN_INLINE", "1").arg(step).args(["peak-memory", "cpu-time"]);
        command
    }
}

fn measure(mut command: Command) -> Cost {
    let began = Instant::now();
    let output = command.output().unwrap();
    let wall = began.elapsed();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let printed: Vec<u64> = String::from_utf8(output.stdout).unwrap().lines().map(|it| it.parse().unwrap()).collect();
    Cost { peak_kib: printed[0], cpu: Duration::from_nanos(printed[1]), wall }
}

fn median<T: Ord + Copy>(values: impl Iterator<Item = T>) -> T {
    let mut values: Vec<T> = values.collect();
    values.sort();
    values[values.len() / 2]
}

/// Whether memory stays the same with ten times the samples.
fn sampling_is_bounded() -> bool {
    let sample = |launches: u64| {
        let (folder, output) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
        let sampling = Sampling { method: SamplingMethod::Stochastic, interval: 1 << 20 };
        let task = SamplingTask { architecture: "gfx942".into(), sampling, selection: Selection::default() };
        let (request, rocm) = (Request::new(output.path().into(), Task::Sample(task)), StandIn::new());
        let tool = std::env::current_exe().unwrap().with_file_name("librpc_tool.so");
        let mut command = rocm.command(rocm.app());
        command.envs([tool_variable(&tool, None), request.environment(&folder.path().join("request")).unwrap()]);
        command.envs(request.task.variable()).arg(format!("saxpy:{launches},work=500"));
        command.args(["peak-memory", "cpu-time"]);
        let (cost, samples) = (measure(command), 10_000 * launches);
        assert_eq!(request.processes().unwrap()[0].rows::<Sample>().unwrap().count() as u64, samples);
        let each = cost.cpu / samples as u32;
        println!("{samples} PC samples: {each:?} of CPU for each, the stand-in's included; peak {} KiB", cost.peak_kib);
        cost.peak_kib
    };
    let short_peak = sample(100);
    sample(1000) < short_peak + 3 * 1024
}

fn main() -> ExitCode {
    // `cargo test --all-targets` runs a benchmark too, unoptimised.
    if !std::env::args().any(|argument| argument == "--bench") {
        return ExitCode::SUCCESS;
    }
    println!("Simulated GPU, {DISPATCHES} dispatches, median of {REPEATS} runs. Times and bytes are per dispatch.\n");
    println!(
        "| Dispatch | Idle tool | Tool's CPU | Tool's wall | Limit | Disk | Peak at 100,000 | Peak at 1,000,000 |"
    );
    println!("|---|---|---|---|---|---|---|---|");
    let mut all_met = true;
    for case in &CASES {
        let runs: Vec<_> = (0..REPEATS).map(|_| (case.under_idle_tool(), case.under_native_tool(DISPATCHES))).collect();
        let each = |total: Duration| total / DISPATCHES as u32;
        let idle = each(median(runs.iter().map(|(idle, _)| idle.cpu)));
        let cpu = each(median(runs.iter().map(|(idle, (tool, _))| tool.cpu.saturating_sub(idle.cpu))));
        let wall = each(median(runs.iter().map(|(idle, (tool, _))| tool.wall.saturating_sub(idle.wall))));
        let short_peak = median((0..REPEATS).map(|_| case.under_native_tool(DISPATCHES / 10).0.peak_kib));
        let (long_peak, bytes) = (median(runs.iter().map(|(_, (tool, _))| tool.peak_kib)), runs[0].1.1 / DISPATCHES);
        let (title, limit) = (case.title, case.limit);
        println!(
            "| {title} | {idle:?} | {cpu:?} | {wall:?} | {limit:?} | {bytes} B | {short_peak} KiB | {long_peak} KiB |"
        );
        // The buffers may fill further in a longer run. Keeping four bytes for each dispatch would add more than this.
        all_met &= cpu < limit && long_peak < short_peak + 3 * 1024;
    }
    println!();
    all_met &= sampling_is_bounded();
    if all_met { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
