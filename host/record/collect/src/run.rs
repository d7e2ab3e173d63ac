//! Makes the pending runs of a workload, one after another, until all are done or one goes wrong.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::process::Command;
use std::time::Instant;
use std::{env, io};

use rpc_model::InputError;
use rpc_tool_protocol::sampling::SamplingTask;
use rpc_tool_protocol::{
    Counting, Definition, Ending, FORMAT_VERSION, Outcome, Process, Rank, Request, Task, tool_variable,
};

use crate::folder::{read_error, write_error};
use crate::launch::{self, Input, Signals};
use crate::progress::{HangWatch, Tally, heading};
use crate::review::Recorded;
use crate::run_files::REQUEST_FILE;
use crate::{Method, System, WorkloadFolder, hotspots, markers, review, sampling};

/// Why a profile ended before its last run was whole. What it had collected is still in the folder.
#[derive(Debug)]
pub struct Stopped {
    pub error: InputError,
    /// Set if the application or a signal was the cause, and so decides the exit code.
    pub ending: Option<Ending>,
}

impl From<InputError> for Stopped {
    fn from(error: InputError) -> Self {
        Self { error, ending: None }
    }
}

pub struct Collection<'a> {
    pub system: &'a System,
    pub method: &'a Method,
    pub folder: &'a WorkloadFolder,
    pub command: &'a [OsString],
    /// Added to the application's environment.
    pub variables: Vec<(&'static str, OsString)>,
    pub definitions: Vec<Definition>,
    /// It cannot be 0 for a kernel that ran, so it shows whether counters work.
    pub cycle_counter: Option<&'a str>,
    /// For the counters that are kept by instance, how many instances the machine's facts give them.
    pub instances: BTreeMap<String, u32>,
    /// An exit code other than 0 does not end the profile.
    pub keep_going: bool,
    /// A run that only times kernels records no calls and no copies.
    pub kernels_only: bool,
}

/// What lasts from one run to the next.
struct Session {
    input: Input,
    signals: Signals,
}

impl Collection<'_> {
    /// Returns how the application ended: its first failure, if `keep_going` let one pass.
    pub fn run(&self) -> Result<Ending, Stopped> {
        let folder = self.folder;
        let may_repeat = folder.pending.len() > 1 || folder.manifest.has_thread_trace();
        let input = if may_repeat { Input::repeatable(&folder.path) } else { Ok(Input::Inherited) };
        let session = input.and_then(|input| Ok(Session { input, signals: Signals::catch()? }));
        let mut session = session.map_err(|error| write_error(&folder.path, error))?;
        let mut overall = Ending::Exited(0);
        for (done, &position) in folder.pending.iter().enumerate() {
            if let Some(signal) = session.signals.stop() {
                return Err(self.stopped_by(Ending::Interrupted(signal), format!("before pass {}", position + 1)));
            }
            self.announce(position, folder.pending.len() - done);
            let ending = self.make_run(position, &mut session)?;
            overall = if overall.exit_code() == 0 { ending } else { overall };
        }
        Ok(overall)
    }

    fn announce(&self, position: usize, left: usize) {
        let manifest = &self.folder.manifest;
        let counting = (0..manifest.runs.len()).filter(|&run| !manifest.runs[run].sets.is_empty());
        let finished = counting.filter_map(|run| self.folder.outcome(run)).filter(|outcome| outcome.finished);
        let seconds: Vec<f64> = finished.map(|outcome| outcome.seconds).collect();
        if manifest.rank.is_none_or(|rank| rank.index == 0) {
            tracing::info!("{}", heading(&manifest.runs, position, &seconds, left));
        }
    }

    fn make_run(&self, position: usize, session: &mut Session) -> Result<Ending, Stopped> {
        let manifest = &self.folder.manifest;
        let task = self.task(position)?;
        let spare = tempfile::tempdir().ok();
        let mut request = Request {
            spare_output: spare.as_ref().and_then(|folder| std::path::absolute(folder.path()).ok()),
            sdk_library: Some(self.system.rocm.sdk_library.clone()),
            markers: manifest.markers.clone(),
            traces_calls: task == Task::Trace && !self.kernels_only && !manifest.runs[position].thread_trace,
            ..Request::new(self.folder.begin_run(&manifest.runs[position])?, task)
        };
        request.define(&self.definitions);
        let started = Instant::now();
        let Recorded { ending, mut faults, failure } = self.record(&request, session)?;
        let seconds = started.elapsed().as_secs_f64();

        let processes = request.processes().map_err(read_error)?;
        faults.extend(review::warnings(&processes, ending, self.cycle_counter));
        faults.extend(review::other_sdk(&processes, self.system));
        faults.extend(review::contradicted_instances(&processes, &self.instances));
        faults.extend(markers::lost_origins(&processes));
        if let Some(sampling) = manifest.runs[position].sampling {
            let selected = &manifest.selection.launches;
            let gaps = sampling::complete_run(&self.system.rocm, &request.output, sampling, selected, &processes);
            faults.extend(gaps.map_err(read_error)?);
        }
        faults.extend(request.markers.as_ref().and_then(|asked| markers::frameworks_not_traced(&processes, asked)));
        faults.iter().for_each(|warning| tracing::warn!("{warning}"));
        faults.extend(review::fatal_problem(&processes).map(str::to_owned));
        let place = format!("in pass {} of {}", position + 1, manifest.runs.len());
        let stopped = self.verdict(&request, &processes, ending, failure, place);
        let finished = processes.iter().filter(|process| process.has_finished());
        let table_bytes = finished.map(|process| (process.name(), process.table_bytes())).collect();
        let outcome =
            Outcome { version: FORMAT_VERSION, finished: stopped.is_none(), ending, seconds, faults, table_bytes };
        let saved = outcome.save(&request.output).map_err(|error| write_error(&request.output, error).into());
        stopped.map_or(saved, Err).map(|()| ending)
    }

    fn task(&self, position: usize) -> Result<Task, InputError> {
        let manifest = &self.folder.manifest;
        let sampling = manifest.runs[position].sampling;
        if manifest.runs[position].sets.is_empty() && sampling.is_none() {
            return Ok(Task::Trace);
        }
        let mut selection = manifest.selection.clone();
        if let Some(top) = manifest.top {
            let trace = Process::all_in(&self.folder.run_folder(&manifest.runs[0])).map_err(read_error)?;
            let hottest = hotspots::hottest(&trace, &selection, &manifest.architecture, top as usize)?;
            if self.folder.pending.iter().find(|&&run| run > 0) == Some(&position) {
                hottest
                    .iter()
                    .for_each(|kernel| tracing::info!("{} {kernel}", sampling.map_or("counting", |_| "sampling")));
            }
            selection.kernel_symbols = hottest.into_iter().map(|kernel| kernel.symbol).collect();
        }
        if let Some(sampling) = sampling {
            return Ok(Task::Sample(SamplingTask { architecture: manifest.architecture.clone(), sampling, selection }));
        }
        Ok(Task::Count(Counting {
            architecture: manifest.architecture.clone(),
            compute_units: manifest.compute_units,
            sets: manifest.runs[position].sets.clone(),
            multiplexing: manifest.multiplexing.unwrap_or_default(),
            selection,
        }))
    }

    fn record(&self, request: &Request, session: &mut Session) -> Result<Recorded, InputError> {
        let variable = request.environment(&request.output.join(REQUEST_FILE));
        let variable = variable.map_err(|error| write_error(&request.output, error))?;
        let ending = match self.method {
            Method::Attach(attach) => {
                attach.record(self.system, request, variable, &mut session.signals).map_err(|error| {
                    InputError::new(error.to_string(), crate::system::ASK_DOCTOR).at(format!("process {}", attach.pid))
                })?
            }
            Method::Rocprofv3(rocprofv3) => {
                let ending = self.launch(rocprofv3.command(request, self.command)?, request, session)?;
                rocprofv3.convert(self.system, request).map(|()| ending)?
            }
            Method::NativeTool => {
                let mut command = Command::new(&self.command[0]);
                let tool = tool_variable(&self.system.tool, env::var_os("ROCP_TOOL_LIBRARIES").as_deref());
                command.args(&self.command[1..]).envs([variable, tool]).envs(request.task.variable());
                self.launch(command, request, session)?
            }
            Method::ThreadTrace(tracer) => {
                let manifest = &self.folder.manifest;
                // A rank that started again by itself would wait for its peers for ever.
                let is_alone = !manifest.rank.is_some_and(Rank::has_peers);
                let mut launch = |command| {
                    self.launch(command, request, session).map(|ending| (ending, is_alone && self.may_go_on(ending)))
                };
                return tracer.record(self.system, request, &manifest.selection, self.command, &mut launch);
            }
        };
        Ok(Recorded { ending, faults: Vec::new(), failure: None })
    }

    fn may_go_on(&self, ending: Ending) -> bool {
        ending.exit_code() == 0 || (self.keep_going && matches!(ending, Ending::Exited(_)))
    }

    fn launch(&self, mut command: Command, request: &Request, session: &mut Session) -> Result<Ending, InputError> {
        command.envs(self.variables.iter().cloned());
        let mut watch = matches!(request.task, Task::Count(_)).then(|| HangWatch::new(Instant::now()));
        let mut tick = || {
            if let Some(warning) = watch.as_mut().and_then(|watch| watch.look(Instant::now(), || Tally::of(request))) {
                tracing::warn!("{warning}");
            }
        };
        let ended = launch::run(&mut command, &request.output, &mut session.input, &mut session.signals, &mut tick);
        let ended = ended.map_err(|error: io::Error| {
            InputError::new(format!("it could not be run: {error}"), "Check that it runs without rpc.")
                .in_file(command.get_program())
        })?;
        if ended.left_processes {
            tracing::warn!("the application left processes running. If they use the GPU, have it wait for them.");
        }
        Ok(ended.ending)
    }

    fn verdict(
        &self,
        request: &Request,
        processes: &[Process],
        ending: Ending,
        failure: Option<InputError>,
        place: String,
    ) -> Option<Stopped> {
        let may_go_on = self.may_go_on(ending);
        if let Some(problem) = review::fatal_problem(processes) {
            let cause = problem.trim_end_matches('.');
            let ending = Some(ending).filter(|_| !may_go_on);
            return Some(Stopped { error: InputError::new(cause, self.what_is_kept()).at(place), ending });
        }
        if !may_go_on {
            return Some(self.stopped_by(ending, place));
        }
        let left_out = markers::all_left_out(processes, request.markers.as_ref());
        let error = left_out.or_else(|| review::nothing_recorded(processes, &request.task)).or(failure)?.at(place);
        // An idle rank is normal, and one that gave up would leave its peers waiting.
        match self.folder.manifest.rank.filter(|&rank| Rank::has_peers(rank)) {
            Some(rank) => {
                tracing::warn!("rank {}: {}", rank.index, error.cause);
                None
            }
            None => Some(error.into()),
        }
    }

    fn stopped_by(&self, ending: Ending, place: String) -> Stopped {
        let mut remedy = self.what_is_kept();
        if matches!(ending, Ending::Exited(_)) {
            remedy.push_str(" If that exit code is normal, add --keep-going too.");
        }
        Stopped { error: InputError::new(format!("{ending} {place}"), remedy), ending: Some(ending) }
    }

    fn what_is_kept(&self) -> String {
        let (finished, path) = (self.folder.finished_runs(), self.folder.path.display());
        let kept = match finished {
            0 => "What was recorded until then is".to_owned(),
            1 => "1 finished pass, and what was recorded since, are".to_owned(),
            _ => format!("{finished} finished passes, and what was recorded since, are"),
        };
        format!("{kept} kept in {path}. To go on from there, repeat the command with --resume.")
    }
}
