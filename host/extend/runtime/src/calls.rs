//! What the host passes to an analysis or a writer, and what it gets back.

use rpc_model::values::Unit;
use rpc_query::views::View;

#[derive(Debug, Clone, PartialEq)]
pub struct PluginVersion {
    /// As in its manifest: `pack`, `analysis` or `writer`.
    pub kind: String,
    pub name: String,
    pub version: String,
    pub built_in: bool,
}

/// What the user asked for.
#[derive(Debug, Clone, PartialEq)]
pub struct Settings {
    pub host_version: String,
    /// The packs and analyses behind the results, and the plugin that asks. Every output records them.
    pub plugins: Vec<PluginVersion>,
    pub decimals: u8,
    /// The unit of times in views.
    pub time_unit: Unit,
    pub nanoseconds_per_time_unit: f64,
    /// `per_kernel`, `per_wave` and so on.
    pub normalization: String,
    /// How many kernels a ranking shows.
    pub top_count: u32,
    /// Show each kernel's views, not those of all kernels together.
    pub per_kernel: bool,
    /// The columns to show, by position; none shows all.
    pub columns: Option<Vec<u32>>,
    pub show_descriptions: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub enum OptionValue {
    Flag(bool),
    Integer(i64),
    Number(f64),
    Text(String),
}

/// An option that the plugin's manifest declares, checked and with its default applied.
#[derive(Debug, Clone, PartialEq)]
pub struct PluginOption {
    pub name: String,
    pub value: OptionValue,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Needs {
    /// Stable names. Those that the pack lacks are passed over.
    pub metrics: Vec<String>,
    /// The names of the pack's benchmarks.
    pub benchmarks: Vec<String>,
    pub pc_samples: bool,
    pub marker_ranges: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct KernelScope {
    pub workload: u32,
    pub kernel: u32,
}

/// The manifest's `scopes` says which of these the analysis is called for.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Scope {
    Session,
    Workload(u32),
    Kernel(KernelScope),
}

/// Dispatches that belong together, such as an operator's, by position. `--select ANALYSIS:NAME` narrows a
/// command to them.
#[derive(Debug, Clone, PartialEq)]
pub struct NamedSelection {
    pub name: String,
    pub dispatches: Vec<u64>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Outcome {
    pub views: Vec<View>,
    pub selections: Vec<NamedSelection>,
}
