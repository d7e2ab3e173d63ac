//! Works out which format a path holds.

use std::path::{Path, PathBuf};

use rpc_model::{InputError, Workload, listed};

use crate::{Source, saved_code, unanalysed_files};

/// A format's reader. A file in `formats/` registers one with `inventory::submit!`.
pub struct Importer {
    /// What it reads, for the message that lists the known formats.
    pub name: &'static str,
    pub scope: Scope,
    /// Looks at names and first bytes only.
    pub recognizes: fn(&Source) -> bool,
    pub read: fn(&Source) -> Result<Workload, InputError>,
}

inventory::collect!(Importer);

/// Reads several workload folders as one workload, if they are the ranks of one job.
pub struct JobImporter(pub fn(&Path, &[&Source]) -> Result<Option<Workload>, InputError>);

inventory::collect!(JobImporter);

/// How sure an importer's recognition is. Where several recognize a path, the first of these wins.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scope {
    /// A file or folder that bears the format's own mark.
    Marked,
    /// A folder that is known by the names of its files.
    Folder,
    /// Loose files at any depth, whose reader also takes in the other loose files.
    AmongLooseFiles,
    /// Loose files at any depth. Tried only where no folder below is a workload.
    LooseFiles,
    /// Compiled code, which may lie beside any recording.
    Build,
}

/// Reads the workload, trace or archive at `path`, or the only one in the folders below it.
pub fn open(path: &Path) -> Result<Workload, InputError> {
    open_in(path, Container::Folder)
}

/// What the user passed. A refusal speaks of that, though an archive is read from the folder that it was unpacked into.
#[derive(Clone, Copy)]
pub(crate) enum Container {
    Folder,
    Archive,
}

pub(crate) fn open_in(path: &Path, container: Container) -> Result<Workload, InputError> {
    let source = Source::new(path)?;
    let with_code = |mut workload: Workload, source: &Source| {
        saved_code::add_to(&mut workload, source);
        workload
    };
    let read = |importer: &Importer, source: &Source| match (importer.read)(source) {
        Ok(workload) if workload.is_build() && workload.compiled.is_empty() => {
            let cause = "it is a saved result of compiled code, which cannot be read back";
            Err(InputError::new(cause, "Pass the build itself.").in_file(&source.path))
        }
        Ok(workload) => Ok(with_code(workload, source)),
        Err(error) => Err(error.in_file(&source.path)),
    };
    if let Some(importer) = importer_of(&source, Scope::Folder) {
        return read(importer, &source);
    }
    let mut found = Vec::new();
    source.descend(|folder| match importer_of(folder, Scope::Folder) {
        Some(importer) => {
            found.push((importer, folder.clone()));
            false
        }
        None => true,
    })?;
    match found.as_slice() {
        [] => read(importer_of(&source, Scope::Build).ok_or_else(|| unrecognized(&source, container))?, &source),
        [(importer, folder)] => read(importer, folder),
        several => {
            let folders: Vec<_> = several.iter().map(|(_, folder)| folder).collect();
            for JobImporter(read_job) in inventory::iter::<JobImporter>() {
                if let Some(job) = read_job(path, &folders)? {
                    return Ok(with_code(job, &source));
                }
            }
            let paths = listed(several.iter().map(|(_, folder)| folder.path.display()), 10);
            let cause = format!("it holds {} workloads: {paths}", several.len());
            let remedy = match container {
                Container::Folder => "Pass one of them.",
                Container::Archive => "Unpack it, and pass one of them.",
            };
            Err(InputError::new(cause, remedy).in_file(path))
        }
    }
}

fn importers() -> Vec<&'static Importer> {
    let mut all: Vec<_> = inventory::iter::<Importer>().collect();
    all.sort_by_key(|importer| (importer.scope, importer.name));
    all
}

pub(crate) fn importer_of(source: &Source, loosest: Scope) -> Option<&'static Importer> {
    importers().into_iter().find(|importer| importer.scope <= loosest && (importer.recognizes)(source))
}

fn unrecognized(source: &Source, container: Container) -> InputError {
    let cause = match container {
        Container::Archive => "this archive holds no workload or trace",
        Container::Folder if source.is_folder => "this folder holds no workload or trace",
        Container::Folder if source.head.is_empty() => "the file is empty",
        Container::Folder => "this is not a workload or trace in a known format",
    };
    let known: Vec<_> = importers().iter().map(|importer| importer.name).collect();
    let error = InputError::new(cause, format!("Pass one of these: {}.", known.join("; "))).in_file(&source.path);
    let files = source.files.iter().chain([&source.path]).map(PathBuf::as_path);
    unanalysed_files::in_refusal(error, unanalysed_files::among(files).as_ref())
}
