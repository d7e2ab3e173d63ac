//! Runs the benchmarks in a process of their own, because HIP aborts its process on some faults.
//!
//! The child reads a [`Job`] from standard input, and writes a line of JSON for each thing that happens.

use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};

use rpc_model::pack::rooflines::{Benchmark, KernelSource};
use serde::{Deserialize, Serialize};

use crate::{Gpu, Hip, NativeGpu, Outcome, Reuse, Suite};

/// The first argument with which the binary must call [`serve_job`].
pub const MEASURE_COMMAND: &str = "measure-ceilings";

/// A [`Suite`], and the GPU to run it on.
#[derive(Serialize, Deserialize)]
pub struct Job {
    /// Where to look for HIP before the loader's path.
    pub library_folders: Vec<OsString>,
    /// The start of the GPU's PCI address, up to the function. HIP numbers only the GPUs that are not masked.
    pub slot: String,
    /// The partitions of one GPU share a slot. This one's place among those that HIP can see.
    pub partition: usize,
    pub benchmarks: Vec<Benchmark>,
    pub sources: Vec<KernelSource>,
    pub settings: Vec<String>,
    pub cache_folder: Option<OsString>,
    pub reuse: Reuse,
}

#[derive(Serialize, Deserialize)]
enum Event {
    /// The GPU's name, or why it cannot be used.
    Opened(Result<String, String>),
    Starting(String),
    Done(Outcome),
}

impl Job {
    /// Gives the GPU's name, and an outcome for each benchmark. `starting` is told that name, and the name of each
    /// benchmark that has to be run.
    pub fn run(&self, mut starting: impl FnMut(&str, &str)) -> Result<(String, Vec<Outcome>), String> {
        let (mut opened, mut outcomes) = (None, Vec::new());
        let mut follow = || {
            let mut command = Command::new("/proc/self/exe");
            command.arg(MEASURE_COMMAND).args((!tracing::enabled!(tracing::Level::INFO)).then_some("--quiet"));
            let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
            // If the child ends before it has read everything, its status says why.
            child.stdin.take().map(|input| serde_json::to_writer(io::BufWriter::new(input), self));
            for line in child.stdout.take().into_iter().flat_map(|output| BufReader::new(output).split(b'\n')) {
                match (serde_json::from_slice(&line?), &opened) {
                    (Ok(Event::Opened(gpu)), _) => opened = Some(gpu),
                    (Ok(Event::Starting(benchmark)), Some(Ok(gpu))) => starting(gpu, &benchmark),
                    (Ok(Event::Done(outcome)), _) => outcomes.push(outcome),
                    // ROCm's libraries may print too.
                    _ => {}
                }
            }
            child.wait()
        };
        let status = follow().map_err(|error: io::Error| format!("their process could not be run: {error}"))?;
        let ending = format!("HIP's process ended with {status}");
        let gpu = opened.ok_or(&ending)??;
        let unfinished = self.benchmarks.get(outcomes.len()..).unwrap_or_default();
        if unfinished.is_empty() && !status.success() {
            tracing::warn!("after the benchmarks, {ending}");
        }
        let lost = |it: &Benchmark| Outcome { name: it.name.clone(), result: Err(ending.clone()), cached: false };
        outcomes.extend(unfinished.iter().map(lost));
        Ok((gpu, outcomes))
    }

    fn open(&self) -> Result<NativeGpu, Box<dyn std::error::Error>> {
        let hip = Hip::open(&self.library_folders.iter().map(PathBuf::from).collect::<Vec<_>>())?;
        let devices = hip.devices()?;
        let in_slot: Vec<_> =
            (0..devices.len()).filter(|&it| devices[it].pci_address.starts_with(&self.slot)).collect();
        let ordinal = in_slot.get(self.partition).or(in_slot.last());
        Ok(hip.select(*ordinal.ok_or("HIP_VISIBLE_DEVICES or a variable like it hides it")?)?)
    }

    /// It stops when its parent no longer listens.
    fn serve(&self) -> io::Result<()> {
        let mut gpu = match self.open() {
            Ok(gpu) => gpu,
            Err(error) => return tell(&Event::Opened(Err(error.to_string()))),
        };
        tell(&Event::Opened(Ok(gpu.device().name.clone())))?;
        let suite = Suite {
            benchmarks: &self.benchmarks,
            sources: &self.sources,
            settings: &self.settings,
            cache_folder: self.cache_folder.as_ref().map(Path::new),
            lock_folder: &std::env::temp_dir(),
            reuse: self.reuse,
        };
        let starting = |benchmark: &Benchmark| _ = tell(&Event::Starting(benchmark.name.clone()));
        suite.run(&mut gpu, starting).try_for_each(|outcome| tell(&Event::Done(outcome)))
    }
}

/// The first line break ends whatever a library has printed.
fn tell(event: &Event) -> io::Result<()> {
    writeln!(io::stdout(), "\n{}", serde_json::to_string(event)?)
}

/// The child's side.
pub fn serve_job() -> ExitCode {
    let job: serde_json::Result<Job> = serde_json::from_reader(io::stdin().lock());
    match job.map_err(io::Error::from).and_then(|job| job.serve()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(_) => ExitCode::FAILURE,
    }
}
