//! A process that ends the application if `rpc` is killed. The kernel would tell only `rpc`'s own child, which may be a
//! wrapper script.

use std::io::{self, Read, Write};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Stdio};

use super::mark;
use crate::probe;
use crate::system_calls::{rename_process, send_signal};

/// Lasts as long as one run.
pub(crate) struct Guard(Child);

impl Guard {
    /// `output` is the run's folder, by which its processes are marked.
    pub fn start(output: &Path) -> io::Result<Self> {
        let mut command = probe::command(probe::GUARD, output)?;
        // In a group of its own, it outlives a signal to rpc's group.
        command.process_group(0).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        command.spawn().map(Self)
    }

    /// Tells the guard not to signal `rpc`'s own child. The kernel does that, and a second SIGTERM could cut the child's
    /// clean-up short.
    pub fn spare(&mut self, child: u32) {
        self.0.stdin.iter_mut().for_each(|pipe| _ = write!(pipe, "{child}"));
    }
}

impl Drop for Guard {
    fn drop(&mut self) {
        _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

/// The guard's side. Its input ends only if `rpc` dies.
pub(crate) fn serve(output: &Path) -> Result<(), String> {
    // Under rpc's name, `killall rpc` would take the guard too.
    rename_process(c"profile-guard");
    let mut child = String::new();
    io::stdin().read_to_string(&mut child).map_err(|error| error.to_string())?;
    let others = mark::marked(output).into_iter().filter(|&pid| Ok(pid) != child.parse());
    others.for_each(|pid| send_signal(pid, libc::SIGTERM));
    Ok(())
}
