//! `rpc plugins`.

mod help;
mod listings;
mod new;

use std::path::{Path, PathBuf};

use clap::{Args, Subcommand};
use rpc_model::InputError;
use rpc_runtime::{Host, Installed, Kind, Origin, Plugin, PluginFolder};

use crate::{Exit, console, plugin_flags};
pub use help::with_help;

#[derive(Subcommand)]
pub enum Plugins {
    /// List the packs, analyses and writers, and where each comes from
    List,
    /// Show a plugin's version, file and options, and any plugins of the same name that it hides
    Info {
        /// A name in `rpc plugins list`, or a .wasm file. The plugin is not run
        name: String,
    },
    /// Check a pack, an analysis or a writer, and put it where rpc finds it
    Install(Install),
    /// Remove an installed plugin
    Remove(Remove),
    /// Create a folder with a small writer or analysis that is ready to build
    New(new::New),
}

#[derive(Args)]
pub struct Install {
    /// A WebAssembly component, or the module that cargo builds for wasm32-unknown-unknown
    file: PathBuf,

    /// Add this plugin.yaml to the plugin. Use this for languages that cannot embed one
    #[arg(long, value_name = "FILE")]
    manifest: Option<PathBuf>,

    /// Install into this folder, for example to share the plugin [default: ~/.local/share/rpc/plugins]
    #[arg(long, value_name = "DIR")]
    folder: Option<PathBuf>,
}

#[derive(Args)]
pub struct Remove {
    /// The name of the plugin, or of its file
    name: String,

    /// Which plugin to remove if several have the same name: pack, analysis or writer
    #[arg(long)]
    kind: Option<Kind>,

    /// Remove the plugin from this folder [default: ~/.local/share/rpc/plugins]
    #[arg(long, value_name = "DIR")]
    folder: Option<PathBuf>,
}

impl Plugins {
    pub fn run(self, host: &Host) -> Result<Exit, InputError> {
        let text = match self {
            Plugins::List => {
                host.catalog.rejected.iter().for_each(|error| tracing::warn!("{error}"));
                listings::all(&host.catalog)
            }
            Plugins::Info { name } if name.ends_with(".wasm") => {
                listings::of_file(&Plugin::read(Origin::File(name.into()))?)
            }
            Plugins::Info { name } => listings::named(&host.catalog, &name)?,
            Plugins::Install(install) => install.run(host)?,
            Plugins::Remove(remove) => remove.run(host)?,
            Plugins::New(new) => new.run(&host.catalog)?,
        };
        Ok(console::print(&text))
    }
}

fn real_path(origin: &Origin) -> Option<PathBuf> {
    if let Origin::File(path) = origin { path.canonicalize().ok() } else { None }
}

impl Install {
    fn run(self, host: &Host) -> Result<String, InputError> {
        let Installed { plugin, replaced } =
            PluginFolder::new(self.folder)?.install(host, &self.file, self.manifest.as_deref())?;
        let Plugin { manifest, origin } = &plugin;
        let earlier = replaced.map_or(String::new(), |old| format!(", in place of {}", old.version));
        let mut text =
            format!("Installed {} {} {}{earlier}: {origin}\n", manifest.kind, manifest.name, manifest.version);

        let catalog = plugin_flags::discover(&[])?;
        let is_it = |other: &Plugin| real_path(&other.origin) == real_path(origin);
        match catalog.find(manifest.kind, &manifest.name) {
            Some(active) if is_it(active) => {
                text.extend(listings::precedence(&catalog, active).iter().map(|sentence| format!("{sentence}.\n")))
            }
            Some(active) if catalog.hidden_by(active).any(is_it) => {
                tracing::warn!("it is not used, since {} comes first", active.origin)
            }
            _ => text += "To use it, pass its folder to --plugin-dir, or add that to RPC_PLUGIN_PATH.\n",
        }
        Ok(text)
    }
}

impl Remove {
    fn run(self, host: &Host) -> Result<String, InputError> {
        let mut named = host.catalog.named(&self.name).unwrap_or_default();
        named.retain(|plugin| self.kind.is_none_or(|kind| kind == plugin.manifest.kind));
        let explain = |error: InputError| {
            let remedy = match named.first().map(|plugin| &plugin.origin) {
                Some(Origin::BuiltIn(_)) => "The one that is built in cannot be removed.".to_owned(),
                Some(Origin::File(path)) if path.parent() != error.file.as_deref() => {
                    format!("Pass --folder {}.", path.parent().unwrap_or(Path::new(".")).display())
                }
                _ => return error,
            };
            InputError { remedy, ..error }
        };
        let removed = PluginFolder::new(self.folder)?.remove(&self.name, self.kind).map_err(explain)?;
        Ok(removed.iter().map(|path| format!("Removed {}\n", path.display())).collect())
    }
}
