//! A simulated ROCm installation and a test application, for tests on machines without an AMD GPU.
//!
//! The build script compiles them. A test picks a release and GPUs, and runs its command in that environment:
//!
//! ```ignore
//! let rocm = StandIn::new().gpus(&["gfx90a"]);
//! rocm.command(rpc).args(["profile", "-n", "copy", "--"]).arg(rocm.app()).arg("vector_copy:10");
//! ```
//!
//! `docs/internals/stand-in.md` lists the application's arguments, the faults, and the arithmetic of every counter.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::Command;

const BUILT: &str = concat!(env!("OUT_DIR"), "/built");

/// The architectures whose counters the stand-in knows.
pub const GFX9: [&str; 6] = ["gfx908", "gfx90a", "gfx940", "gfx941", "gfx942", "gfx950"];
/// The GPUs of RDNA 2, 3 and 4.
pub const RADEON: [&str; 7] = ["gfx1030", "gfx1100", "gfx1101", "gfx1102", "gfx1103", "gfx1200", "gfx1201"];
/// The other GPUs with workgroup processors that have counters here.
pub const WAVE32: [&str; 3] = ["gfx1150", "gfx1151", "gfx1250"];

/// Variables of the surrounding machine that would change what the stand-in or a profiler does.
const CLEARED: [&str; 11] = [
    "CONDA_PREFIX",
    "VIRTUAL_ENV",
    "HIP_VISIBLE_DEVICES",
    "ROCPROF",
    "ROCPROF_ATT_LIBRARY_PATH",
    "ROCPROFILER_METRICS_PATH",
    "ROCPROFILER_PC_SAMPLING_BETA_ENABLED",
    "ROCPROFILER_REGISTER_LIBRARY",
    "ROCP_TOOL_ATTACH",
    "ROCP_TOOL_LIBRARIES",
    "ROCR_VISIBLE_DEVICES",
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Release {
    Rocm6_2,
    Rocm6_3,
    Rocm6_4,
    Rocm7_0,
    /// Attaches through `rocprofiler-sdk/librocprofv3-attach.so`.
    Rocm7_1,
    /// Attaches through `librocprofiler-sdk-rocattach.so`, and has the agent in its counter ids.
    Rocm7_2,
    /// Packs record ids differently, and has the decoder of thread traces.
    Rocm7_13,
}

impl Release {
    pub fn version(self) -> &'static str {
        match self {
            Self::Rocm6_2 => "6.2.4",
            Self::Rocm6_3 => "6.3.3",
            Self::Rocm6_4 => "6.4.3",
            Self::Rocm7_0 => "7.0.2",
            Self::Rocm7_1 => "7.1.1",
            Self::Rocm7_2 => "7.2.0",
            Self::Rocm7_13 => "7.13.0",
        }
    }
}

#[derive(Debug, Clone)]
pub struct StandIn {
    release: Release,
    gpus: String,
    faults: Vec<String>,
    more: Vec<(&'static str, OsString)>,
}

impl Default for StandIn {
    fn default() -> Self {
        Self::new()
    }
}

impl StandIn {
    /// ROCm 7.0 with one gfx942.
    pub fn new() -> Self {
        Self { release: Release::Rocm7_0, gpus: "gfx942".into(), faults: Vec::new(), more: Vec::new() }
    }

    pub fn release(self, release: Release) -> Self {
        Self { release, ..self }
    }

    /// Any of [`GFX9`], [`RADEON`] and [`WAVE32`]; `gfx942:cpx` for one XCC; `gfx1036` for a GPU without counters.
    pub fn gpus(self, gpus: &[&str]) -> Self {
        Self { gpus: gpus.join(","), ..self }
    }

    /// Such as `untimed=3`, or the name of an SDK function without `rocprofiler_`, which then fails.
    pub fn fault(mut self, fault: &str) -> Self {
        self.faults.push(fault.into());
        self
    }

    /// What amd-smi's library gives as the power level: a value of `amdsmi_dev_perf_level_t`, in which 0 is `auto`.
    pub fn power_level(mut self, level: u32) -> Self {
        self.more.push(("STAND_IN_POWER_LEVEL", level.to_string().into()));
        self
    }

    /// Each process can add only `bytes` to the files whose absolute paths start with `folder`.
    pub fn full_disk(mut self, folder: &Path, bytes: u64) -> Self {
        self.more.push(("LD_PRELOAD", Path::new(BUILT).join("libfull-disk.so").into()));
        self.more.push(("STAND_IN_DISK_FOLDER", folder.into()));
        self.more.push(("STAND_IN_DISK_BYTES", bytes.to_string().into()));
        self
    }

    /// Each process that exits normally adds its [`Report`] to this file.
    pub fn report_to(mut self, file: &Path) -> Self {
        self.more.push(("STAND_IN_REPORT", file.into()));
        self
    }

    /// What `ROCM_PATH` names.
    pub fn root(&self) -> PathBuf {
        Path::new(BUILT).join(format!("rocm-{}", self.release.version()))
    }

    pub fn app(&self) -> PathBuf {
        self.root().join("bin/test-app")
    }

    pub fn rocprofv3(&self) -> PathBuf {
        self.root().join("bin/rocprofv3")
    }

    pub fn sdk_library(&self) -> PathBuf {
        self.root().join("lib/librocprofiler-sdk.so")
    }

    /// The folder with the decoder of thread traces, for a release that has none.
    pub fn decoder_folder() -> PathBuf {
        Self::new().release(Release::Rocm7_13).root().join("lib")
    }

    /// A tool that does what `SCRIPTED_TOOL` says: see `tools/scripted_tool.c`.
    pub fn scripted_tool() -> PathBuf {
        Path::new(BUILT).join("libscripted-tool.so")
    }

    /// A tool that samples PCs as `SAMPLING_TOOL` says: see `tools/sampling_tool.c`.
    pub fn sampling_tool() -> PathBuf {
        Path::new(BUILT).join("libsampling-tool.so")
    }

    pub fn environment(&self) -> Vec<(&'static str, OsString)> {
        let mut variables = vec![
            ("ROCM_PATH", self.root().into()),
            ("STAND_IN_GPUS", self.gpus.as_str().into()),
            ("STAND_IN_FAULTS", self.faults.join(",").into()),
        ];
        variables.extend(self.more.iter().cloned());
        variables
    }

    /// `program`, set to run on this simulated machine.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        for variable in CLEARED {
            command.env_remove(variable);
        }
        command.envs(self.environment());
        command
    }
}

/// What the SDK saw of one process.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Report {
    pub dispatches: u64,
    /// Those that were submitted while counting was on.
    pub serialised: u64,
    /// How often counting was turned on or off.
    pub switches: u64,
}

impl Report {
    /// In the order in which the processes ended.
    pub fn read_all(file: &Path) -> Vec<Self> {
        let parse = |line: &str| {
            let numbers: Vec<u64> = line.split(' ').map(|word| word.parse().expect("a number")).collect();
            Self { dispatches: numbers[0], serialised: numbers[1], switches: numbers[2] }
        };
        std::fs::read_to_string(file).expect("a process has exited normally").lines().map(parse).collect()
    }
}
