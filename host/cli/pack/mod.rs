//! `rpc pack`, and what other commands say of `--pack`.

mod check;
mod new;
mod preview;

use std::sync::Arc;

use clap::Subcommand;
use rpc_model::InputError;
use rpc_runtime::Host;

use crate::{Exit, console};

#[derive(Subcommand)]
pub enum Pack {
    /// Create a pack that inherits everything from another pack
    New(new::New),
    /// Check a pack and run its tests. Each fault is shown with its line and column
    Check(check::Check),
    /// Check a pack, and build it into one file that can be installed
    Build(check::Build),
    /// Draw an architecture's memory chart. This needs no GPU and no data
    Preview(preview::Preview),
    /// Describe every metric and its formula, in Markdown
    Reference {
        /// Describe only these architectures
        arch: Vec<String>,
    },
    /// Print the JSON Schema of a pack's YAML, for editors
    Schema,
}

impl Pack {
    pub fn run(self, host: &Arc<Host>) -> Result<Exit, InputError> {
        match self {
            Pack::New(new) => new.run(host),
            Pack::Check(check) => check.run(host),
            Pack::Build(build) => build.run(host),
            Pack::Preview(preview) => preview.run(host),
            Pack::Reference { arch } => reference(host, &arch),
            Pack::Schema => Ok(console::print_script(rpc_pack::SCHEMA)),
        }
    }
}

fn reference(host: &Host, named: &[String]) -> Result<Exit, InputError> {
    let mut architectures: Vec<&str> = named.iter().map(String::as_str).collect();
    if named.is_empty() {
        architectures = host.catalog.architectures();
        architectures.retain(|arch| host.catalog.pack_for(arch).is_ok());
    }
    let mut packs = architectures.into_iter().map(|arch| host.definitions(arch)).collect::<Result<Vec<_>, _>>()?;
    // The shorter number is the earlier generation.
    packs.sort_by_key(|definitions| (definitions.pack().name.len(), definitions.pack().name.clone()));
    packs.dedup_by(|a, b| a.pack().name == b.pack().name);
    Ok(console::print(&rpc_authoring::reference(&packs)))
}

/// When the command has ended, warns of each `--pack` that it did not use.
pub struct IdleWarning<'a>(pub &'a Host);

impl Drop for IdleWarning<'_> {
    fn drop(&mut self) {
        for path in self.0.idle_yaml_packs() {
            tracing::warn!("--pack {} had no effect: it is not for this architecture", path.display());
        }
    }
}
