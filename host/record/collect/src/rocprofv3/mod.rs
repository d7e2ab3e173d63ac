//! Drives the installed `rocprofv3` with the same plan as the native tool's, for ROCm 6.2 to 6.4.

mod calls;
mod capacity;
mod convert;
mod extra_counters;
mod faults;
mod ranges;

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use rpc_model::InputError;
use rpc_tool_protocol::rows::Agent;
use rpc_tool_protocol::{
    CounterSet, Counting, LaunchRange, Manifest, ROCPROFV3_FOLDER, Request, SdkDefinition, SdkVersion, Selection,
    Source, SurveyedAgent, Task, definitions_yaml, demangle,
};

use self::capacity::Capacity;
use crate::folder::write_error;
use crate::run_files::{COUNTERS_FILE, DEFINITIONS_FILE};
use crate::{System, probe};

const PATIENCE: Duration = Duration::from_secs(120);
/// `rocprofv3` spells a range out as a set of numbers.
const LONGEST_RANGE: u64 = 1_000_000;
/// `rocprofv3` numbers a kernel's launches afresh on each GPU and at each load, so the nth launch of a name can have any
/// number up to n. For a range that ends this early, all of those are counted, and the conversion keeps the right ones.
const EARLY_LAUNCHES: u64 = 256;

pub struct Rocprofv3 {
    program: PathBuf,
    sdk_version: SdkVersion,
    /// Its `--help`, which tells what this build can do better than a version number does.
    help: String,
    /// The counters that it knows without being told.
    stock: BTreeSet<String>,
    xccs: u32,
    /// For the counters that are wanted by instance, how many they have.
    instances: BTreeMap<String, u32>,
    capacity: Option<Capacity>,
}

impl Rocprofv3 {
    pub(crate) fn find(system: &System) -> Result<Self, InputError> {
        let program = system.rocm.rocprofv3().ok_or_else(|| {
            let cause = format!("there is no rocprofv3 in {} or on PATH", system.rocm.root.join("bin").display());
            InputError::new(cause, "Install it, or use the native tool, which serves ROCm 7.0 and later.")
        })?;
        let help = probe::output_of(Command::new(&program).arg("--help"), PATIENCE).map_err(|error| {
            InputError::new(format!("it does not run: {error}"), "It needs Python 3.").in_file(&program)
        })?;
        let (stock, instances) = Default::default();
        Ok(Self { program, sdk_version: system.sdk_version, help, stock, xccs: 1, instances, capacity: None })
    }

    pub(crate) fn takes_definitions(&self) -> bool {
        self.help.contains("--extra-counters")
    }

    /// Learns the GPU's counters, and returns them.
    pub(crate) fn learn_counters(
        &mut self,
        gpu: &SurveyedAgent,
        instances: BTreeMap<String, u32>,
    ) -> Result<BTreeSet<String>, InputError> {
        self.stock = match &gpu.counters {
            Ok(counters) if !counters.is_empty() => counters.iter().map(|counter| counter.name.clone()).collect(),
            _ => {
                let list = self.list(&gpu.agent)?;
                self.capacity = Capacity::of(self.sdk_version, &list);
                let fits = |name: &&str| self.capacity.as_ref().is_none_or(|capacity| capacity.holds(name));
                names_in(&list).filter(fits).map(str::to_owned).collect()
            }
        };
        (self.xccs, self.instances) = (gpu.agent.xccs.max(1), instances);
        if !self.takes_definitions() && !std::mem::take(&mut self.instances).is_empty() {
            tracing::warn!("this rocprofv3 reports only each counter's sum, so values of single channels will be N/A");
        }
        Ok(self.stock.clone())
    }

    /// Without the variables that would send `-L`'s list to a file, give the files of all processes one name, or
    /// number the agents another way.
    fn plain_command(&self) -> Command {
        let mut command = Command::new(&self.program);
        command
            .env_remove("ROCPROF_OUTPUT_PATH")
            .env_remove("ROCPROF_OUTPUT_FILE_NAME")
            .env_remove("ROCPROF_AGENT_INDEX");
        command
    }

    fn list(&self, gpu: &Agent) -> Result<String, InputError> {
        probe::output_of(self.plain_command().arg("-L"), PATIENCE).map_err(|error| {
            let cause = format!("it lists no counters for {}: {error}", gpu.architecture);
            InputError::new(cause, "--trace-only needs none.").in_file(&self.program)
        })
    }

    pub(crate) fn fit(&self, passes: Vec<CounterSet>, cycle_counter: Option<&str>) -> Vec<CounterSet> {
        let Some(capacity) = &self.capacity else { return passes };
        passes.into_iter().flat_map(|pass| capacity.split(pass, cycle_counter)).collect()
    }

    /// Refuses what this `rocprofv3` cannot do.
    pub(crate) fn check(&self, manifest: &Manifest) -> Result<(), InputError> {
        let Selection { kernel_patterns, launches, .. } = &manifest.selection;
        let filters = !kernel_patterns.is_empty() || !launches.is_empty() || manifest.top.is_some();
        let lacking = if manifest.runs.iter().any(|run| run.sets.len() > 1) {
            "rotate counters over a kernel's launches, as --iteration-multiplexing asks"
        } else if manifest.markers.as_ref().is_some_and(|markers| !markers.range_patterns.is_empty()) {
            "select by range, as --range asks"
        } else if filters && !self.help.contains("--kernel-include-regex") {
            "select kernels or launches"
        } else if launches.iter().any(|range| range.last - range.first >= LONGEST_RANGE) {
            "select an open range, or one of over a million launches"
        } else {
            return Ok(());
        };
        let remedy = match manifest.has_thread_trace() {
            true => "Leave that out. A thread trace always goes through rocprofv3.",
            false => "Leave that out, or use the native tool, which serves ROCm 7.0 and later.",
        };
        Err(InputError::new(format!("it cannot {lacking}"), remedy).in_file(&self.program))
    }

    pub(crate) fn check_thread_traces(&self) -> Result<(), InputError> {
        let refusal =
            || InputError::new("it cannot take a thread trace", "Use ROCm 7.0 or later.").in_file(&self.program);
        self.help.contains("--att-library-path").then_some(()).ok_or_else(refusal)
    }

    /// The start of every command that runs the application. It writes into `folder`.
    pub(crate) fn tracing_kernels(&self, request: &Request, folder: &Path) -> Command {
        let mut command = self.plain_command();
        command.args(["--kernel-trace", "--output-format", "csv", "-d"]).arg(folder);
        command.args(request.markers.as_ref().map(|_| "--marker-trace"));
        command
    }

    pub(crate) fn command(&self, request: &Request, application: &[OsString]) -> Result<Command, InputError> {
        let mut command = self.tracing_kernels(request, &request.output.join(ROCPROFV3_FOLDER));
        if request.traces_calls {
            command.args(calls::FLAGS.iter().map(|(flag, _)| flag).filter(|flag| self.help.contains(**flag)));
        }
        if let Task::Count(counting) = &request.task {
            self.ask_for_counters(&mut command, request, counting).map_err(|it| write_error(&request.output, it))?;
            command.args(filter_options(&counting.selection));
        }
        command.arg("--").args(application);
        Ok(command)
    }

    fn ask_for_counters(&self, command: &mut Command, request: &Request, counting: &Counting) -> std::io::Result<()> {
        let (mut names, mut extra) = (Vec::new(), Vec::new());
        for counter in counting.sets.iter().flat_map(|set| &set.counters) {
            let unknown =
                |name: &String| request.definitions.iter().find(|it| it.name == *name && !self.stock.contains(name));
            let own = unknown(&counter.name);
            let of_level = own.and_then(|own| match &own.source {
                Source::Accumulator { of } => unknown(of),
                Source::Event { .. } => None,
            });
            extra.extend(of_level.into_iter().chain(own).map(SdkDefinition::from));
            match self.instances.get(&counter.name).filter(|_| counter.per_instance) {
                None => names.push(
                    self.capacity.as_ref().map_or_else(|| counter.name.clone(), |it| it.cheapest_name(&counter.name)),
                ),
                Some(&count) => {
                    let instances =
                        extra_counters::of_instances(&counter.name, count, self.xccs, &counting.architecture);
                    names.extend(instances.iter().map(|instance| instance.name.clone()));
                    extra.extend(instances);
                }
            }
        }
        if self.help.contains("--pmc") {
            command.arg("--pmc").args(names);
        } else {
            // ROCm 6.2 has only this form, which later releases deprecate.
            let input = request.output.join(COUNTERS_FILE);
            std::fs::write(&input, format!("pmc: {}\n", names.join(" ")))?;
            command.arg("-i").arg(input);
        }
        if !extra.is_empty() {
            let file = request.output.join(DEFINITIONS_FILE);
            std::fs::write(&file, definitions_yaml(&extra, self.sdk_version))?;
            command.arg("--extra-counters").arg(file);
        }
        Ok(())
    }

    /// Turns the run's CSV files into the tables that the native tool would have written.
    pub(crate) fn convert_and_keep(&self, system: &System, request: &Request) -> Result<(), InputError> {
        let refusals = if request.traces_calls { calls::refusals(&self.help) } else { Vec::new() };
        convert::all(system, &request.output.join(ROCPROFV3_FOLDER), request, &refusals)
    }

    /// The same, and then removes the files.
    pub(crate) fn convert(&self, system: &System, request: &Request) -> Result<(), InputError> {
        self.convert_and_keep(system, request)?;
        _ = std::fs::remove_dir_all(request.output.join(ROCPROFV3_FOLDER));
        Ok(())
    }
}

/// Each release lays its list of counters out differently, but all print each name as a word.
fn names_in(list: &str) -> impl Iterator<Item = &str> {
    let is_prose = |line: &&str| ["Description", "Expression"].iter().any(|it| line.trim_start().starts_with(it));
    let words = |line| str::split(line, |letter: char| !letter.is_ascii_alphanumeric() && letter != '_');
    list.lines().filter(move |line| !is_prose(line)).flat_map(words)
}

/// The options that select kernels by name.
pub(crate) fn name_options(selection: &Selection) -> Vec<String> {
    let exactly = |symbol: &String| {
        let escape = |letter: char| [r"^$\.*+?()[]{}|".contains(letter).then_some('\\'), Some(letter)];
        format!(r"^{}(\.kd| \[clone \.kd\])?$", demangle(symbol).chars().flat_map(escape).flatten().collect::<String>())
    };
    // Named kernels were chosen among those that match the patterns.
    let patterns: Vec<String> = match &selection.kernel_symbols[..] {
        [] => selection.kernel_patterns.iter().map(|pattern| format!("({pattern})")).collect(),
        symbols => symbols.iter().map(exactly).collect(),
    };
    if patterns.is_empty() { Vec::new() } else { vec!["--kernel-include-regex".to_owned(), patterns.join("|")] }
}

fn filter_options(selection: &Selection) -> Vec<String> {
    let mut options = name_options(selection);
    if !selection.launches.is_empty() {
        options.push("--kernel-iteration-range".to_owned());
        let first = |range: &LaunchRange| if range.last <= EARLY_LAUNCHES { 1 } else { range.first };
        options.extend(selection.launches.iter().map(|range| format!("[{}-{}]", first(range), range.last)));
    }
    options
}
