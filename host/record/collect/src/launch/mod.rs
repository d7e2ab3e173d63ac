//! Runs the application once, with its own output, arguments and exit code. No shell is involved.

pub(crate) mod guard;
mod input;
mod mark;
mod signals;
mod stopping;
mod stragglers;

use std::io;
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::{Child, Command, ExitStatus};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use rpc_tool_protocol::Ending;

use guard::Guard;
pub(crate) use input::Input;
pub(crate) use signals::Signals;
use stopping::Stopping;

use crate::system_calls::{end_with_parent, send_signal};

const TICK: Duration = Duration::from_millis(500);

pub(crate) struct Ended {
    pub ending: Ending,
    /// Processes that do not record, and that were not waited for.
    pub left_processes: bool,
}

/// Runs `command` and what it leaves in the background to their end, and calls `tick` about twice a second meanwhile.
/// `output` is the run's folder.
pub(crate) fn run(
    command: &mut Command,
    output: &Path,
    input: &mut Input,
    signals: &mut Signals,
    tick: &mut dyn FnMut(),
) -> io::Result<Ended> {
    let (mut guard, mut stopping) = (Guard::start(output)?, Stopping::new(output));
    end_with_parent(command);
    let mut child = command.env(mark::MARK, output).stdin(input.begin()?).spawn()?;
    guard.spare(child.id());
    let done = AtomicBool::new(false);
    let status = std::thread::scope(|scope| {
        let feeder =
            child.stdin.take().map(|pipe| std::thread::Builder::new().spawn_scoped(scope, || input.feed(pipe, &done)));
        // Without its input, the application would do other work.
        let feeder = feeder.transpose().inspect_err(|_| _ = child.kill())?;
        let status = supervise(&mut child, signals, &mut stopping, tick);
        done.store(true, Ordering::Relaxed);
        match feeder.map(|feeder| feeder.join()) {
            Some(Ok(Err(error))) => Err(io::Error::other(format!("its standard input could not be kept: {error}"))),
            _ => status,
        }
    })?;
    let left_processes = !stragglers::wait_for_all(output, signals, &mut stopping);
    let ending = match (signals.stop(), status.signal()) {
        (Some(signal), _) => Ending::Interrupted(signal),
        (None, Some(signal)) => Ending::Killed(signal as u8),
        (None, None) => Ending::Exited(status.code().unwrap_or(1) as u8),
    };
    Ok(Ended { ending, left_processes })
}

fn supervise(
    child: &mut Child,
    signals: &mut Signals,
    stopping: &mut Stopping,
    tick: &mut dyn FnMut(),
) -> io::Result<ExitStatus> {
    let status = loop {
        if let Some(status) = child.try_wait()? {
            break status;
        }
        match signals.wait(TICK) {
            None => tick(),
            Some(signal) if signal.stops() => stopping.on_signal(signal, Some(child.id())),
            Some(signal) => send_signal(child.id(), signal.number),
        }
    };
    // A terminal's Ctrl-C reaches both of us, and the application may die of it before ours is delivered.
    if !stopping.has_begun() && !status.success() {
        let late = (0..2).filter_map(|_| signals.wait(Duration::from_millis(20))).find(|signal| signal.stops());
        late.into_iter().for_each(|signal| stopping.on_signal(signal, None));
    }
    Ok(status)
}
