//! Puts a plugin in a folder, whole and only if it works, and takes it out again.

use std::fs;
use std::io::{self, Cursor};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rpc_metrics::Definitions;
use rpc_model::pack::Pack;
use rpc_model::{InputError, listed, printable};
use rpc_os::{Draft, is_same_file};
use rpc_pack::MANIFEST_SECTION;
use wasm_encoder::{ComponentSection, CustomSection};

use crate::catalog::{LARGEST_COMPONENT, components_in, read_file};
use crate::{Host, Kind, Manifest, Origin, Plugin, manifest, sections};

/// A folder of installed plugins.
pub struct PluginFolder(PathBuf);

pub struct Installed {
    pub plugin: Plugin,
    /// The plugin of the same kind and name whose file it took.
    pub replaced: Option<Manifest>,
}

/// A file as a compiler left it, as a component whose first manifest is `yaml`.
fn package(mut bytes: Vec<u8>, yaml: Option<&[u8]>) -> Result<Vec<u8>, InputError> {
    if sections::is_module(&bytes) {
        let encoder = wit_component::ComponentEncoder::default().validate(true).module(&bytes);
        bytes = encoder.and_then(|mut encoder| encoder.encode()).map_err(|error| {
            let remedy = "Build it for wasm32-unknown-unknown or wasm32-wasip2.";
            InputError::new(format!("this module cannot be made a component: {error:#}"), remedy)
        })?;
    }
    if let Some(yaml) = yaml.filter(|_| sections::is_component(&bytes)) {
        let mut section = Vec::new();
        CustomSection { name: MANIFEST_SECTION.into(), data: yaml.into() }.append_to_component(&mut section);
        bytes.splice(sections::HEADER_BYTES..sections::HEADER_BYTES, section);
    }
    Ok(bytes)
}

/// All that can be known of a plugin without a workload.
fn check(host: &Host, plugin: &Arc<Plugin>) -> Result<(), InputError> {
    let refuse = |cause| InputError::new(cause, "Nothing was installed.");
    host.sandbox.check_world(plugin).map_err(refuse)?;
    if plugin.manifest.kind == Kind::Pack {
        let pack = Pack { name: plugin.manifest.name.clone(), ..host.sandbox.describe(plugin).map_err(refuse)? };
        let pack = rpc_pack::flatten(host.line_of_descent(pack)?)?;
        // A base may leave it to its children to define what its formulas name.
        if !plugin.manifest.architectures.is_empty() {
            Definitions::new(pack)?;
        }
    }
    Ok(())
}

impl PluginFolder {
    /// The named folder, or the user's own.
    pub fn new(named: Option<PathBuf>) -> Result<Self, InputError> {
        let unknown = || InputError::new("the folder for plugins is unknown", "Set HOME or XDG_DATA_HOME.");
        named.or_else(crate::plugin_folder).map(Self).ok_or_else(unknown)
    }

    fn plugins(&self) -> impl Iterator<Item = (PathBuf, Option<Manifest>)> {
        let manifest = |path: &PathBuf| Some(Plugin::read(Origin::File(path.clone())).ok()?.manifest);
        components_in(&self.0).into_iter().map(move |path| (path.clone(), manifest(&path)))
    }

    fn unwritable(&self, error: io::Error) -> InputError {
        InputError::new(format!("cannot be written: {error}"), "Make it writable, or pass --folder DIR.")
            .in_file(&self.0)
    }

    /// An earlier version's file, whatever it is called, so that it cannot hide the new one.
    fn place_for(&self, new: &Manifest) -> Result<(PathBuf, Option<Manifest>), InputError> {
        let is_earlier = |old: &Manifest| old.kind == new.kind && old.name == new.name;
        if let Some(earlier) = self.plugins().find(|(_, old)| old.as_ref().is_some_and(is_earlier)) {
            return Ok(earlier);
        }
        let path = self.0.join(format!("{}-{}.wasm", new.kind, new.name));
        match Plugin::read(Origin::File(path.clone())) {
            Ok(Plugin { manifest, .. }) => {
                Err(InputError::new(format!("it holds the {} {}", manifest.kind, manifest.name), "Rename it.")
                    .in_file(path))
            }
            Err(_) => Ok((path, None)),
        }
    }

    /// `file` is a component, or a module that `wit-bindgen` has described. `manifest_file` takes its manifest's place.
    pub fn install(&self, host: &Host, file: &Path, manifest_file: Option<&Path>) -> Result<Installed, InputError> {
        let read = |path| read_file(path, manifest::LARGEST as u64).map(|bytes| rpc_text::decode_file(path, &bytes));
        let given = manifest_file.map(read).transpose()?.map(String::into_bytes);
        let blame = |error: InputError| error.in_file(file);
        let component = package(read_file(file, LARGEST_COMPONENT)?, given.as_deref()).map_err(blame)?;
        let yaml = manifest::section_of(Cursor::new(&component), component.len() as u64).map_err(blame)?;
        let manifest = Manifest::parse(&yaml).and_then(|manifest| manifest.check_api().map(|()| manifest));
        let manifest = manifest.map_err(|error| error.in_file(manifest_file.unwrap_or(file)))?;
        manifest::unknown_fields(&yaml).iter().for_each(|sentence| tracing::warn!("{sentence}"));
        let (path, replaced) = self.place_for(&manifest)?;
        let is_input = [file].into_iter().chain(manifest_file).any(|input| is_same_file(input, &path));
        if is_input && !fs::read(&path).is_ok_and(|bytes| bytes == component) {
            let remedy = "Move it out of the folder of plugins, and install it from there.";
            return Err(InputError::new("the installed plugin would replace this input", remedy).in_file(path));
        }

        let staged = fs::create_dir_all(&self.0).and_then(|()| Draft::with_bytes(&path, &component, 0o644));
        let staged = staged.map_err(|error| self.unwritable(error))?;
        let candidate = Plugin { manifest: manifest.clone(), origin: Origin::File(staged.path()) };
        check(host, &Arc::new(candidate)).map_err(blame)?;
        staged.publish().map_err(|error| self.unwritable(error))?;
        Ok(Installed { plugin: Plugin { manifest, origin: Origin::File(path) }, replaced })
    }

    /// Removes the files that hold a plugin, and returns them. A file that is no plugin goes by its own name.
    pub fn remove(&self, name: &str, kind: Option<Kind>) -> Result<Vec<PathBuf>, InputError> {
        let is_meant = |(path, manifest): &(PathBuf, Option<Manifest>)| {
            path.file_name().is_some_and(|file| file == name)
                || manifest.as_ref().is_some_and(|it| it.name == name && kind.is_none_or(|kind| kind == it.kind))
        };
        let (paths, manifests): (Vec<_>, Vec<_>) = self.plugins().filter(is_meant).unzip();
        let mut kinds: Vec<_> = manifests.iter().flatten().map(|manifest| manifest.kind).collect();
        kinds.sort_unstable();
        kinds.dedup();
        if kinds.len() > 1 {
            let cause = format!("plugins of several kinds are called {name}: {}", listed(kinds, 3));
            return Err(InputError::new(cause, "Pass --kind.").in_file(&self.0));
        }
        if paths.is_empty() {
            let name_of = |(path, manifest): (PathBuf, Option<Manifest>)| {
                manifest.map_or_else(|| path.file_name().unwrap_or_default().display().to_string(), |it| it.name)
            };
            let cause = format!(
                "no {} `{}` is installed here",
                kind.map_or("plugin".into(), |it| it.to_string()),
                printable(name)
            );
            let remedy = format!("Installed: {}.", listed(self.plugins().map(name_of), 30));
            return Err(InputError::new(cause, remedy).in_file(&self.0));
        }
        paths.iter().try_for_each(fs::remove_file).map_err(|error| self.unwritable(error))?;
        Ok(paths)
    }
}
