//! A simulated machine and an empty folder to profile in.

use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use rpc_stand_in::StandIn;

use crate::analysis::Analysis;
use crate::harness::{Finished, RPC, Scratch};

/// The waves of a launch of the test application, at its default grid size.
pub const WAVES: f64 = 16_000.0;
/// Five counters of a block with two slots: three passes.
pub const THREE_PASSES: &str = "-b ta.utilization ta.address_stall ta.data_stall ta.data_return_stall ta.instructions";

pub struct Scene {
    scratch: Scratch,
    pub rocm: StandIn,
}

impl Scene {
    pub fn new() -> Self {
        Self::on(StandIn::new())
    }

    pub fn on(rocm: StandIn) -> Self {
        Self { scratch: Scratch::new(), rocm }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.scratch.path("").canonicalize().unwrap().join(name)
    }

    /// Splits `line` at spaces. `rpc` and `APP` stand for the program under test and the test application.
    pub fn command(&self, line: &str) -> Command {
        let mut words = line.split_whitespace().map(|word| match word {
            "rpc" => PathBuf::from(RPC),
            "APP" => self.rocm.app(),
            _ => PathBuf::from(word),
        });
        let mut command = self.rocm.command(words.next().unwrap());
        self.scratch.confine(command.args(words));
        for (name, _) in std::env::vars_os().filter(|(name, _)| name.to_string_lossy().starts_with("SLURM_")) {
            command.env_remove(name);
        }
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        heed_ctrl_c(&mut command);
        command
    }

    pub fn run(&self, line: &str) -> Finished {
        Finished::of(&mut self.command(line))
    }

    /// Profiles into the folder `w`, and expects success.
    pub fn profile(&self, flags_and_command: &str) -> Finished {
        self.run(&format!("rpc profile -d w {flags_and_command}")).exits(0)
    }

    /// Analyzes the folder `w`, as a whole and by kernel.
    pub fn analyze(&self, flags: &str) -> Analysis {
        let run = |more| Analysis::from_command(&mut self.command(&format!("rpc analyze -p w {flags} {more}")));
        let mut whole = run("");
        whole.0["kernels"] = run("--per-kernel").0["kernels"].take();
        whole
    }

    /// How often the application ran with `--runs=runs`.
    pub fn runs(&self) -> u64 {
        self.path("runs").metadata().map_or(0, |file| file.len())
    }

    pub fn wait_for(&self, name: &str) {
        wait_until(name, || self.path(name).exists());
    }

    pub fn touch(&self, name: &str) {
        self.scratch.write(name, "");
    }
}

/// A shell starts background jobs with SIGINT ignored, and `rpc` respects that.
#[allow(unsafe_code)]
pub fn heed_ctrl_c(command: &mut Command) {
    // SAFETY: `signal` is async-signal-safe, so it may run between fork and exec.
    unsafe {
        command.pre_exec(|| {
            libc::signal(libc::SIGINT, libc::SIG_DFL);
            Ok(())
        });
    }
}

pub fn wait_until(what: &str, happened: impl Fn() -> bool) {
    let started = Instant::now();
    while !happened() {
        assert!(started.elapsed() < Duration::from_secs(60), "still waiting for {what}");
        std::thread::sleep(Duration::from_millis(5));
    }
}

pub fn send(signal: &str, child: &Child) {
    assert!(Command::new("sh").args(["-c", &format!("kill -{signal} {}", child.id())]).status().unwrap().success());
}

/// The one folder in `folder`.
pub fn only_folder(folder: &Path) -> PathBuf {
    let entries = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let [only] = &entries.filter(|path| path.is_dir()).collect::<Vec<_>>()[..] else { panic!("not one in {folder:?}") };
    only.clone()
}
