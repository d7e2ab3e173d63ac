//! The flags of `rpc profile`, and the checks that need no GPU.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::{Args, ValueEnum, value_parser};
use rpc_collect::{Application, Attach, Destination, Existing, Places, find_program};
use rpc_model::{InputError, printable};
use rpc_tool_protocol::{LaunchRange, Multiplexing, Selection};

use super::marker_flags::MarkerFlags;

const WORKLOAD: &str = "Workload";
const COUNTERS: &str = "What to count";
const KERNELS: &str = "Which kernels";
const ROOFLINE: &str = "Roofline";
const RUNS: &str = "Runs";
const PLAN: &str = "Without running";

const EXAMPLES: &str = "\
Examples:
  rpc profile -n app -- ./app args                      every counter, in the fewest runs
  rpc profile -n app --plugin roofline -- ./app         what limits each kernel
  rpc profile -n app --trace-only -- ./app              one run: true times, no counters
  rpc profile -n app --top 3 -- ./app                   count only the three hottest kernels
  rpc profile -n app -k gemm --launch 6 -- ./app        the 6th launch of gemm, after warm-up
  rpc profile -n app --thread-trace -k gemm -- ./app    the cycles of each instruction of gemm
  rpc profile -n net --torch-trace -- python train.py   which layer launched each kernel
  mpirun -n 8 rpc profile -n app --iteration-multiplexing -- ./app";

#[derive(Debug, Args)]
#[command(after_help = EXAMPLES)]
pub struct Profile {
    /// Write to workloads/NAME/GPU_MODEL, or to workloads/NAME/RANK under MPI or Slurm
    #[arg(short, long, help_heading = WORKLOAD)]
    pub name: Option<String>,
    /// Write to exactly this folder. In its name, %hostname%, %gpumodel%, %rank% and %env{NAME}% are filled in
    #[arg(short = 'd', long, alias = "path", short_alias = 'p', value_name = "DIR", help_heading = WORKLOAD)]
    output_directory: Option<PathBuf>,
    /// Replace the workload that is already in the folder
    #[arg(long, help_heading = WORKLOAD)]
    overwrite: bool,
    /// Continue an interrupted profile. Its finished passes are kept, and only the others are run
    #[arg(long, conflicts_with = "overwrite", help_heading = WORKLOAD)]
    resume: bool,

    /// Collect only the counters for these panels (17, l2), tables (17.1) or metrics (17.1.2, l2.hit_rate)
    #[arg(short = 'b', long = "block", num_args = 1.., value_delimiter = ',', value_name = "ID", help_heading = COUNTERS)]
    pub blocks: Vec<String>,
    /// Collect only the counters for this set of metrics. Each set fits in one pass
    #[arg(long = "set", value_name = "SET", help_heading = COUNTERS)]
    pub sets: Vec<String>,
    /// Collect only what this analysis or writer needs
    #[arg(long = "plugin", value_name = "NAME", help_heading = COUNTERS)]
    pub plugins: Vec<String>,
    /// Collect these raw counters, by the SDK's names. With an index, as in NAME[0], all instances of the counter are
    /// kept separately, such as each L2 channel
    #[arg(long, num_args = 1.., value_delimiter = ',', value_name = "COUNTER", help_heading = COUNTERS)]
    pub pmc: Vec<String>,
    /// Record the times of kernels, copies, HIP calls and RCCL calls, and no counters. This takes one run, lets kernels
    /// overlap, and works on any GPU
    #[arg(long, conflicts_with_all = TRACE_ONLY_EXCLUDES, help_heading = COUNTERS)]
    pub trace_only: bool,
    /// Leave copies and calls out of the run that --trace-only or --top makes. The application is then slowed the least
    #[arg(long, help_heading = COUNTERS)]
    pub kernels_only: bool,

    /// The same as --plugin roofline
    #[arg(long, conflicts_with_all = ["blocks", "sets", "trace_only"], help_heading = ROOFLINE)]
    pub roof_only: bool,
    /// Skip the benchmarks. The roofline then uses theoretical ceilings
    #[arg(long, help_heading = ROOFLINE)]
    pub no_roof: bool,
    /// Run no application. Only measure the GPU's ceilings, and write roofline.csv
    #[arg(long, conflicts_with_all = BENCH_ONLY_EXCLUDES, help_heading = ROOFLINE)]
    pub bench_only: bool,
    /// The GPU to benchmark. All of the machine's GPUs are numbered from 0. Counters are collected on the GPUs of the
    /// same kind [default: the GPU that ran the most kernels]
    #[arg(long, value_name = "N", help_heading = ROOFLINE)]
    pub device: Option<u32>,
    /// Allow a pack that is not built in to run its benchmarks. They run on the GPU, outside the sandbox
    #[arg(long, help_heading = ROOFLINE)]
    pub trust_pack_kernels: bool,

    #[command(flatten)]
    pub sampling: super::sampling::SamplingFlags,

    #[command(flatten)]
    pub instructions: super::thread_trace::ThreadTraceFlags,

    /// Collect counters only for kernels whose name matches one of these regular expressions. All kernels are still
    /// timed
    #[arg(short = 'k', long = "kernel", num_args = 1.., value_name = "REGEX", help_heading = KERNELS)]
    kernels: Vec<String>,
    /// Collect counters only for these launches of each kernel. Launches are numbered from 1. Write 6 for one launch,
    /// 2:4 for a range, or 3: for the third and all later ones
    #[arg(long = "kernel-iteration-range", visible_alias = "launch", alias = "dispatch", help_heading = KERNELS)]
    #[arg(num_args = 1.., value_delimiter = ',', value_parser = launch_range, value_name = "RANGE")]
    launches: Vec<LaunchRange>,
    /// Collect counters only for the N kernels with the most time. An extra run without counters finds them
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..), help_heading = KERNELS)]
    pub top: Option<u32>,

    #[command(flatten)]
    pub markers: MarkerFlags,

    /// Collect all counters in one run, by giving each launch of a kernel the counters of a different pass. ALIKE says
    /// which launches are assumed to do the same work
    #[arg(long, num_args = 0..=1, default_missing_value = "kernel_launch_params", value_name = "ALIKE")]
    #[arg(help_heading = RUNS)]
    iteration_multiplexing: Option<Alike>,
    /// Run only pass N. A job script can then launch the application once for each pass
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..), help_heading = RUNS)]
    #[arg(conflicts_with_all = ["top", "iteration_multiplexing"])]
    pub pass: Option<u32>,
    /// In a parallel job, let each rank run the application once for each pass. Use this only if the ranks do not talk
    /// to each other
    #[arg(long, help_heading = RUNS)]
    pub force_replay: bool,
    /// Run the remaining passes even if the application exits with a code other than 0
    #[arg(long, help_heading = RUNS)]
    pub keep_going: bool,
    /// Profile a running process. It must have been started with ROCP_TOOL_ATTACH=1
    #[arg(long, value_name = "PID", value_parser = value_parser!(u32).range(1..), help_heading = RUNS)]
    #[arg(conflicts_with_all = ["command", "top", "no_native_tool"])]
    attach_pid: Option<u32>,
    /// Detach after this many milliseconds, instead of waiting for Enter
    #[arg(long, value_name = "MS", requires = "attach_pid", help_heading = RUNS)]
    attach_duration_msec: Option<u64>,
    /// Collect through the installed rocprofv3, as rpc always does on ROCm 6
    #[arg(long, help_heading = RUNS)]
    pub no_native_tool: bool,

    /// Show the passes that a profile would need, and do not run the application
    #[arg(long, help_heading = PLAN)]
    pub dry_run: bool,
    /// List the sets that --set takes
    #[arg(long, conflicts_with_all = ["dry_run", "list_available_metrics"], help_heading = PLAN)]
    pub list_sets: bool,
    /// List the metrics that -b takes
    #[arg(long, conflicts_with = "dry_run", help_heading = PLAN)]
    pub list_available_metrics: bool,
    /// The architecture to plan or list for, so that no GPU is needed. When profiling, this chooses which of the
    /// machine's GPUs get counters
    #[arg(long, help_heading = PLAN)]
    pub arch: Option<String>,
    /// The format in which --dry-run prints the plan
    #[arg(long, value_name = "FORMAT", requires = "dry_run", help_heading = PLAN)]
    pub output_format: Option<PlanFormat>,

    #[command(flatten)]
    pub places: PlaceFlags,

    /// The application and its arguments
    #[arg(last = true, help_heading = None)]
    command: Vec<OsString>,
}

const BENCH_ONLY_EXCLUDES: [&str; 10] =
    ["blocks", "pmc", "sets", "plugins", "trace_only", "roof_only", "no_roof", "dry_run", "attach_pid", "command"];
const TRACE_ONLY_EXCLUDES: [&str; 9] =
    ["blocks", "pmc", "sets", "plugins", "kernels", "launches", "top", "iteration_multiplexing", "pass"];

#[derive(Debug, Args)]
#[command(next_help_heading = "Places")]
pub struct PlaceFlags {
    /// The ROCm installation, or its librocprofiler-sdk.so [default: the application's own, then ROCM_PATH, then the
    /// usual places]
    #[arg(long, aliases = ["rocprofiler-sdk-tool-path", "rocprofiler-sdk-library-path"], value_name = "PATH")]
    rocm_path: Option<PathBuf>,
    /// Where to write the library that rpc loads into the application. The folder must allow execution [default: the
    /// cache]
    #[arg(long, value_name = "DIR")]
    tool_dir: Option<PathBuf>,
}

impl PlaceFlags {
    pub fn places(&self) -> Places {
        Places { rocm: self.rocm_path.clone(), tool_folder: self.tool_dir.clone(), cache: rpc_runtime::cache_folder() }
    }
}

#[derive(Debug, Clone, Copy, ValueEnum)]
#[value(rename_all = "snake_case")]
enum Alike {
    /// All launches of the same kernel
    Kernel,
    /// Launches of the same kernel with the same grid, workgroup and LDS size
    KernelLaunchParams,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum PlanFormat {
    #[value(alias = "stdout")]
    Text,
    Json,
}

fn launch_range(text: &str) -> Result<LaunchRange, String> {
    let text = text.trim_matches(['[', ']', ' ']);
    let number = |text: &str| match text.trim().parse() {
        Ok(0) => Err("launches count from 1"),
        parsed => parsed.map_err(|_| "write N, A:B, or A: for all from A"),
    };
    let (first, last) = text.split_once([':', '-']).unwrap_or((text, text));
    let range = LaunchRange { first: number(first)?, last: if last.is_empty() { u64::MAX } else { number(last)? } };
    if range.first <= range.last { Ok(range) } else { Err("the range ends before it starts".to_owned()) }
}

fn is_like_dispatch_ids(text: &str) -> bool {
    text.split(',').all(|part| part.starts_with("0:") || part == "0" || launch_range(part).is_ok())
}

fn check_kernel_patterns(patterns: &[String]) -> Result<(), InputError> {
    for pattern in patterns {
        regex::Regex::new(pattern).map_err(|error| {
            let why = rpc_metrics::regex_reason(&error);
            let cause = format!("-k `{}` is not a regular expression: {why}", printable(pattern));
            InputError::new(cause, r"Put \ before each ( [ * + or ? that is part of the name.")
        })?;
    }
    Ok(())
}

/// What a profile that runs needs of the flags.
pub struct Target {
    pub destination: Destination,
    pub existing: Existing,
    pub attach: Option<Attach>,
    /// The application and its arguments; never empty.
    pub command: Vec<OsString>,
}

impl Profile {
    pub fn target(&self) -> Result<Target, InputError> {
        let duration = self.attach_duration_msec.map(Duration::from_millis);
        let attach = self.attach_pid.map(|pid| Attach { pid, duration });
        let command = attach.map_or_else(|| self.application(), Attach::command)?;
        Ok(Target { destination: self.destination()?, existing: self.existing(), attach, command })
    }

    pub fn application_to_profile(&self) -> Application {
        self.attach_pid.map_or_else(|| Application::Command(self.command.clone()), Application::Process)
    }

    pub fn destination(&self) -> Result<Destination, InputError> {
        match (&self.output_directory, &self.name) {
            (Some(number), Some(_)) if is_like_dispatch_ids(&number.to_string_lossy()) => {
                let number = printable(&number.to_string_lossy());
                Err(InputError::new(
                    format!("-d {number} would name the output folder, not a dispatch as before rocprof-compute 3.10"),
                    format!(
                        "Pass --launch, which counts each kernel's launches from 1, or -d ./{number} for the folder."
                    ),
                ))
            }
            (Some(template), _) => Ok(Destination::Template(template.clone())),
            (None, Some(name)) => Destination::named(name),
            (None, None) => Err(InputError::new("the workload has no name", "Pass -n NAME, or -d FOLDER.")),
        }
    }

    pub fn existing(&self) -> Existing {
        match (self.overwrite, self.resume) {
            (true, _) => Existing::Overwrite,
            (_, true) => Existing::Resume,
            _ => Existing::Refuse,
        }
    }

    fn application(&self) -> Result<Vec<OsString>, InputError> {
        let Some(program) = self.command.first().map(Path::new) else {
            let remedy = "Put it after two dashes, as in `rpc profile -n NAME -- ./app args`.";
            return Err(InputError::new("there is no application to profile", remedy));
        };
        let name = printable(&program.to_string_lossy());
        let (cause, remedy) = match find_program(program) {
            Some(_) => return Ok(self.command.clone()),
            None if find_program(&Path::new(".").join(program)).is_some() => {
                ("is not on PATH", format!("Write ./{name}."))
            }
            None if program.is_file() => ("is not executable", "Name its interpreter first, or chmod +x it.".into()),
            None if name.contains([' ', '=']) => {
                ("was not found", "No shell reads the command: give each word apart, or use `env` or `sh -c`.".into())
            }
            None => ("was not found", "Check its path.".into()),
        };
        Err(InputError::new(format!("the application `{name}` {cause}"), remedy))
    }

    /// Whether the profile is of a kind that needs no counter, and so no pack.
    pub fn only_traces(&self) -> bool {
        self.trace_only || self.instructions.thread_trace
    }

    pub fn selection(&self) -> Result<Selection, InputError> {
        check_kernel_patterns(&self.kernels)?;
        let mut launches = self.launches.clone();
        if self.instructions.thread_trace && launches.is_empty() {
            launches.push(LaunchRange { first: 1, last: 1 });
        }
        Ok(Selection { kernel_patterns: self.kernels.clone(), launches, ..Selection::default() })
    }

    /// A running process cannot be replayed, so an attach multiplexes unless it is given one pass.
    pub fn multiplexing(&self) -> Option<Multiplexing> {
        match self.iteration_multiplexing {
            Some(Alike::Kernel) => Some(Multiplexing::Kernel),
            Some(Alike::KernelLaunchParams) => Some(Multiplexing::KernelLaunchParams),
            None => (self.attach_pid.is_some() && self.pass.is_none()).then(Multiplexing::default),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn launch_ranges_count_from_one_and_include_both_ends() {
        let ends = |text| launch_range(text).ok().map(|range| (range.first, range.last));
        assert_eq!(["6", "2:4", "[2-4]", "3:"].map(ends), [(6, 6), (2, 4), (2, 4), (3, u64::MAX)].map(Some));
        assert_eq!(["0", "4:2", "", ":3", "x", "1:2:3"].map(ends), [None; 6]);
    }
}
