//! Finds plugins and decides which of two with one name is used.

use std::collections::HashSet;
use std::fmt::{self, Display};
use std::fs::File;
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{env, fs, io};

use rpc_model::{InputError, closest, listed, printable};

use crate::{BuiltIn, Kind, Manifest, manifest};

pub(crate) const LARGEST_COMPONENT: u64 = 256 << 20;

#[derive(Debug, Clone, PartialEq)]
pub enum Origin {
    BuiltIn(&'static BuiltIn),
    File(PathBuf),
    /// A pack that `--pack` names. It has no component.
    Yaml(PathBuf),
}

impl Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Origin::BuiltIn(_) => f.write_str("built in"),
            Origin::File(path) | Origin::Yaml(path) => path.display().fmt(f),
        }
    }
}

#[derive(Debug)]
pub struct Plugin {
    pub manifest: Manifest,
    pub origin: Origin,
}

impl Plugin {
    pub fn read(origin: Origin) -> Result<Self, InputError> {
        let section = match &origin {
            Origin::File(path) | Origin::Yaml(path) => open(path, LARGEST_COMPONENT)
                .and_then(|(file, length)| manifest::section_of(BufReader::new(file), length)),
            Origin::BuiltIn(built_in) => Ok(built_in.manifest.to_vec()),
        };
        let manifest = section.and_then(|yaml| Manifest::parse(&yaml)).map_err(|error| origin.blame(error))?;
        Ok(Self { manifest, origin })
    }

    pub fn check_api(&self) -> Result<(), InputError> {
        self.manifest.check_api().map_err(|error| self.origin.blame(error))
    }
}

fn unreadable(path: &Path, error: io::Error) -> InputError {
    let remedy = if error.kind() == io::ErrorKind::NotFound { "Check the path." } else { "Mend or remove it." };
    InputError::new(format!("cannot be read: {error}"), remedy).in_file(path)
}

/// A file and its length. Opening a FIFO would wait for ever, so only plain files are opened.
fn open(path: &Path, limit: u64) -> Result<(File, u64), InputError> {
    let opened = fs::metadata(path).and_then(|metadata| match metadata.len() {
        _ if !metadata.is_file() => Err(io::Error::other("it is not a file")),
        length if length > limit && limit >= 1 << 20 => {
            Err(io::Error::other(format!("it is larger than {} MiB", limit >> 20)))
        }
        length if length > limit => Err(io::Error::other(format!("it is larger than {} KiB", limit >> 10))),
        length => Ok((File::open(path)?, length)),
    });
    opened.map_err(|error| unreadable(path, error))
}

pub(crate) fn read_file(path: &Path, limit: u64) -> Result<Vec<u8>, InputError> {
    let mut bytes = Vec::new();
    open(path, limit)?.0.read_to_end(&mut bytes).map_err(|error| unreadable(path, error))?;
    Ok(bytes)
}

impl Origin {
    pub(crate) fn component(&self) -> Result<Vec<u8>, InputError> {
        match self {
            Origin::BuiltIn(built_in) => Ok(built_in.component()),
            Origin::File(path) | Origin::Yaml(path) => read_file(path, LARGEST_COMPONENT),
        }
    }

    pub(crate) fn blame(&self, error: InputError) -> InputError {
        if let Origin::File(path) | Origin::Yaml(path) = self { error.in_file(path) } else { error }
    }
}

/// The folders to look in, the first winning. The built-in plugins come after all of them.
#[derive(Debug, Clone, Default)]
pub struct SearchPath {
    folders: Vec<PathBuf>,
    ignored: Vec<InputError>,
}

impl SearchPath {
    /// `--plugin-dir`, then `RPC_PLUGIN_PATH`, then the user's data folder.
    pub fn new(named: &[PathBuf]) -> Result<Self, InputError> {
        if let Some(absent) = named.iter().find(|folder| !folder.is_dir()) {
            return Err(InputError::new("no such folder", "Pass --plugin-dir a folder of .wasm files.").in_file(absent));
        }
        let variable = env::var_os("RPC_PLUGIN_PATH").unwrap_or_default();
        // What is set once, in a profile, must not load code from wherever the user happens to be.
        let (absolute, relative): (Vec<_>, Vec<_>) = env::split_paths(&variable).partition(|path| path.is_absolute());
        let ignore = |folder: &PathBuf| {
            InputError::new("it is relative, and so is ignored in RPC_PLUGIN_PATH", "Give its whole path.")
                .in_file(folder)
        };
        let ignored = relative.iter().filter(|folder| !folder.as_os_str().is_empty()).map(ignore).collect();
        let mut folders: Vec<_> = named.iter().cloned().chain(absolute).chain(crate::plugin_folder()).collect();
        let mut seen = HashSet::new();
        folders.retain(|folder| folder.canonicalize().is_ok_and(|real| seen.insert(real)));
        Ok(Self { folders, ignored })
    }
}

#[derive(Debug, Default)]
pub struct Catalog {
    /// In order of precedence.
    active: Vec<Arc<Plugin>>,
    /// Plugins whose kind and name an active one has.
    pub shadowed: Vec<Plugin>,
    /// Files that are no plugins, and folders that were not read. They stop no command.
    pub rejected: Vec<InputError>,
}

impl Catalog {
    /// A plugin for another API comes after all that work, so it hides none of them.
    pub fn discover(search_path: &SearchPath, built_in: &'static [BuiltIn]) -> Self {
        let mut catalog = Self { rejected: search_path.ignored.clone(), ..Self::default() };
        let files = search_path.folders.iter().flat_map(|folder| components_in(folder)).map(Origin::File);
        let origins = files.chain(built_in.iter().map(Origin::BuiltIn));
        let mut plugins: Vec<_> = origins
            .filter_map(|origin| Plugin::read(origin).map_err(|error| catalog.rejected.push(error)).ok())
            .collect();
        warn_of_those_passed_over(&plugins);
        plugins.sort_by_key(|plugin| plugin.manifest.check_api().is_err());
        for plugin in plugins {
            if catalog.find(plugin.manifest.kind, &plugin.manifest.name).is_some() {
                catalog.shadowed.push(plugin);
            } else {
                catalog.active.push(Arc::new(plugin));
            }
        }
        catalog
    }

    /// The active plugins of every kind that have a name. There is at least one.
    pub fn named(&self, name: &str) -> Result<Vec<&Arc<Plugin>>, InputError> {
        let named: Vec<_> = Kind::ALL.into_iter().filter_map(|kind| self.find(kind, name)).collect();
        if named.is_empty() {
            let known = self.active.iter().map(|plugin| plugin.manifest.name.as_str());
            return Err(self.misspelt("plugin", name, known.collect()));
        }
        Ok(named)
    }

    /// The plugins that an active one hides.
    pub fn hidden_by<'a>(&'a self, plugin: &'a Plugin) -> impl Iterator<Item = &'a Plugin> {
        let Manifest { kind, name, .. } = &plugin.manifest;
        self.shadowed.iter().filter(move |other| other.manifest.kind == *kind && other.manifest.name == *name)
    }

    /// Adds a plugin ahead of all others.
    pub(crate) fn put_first(&mut self, plugin: Plugin) {
        let (kind, name) = (plugin.manifest.kind, &plugin.manifest.name);
        let hidden = self.active.extract_if(.., |known| known.manifest.kind == kind && known.manifest.name == *name);
        self.shadowed.extend(hidden.filter_map(Arc::into_inner));
        self.active.insert(0, Arc::new(plugin));
    }

    pub fn of_kind(&self, kind: Kind) -> impl Iterator<Item = &Arc<Plugin>> + Clone {
        self.active.iter().filter(move |plugin| plugin.manifest.kind == kind)
    }

    pub fn find(&self, kind: Kind, name: &str) -> Option<&Arc<Plugin>> {
        self.of_kind(kind).find(|plugin| plugin.manifest.name == name)
    }

    /// A plugin that the command cannot do without. `role` is what the user calls it, such as "output format".
    pub fn require(&self, kind: Kind, name: &str, role: &str) -> Result<&Arc<Plugin>, InputError> {
        let known = self.of_kind(kind).map(|plugin| plugin.manifest.name.as_str());
        let plugin = self.find(kind, name).ok_or_else(|| self.misspelt(role, name, known.collect()))?;
        plugin.check_api().map(|()| plugin)
    }

    pub fn architectures(&self) -> Vec<&str> {
        let mut known: Vec<_> =
            self.of_kind(Kind::Pack).flat_map(|pack| &pack.manifest.architectures).map(String::as_str).collect();
        known.sort_unstable();
        known.dedup();
        known
    }

    pub fn pack_for(&self, arch: &str) -> Result<&Arc<Plugin>, InputError> {
        // A similar name is another GPU, so none is suggested.
        let unknown = || self.unknown("architecture", arch, self.architectures());
        let serving = |name: &str| self.of_kind(Kind::Pack).find(|pack| pack.manifest.serves(name));
        let pack = serving(arch).or_else(|| serving(rpc_model::base_architecture(arch))).ok_or_else(unknown)?;
        pack.check_api().map(|()| pack)
    }

    fn misspelt(&self, role: &str, name: &str, known: Vec<&str>) -> InputError {
        let guess = closest(name, known.iter().copied()).map(|guess| format!("Did you mean `{guess}`? "));
        let error = self.unknown(role, name, known);
        InputError { remedy: guess.unwrap_or_default() + &error.remedy, ..error }
    }

    fn unknown(&self, role: &str, name: &str, mut known: Vec<&str>) -> InputError {
        known.sort_unstable();
        let mut remedy = format!("The known ones are {}.", listed(known, 60));
        if !self.rejected.is_empty() {
            remedy += " Some plugin files could not be read: see `rpc plugins list`.";
        }
        InputError::new(format!("unknown {role} `{}`", printable(name)), remedy)
    }
}

/// Whoever installed a plugin to replace another must learn that it no longer does.
fn warn_of_those_passed_over(plugins: &[Plugin]) {
    for (position, plugin) in plugins.iter().enumerate() {
        let Err(error) = plugin.check_api() else { continue };
        let stands_in = |later: &&Plugin| later.manifest.competes_with(&plugin.manifest) && later.check_api().is_ok();
        if let Some(Plugin { manifest, origin }) = plugins[position..].iter().find(stands_in) {
            tracing::warn!("{error} Until then, {} {} ({origin}) is used.", manifest.name, manifest.version);
        }
    }
}

pub(crate) fn components_in(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut files: Vec<_> =
        entries.filter(|path| path.extension().is_some_and(|extension| extension == "wasm")).collect();
    files.sort();
    files
}
