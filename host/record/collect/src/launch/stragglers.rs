//! Waits for the processes that an application left in the background.

use std::path::Path;
use std::time::{Duration, Instant};

use rpc_tool_protocol::{Process, State};

use super::mark::marked;
use super::{Signals, Stopping};
use crate::{SystemRoot, process_tree};

/// For one that does not record, which may be a daemon that never ends.
const PATIENCE: Duration = Duration::from_secs(2);

fn recording(output: &Path, host: &str) -> Vec<u32> {
    let statuses = Process::all_in(output).into_iter().flatten().map(|process| process.status);
    let pids = statuses.filter(|status| status.state == State::Recording && status.host == host).map(|it| it.pid);
    pids.filter(|&pid| process_tree::is_alive(pid)).collect()
}

/// Whether they have all ended.
pub(super) fn wait_for_all(output: &Path, signals: &mut Signals, stopping: &mut Stopping) -> bool {
    let (host, mut idle_since, mut has_said) = (SystemRoot::default().hostname(), Instant::now(), false);
    loop {
        let recording = recording(output, &host);
        if recording.is_empty() && marked(output).is_empty() {
            return true;
        } else if let Some(pid) = recording.first() {
            idle_since = Instant::now();
            if !std::mem::replace(&mut has_said, true) {
                tracing::info!("waiting for process {pid}, which the application left running");
            }
        } else if idle_since.elapsed() > PATIENCE {
            return false;
        }
        if let Some(signal) = signals.wait(Duration::from_millis(50)).filter(|signal| signal.stops()) {
            stopping.on_signal(signal, None);
        }
    }
}
