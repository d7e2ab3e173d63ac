//! Stops a run's processes when `rpc` is told to stop: politely at first, and for good when it is told again.

use std::collections::BTreeSet;
use std::path::Path;
use std::time::{Duration, Instant};

use super::mark;
use super::signals::Signal;
use crate::process_tree;
use crate::system_calls::send_signal;

/// `timeout` and some launchers signal a process and then its group, so one request arrives twice.
const ECHO: Duration = Duration::from_millis(100);

pub(crate) struct Stopping<'a> {
    /// The run's folder, by which its processes are marked.
    output: &'a Path,
    since: Option<Instant>,
}

impl<'a> Stopping<'a> {
    pub fn new(output: &'a Path) -> Self {
        Self { output, since: None }
    }

    pub fn has_begun(&self) -> bool {
        self.since.is_some()
    }

    /// `child` is the process that `rpc` started, unless it has ended.
    pub fn on_signal(&mut self, signal: Signal, child: Option<u32>) {
        let send = |number| {
            let family = child.into_iter().flat_map(process_tree::family);
            let processes: BTreeSet<u32> = family.chain(mark::marked(self.output)).collect();
            processes.into_iter().for_each(|pid| send_signal(pid, number));
        };
        match self.since {
            None => {
                if !signal.from_terminal {
                    send(signal.number);
                }
                tracing::warn!("stopping the application; a second Ctrl-C or SIGTERM kills it");
                self.since = Some(signal.arrived);
            }
            Some(since) if signal.from_terminal || signal.arrived - since >= ECHO => send(libc::SIGKILL),
            Some(_) => {}
        }
    }
}
