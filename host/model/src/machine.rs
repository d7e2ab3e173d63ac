//! What was recorded about the machine.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

/// Facts as text, in recorded order, under the names of the newest `sysinfo.csv`.
#[derive(Debug, Default, Clone, PartialEq)]
pub struct Machine {
    /// The file that they came from, for messages.
    pub source: Option<PathBuf>,
    facts: Vec<(String, String)>,
}

impl Machine {
    /// The fact that names the architecture, and so picks the pack.
    pub const ARCH: &str = "gpu_arch";
    /// The driver's name for the GPU's power level during a profile.
    pub const POWER_LEVEL: &str = "power_level";
    /// Only a build has it: the target of its code, such as `gfx942:xnack-`.
    pub const COMPILED_FOR: &str = "compiled_for";
    /// Of a build that holds code for other architectures too: those, with spaces between them.
    pub const ALSO_COMPILED_FOR: &str = "also_compiled_for";
    /// It is recorded only for a GPU that is not AMD's, which `rpc profile` cannot profile.
    pub const OTHER_VENDOR: &str = "gpu_vendor";
    /// In bits.
    pub const MEMORY_BUS_WIDTH: &str = "memory_bus_width";
    const ROCM_VERSION: &str = "rocm_version";

    /// Sets or replaces a fact. Empty text records it as unknown.
    pub fn set(&mut self, name: &str, text: impl Into<String>) {
        match self.facts.iter_mut().find(|(known, _)| known == name) {
            Some((_, old)) => *old = text.into(),
            None => self.facts.push((name.to_owned(), text.into())),
        }
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.iter().find(|(known, _)| *known == name).and_then(|(_, text)| text)
    }

    pub fn arch(&self) -> Option<&str> {
        self.get(Self::ARCH)
    }

    /// Its major and minor number.
    pub fn rocm_version(&self) -> Option<(u32, u32)> {
        let mut numbers = self.get(Self::ROCM_VERSION)?.split(|letter: char| !letter.is_ascii_digit());
        Some((numbers.next()?.parse().ok()?, numbers.next()?.parse().ok()?))
    }

    /// Every fact's name, with its text where it is known.
    pub fn iter(&self) -> impl Iterator<Item = (&str, Option<&str>)> {
        self.facts.iter().map(|(name, text)| (name.as_str(), Some(text.as_str()).filter(|text| !text.is_empty())))
    }
}

/// An agent's name without its mode or features: `gfx1250` for `gfx1250-strict`, and `gfx942` for `gfx942:xnack-`.
pub fn base_architecture(name: &str) -> &str {
    name.split(['-', ':']).next().unwrap_or(name)
}

/// Whether a user who writes `written` means this agent, whose name may have a suffix.
pub fn names_architecture(written: &str, agent: &str) -> bool {
    written.eq_ignore_ascii_case(agent) || written.eq_ignore_ascii_case(base_architecture(agent))
}

/// A peak rate that a benchmark measured, in GB/s or in billions of operations a second.
/// Saved JSON results hold it under these fields' names.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct MeasuredCeiling {
    pub device: u32,
    /// As a column of `roofline.csv` names it.
    pub name: String,
    pub best: f64,
    pub low: Option<f64>,
    pub high: Option<f64>,
}
