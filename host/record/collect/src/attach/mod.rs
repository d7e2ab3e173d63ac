//! Loads the native tool into a process that is already running, and takes it out again.

mod failure;

use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, IsTerminal, Read};
use std::os::fd::AsFd;
use std::os::unix::ffi::OsStringExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::{Duration, Instant};

use libloading::Library;
use rpc_model::InputError;
use rpc_tool_protocol::{Ending, Request, loader_message};

use crate::launch::Signals;
use crate::system_calls::{Direction, is_ready};
use crate::{Rocm, System, probe, process_tree};

const ATTACHED: &str = "rpc: attached";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Attach {
    pub pid: u32,
    /// Without one: until Enter, Ctrl-C or the end of the process.
    pub duration: Option<Duration>,
}

pub(crate) fn library(rocm: &Rocm) -> Option<PathBuf> {
    rocm.library(&["librocprofiler-sdk-rocattach.so", "rocprofiler-sdk/librocprofv3-attach.so"])
}

impl Attach {
    /// The process's command line, which also shows that it exists.
    pub fn command(self) -> Result<Vec<OsString>, InputError> {
        let line = std::fs::read(format!("/proc/{}/cmdline", self.pid)).ok().filter(|line| !line.is_empty());
        let line = line.ok_or_else(|| {
            InputError::new(format!("there is no process {}", self.pid), "Give --attach-pid a running process's id.")
        })?;
        let words = line.strip_suffix(&[0]).unwrap_or(&line).split(|&byte| byte == 0);
        Ok(words.map(|word| OsString::from_vec(word.to_vec())).collect())
    }

    pub(crate) fn record(
        self,
        system: &System,
        request: &Request,
        variable: (&str, OsString),
        signals: &mut Signals,
    ) -> io::Result<Ending> {
        let library = library(&system.rocm).ok_or(io::ErrorKind::NotFound)?;
        let mut command = probe::command(probe::ATTACH, &library)?;
        command.arg(self.pid.to_string()).envs([variable]).env("ROCPROF_ATTACH_TOOL_LIBRARY", &system.tool);
        command.envs(request.task.variable());
        // In a group of its own it outlives Ctrl-C, and detaches when its input closes, even if rpc is killed.
        let mut attacher = command.process_group(0).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let mut said = attacher.stdout.take().into_iter().flat_map(|pipe| BufReader::new(pipe).lines());
        // The first generation of the attach library reports no failure, but then the tool makes no folder.
        let attached = said.any(|line| line.is_ok_and(|line| line == ATTACHED)) && tool_shows_up(request);
        if attached {
            self.stay(signals);
        }
        drop(attacher.stdin.take());
        said.for_each(drop);
        let detached = attacher.wait()?.success();
        if !attached {
            return Err(io::Error::other(format!("the SDK could not attach: {}", failure::cause(self.pid))));
        }
        if !detached && process_tree::is_alive(self.pid) {
            return Err(io::Error::other("the SDK could not detach, so the process may still be recording"));
        }
        Ok(Ending::Detached)
    }

    fn stay(self, signals: &mut Signals) {
        const STEP: Duration = Duration::from_millis(20);
        match self.duration {
            Some(duration) => tracing::info!("attached to process {} for {} ms", self.pid, duration.as_millis()),
            None => tracing::info!("attached to process {}; press Enter or Ctrl-C to detach", self.pid),
        }
        let (started, mut listens) = (Instant::now(), self.duration.is_none());
        while self.duration.is_none_or(|duration| started.elapsed() < duration) && process_tree::is_alive(self.pid) {
            if listens && is_ready(io::stdin().as_fd(), Direction::Read, Duration::ZERO) {
                // In a batch job the input is at its end from the start, and that is no Enter.
                if io::stdin().read_line(&mut String::new()).is_ok_and(|read| read > 0) || io::stdin().is_terminal() {
                    return;
                }
                listens = false;
            }
            if signals.wait(STEP).is_some_and(|signal| signal.stops()) {
                return;
            }
        }
    }
}

fn tool_shows_up(request: &Request) -> bool {
    (0..100).any(|attempt| {
        std::thread::sleep(Duration::from_millis(attempt.min(20)));
        request.processes().is_ok_and(|processes| !processes.is_empty())
    })
}

/// The probe process's side: attaches, says so, and detaches when its input ends.
#[allow(unsafe_code)]
pub(crate) fn serve(library: &Path, pid: i32) -> Result<(), String> {
    type Call = unsafe extern "C" fn(i32) -> i32;
    let check =
        |status| if status == 0 { Ok(()) } else { Err(format!("the SDK's attach library gave status {status}")) };
    let wait = || {
        println!("\n{ATTACHED}");
        _ = io::stdin().read_to_end(&mut Vec::new());
    };
    // SAFETY: the library is the SDK's, and the types are those of its header in each of its two generations.
    unsafe {
        let library = Box::leak(Box::new(Library::new(library).map_err(loader_message)?));
        if let (Ok(attach), Ok(detach)) =
            (library.get::<Call>(c"rocattach_attach"), library.get::<Call>(c"rocattach_detach"))
        {
            check(attach(pid))?;
            wait();
            return check(detach(pid));
        }
        let detach = library.get::<unsafe extern "C" fn()>(c"detach").map_err(loader_message)?;
        library.get::<unsafe extern "C" fn(u32)>(c"attach").map_err(loader_message)?(pid as u32);
        wait();
        detach();
    }
    Ok(())
}
