//! `rpc profile`: choose the GPU and the goal, plan the passes, claim a folder, and collect.

mod ceilings;
mod flags;
mod goal;
mod marker_flags;
mod preview;
mod sampling;
mod schedule;
mod specs;
mod thread_trace;

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use rpc_collect::named_counters::Offer;
use rpc_collect::{
    Collection, Destination, Method, Needs, Placeholders, Plan, Stopped, System, SystemRoot, WorkloadFolder,
};
use rpc_metrics::{Definitions, Facts};
use rpc_model::text::shell_word;
use rpc_model::{InputError, Machine, listed};
use rpc_runtime::Host;
use rpc_tool_protocol::{Collector, Definition, FORMAT_VERSION, Manifest, Rank, SurveyedAgent};

use crate::built_ins::ROOFLINE;
use crate::{Exit, console, listings};
use ceilings::Benchmarks;
use flags::Target;
pub use flags::{PlaceFlags, Profile};
use goal::Goal;
pub use specs::{architecture, specs};

/// The machine, and the GPU on it whose counters are collected.
struct Platform {
    system: System,
    gpu: SurveyedAgent,
    /// Empty for a GPU that has no pack.
    definitions: Arc<Definitions>,
    facts: Facts,
    extra_counters: OnceCell<Vec<Definition>>,
    /// What an analysis must repeat of `--pack`.
    pack_flags: String,
}

impl Platform {
    fn extra_counters(&self) -> &[Definition] {
        self.extra_counters.get_or_init(|| self.system.definitions_for(&self.gpu, &self.definitions.pack().counters))
    }

    fn folder(&self, destination: &Destination) -> Result<PathBuf, InputError> {
        destination.folder(&Placeholders {
            hostname: &SystemRoot::default().hostname(),
            gpu_model: self.facts.machine().get("gpu_model").unwrap_or(&self.gpu.agent.architecture),
            rank: Rank::of_this_process(),
            variable: &|name| std::env::var_os(name),
        })
    }
}

impl Profile {
    pub fn run(mut self, host: &Arc<Host>) -> Result<ExitCode, InputError> {
        if self.roof_only && !self.plugins.iter().any(|name| name == ROOFLINE) {
            self.plugins.push(ROOFLINE.to_owned());
        }
        self.sampling.imply_analysis(&mut self.plugins);
        self.instructions.imply_analysis(&mut self.plugins)?;
        if self.dry_run || self.list_sets || self.list_available_metrics {
            return self.preview(host).map(|text| (console::print(&text) as u8).into());
        }
        if self.bench_only {
            return ceilings::bench_only(&self, host).map(|exit| (exit as u8).into());
        }
        let (target, selection) = (self.target()?, self.selection()?);
        let platform = self.platform(host)?;
        let goal = Goal::new(&self, host, &platform.definitions, platform.facts.machine())?;
        listings::warn_of_caveat(&platform.definitions);
        let benchmarks = Benchmarks::choose(&self, host, &platform, |name| goal.benchmarks.contains(name))?;
        let usual = || Method::choose(&platform.system, self.no_native_tool, target.attach);
        let mut method = self.instructions.method(&platform)?.map_or_else(usual, Ok)?;
        let Planned { plan, unsupported_counters, pmc, instances } =
            plan_for(&goal, &self.pmc, &platform, &mut method)?;

        let markers = self.markers.markers(goal.needs_ranges);
        let variables = method.environment(&platform.system, markers.as_ref())?;

        let sampling = self.sampling.settle(goal.pc_samples, &platform, &method, &plan)?;
        let multiplexing = self.multiplexing().filter(|_| plan.passes.len() > 1);
        let manifest = Manifest {
            version: FORMAT_VERSION,
            rpc_version: env!("CARGO_PKG_VERSION").to_owned(),
            command: target.command.iter().map(|word| word.to_string_lossy().into_owned()).collect(),
            rank: Rank::of_this_process(),
            job: Rank::job_of_this_process(),
            collector: method.collector(),
            compute_units: Some(platform.gpu.agent.compute_units),
            architecture: platform.gpu.agent.architecture.clone(),
            simulated: platform.gpu.agent.is_simulated(),
            blocks: goal.blocks,
            plugins: self.plugins.iter().filter(|name| goal::is_analysis(host, name)).cloned().collect(),
            pmc,
            selection,
            top: self.top.filter(|_| !plan.passes.is_empty() || sampling.is_some()),
            multiplexing,
            markers,
            unsupported_counters,
            runs: match self.instructions.thread_trace {
                true => vec![schedule::thread_trace()],
                false => schedule::runs(plan, multiplexing.is_some(), self.top.is_some(), sampling),
            },
        };
        method.check(&manifest)?;
        let only = schedule::single_run(&self, &manifest)?;
        let folder = self.claim_folder(&target, &platform, manifest, only)?;
        // An attached process takes definitions only once, and a later attach may count.
        let may_count = target.attach.is_some() || folder.manifest.runs.iter().any(|run| !run.sets.is_empty());
        let collection = Collection {
            system: &platform.system,
            method: &method,
            folder: &folder,
            command: &target.command,
            variables,
            definitions: if may_count { platform.extra_counters().to_vec() } else { Vec::new() },
            cycle_counter: platform.definitions.pack().counters.cycle_counter.as_deref(),
            instances,
            keep_going: self.keep_going,
            kernels_only: self.kernels_only,
        };
        Ok(collect(&collection, &platform, || {
            benchmarks.iter().for_each(|benchmarks| benchmarks.complete(&self, &folder));
            summarize(host, &folder);
        }))
    }

    /// With `--arch`, no ROCm is needed.
    fn preview(&self, host: &Arc<Host>) -> Result<String, InputError> {
        let (platform, definitions, machine);
        if let Some(arch) = &self.arch {
            let mut only_arch = Machine::default();
            only_arch.set(Machine::ARCH, arch);
            (platform, definitions, machine) = (None, Arc::new(host.definitions(arch)?), only_arch);
        } else {
            let found = self.platform(host).map_err(|error| InputError {
                remedy: format!(
                    "Pass --arch, with one of {}. {}",
                    listed(host.catalog.architectures(), 20),
                    error.remedy
                ),
                ..error
            })?;
            (definitions, machine) = (found.definitions.clone(), found.facts.machine().clone());
            platform = Some(found);
        }
        listings::warn_of_caveat(&definitions);
        if self.list_sets {
            return Ok(preview::sets(&definitions));
        } else if self.list_available_metrics {
            return Ok(listings::metrics(host, &definitions, &Default::default()).render(false));
        }
        let goal = Goal::new(self, host, &definitions, &machine)?;
        let (plan, sampling) = match &platform {
            Some(it) => {
                let mut method = Method::choose(&it.system, self.no_native_tool, None)?;
                let plan = plan_for(&goal, &self.pmc, it, &mut method)?.plan;
                let sampling = self.sampling.settle(goal.pc_samples, it, &method, &plan)?;
                (plan, sampling)
            }
            None => {
                let mut needs = Needs::new(&definitions, &goal.metrics);
                needs.add_named(&self.pmc, None)?;
                (needs.plan()?, self.sampling.unchecked(goal.pc_samples))
            }
        };
        Ok(preview::plan(self, &plan, sampling, machine.arch().unwrap_or_default()))
    }

    fn platform(&self, host: &Host) -> Result<Platform, InputError> {
        let system = System::probe(&self.places.places(), &self.application_to_profile())?;
        let mut gpus = system.usable_gpus()?;
        if let Some(device) = self.device {
            let usable = listed(gpus.iter().map(|gpu| gpu.agent.gpu_index), 64);
            gpus.retain(|gpu| gpu.agent.gpu_index == device);
            if gpus.is_empty() {
                let cause = format!("--device {device} is not a GPU that this process can use");
                return Err(InputError::new(cause, format!("Choose one of {usable}.")));
            }
        }
        let has_pack = |gpu: &&&SurveyedAgent| host.catalog.pack_for(&gpu.agent.architecture).is_ok();
        let gpu = match &self.arch {
            None => gpus.iter().find(has_pack).unwrap_or(&gpus[0]),
            Some(arch) => gpus
                .iter()
                .find(|gpu| gpu.agent.architecture.split('-').next() == arch.split('-').next())
                .ok_or_else(|| {
                    let present = listed(gpus.iter().map(|gpu| &gpu.agent.architecture), 16);
                    InputError::new(format!("--arch {arch} is none of this machine's GPUs: {present}"), "Leave it out.")
                })?,
        };
        let definitions = Arc::new(match host.catalog.pack_for(&gpu.agent.architecture) {
            Ok(_) => host.definitions(&gpu.agent.architecture)?,
            Err(_) if self.only_traces() || !self.pmc.is_empty() => Definitions::new(rpc_pack::empty(""))?,
            Err(error) => {
                return Err(InputError {
                    remedy: format!("{} --trace-only and --pmc need none.", error.remedy),
                    ..error
                });
            }
        });
        let measured = rpc_collect::machine_facts(&SystemRoot::default(), &system.rocm, &gpu.agent);
        let facts = Facts::resolve(&definitions, &measured, &Machine::default())?;
        let pack_flags = crate::plugin_flags::pack_flags_to_repeat(host);
        Ok(Platform { gpu: (*gpu).clone(), system, definitions, facts, extra_counters: OnceCell::new(), pack_flags })
    }

    fn claim_folder(
        &self,
        target: &Target,
        platform: &Platform,
        manifest: Manifest,
        only: Option<usize>,
    ) -> Result<WorkloadFolder, InputError> {
        let measured = platform.facts.machine();
        let path = platform.folder(&target.destination)?;
        let mut machine = Machine::default();
        machine.set("workload_path", path.to_string_lossy());
        machine.set("command", manifest.command.iter().map(|word| shell_word(word)).collect::<Vec<_>>().join(" "));
        measured.iter().for_each(|(name, text)| machine.set(name, text.unwrap_or_default()));
        WorkloadFolder::prepare(&path, manifest, &machine, target.existing, only)
    }
}

fn collect(collection: &Collection, platform: &Platform, when_complete: impl FnOnce()) -> ExitCode {
    let folder = collection.folder;
    let speaks = folder.manifest.rank.is_none_or(|rank| rank.index == 0);
    if speaks {
        introduce(platform, &folder.manifest);
    }
    match collection.run() {
        Ok(ending) => {
            if folder.is_complete() {
                when_complete();
            }
            if speaks {
                conclude(folder, &platform.pack_flags);
            }
            ending.exit_code().into()
        }
        Err(Stopped { error, ending }) => {
            tracing::error!("{error}");
            ending.map_or(Exit::BadInput as u8, |ending| ending.exit_code()).into()
        }
    }
}

#[derive(Default)]
struct Planned {
    /// The passes for what this machine can count.
    plan: Plan,
    unsupported_counters: Vec<String>,
    /// The SDK's names for the counters of `--pmc`.
    pmc: Vec<String>,
    /// For the counters that metrics read by instance, how many instances they should have.
    instances: BTreeMap<String, u32>,
}

fn plan_for(goal: &Goal, pmc: &[String], platform: &Platform, method: &mut Method) -> Result<Planned, InputError> {
    let Platform { gpu, definitions, facts, .. } = platform;
    let mut needs = Needs::new(definitions, &goal.metrics);
    if needs.is_empty() && pmc.is_empty() {
        return Ok(Planned::default());
    }
    let size =
        |(counter, along): (&String, &String)| Some((counter.clone(), facts.dimension_size(definitions, along).ok()?));
    let instances: BTreeMap<String, u32> = needs.dimensions.iter().filter_map(size).collect();
    let offered = method.offered_counters(gpu, platform.extra_counters(), instances.clone())?;
    let unsupported_counters = needs.limit_to(&offered);
    let pmc = needs
        .add_named(pmc, Some(&Offer { names: &offered, surveyed: gpu.counters.as_deref().unwrap_or_default() }))?;
    if needs.is_empty() {
        let counters = listed(unsupported_counters, 8);
        let cause = format!("this ROCm offers none of the counters that are needed: {counters}");
        return Err(InputError::new(cause, "Ask for other metrics, or use a newer ROCm."));
    }
    let plan = method.fit(needs.plan()?, definitions.pack().counters.cycle_counter.as_deref());
    Ok(Planned { plan, unsupported_counters, pmc, instances })
}

fn introduce(Platform { system, gpu, definitions, facts, .. }: &Platform, manifest: &Manifest) {
    let through = if manifest.collector == Collector::Rocprofv3 { ", through rocprofv3" } else { "" };
    let rocm = system.rocm.version().map(|version| format!(" with ROCm {version}")).unwrap_or_default();
    tracing::info!("profiling on {}, {}{rocm}{through}", gpu.agent.product_name, gpu.agent.architecture);
    if !manifest.unsupported_counters.is_empty() {
        let counters = listed(&manifest.unsupported_counters, 8);
        tracing::warn!("this ROCm does not offer {counters}, so what needs them will be N/A");
    }
    if manifest.runs.iter().any(|run| !run.sets.is_empty()) {
        let level = facts.machine().get(Machine::POWER_LEVEL);
        if let Some(wrong) = level.and_then(|it| rpc_collect::wrong_power_level(definitions.pack(), &gpu.agent, it)) {
            tracing::warn!("{wrong}");
        }
        tracing::info!("while counting, the GPU runs one kernel at a time: kernels that wait for each other will hang");
        if manifest.collector == Collector::Attach {
            tracing::warn!(
                "the SDK switches counting off when rpc detaches, and on at each later attach. That can hang a process \
                 that is launching kernels just then. --trace-only switches nothing"
            );
        }
    }
}

/// Ends with what the analyses that were asked for have found. If they fail, the workload is still whole.
fn summarize(host: &Arc<Host>, folder: &WorkloadFolder) {
    let Manifest { plugins, rank, .. } = &folder.manifest;
    if !plugins.is_empty()
        && rank.is_none_or(|rank| rank.index == 0)
        && let Err(error) = crate::analyze::Analyze::summary(&folder.path, plugins).run(host)
    {
        tracing::warn!("{error}");
    }
}

fn conclude(folder: &WorkloadFolder, pack_flags: &str) {
    let manifest = &folder.manifest;
    if !folder.is_complete() {
        let (finished, all) = (folder.finished_runs(), manifest.runs.len());
        return tracing::info!("{finished} of {all} passes are in {}", folder.path.display());
    }
    let is_own_rank = manifest.rank.is_some_and(|rank| folder.path.ends_with(rank.index.to_string()));
    let all_ranks = folder.path.parent().filter(|parent| is_own_rank && *parent != Path::new(""));
    let plugins: String = manifest.plugins.iter().map(|name| format!(" --plugin {}", shell_word(name))).collect();
    let path = all_ranks.unwrap_or(&folder.path).to_string_lossy();
    tracing::info!("done. Next: rpc analyze -p {}{plugins}{pack_flags}", shell_word(&path));
}
