//! Calls into ROCm's libraries from a child process, since they cannot be unloaded and abort on some faults.

use std::env;
use std::ffi::OsString;
use std::io::{self, Read, Seek};
use std::path::Path;
use std::process::{Command, ExitCode, Stdio};
use std::time::{Duration, Instant};

use rpc_tool_protocol::SURVEY_FUNCTION;

use crate::system_calls::end_with_parent;

/// The hidden subcommand of `rpc` that has to call [`serve_probe`] with the arguments after it.
pub const PROBE_COMMAND: &str = "probe-rocm";

pub(crate) const SURVEY: &str = "survey";
pub(crate) const AMD_SMI: &str = "amd-smi";
pub(crate) const ATTACH: &str = "attach";
pub(crate) const GUARD: &str = "guard";
pub(crate) const DISASSEMBLE: &str = "disassemble";

/// The child's side: a job, a library or folder, and what that job needs.
pub fn serve_probe(arguments: &[OsString]) -> ExitCode {
    let number = arguments.get(2).and_then(|text| text.to_str()?.parse::<u64>().ok());
    let done = match (arguments, number) {
        ([job, library], _) if job == SURVEY => survey(Path::new(library)),
        ([job, output], _) if job == GUARD => crate::launch::guard::serve(Path::new(output)),
        ([job, library, _], Some(pci)) if job == AMD_SMI => crate::machine::amd_smi::serve(Path::new(library), pci),
        ([job, library, _], Some(pid)) if job == ATTACH => crate::attach::serve(Path::new(library), pid as i32),
        ([job, library, file, ranges @ ..], _) if job == DISASSEMBLE => {
            crate::sampling::comgr::serve(Path::new(library), Path::new(file), ranges)
        }
        _ => Err("rpc runs this command itself".to_owned()),
    };
    done.map_or_else(
        |message| {
            eprintln!("{message}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

/// The loader's own words, which `libloading` keeps in the error's source.
pub(crate) fn loader_message(error: libloading::Error) -> String {
    std::error::Error::source(&error).map_or_else(|| error.to_string(), ToString::to_string)
}

#[allow(unsafe_code)]
fn survey(tool: &Path) -> Result<(), String> {
    // SAFETY: the library is our own tool, and the protocol fixes the function's type. It is never unloaded.
    let status = unsafe {
        let tool = Box::leak(Box::new(libloading::Library::new(tool).map_err(loader_message)?));
        tool.get::<unsafe extern "C" fn() -> i32>(SURVEY_FUNCTION).map_err(loader_message)?()
    };
    if status == 0 { Ok(()) } else { Err(format!("the survey ended with status {status}")) }
}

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
