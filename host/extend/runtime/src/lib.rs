//! Plugin discovery, the sandbox and the output registry.
//!
//! A [`Catalog`] lists plugins from their manifests, and compiles nothing. A [`Host`] runs those that a command uses,
//! each call in a fresh sandbox. A [`Session`] holds the command's reports and runs analyses on demand; the
//! [`OutputRegistry`] hands it to the chosen writers.

mod built_in;
pub mod calls;
mod catalog;
mod folders;
mod host;
mod install;
mod manifest;
mod options;
mod outputs;
mod sandbox;
mod sections;
mod selection;
mod session;

pub use built_in::BuiltIn;
pub use catalog::{Catalog, Origin, Plugin, SearchPath};
pub use folders::{cache_folder, plugin_folder};
pub use host::packs::{LoadedPack, PackLine};
pub use host::{Failure, Host};
pub use install::{Installed, PluginFolder};
pub use manifest::{Destination, Input, Kind, Manifest, MetricSpec, OptionSpec, OptionType, ScopeKind};
pub use options::OptionSetting;
pub use outputs::{OutputName, OutputRegistry};
pub use sandbox::{COMPILE_COMMAND, Limits, serve_compiler};
pub use session::{Request, Session, Subject};
