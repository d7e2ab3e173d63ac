//! Calls into ROCm's libraries from a child process, since they cannot be unloaded and abort on some faults.

use std::env;
use std::io::{self, Read, Seek};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use crate::system_calls::end_with_parent;

/// The hidden subcommand of `rpc` that has to call [`crate::serve_probe`] with the arguments after it.
pub const PROBE_COMMAND: &str = "probe-rocm";

pub(crate) const SURVEY: &str = "survey";
pub(crate) const AMD_SMI: &str = "amd-smi";
pub(crate) const ATTACH: &str = "attach";
pub(crate) const GUARD: &str = "guard";
pub(crate) const DISASSEMBLE: &str = "disassemble";

pub(crate) fn command(job: &str, library: &Path) -> io::Result<Command> {
    let mut command = Command::new(env::current_exe()?);
    command.arg(PROBE_COMMAND).arg(job).arg(library);
    Ok(command)
}

/// The standard output of a command that succeeded in time; else how it failed, with the last lines that it logged.
pub(crate) fn output_of(command: &mut Command, patience: Duration) -> io::Result<String> {
    let (mut output, mut log) = (tempfile::tempfile()?, tempfile::tempfile()?);
    end_with_parent(command);
    let mut child = command.stdin(Stdio::null()).stdout(output.try_clone()?).stderr(log.try_clone()?).spawn()?;
    let started = Instant::now();
    let status = loop {
        match child.try_wait()? {
            Some(status) => break status,
            None if started.elapsed() < patience => std::thread::sleep(Duration::from_millis(2)),
            None => {
                child.kill().and_then(|()| child.wait())?;
                return Err(io::Error::other(format!("no answer in {} s", patience.as_secs())));
            }
        }
    };
    let (file, mut bytes) = (if status.success() { &mut output } else { &mut log }, Vec::new());
    file.rewind().and_then(|()| file.read_to_end(&mut bytes))?;
    let text = String::from_utf8_lossy(&bytes).into_owned();
    if status.success() {
        return Ok(text);
    }
    let lines: Vec<&str> = text.lines().collect();
    Err(io::Error::other(format!("{status}: {}", lines[lines.len().saturating_sub(3)..].join(" "))))
}
