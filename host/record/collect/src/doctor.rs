//! Examines the machine, and says what stands in the way of a profile and how to fix it.

use std::fs::OpenOptions;
use std::io::ErrorKind;

use rpc_model::InputError;
use rpc_model::pack::Pack;
use rpc_tool_protocol::SurveyedAgent;

use crate::sampling::{Disassembler, describe_offers};
use crate::thread_trace::decoder;
use crate::tool_file::install_tool;
use crate::{Application, Places, Rocm, System, SystemRoot, attach, machine, wrong_power_level};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Health {
    Good,
    /// A profile works, with less in it.
    Limited,
    Broken,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Check {
    pub subject: String,
    pub health: Health,
    pub finding: String,
    pub remedy: Option<String>,
}

impl Check {
    fn good(subject: &str, finding: impl Into<String>) -> Self {
        Self { subject: subject.to_owned(), health: Health::Good, finding: finding.into(), remedy: None }
    }

    fn limited(subject: &str, finding: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { health: Health::Limited, remedy: Some(remedy.into()), ..Self::good(subject, finding) }
    }

    fn broken(subject: &str, finding: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { health: Health::Broken, ..Self::limited(subject, finding, remedy) }
    }

    fn of<T>(subject: &str, result: &Result<T, InputError>, describe: impl Fn(&T) -> String) -> Self {
        match result {
            Ok(found) => Self::good(subject, describe(found)),
            Err(error) => Self::broken(subject, &error.cause, &error.remedy),
        }
    }
}

/// Gives the pack of an architecture, or why it does not load. None if there is none.
pub type PackOf<'a> = &'a dyn Fn(&str) -> Option<Result<Pack, InputError>>;

/// Every check that can be made; one that fails does not hide the others.
pub fn examine(root: &SystemRoot, places: &Places, pack_of: PackOf) -> Vec<Check> {
    let (rocm, tool) = (Rocm::find(places.rocm.as_deref(), &Application::Unknown), install_tool(places));
    let mut checks = vec![Check::of("ROCm", &rocm, |rocm| format!("{}, because {}", installation(rocm), rocm.reason))];
    if places.rocm.is_none() {
        let of_python = Rocm::of_python_environment().filter(|own| !rocm.as_ref().is_ok_and(|it| it.root == own.root));
        let finding = |own| format!("{} is used instead when the application runs in that Python", installation(&own));
        checks.extend(of_python.map(|own| Check::good("Python's ROCm", finding(own))));
    }
    checks.push(Check::of("Native tool", &tool, |tool| tool.display().to_string()));
    let system = rocm.ok().zip(tool.ok()).map(|(rocm, tool)| System::survey(rocm, tool));
    let is_simulated = system.iter().flatten().flat_map(|system| &system.gpus).any(|gpu| gpu.agent.is_simulated());
    if !is_simulated {
        checks.push(driver(root));
    }
    match system {
        None => {}
        Some(Err(error)) => checks.push(Check::broken("SDK", error.cause, error.remedy)),
        Some(Ok(system)) => {
            checks.push(sdk(&system));
            checks.extend(gpus(root, &system, pack_of));
            checks.push(live_attach(root, &system.rocm));
            checks.extend(pc_sampling(&system));
            checks.push(thread_trace(&system));
        }
    }
    checks
}

fn installation(rocm: &Rocm) -> String {
    format!("{} in {}", rocm.version().as_deref().unwrap_or("an unknown version"), rocm.root.display())
}

fn driver(root: &SystemRoot) -> Check {
    const SUBJECT: &str = "Driver";
    let opened = OpenOptions::new().read(true).write(true).open(root.0.join("dev/kfd"));
    match opened.map_err(|error| (error.kind(), error)) {
        Ok(_) => Check::good(SUBJECT, "/dev/kfd can be opened"),
        Err((ErrorKind::NotFound, _)) if root.0.join("sys/class/kfd").exists() => Check::broken(
            SUBJECT,
            "the amdgpu driver is loaded, but there is no /dev/kfd",
            "Start the container with --device /dev/kfd --device /dev/dri.",
        ),
        Err((ErrorKind::NotFound, _)) => Check::broken(
            SUBJECT,
            "there is no /dev/kfd: this machine has no AMD GPU, or its amdgpu driver is not loaded",
            "Run on a GPU node, or load the driver with `sudo modprobe amdgpu`. `rpc analyze` needs no GPU.",
        ),
        Err((_, error)) => Check::broken(SUBJECT, format!("/dev/kfd cannot be opened: {error}"), JOIN_GROUPS),
    }
}

const JOIN_GROUPS: &str = "Run `sudo usermod -aG render,video $USER` and log in again. In a job, ask for a GPU.";

fn sdk(system: &System) -> Check {
    let version = format!("rocprofiler-sdk {}", system.sdk_version);
    let upgrade = "ROCm 7.0 or later adds multiplexing and live attach, and keeps data through a crash.";
    match system.rocm.rocprofv3() {
        _ if system.sdk_version.is_served_by_native_tool() => Check::good("SDK", version),
        Some(program) => {
            Check::limited("SDK", format!("{version} is from ROCm 6, so rpc drives {}", program.display()), upgrade)
        }
        None => Check::broken(
            "SDK",
            format!("{version} is too old for the native tool, and there is no rocprofv3"),
            "Install this ROCm's rocprofv3, or use ROCm 7.0 or later.",
        ),
    }
}

fn gpus(root: &SystemRoot, system: &System, pack_of: PackOf) -> Vec<Check> {
    let native = system.sdk_version.is_served_by_native_tool();
    let check = |it: &SurveyedAgent| gpu(it, native, pack_of, || machine::power_level(root, &system.rocm, &it.agent));
    let mut checks: Vec<Check> = system.gpus.iter().map(check).collect();
    if let Err(error) = system.usable_gpus() {
        checks.push(Check::broken("GPUs", error.cause, "Run on a machine, or in a job, that has a GPU for you."));
    }
    checks
}

fn gpu(surveyed: &SurveyedAgent, native: bool, pack_of: PackOf, power_level: impl Fn() -> Option<String>) -> Check {
    let gpu = &surveyed.agent;
    let subject = &format!("GPU {}", gpu.gpu_index);
    let name = format!("{}, {}, {} CUs", gpu.product_name, gpu.architecture, gpu.compute_units);
    let obstacle = |pack: Result<Pack, InputError>| match pack {
        Ok(pack) => wrong_power_level(&pack, gpu, &pack.power_levels.as_ref().and_then(|_| power_level())?),
        Err(error) => Some(error),
    };
    if gpu.architecture.is_empty() {
        Check::limited(subject, format!("/dev/dri/renderD{} cannot be opened", gpu.render_minor), JOIN_GROUPS)
    } else if !gpu.visible {
        Check::limited(subject, format!("{name}: hidden"), "To use it, name it in ROCR_ and HIP_VISIBLE_DEVICES.")
    } else if let (true, Err(why)) = (native, &surveyed.counters) {
        let finding = format!("{name}: the SDK has no counters for it ({})", why.trim_end_matches('.'));
        Check::limited(subject, finding, "`rpc profile --trace-only` works. A newer ROCm may add counters.")
    } else if let Some(pack) = pack_of(&gpu.architecture) {
        match obstacle(pack) {
            Some(error) => Check::limited(subject, format!("{name}: {}", error.cause), error.remedy),
            None => Check::good(subject, name),
        }
    } else {
        let remedy = "`rpc profile --trace-only` works. For counters, install or write a pack.";
        Check::limited(subject, format!("{name}: rpc has no pack for it"), remedy)
    }
}

fn pc_sampling(system: &System) -> Option<Check> {
    const SUBJECT: &str = "PC sampling";
    let gpu = &system.usable_gpus().ok()?[0].agent;
    Some(match system.sampling_offers(gpu) {
        Err(why) => Check::limited(SUBJECT, why, "It needs ROCm 7.0 or later, and an MI200 or later."),
        Ok(_) if Disassembler::all(&system.rocm).is_empty() => {
            Check::limited(SUBJECT, Disassembler::NONE_FOUND, "Install one, or samples will have no disassembly.")
        }
        Ok(offers) => Check::good(SUBJECT, describe_offers(&offers)),
    })
}

fn live_attach(root: &SystemRoot, rocm: &Rocm) -> Check {
    const SUBJECT: &str = "Live attach";
    let scope = root.text("proc/sys/kernel/yama/ptrace_scope").filter(|scope| scope != "0");
    match (attach::library(rocm), scope) {
        (None, _) => Check::limited(SUBJECT, "this ROCm does not offer it", "--attach-pid needs ROCm 7.1 or later."),
        (Some(_), Some(scope)) if crate::system_calls::user_id() != 0 => Check::limited(
            SUBJECT,
            format!("kernel.yama.ptrace_scope is {scope}"),
            "For --attach-pid, run `sudo sysctl kernel.yama.ptrace_scope=0`.",
        ),
        _ => Check::good(SUBJECT, "offered, for processes that started with ROCP_TOOL_ATTACH=1"),
    }
}

fn thread_trace(system: &System) -> Check {
    const SUBJECT: &str = "Thread trace";
    if !system.sdk_version.is_served_by_native_tool() || system.rocm.rocprofv3().is_none() {
        return Check::limited(SUBJECT, "this ROCm does not offer it", "It needs the rocprofv3 of ROCm 7.0 or later.");
    }
    match decoder::find(&system.rocm, None) {
        Ok(folder) => Check::good(SUBJECT, format!("offered, with the decoder in {}", folder.display())),
        Err(error) => Check::limited(SUBJECT, error.cause, error.remedy),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rpc_tool_protocol::rows::Agent;

    fn root_with(files: &[(&str, &str)]) -> (tempfile::TempDir, SystemRoot) {
        let folder = tempfile::tempdir().unwrap();
        for (file, text) in files {
            std::fs::create_dir_all(folder.path().join(file).parent().unwrap()).unwrap();
            std::fs::write(folder.path().join(file), text).unwrap();
        }
        let root = SystemRoot(folder.path().to_owned());
        (folder, root)
    }

    #[test]
    fn each_way_to_lack_the_driver_has_its_own_remedy() {
        let remedy = |files: &[(&str, &str)]| driver(&root_with(files).1).remedy;
        assert!(remedy(&[]).unwrap().contains("modprobe"));
        assert!(remedy(&[("sys/class/kfd/kfd", "")]).unwrap().contains("--device /dev/kfd"));
        assert!(remedy(&[("dev/kfd/not-a-device", "")]).unwrap().contains("usermod"));
        assert_eq!(remedy(&[("dev/kfd", "")]), None);
    }

    #[test]
    fn a_gpu_is_limited_by_its_power_level_its_counters_its_pack_or_its_render_node() {
        let pack_of = |architecture: &str| match architecture {
            "known" => Some(Ok(Pack { power_levels: Some(vec!["profile_standard".into()]), ..Pack::default() })),
            "ungated" => Some(Ok(Pack::default())),
            _ => None,
        };
        let remedy = |level: &str, change: fn(&mut SurveyedAgent)| {
            let agent = Agent { architecture: "known".into(), visible: true, ..Agent::default() };
            let mut surveyed = SurveyedAgent { agent, counters: Ok(Vec::new()), sampling: Ok(Vec::new()) };
            change(&mut surveyed);
            gpu(&surveyed, true, &pack_of, || Some(level.to_owned())).remedy
        };
        assert!(remedy("auto", |_| ()).unwrap().contains("stable_std"));
        assert_eq!(remedy("profile_standard", |_| ()), None);
        assert_eq!(remedy("auto", |gpu| gpu.agent.architecture = "ungated".into()), None);
        assert!(remedy("auto", |gpu| gpu.counters = Err("unsupported".into())).unwrap().contains("newer ROCm"));
        assert!(remedy("auto", |gpu| gpu.agent.architecture = "new".into()).unwrap().contains("write a pack"));
        assert!(remedy("auto", |gpu| gpu.agent.architecture.clear()).unwrap().contains("usermod"));
    }
}
