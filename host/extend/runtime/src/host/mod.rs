//! Runs the plugins of a catalog.

pub mod packs;

use std::fmt::{self, Display};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rpc_model::InputError;

use self::packs::Packs;
use crate::calls::{PluginOption, PluginVersion};
use crate::sandbox::Sandbox;
use crate::{Catalog, Limits, OptionSetting, Plugin, options};

/// A plugin did not finish. The command goes on without its result.
#[derive(Debug, Clone)]
pub struct Failure {
    pub plugin: Arc<Plugin>,
    pub cause: String,
}

impl Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Plugin { manifest, origin } = &*self.plugin;
        write!(f, "{} {} ({origin}) was skipped: {}", manifest.kind, manifest.name, self.cause)
    }
}

pub struct Host {
    pub catalog: Catalog,
    pub(crate) sandbox: Sandbox,
    settings: Vec<OptionSetting>,
    pub(crate) packs: Packs,
    selectors: Mutex<Vec<Arc<Plugin>>>,
}

impl Host {
    pub fn new(catalog: Catalog, limits: Limits, settings: Vec<OptionSetting>) -> Result<Self, InputError> {
        settings.iter().try_for_each(|setting| options::check(&catalog, setting))?;
        Ok(Self {
            catalog,
            sandbox: Sandbox::new(limits),
            settings,
            packs: Packs::default(),
            selectors: Mutex::default(),
        })
    }

    /// The analyses that chose the command's dispatches.
    pub(crate) fn selectors(&self) -> MutexGuard<'_, Vec<Arc<Plugin>>> {
        self.selectors.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn options_of(&self, plugin: &Plugin) -> Result<Vec<PluginOption>, String> {
        options::resolve(&plugin.manifest, &self.settings).map_err(|error| error.to_string())
    }
}

pub(crate) fn version_of(plugin: &Plugin) -> PluginVersion {
    let Plugin { manifest, origin } = plugin;
    PluginVersion {
        kind: manifest.kind.to_string(),
        name: manifest.name.clone(),
        version: manifest.version.to_string(),
        built_in: matches!(origin, crate::Origin::BuiltIn(_)),
    }
}
