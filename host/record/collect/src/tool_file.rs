//! Writes the embedded native tool to a private folder from which it may be executed.

use std::fs::{self, DirBuilder, File, Permissions};
use std::io::{self, Read, Write};
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use flate2::bufread::DeflateDecoder;
use rpc_model::InputError;
use sha2::{Digest, Sha256};

use crate::Places;
use crate::system_calls::{may_map_executable, user_id};

/// Deflated, which makes `rpc` almost 2 MB smaller.
static PACKED_TOOL: &[u8] = include_bytes!(env!("RPC_NATIVE_TOOL"));

/// The tool's path: under the folder that the user chose, else in the cache, else in `TMPDIR`.
pub(crate) fn install_tool(places: &Places) -> Result<PathBuf, InputError> {
    let own = format!("rpc-{}", user_id());
    let folders: Vec<PathBuf> = match &places.tool_folder {
        Some(chosen) => vec![chosen.join(own)],
        None => places.cache.iter().map(|cache| cache.join("tool")).chain([std::env::temp_dir().join(own)]).collect(),
    };
    let mut tool = Vec::new();
    DeflateDecoder::new(PACKED_TOOL).read_to_end(&mut tool).expect("the build script deflated it");
    install_in_first(&folders, &tool)
}

fn install_in_first(folders: &[PathBuf], library: &[u8]) -> Result<PathBuf, InputError> {
    let mut refusals = Vec::new();
    for folder in folders {
        match install(folder, library) {
            Ok(path) => return Ok(path),
            Err(error) => refusals.push(format!("{}: {error}", folder.display())),
        }
    }
    Err(InputError::new(
        format!("no folder can hold the library that rpc loads into the application ({})", refusals.join("; ")),
        "Pass --tool-dir with a folder that you can write to and execute from.",
    ))
}

fn install(folder: &Path, library: &[u8]) -> io::Result<PathBuf> {
    let folder = std::path::absolute(folder)?;
    if folder.as_os_str().as_encoded_bytes().contains(&b':') {
        return Err(io::Error::other("the SDK cannot load a path with a colon"));
    }
    DirBuilder::new().recursive(true).mode(0o700).create(&folder)?;
    let owned = fs::symlink_metadata(&folder)?;
    if !owned.is_dir() || owned.uid() != user_id() || owned.mode() & 0o022 != 0 {
        return Err(io::Error::other("others could write to it"));
    }
    let path = folder.join(format!("librpc-tool-{}.so", short_hash(library)));
    write_shared(&path, library)?;
    if !may_map_executable(&File::open(&path)?) {
        return Err(io::Error::other("its file system does not allow execution"));
    }
    Ok(path)
}

pub(crate) fn short_hash(bytes: &[u8]) -> String {
    Sha256::digest(bytes)[..10].iter().map(|byte| format!("{byte:02x}")).collect()
}

/// Many ranks may do this at once: each writes a file of its own, and renames it to the name that all agree on.
pub(crate) fn write_shared(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let is_whole = || fs::read(path).is_ok_and(|found| found == bytes);
    if !is_whole() {
        let folder = path.parent().unwrap_or(path);
        let mut draft = tempfile::Builder::new().permissions(Permissions::from_mode(0o700)).tempfile_in(folder)?;
        draft.write_all(bytes)?;
        // On NFS, replacing a file kills the processes of other nodes that have mapped it.
        if let Err(taken) = draft.persist_noclobber(path)
            && !is_whole()
        {
            taken.file.persist(path)?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn many_at_once_get_one_whole_file_and_a_damaged_one_is_replaced() {
        let parent = tempfile::tempdir().unwrap();
        let (folder, library) = (parent.path().join("tool"), vec![7; 1 << 16]);
        std::thread::scope(|scope| {
            for _ in 0..16 {
                scope.spawn(|| assert_eq!(fs::read(install(&folder, &library).unwrap()).unwrap(), library));
            }
        });
        assert_eq!(folder.read_dir().unwrap().count(), 1);
        fs::write(install(&folder, &library).unwrap(), "damaged").unwrap();
        assert_eq!(fs::read(install(&folder, &library).unwrap()).unwrap(), library);
    }

    #[test]
    fn folders_that_are_shared_or_cannot_be_made_are_passed_over() {
        let parent = tempfile::tempdir().unwrap();
        let folders = ["shared", "file/below", "a:b", "good"].map(|name| parent.path().join(name));
        fs::create_dir(&folders[0]).unwrap();
        fs::set_permissions(&folders[0], Permissions::from_mode(0o777)).unwrap();
        fs::write(parent.path().join("file"), "").unwrap();
        assert!(install_in_first(&folders, b"x").unwrap().starts_with(&folders[3]));
        assert!(install_in_first(&folders[..3], b"x").unwrap_err().remedy.contains("--tool-dir"));
    }
}
