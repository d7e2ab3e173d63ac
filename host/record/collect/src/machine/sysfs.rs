//! Reads the files in which Linux describes the machine and its GPUs.

use std::path::{Path, PathBuf};

use rpc_tool_protocol::rows::Agent;

use super::{PCI_FUNCTION, Settings, pci_address};

/// The folder that holds `sys`, `proc`, `dev` and `etc`.
#[derive(Debug, Clone)]
pub struct SystemRoot(pub PathBuf);

impl Default for SystemRoot {
    fn default() -> Self {
        Self("/".into())
    }
}

impl SystemRoot {
    pub(crate) fn text(&self, file: impl AsRef<Path>) -> Option<String> {
        let text = std::fs::read_to_string(self.0.join(file)).ok()?;
        Some(text.trim().to_owned()).filter(|text| !text.is_empty())
    }

    /// The value on the first line of `file` that reads `key`, `separator`, value.
    pub(crate) fn field(&self, file: &str, key: &str, separator: char) -> Option<String> {
        let text = self.text(file)?;
        let mut pairs = text.lines().filter_map(|line| line.split_once(separator));
        pairs.find(|(name, _)| name.trim() == key).map(|(_, value)| value.trim().trim_matches('"').to_owned())
    }

    pub fn hostname(&self) -> String {
        self.text("proc/sys/kernel/hostname").unwrap_or_else(|| "localhost".to_owned())
    }

    /// A file of the GPU's device folder. A partition after the first has only its PCI device's.
    pub(crate) fn of_gpu(&self, gpu: &Agent, file: &str) -> Option<String> {
        let pci = |location| format!("sys/bus/pci/devices/{}", pci_address(gpu.pci_domain, location));
        let location = u64::from(gpu.pci_location);
        let folders =
            [format!("sys/class/drm/renderD{}/device", gpu.render_minor), pci(location), pci(location & !PCI_FUNCTION)];
        folders.iter().find_map(|folder| self.text(Path::new(folder).join(file)))
    }

    pub(super) fn settings(&self, gpu: &Agent) -> Settings {
        Settings {
            product_name: self.of_gpu(gpu, "product_name"),
            vbios: self.of_gpu(gpu, "vbios_version"),
            shader_clock_mhz: self.of_gpu(gpu, "pp_dpm_sclk").and_then(|levels| highest_mhz(&levels)),
            memory_clock_mhz: self.of_gpu(gpu, "pp_dpm_mclk").and_then(|levels| highest_mhz(&levels)),
            power_level: self.of_gpu(gpu, "power_dpm_force_performance_level"),
            compute_partition: self.of_gpu(gpu, "current_compute_partition"),
            memory_partition: self.of_gpu(gpu, "current_memory_partition"),
        }
    }
}

/// From lines such as `1: 1300Mhz *`.
fn highest_mhz(levels: &str) -> Option<u32> {
    let mhz = |word: &str| word.to_lowercase().split_once("mhz")?.0.parse().ok();
    levels.split_whitespace().filter_map(mhz).max().filter(|&mhz| mhz > 0)
}
