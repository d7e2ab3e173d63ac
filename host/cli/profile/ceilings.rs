//! The benchmarks of a profile: which may run, on which GPU, and the `roofline.csv` that they leave.

use std::path::Path;

use rpc_ceilings::{Job, Outcome, Reuse};
use rpc_collect::{CEILINGS_FILE, Existing, SystemRoot, WorkloadFolder};
use rpc_model::pack::rooflines::Benchmark;
use rpc_model::{InputError, listed, printable};
use rpc_runtime::Host;
use rpc_tool_protocol::rows::Agent;

use super::{Platform, Profile};
use crate::Exit;
use crate::console::{self, aligned};

/// Beside what HIP tells of the device, these facts decide whether a cached ceiling still holds.
const SPEED_FACTS: [&str; 7] = [
    "amd_gpu_kernel_version",
    "rocm_version",
    "vbios",
    "max_sclk",
    "max_mclk",
    "compute_partition",
    "memory_partition",
];

pub struct Benchmarks<'a> {
    platform: &'a Platform,
    chosen: Vec<Benchmark>,
}

impl<'a> Benchmarks<'a> {
    /// Those of the pack's benchmarks that `is_wanted` names, if the user trusts their kernels.
    pub fn choose(
        flags: &Profile,
        host: &Host,
        platform: &'a Platform,
        is_wanted: impl Fn(&String) -> bool,
    ) -> Result<Option<Self>, InputError> {
        let all = &platform.definitions.pack().benchmarks;
        let chosen: Vec<Benchmark> = all.iter().filter(|benchmark| is_wanted(&benchmark.name)).cloned().collect();
        if chosen.is_empty() || flags.no_roof {
            return Ok(None);
        }
        match host.foreign_kernel_packs(&platform.gpu.agent.architecture)?.first() {
            Some(foreign) if !flags.trust_pack_kernels => Err(InputError::new(
                format!(
                    "the benchmarks of pack {} ({}) would run outside the sandbox",
                    foreign.pack.name, foreign.origin
                ),
                "Pass --trust-pack-kernels to run them on the GPU, or --no-roof to do without.",
            )),
            _ => Ok(Some(Self { platform, chosen })),
        }
    }

    /// Adds the ceilings to a workload whose passes are done. It does without them if they cannot be measured.
    pub fn complete(&self, flags: &Profile, folder: &WorkloadFolder) {
        let Platform { system, gpu, .. } = self.platform;
        let alike = || system.gpus.iter().map(|it| &it.agent).filter(|it| it.architecture == gpu.agent.architecture);
        let busiest = (flags.device.is_none() && alike().count() > 1).then(|| folder.busiest_gpu()).flatten();
        let gpu = alike().find(|it| Some(it.node_id) == busiest).unwrap_or(&gpu.agent);
        if let Err(error) = self.run(gpu, Reuse::Cached, &folder.path) {
            tracing::warn!("{error}");
        }
    }

    /// Measures `gpu`, and writes what could be measured into `folder`.
    fn run(&self, gpu: &Agent, reuse: Reuse, folder: &Path) -> Result<Vec<Outcome>, InputError> {
        let Platform { system, definitions, .. } = self.platform;
        let machine = rpc_collect::machine_facts(&SystemRoot::default(), &system.rocm, gpu);
        let earlier = system.gpus.iter().map(|it| &it.agent).filter(|it| it.visible && it.gpu_index < gpu.gpu_index);
        let job = Job {
            library_folders: system.rocm.sdk_library.parent().map(Into::into).into_iter().collect(),
            slot: slot_of(gpu),
            partition: earlier.filter(|it| slot_of(it) == slot_of(gpu)).count(),
            benchmarks: self.chosen.clone(),
            sources: definitions.pack().kernel_sources.clone(),
            settings: SPEED_FACTS.map(|fact| machine.get(fact).unwrap_or_default().to_owned()).into(),
            cache_folder: rpc_runtime::cache_folder().map(|folder| folder.join("ceilings").into()),
            reuse,
        };
        let subject = |name: &str| format!("the ceilings of GPU {}, {}", gpu.gpu_index, printable(name));
        let mut has_started = false;
        let ran = job.run(|name, benchmark| {
            if !std::mem::replace(&mut has_started, true) {
                tracing::info!("measuring {}", subject(name));
            }
            tracing::debug!("measuring {benchmark}");
        });
        let (name, outcomes) = ran.map_err(|cause| unmeasured(gpu, &cause))?;
        if outcomes.iter().all(|outcome| outcome.cached) {
            tracing::info!("{}, come from the cache; --bench-only renews them", subject(&name));
        }
        self.save(gpu, &outcomes, folder)?;
        warn_of_faults(&outcomes);
        Ok(outcomes)
    }

    fn save(&self, gpu: &Agent, outcomes: &[Outcome], folder: &Path) -> Result<(), InputError> {
        let ceilings: Vec<_> = outcomes.iter().filter_map(|outcome| outcome.ceiling(gpu.gpu_index)).collect();
        if let (true, Some(Outcome { result: Err(cause), .. })) = (ceilings.is_empty(), outcomes.first()) {
            return Err(unmeasured(gpu, cause));
        }
        let names: Vec<&str> = self.chosen.iter().map(|benchmark| benchmark.name.as_str()).collect();
        let file = folder.join(CEILINGS_FILE);
        let text = rpc_ceilings::roofline_csv(gpu.gpu_index, &names, &ceilings);
        rpc_os::replace_file(&file, text.as_bytes()).map_err(|error| {
            InputError::new(format!("it cannot be written: {error}"), "Check the folder and its disk.").in_file(file)
        })
    }
}

/// Measures afresh, into a new folder or an existing workload, and prints the ceilings.
pub fn bench_only(flags: &Profile, host: &Host) -> Result<Exit, InputError> {
    let (destination, platform) = (flags.destination()?, flags.platform(host)?);
    let (folder, architecture) = (platform.folder(&destination)?, &platform.gpu.agent.architecture);
    if folder.join(CEILINGS_FILE).exists() && flags.existing() != Existing::Overwrite {
        let remedy = "Pass --overwrite to replace them, or choose another -n or -d.";
        return Err(InputError::new("ceilings are already here", remedy).in_file(folder.join(CEILINGS_FILE)));
    }
    let recorded = rpc_import::open(&folder).ok().and_then(|workload| workload.machine.arch().map(printable));
    if let Some(recorded) = recorded.filter(|recorded| recorded != architecture) {
        let cause = format!("the workload here is of a {recorded}, and this GPU is a {architecture}");
        return Err(InputError::new(cause, "Measure on the GPU that it was profiled on.").in_file(folder));
    }
    let benchmarks = Benchmarks::choose(flags, host, &platform, |_| true)?.ok_or_else(|| {
        InputError::new(
            format!("the pack of {architecture} has no benchmarks"),
            "docs/extending/packs.md says how to add them.",
        )
    })?;
    let exit = console::print(&table(&benchmarks.run(&platform.gpu.agent, Reuse::Nothing, &folder)?));
    tracing::info!("wrote {}", folder.join(CEILINGS_FILE).display());
    Ok(exit)
}

fn unmeasured(gpu: &Agent, cause: &str) -> InputError {
    InputError::new(
        format!("the ceilings of GPU {} were not measured: {cause}", gpu.gpu_index),
        "The benchmarks need this ROCm's HIP and hipRTC; `rpc profile --bench-only -d WORKLOAD` tries again.",
    )
}

fn slot_of(gpu: &Agent) -> String {
    format!("{:04x}:{:02x}:{:02x}.", gpu.pci_domain, gpu.pci_location >> 8, gpu.pci_location >> 3 & 31)
}

fn warn_of_faults(outcomes: &[Outcome]) {
    let mut causes: Vec<_> = outcomes.iter().filter_map(|outcome| outcome.result.as_ref().err()).collect();
    causes.dedup();
    for cause in causes {
        let names = outcomes.iter().filter(|it| it.result.as_ref().err() == Some(cause)).map(|it| &it.name);
        tracing::warn!("{} could not be measured: {cause}", listed(names, 12));
    }
    let mut unstable = outcomes.iter().filter(|it| it.result.as_ref().is_ok_and(|rates| !rates.stable)).peekable();
    if unstable.peek().is_some() {
        let names = listed(unstable.map(|outcome| &outcome.name), 12);
        tracing::warn!("{names} did not settle, and may be too low. Is another program using the GPU?");
    }
}

fn table(outcomes: &[Outcome]) -> String {
    let header = ["Ceiling", "GB/s or GOP/s", "Spread"].map(str::to_owned).to_vec();
    let row = |outcome: &Outcome| match &outcome.result {
        Ok(rates) => {
            let spread = 100.0 * (1.0 - rates.slowest / rates.best);
            vec![outcome.name.clone(), format!("{:.0}", rates.best), format!("{spread:.1}%")]
        }
        Err(_) => vec![outcome.name.clone(), "N/A".into(), "N/A".into()],
    };
    aligned(&[header].into_iter().chain(outcomes.iter().map(row)).collect::<Vec<_>>())
}
