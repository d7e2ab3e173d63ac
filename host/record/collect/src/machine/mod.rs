//! Measures the facts of `sysinfo.csv`. What follows from them, such as cache channels, is left to the pack's rules.

pub(crate) mod amd_smi;
mod power_level;
mod sysfs;

use chrono::{SubsecRound, Utc};
use rpc_model::Machine;
use rpc_tool_protocol::rows::{Agent, SIMULATED_MARK};
use serde::{Deserialize, Serialize};

pub use power_level::{POWER_LEVELS, wrong_power_level};
pub use sysfs::SystemRoot;

use crate::Rocm;

/// The bits of a PCI address that hold the function. The driver puts a partition's number there.
const PCI_FUNCTION: u64 = 7;
const SYSINFO_VERSION: &str = "3";

/// What the driver knows about a GPU beyond the SDK's description.
#[derive(Debug, Default, Serialize, Deserialize)]
struct Settings {
    product_name: Option<String>,
    vbios: Option<String>,
    shader_clock_mhz: Option<u32>,
    memory_clock_mhz: Option<u32>,
    power_level: Option<String>,
    compute_partition: Option<String>,
    memory_partition: Option<String>,
}

fn pci_address(domain: u32, location: u64) -> String {
    format!("{domain:04x}:{:02x}:{:02x}.{}", location >> 8 & 0xff, location >> 3 & 0x1f, location & PCI_FUNCTION)
}

fn settings(root: &SystemRoot, rocm: &Rocm, gpu: &Agent) -> Settings {
    // A real GPU of this machine may have a simulated one's address.
    let mut driver = if gpu.is_simulated() { Settings::default() } else { root.settings(gpu) };
    if driver.memory_clock_mhz.is_none() || driver.compute_partition.is_none() || driver.memory_partition.is_none() {
        let smi = amd_smi::read(rocm, gpu);
        driver.memory_clock_mhz = driver.memory_clock_mhz.or(smi.memory_clock_mhz);
        driver.compute_partition = driver.compute_partition.or(smi.compute_partition);
        driver.memory_partition = driver.memory_partition.or(smi.memory_partition);
        driver.power_level = driver.power_level.or(smi.power_level);
    }
    driver
}

pub(crate) fn power_level(root: &SystemRoot, rocm: &Rocm, gpu: &Agent) -> Option<String> {
    settings(root, rocm, gpu).power_level
}

pub fn machine_facts(root: &SystemRoot, rocm: &Rocm, gpu: &Agent) -> Machine {
    let driver = settings(root, rocm, gpu);
    let positive = |number: u64| (number > 0).then(|| number.to_string());
    let count = |number: u32| positive(number.into());
    let bios = ["bios_vendor", "bios_version"].map(|file| root.text(format!("sys/class/dmi/id/{file}")));
    let facts = [
        ("timestamp", Some(Utc::now().trunc_subsecs(0).to_string())),
        ("version", Some(SYSINFO_VERSION.to_owned())),
        ("hostname", Some(root.hostname())),
        ("cpu_model", root.field("proc/cpuinfo", "model name", ':')),
        ("sbios", Some(bios.into_iter().flatten().collect::<Vec<_>>().join(" "))),
        ("linux_distro", root.field("etc/os-release", "PRETTY_NAME", '=')),
        ("linux_kernel_version", root.text("proc/sys/kernel/osrelease")),
        ("amd_gpu_kernel_version", root.text("sys/module/amdgpu/version")),
        ("cpu_memory", root.field("proc/meminfo", "MemTotal", ':').map(|text| text.replace(" kB", ""))),
        ("gpu_memory", positive(gpu.memory_bytes / 1024)),
        ("rocm_version", rocm.version()),
        ("vbios", driver.vbios),
        ("gpu_model", Some(model(gpu, driver.product_name.as_deref()))),
        (Machine::ARCH, Some(gpu.architecture.clone())),
        ("gpu_chip_id", count(gpu.device_id.into())),
        ("gpu_l1", positive(gpu.l1_kib)),
        ("gpu_l2", positive(gpu.l2_kib)),
        ("cu_per_gpu", count(gpu.compute_units)),
        ("simd_per_cu", count(gpu.simds_per_cu)),
        ("se_per_gpu", count(gpu.shader_engines)),
        ("sa_per_se", count(gpu.arrays_per_engine)),
        ("wave_size", count(gpu.wave_size)),
        ("workgroup_max_size", count(gpu.max_workgroup_size)),
        ("max_waves_per_cu", count(gpu.max_waves_per_cu)),
        ("max_sclk", count(gpu.max_shader_clock_mhz).or(driver.shader_clock_mhz.and_then(count))),
        ("max_mclk", count(driver.memory_clock_mhz.unwrap_or(gpu.max_memory_clock_mhz))),
        ("compute_partition", driver.compute_partition),
        ("memory_partition", driver.memory_partition),
        ("num_xcd", count(gpu.xccs)),
    ];
    let mut machine = Machine::default();
    facts.into_iter().for_each(|(name, text)| machine.set(name, text.unwrap_or_default()));
    // These are not among the columns that every `sysinfo.csv` has.
    let further = [(Machine::MEMORY_BUS_WIDTH, count(gpu.memory_bus_bits)), (Machine::POWER_LEVEL, driver.power_level)];
    further.into_iter().filter_map(|(name, text)| Some((name, text?))).for_each(|(name, text)| machine.set(name, text));
    machine
}

/// `MI300X` for `AMD Instinct MI300X OAM`: the words of the product name from its model number on, fit for a folder.
/// A driver that does not know the product gives a name with no number, and then the architecture has to do.
fn model(gpu: &Agent, board_name: Option<&str>) -> String {
    let from_name = |name: &str| {
        let words = name.trim_end_matches(SIMULATED_MARK).split(|letter: char| !letter.is_ascii_alphanumeric());
        let words = words.skip_while(|word| !word.contains(|letter: char| letter.is_ascii_digit()));
        let words: Vec<&str> = words.filter(|word| !matches!(*word, "" | "OAM" | "Graphics" | "Accelerator")).collect();
        (!words.is_empty()).then(|| words.join("_"))
    };
    from_name(&gpu.product_name).or_else(|| from_name(board_name?)).unwrap_or_else(|| gpu.architecture.clone())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_later_partition_takes_its_clock_and_modes_from_its_pci_device() {
        let root = tempfile::tempdir().unwrap();
        let device = root.path().join("sys/bus/pci/devices/0001:c5:00.0");
        std::fs::create_dir_all(&device).unwrap();
        for (file, text) in [
            ("pp_dpm_mclk", "0: 900Mhz *\n1: 1100Mhz\n2: 1300Mhz\n"),
            ("current_compute_partition", "CPX\n"),
            ("current_memory_partition", "NPS4\n"),
            ("power_dpm_force_performance_level", "auto\n"),
            ("product_name", "AMD Instinct MI300X OAM\n"),
        ] {
            std::fs::write(device.join(file), text).unwrap();
        }
        let product_name = "AMD Radeon Graphics".to_owned();
        let gpu = Agent { pci_domain: 1, pci_location: 0xc503, render_minor: 131, product_name, ..Agent::default() };
        let rocm = Rocm { root: root.path().to_owned(), sdk_library: root.path().join("sdk.so"), reason: "" };
        let machine = machine_facts(&SystemRoot(root.path().to_owned()), &rocm, &gpu);
        let facts = ["max_mclk", "compute_partition", "memory_partition", "gpu_model", "max_sclk"];
        assert_eq!(facts.map(|it| machine.get(it)), [Some("1300"), Some("CPX"), Some("NPS4"), Some("MI300X"), None]);
        assert_eq!(machine.get(Machine::POWER_LEVEL), Some("auto"));
    }

    #[test]
    fn a_model_is_a_safe_folder_name() {
        let named = |name: &str| {
            model(&Agent { product_name: name.to_owned(), architecture: "gfx90a".to_owned(), ..Agent::default() }, None)
        };
        assert_eq!(named("AMD Instinct MI250X/MI250"), "MI250X_MI250");
        assert_eq!(named("AMD Instinct MI210 (simulated)"), "MI210");
        assert_eq!(named("AMD Radeon Graphics"), "gfx90a");
    }
}
