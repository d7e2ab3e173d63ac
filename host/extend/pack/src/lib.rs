//! Architecture packs: their YAML form, inheritance, and the component that carries one.
//!
//! [`parse_folder`] and [`parse_files`] read a pack's YAML into the contract's typed [`Pack`], [`build_component`]
//! stores that in a WebAssembly component, and [`assemble`] lays packs over their parents. `rpc-metrics` checks the
//! formulas, and [`locate`] finds the line and column of whatever is wrong.

mod addition;
mod canonical_abi;
mod cases;
mod component;
mod inherit;
mod layers;
mod locate;
mod outline;
mod yaml;

pub use cases::{Counts, Expectation, GivenCounter, GivenFact, TestCase};
pub use component::{API_VERSION, MANIFEST_SECTION, build_component, manifest};

pub use inherit::memory::check_chart;
pub use layers::{Layer, assemble, flatten, locate_in_layers};
pub use locate::{SourceFile, locate};
use rpc_model::PackFault;
use rpc_model::pack::Pack;
pub use yaml::{
    FORMAT, SCHEMA, ThresholdEntry, ThresholdsFile, check_name, files_of, parse_files, parse_folder, read_files,
    read_folder,
};

/// A pack as its author wrote it, before inheritance.
#[derive(Debug, Clone)]
pub struct PackSource {
    pub version: semver::Version,
    pub about: String,
    pub architectures: Vec<String>,
    /// Of an addition: the pack to whose architectures it applies.
    pub adds_to: Option<String>,
    pub pack: Pack,
    pub tests: Vec<TestCase>,
    /// Why its `memory_chart` could not be read. That does not keep the pack from loading.
    pub chart_fault: Option<PackFault>,
    pub files: Vec<SourceFile>,
}

/// A pack that defines nothing.
pub fn empty(name: &str) -> Pack {
    Pack { name: name.to_owned(), ..Pack::default() }
}
