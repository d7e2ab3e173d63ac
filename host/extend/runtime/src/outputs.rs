//! The output registry: from `--output-format` and `--output-name` to writers and their targets.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rpc_model::InputError;

use crate::manifest::ScopeKind;
use crate::sandbox::sinks::{Output, Target};
use crate::{Catalog, Destination, Host, Kind, Manifest, Origin, Plugin, Session, options};

const LARGE_OUTPUT_BYTES: u64 = 20_000_000;

#[derive(Debug, Clone, PartialEq)]
pub enum OutputName {
    Stdout,
    /// Each writer adds its extension, unless it is there already.
    Path(PathBuf),
}

/// The chosen writers, each with a target that was checked before any work started.
pub struct OutputRegistry {
    outputs: Vec<(Arc<Plugin>, Target)>,
}

impl OutputRegistry {
    /// `check` refuses the paths that the command must not replace.
    pub fn new(
        catalog: &Catalog,
        formats: &[String],
        name: &OutputName,
        check: impl Fn(&Path) -> Result<(), InputError>,
    ) -> Result<Self, InputError> {
        let mut outputs: Vec<(Arc<Plugin>, Target)> = Vec::new();
        for format in formats {
            let writer = catalog.require(Kind::Writer, format, "output format")?;
            let target = target_of(writer, name)?;
            target.path().map_or(Ok(()), &check).and_then(|()| target.check())?;
            match outputs.iter().find(|(_, taken)| taken.is_same_as(&target)) {
                Some((other, _)) if Arc::ptr_eq(other, writer) => {}
                Some((other, _)) => {
                    let place = target.path().map_or("standard output".into(), Path::to_string_lossy);
                    let cause = format!("{} and {format} would both write to {place}", other.manifest.name);
                    return Err(InputError::new(cause, "Choose one format, or another --output-name."));
                }
                None => outputs.push((writer.clone(), target)),
            }
        }
        Ok(Self { outputs })
    }

    /// The files and folders that will be written.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.outputs.iter().filter_map(|(_, target)| target.path())
    }

    /// Has another core load the writers, while this one reads the workloads. With `analyses`, it first loads those
    /// that run unasked on any workload.
    pub fn load_plugins_early(&self, host: &Arc<Host>, analyses: bool) {
        let is_usual = |plugin: &&Arc<Plugin>| {
            let Manifest { default, input, scopes, .. } = &plugin.manifest;
            analyses && *default && input.is_none() && scopes.contains(&ScopeKind::Workload)
        };
        let usual = host.catalog.of_kind(Kind::Analysis).filter(is_usual);
        let plugins: Vec<_> = usual.chain(self.outputs.iter().map(|(writer, _)| writer)).cloned().collect();
        let host = host.clone();
        rayon::spawn(move || plugins.iter().for_each(|plugin| host.sandbox.load_early(plugin)));
    }

    /// Runs every writer. One that fails leaves no output, and is among the session's failures.
    pub fn write(&self, session: &Arc<Session>) {
        for (writer, target) in &self.outputs {
            let sandbox = &session.host.sandbox;
            let output = Output::stage(target.clone(), sandbox.allowance(session));
            let written = output.and_then(|output| sandbox.write(writer, session, output));
            let Ok(bytes) = written.map_err(|cause| session.fail(writer, cause)) else { continue };
            if let Some(path) = target.path() {
                tracing::info!("wrote {}", path.display());
            }
            if bytes > LARGE_OUTPUT_BYTES && options::has_compact_form(&writer.manifest) && !session.is_compact() {
                tracing::info!(
                    "note: the {} output has {} MB. With --compact it leaves out what was not collected, and does not \
                     repeat long names.",
                    writer.manifest.name,
                    bytes / 1_000_000
                );
            }
        }
    }
}

fn target_of(writer: &Plugin, name: &OutputName) -> Result<Target, InputError> {
    let output = &writer.manifest.output;
    let stem = match (output.to, name) {
        (Destination::Stdout, _) | (Destination::File, OutputName::Stdout) => return Ok(Target::Stdout),
        (Destination::Folder, OutputName::Stdout) => {
            let cause = format!("{} writes a folder, which cannot go to standard output", writer.manifest.name);
            return Err(InputError::new(cause, "Pass --output-name NAME."));
        }
        (_, OutputName::Path(stem)) => stem,
    };
    let mut path = stem.components().as_path().as_os_str().to_owned();
    if let Some(ending) = output.extension.as_ref().map(|extension| format!(".{extension}"))
        && !path.as_encoded_bytes().ends_with(ending.as_bytes())
    {
        path.push(ending);
    }
    let (path, is_of_built_in) = (path.into(), matches!(writer.origin, Origin::BuiltIn(_)));
    Ok(if output.to == Destination::Folder { Target::Folder { path, is_of_built_in } } else { Target::File(path) })
}
