//! Loads packs, from components or straight from YAML, and puts an architecture's together.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rpc_metrics::Definitions;
use rpc_model::pack::Pack;
use rpc_model::{InputError, PackFaults};
use rpc_pack::{Layer, PackSource, SourceFile};
use sha2::{Digest, Sha256};

use crate::calls::PluginVersion;
use crate::{Host, Kind, Manifest, Origin, Plugin};

#[derive(Default)]
pub(crate) struct Packs {
    /// Those of `--pack`, in its order.
    yaml: Vec<(PathBuf, PackSource)>,
    /// Those that the command has used so far.
    used: Mutex<Vec<Arc<LoadedPack>>>,
}

impl Packs {
    fn used(&self) -> MutexGuard<'_, Vec<Arc<LoadedPack>>> {
        self.used.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub struct LoadedPack {
    pub pack: Pack,
    pub origin: Origin,
    version: String,
    is_addition: bool,
    files: Vec<SourceFile>,
}

impl LoadedPack {
    fn of_yaml(path: &Path, source: &PackSource) -> Arc<Self> {
        Arc::new(Self {
            pack: source.pack.clone(),
            origin: Origin::Yaml(path.to_owned()),
            version: version_of_yaml(source),
            is_addition: source.adds_to.is_some(),
            files: source.files.clone(),
        })
    }

    fn layer(&self) -> Layer<'_> {
        Layer { pack: &self.pack, is_addition: self.is_addition, files: &self.files }
    }
}

/// The packs that make up the definitions of some architectures.
pub struct PackLine {
    pub architectures: Vec<String>,
    packs: Vec<Arc<LoadedPack>>,
}

impl PackLine {
    /// The oldest first.
    pub fn layers(&self) -> Vec<Layer<'_>> {
        self.packs.iter().map(|pack| pack.layer()).collect()
    }
}

/// YAML changes while its version does not, so a digest of its text goes with that.
fn version_of_yaml(source: &PackSource) -> String {
    let texts = source.files.iter().map(|file| &file.text).chain(source.pack.kernel_sources.iter().map(|it| &it.text));
    let digest = texts.fold(Sha256::new(), Digest::chain_update).finalize();
    let separator = if source.version.build.is_empty() { '+' } else { '.' };
    format!("{}{separator}yaml.{digest:.8x}", source.version)
}

/// Refuses two additions that define one name, since both tables would show the later one's value.
fn check_apart<'a>(additions: impl Iterator<Item = &'a (PathBuf, PackSource)>) -> Result<(), InputError> {
    let mut owners = std::collections::HashMap::new();
    for (path, PackSource { pack, .. }) in additions {
        for name in pack.metrics.iter().map(|it| &it.name).chain(pack.lets.iter().map(|it| &it.name)) {
            if let Some(other) = owners.insert(name, path).filter(|other| *other != path) {
                let cause = format!("it defines {name}, and so does {}", other.display());
                return Err(InputError::new(cause, "Rename one of them.").in_file(path));
            }
        }
    }
    Ok(())
}

impl Host {
    /// Reads the packs of `--pack`. They come before all components, and the earlier before the later.
    pub fn with_yaml_packs(mut self, paths: &[PathBuf]) -> Result<Self, InputError> {
        for path in paths.iter().rev() {
            let source = rpc_pack::parse_folder(path, path)?;
            if source.adds_to.is_none() {
                let manifest = Manifest::parse(rpc_pack::manifest(&source).as_bytes());
                let manifest = manifest.map_err(|error| error.in_file(path))?;
                self.catalog.put_first(Plugin { manifest, origin: Origin::Yaml(path.clone()) });
            }
            self.packs.yaml.retain(|(known, _)| known != path);
            self.packs.yaml.insert(0, (path.clone(), source));
        }
        for (path, source) in &self.packs.yaml {
            if let Some(target) = &source.adds_to {
                self.catalog.require(Kind::Pack, target, "pack").map_err(|error| error.in_file(path).at("adds_to"))?;
            }
        }
        Ok(self)
    }

    /// The checked definitions of an architecture.
    pub fn definitions(&self, arch: &str) -> Result<Definitions, InputError> {
        let packs = self.layers(arch)?;
        let layers: Vec<_> = packs.iter().map(|pack| pack.layer()).collect();
        let mut faults = PackFaults::default();
        let pack = rpc_pack::assemble(&layers, &mut faults);
        let origin = &self.catalog.pack_for(arch)?.origin;
        let refusal =
            |faults: PackFaults| origin.blame(rpc_pack::locate_in_layers(faults.first(), &layers).into_error());
        faults.or(pack).and_then(Definitions::checked).map_err(refusal)
    }

    /// Gives the classes of instructions and of kernels of the pack `common` to definitions that have none.
    pub fn with_common_classes(&self, definitions: Definitions, common: &str) -> Result<Definitions, InputError> {
        let own = definitions.pack();
        if !own.instructions.is_empty() && !own.kernel_names.is_empty() {
            return Ok(definitions);
        }
        let mut packs = vec![self.load(self.catalog.require(Kind::Pack, common, "pack")?)?];
        let adds_classes = |(_, PackSource { adds_to, pack, .. }): &&(PathBuf, PackSource)| {
            adds_to.as_deref() == Some(common) && !(pack.instructions.is_empty() && pack.kernel_names.is_empty())
        };
        packs.extend(self.packs.yaml.iter().filter(adds_classes).map(|(path, source)| self.load_yaml(path, source)));
        let only_classes = |LoadedPack { pack, .. }: &LoadedPack| Pack {
            instructions: pack.instructions.clone(),
            kernel_names: pack.kernel_names.clone(),
            ..Pack::default()
        };
        Ok(definitions.with_classes_of(rpc_pack::flatten(packs.iter().map(|pack| only_classes(pack)))?))
    }

    /// The lines that the pack at `path` would have a part in: its own or, for a base or an addition, those of others.
    pub fn lines_through(&self, source: &PackSource, path: &Path) -> Result<Vec<PackLine>, InputError> {
        let own = LoadedPack::of_yaml(path, source);
        let (junction, up_to_it) = match &source.adds_to {
            Some(target) => {
                let target = self.load(self.catalog.require(Kind::Pack, target, "pack")?)?;
                (target.pack.name.clone(), [self.ancestors(&target.pack)?, vec![target]].concat())
            }
            None => (source.pack.name.clone(), [self.ancestors(&source.pack)?, vec![own.clone()]].concat()),
        };
        let addition = source.adds_to.as_ref().map(|_| own);
        let mut lines: Vec<PackLine> = Vec::new();
        for arch in if source.architectures.is_empty() { self.catalog.architectures() } else { Vec::new() } {
            // A pack that does not load is no fault of this one.
            let Ok(known) = self.layers(arch) else { continue };
            let Some(at) = known.iter().position(|it| it.pack.name == junction && !it.is_addition) else { continue };
            let later = known[at + 1..].iter().filter(|it| !it.is_addition);
            let packs: Vec<_> = up_to_it.iter().chain(later).chain(&addition).cloned().collect();
            match lines.iter_mut().find(|line| line.packs.iter().map(Arc::as_ptr).eq(packs.iter().map(Arc::as_ptr))) {
                Some(line) => line.architectures.push(arch.to_owned()),
                None => lines.push(PackLine { architectures: vec![arch.to_owned()], packs }),
            }
        }
        if lines.is_empty() {
            let packs = up_to_it.into_iter().chain(addition).collect();
            lines.push(PackLine { architectures: source.architectures.clone(), packs });
        }
        Ok(lines)
    }

    /// The packs of an architecture that have a say in its benchmarks, and are not built in.
    pub fn foreign_kernel_packs(&self, arch: &str) -> Result<Vec<Arc<LoadedPack>>, InputError> {
        let mut layers = self.layers(arch)?;
        layers.retain(|layer| !layer.pack.benchmarks.is_empty() || !layer.pack.kernel_sources.is_empty());
        layers.retain(|layer| !matches!(layer.origin, Origin::BuiltIn(_)));
        Ok(layers)
    }

    /// A pack's ancestors, the oldest first, and then the pack.
    pub fn line_of_descent(&self, pack: Pack) -> Result<Vec<Pack>, InputError> {
        Ok(self.ancestors(&pack)?.iter().map(|ancestor| ancestor.pack.clone()).chain([pack]).collect())
    }

    /// The oldest first.
    fn ancestors(&self, pack: &Pack) -> Result<Vec<Arc<LoadedPack>>, InputError> {
        let mut line: Vec<Arc<LoadedPack>> = Vec::new();
        loop {
            let child = line.first().map_or(pack, |oldest| &oldest.pack);
            let Some(parent) = &child.extends else { return Ok(line) };
            let place = format!("pack {}", child.name);
            if pack.name == *parent || line.iter().any(|descendant| descendant.pack.name == *parent) {
                let cause = format!("it extends {parent}, which leads back to it");
                return Err(InputError::new(cause, "Give the pack a name of its own, or change `extends`.").at(place));
            }
            let plugin = self.catalog.require(Kind::Pack, parent, "parent pack").map_err(|error| error.at(place))?;
            line.insert(0, self.load(plugin)?);
        }
    }

    /// An architecture's line of descent, and then the additions to any pack of it.
    fn layers(&self, arch: &str) -> Result<Vec<Arc<LoadedPack>>, InputError> {
        let own = self.load(self.catalog.pack_for(arch)?)?;
        let mut line = self.ancestors(&own.pack).map_err(|error| own.origin.blame(error))?;
        line.push(own);
        let applies = |(_, source): &&(PathBuf, PackSource)| {
            line.iter().any(|layer| source.adds_to.as_ref() == Some(&layer.pack.name))
        };
        check_apart(self.packs.yaml.iter().filter(applies))?;
        let additions = self.packs.yaml.iter().filter(applies).map(|(path, source)| self.load_yaml(path, source));
        Ok(line.iter().cloned().chain(additions).collect())
    }

    fn load_yaml(&self, path: &Path, source: &PackSource) -> Arc<LoadedPack> {
        let origin = Origin::Yaml(path.to_owned());
        let mut used = self.packs.used();
        used.iter().find(|loaded| loaded.origin == origin).cloned().unwrap_or_else(|| {
            let loaded = LoadedPack::of_yaml(path, source);
            used.push(loaded.clone());
            loaded
        })
    }

    fn load(&self, plugin: &Arc<Plugin>) -> Result<Arc<LoadedPack>, InputError> {
        let Plugin { manifest, origin } = &**plugin;
        if let Some((path, source)) = self.packs.yaml.iter().find(|(path, _)| *origin == Origin::Yaml(path.clone())) {
            return Ok(self.load_yaml(path, source));
        }
        let mut used = self.packs.used();
        if let Some(loaded) = used.iter().find(|loaded| loaded.pack.name == manifest.name && !loaded.is_addition) {
            return Ok(loaded.clone());
        }
        let name = manifest.name.clone();
        let failed =
            |cause| origin.blame(InputError::new(format!("pack {name} failed: {cause}"), "Mend or remove it."));
        let pack = Pack { name: name.clone(), ..self.sandbox.describe(plugin).map_err(failed)? };
        let version = manifest.version.to_string();
        let loaded =
            Arc::new(LoadedPack { pack, origin: origin.clone(), version, is_addition: false, files: Vec::new() });
        used.push(loaded.clone());
        Ok(loaded)
    }

    pub(crate) fn pack_versions(&self) -> Vec<PluginVersion> {
        let version = |it: &Arc<LoadedPack>| PluginVersion {
            kind: Kind::Pack.to_string(),
            name: it.pack.name.clone(),
            version: it.version.clone(),
            built_in: matches!(it.origin, Origin::BuiltIn(_)),
        };
        self.packs.used().iter().map(version).collect()
    }

    /// For each pack of `--pack` that has a part in an architecture, a sentence that says so.
    pub fn yaml_notes(&self, arch: &str) -> Result<Vec<String>, InputError> {
        let layers = self.layers(arch)?;
        let from_yaml = layers.iter().filter(|layer| matches!(layer.origin, Origin::Yaml(_)));
        Ok(from_yaml.map(|it| format!("Pack {} {} is read from {}.", it.pack.name, it.version, it.origin)).collect())
    }

    /// The flags that make another command load the same YAML.
    pub fn yaml_flags(&self) -> Vec<String> {
        self.packs.yaml.iter().flat_map(|(path, _)| ["--pack".to_owned(), path.display().to_string()]).collect()
    }

    /// The files that `--pack` read.
    pub fn yaml_files(&self) -> Vec<PathBuf> {
        self.packs.yaml.iter().flat_map(|(path, _)| rpc_pack::files_of(path)).collect()
    }

    /// The paths of `--pack` that had no effect on a command that used packs.
    pub fn idle_yaml_packs(&self) -> Vec<&PathBuf> {
        let used = self.packs.used();
        let is_idle = |path: &&PathBuf| used.iter().all(|loaded| loaded.origin != Origin::Yaml((*path).clone()));
        self.packs.yaml.iter().map(|(path, _)| path).filter(is_idle).filter(|_| !used.is_empty()).collect()
    }
}
