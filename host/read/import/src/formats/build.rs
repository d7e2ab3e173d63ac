//! Compiled code, which `rpc-code` reads: as a workload of its own, or as the code that another workload ran.

use std::path::{Path, PathBuf};

use rpc_code::{Build, Provenance};
use rpc_model::{InputError, Workload};

use crate::files::names::lower_name;
use crate::registry::importer_of;
use crate::{Importer, Scope, Source};

const NAME: &str = "a code object, a HIP program or library, or Triton's cache";
const ENDINGS: [&str; 2] = [".hsaco", ".co"];

inventory::submit! {
    Importer { name: NAME, scope: Scope::Build, recognizes, read: |source| Ok(read(source, None)?.into_workload()) }
}

fn recognizes(source: &Source) -> bool {
    rpc_code::is_compiled(&source.head) || source.is_folder && code_objects_in(source).is_ok_and(|it| !it.is_empty())
}

fn code_objects_in(folder: &Source) -> Result<Vec<PathBuf>, InputError> {
    let mut found = Vec::new();
    let mut take_from = |folder: &Source| {
        let is_code = |file: &&PathBuf| ENDINGS.iter().any(|ending| lower_name(file).ends_with(ending));
        found.extend(folder.files.iter().filter(is_code).cloned());
        true
    };
    take_from(folder);
    folder.descend(take_from)?;
    Ok(found)
}

fn read(source: &Source, architecture: Option<&str>) -> Result<Build, InputError> {
    let files = if source.is_folder { code_objects_in(source)? } else { vec![source.path.clone()] };
    if files.is_empty() {
        let cause = format!("this folder holds no code object ({})", ENDINGS.join(" or "));
        return Err(InputError::new(cause, format!("Pass {NAME}.")).in_file(&source.path));
    }
    Build::read(&source.path, &files, architecture)
}

/// Whether `path` itself holds compiled code and no recording.
pub fn is_build(path: &Path) -> bool {
    Source::new(path).is_ok_and(|it| importer_of(&it, Scope::Build).is_some_and(|it| it.scope == Scope::Build))
}

/// The code at `path` for one architecture, as a workload.
pub fn open_build(path: &Path, architecture: &str) -> Result<Workload, InputError> {
    Ok(read(&Source::new(path)?, Some(architecture))?.into_workload())
}

/// Gives a workload's kernels their code from the build at `path`.
pub fn add_code(workload: &mut Workload, path: &Path, architecture: Option<&str>) -> Result<(), InputError> {
    read(&Source::new(path)?, architecture)?.join_to(workload, Provenance::Named);
    Ok(())
}
