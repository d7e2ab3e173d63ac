//! Where a path leads.

use std::io::{self, ErrorKind};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Whether both exist and are one file or folder, by whatever links.
pub fn is_same_file(a: &Path, b: &Path) -> bool {
    let identity = |path: &Path| path.metadata().ok().map(|found| (found.dev(), found.ino()));
    identity(a).is_some_and(|a| Some(a) == identity(b))
}

/// The absolute path at which a write to `path` lands. Links are followed, even to a name that does not exist yet.
pub fn destination(path: &Path) -> io::Result<PathBuf> {
    // The kernel looks first, since it refuses a loop, and a stranger's link in a folder such as /tmp.
    match path.metadata() {
        Ok(_) => path.canonicalize(),
        Err(error) if error.kind() != ErrorKind::NotFound => Err(error),
        Err(error) => match path.read_link() {
            Ok(linked) => destination(&folder_of(path).join(linked)),
            Err(_) => Ok(folder_of(path).canonicalize()?.join(path.file_name().ok_or(error)?)),
        },
    }
}
