//! Builds a file or a folder out of sight beside its name, and moves it there when it is whole.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use rustix::fs::{CWD, RenameFlags, renameat_with};

use crate::scratch::uninterrupted;
use crate::{Scratch, destination, folder_of, permissions};

const PREFIX: &str = ".rpc-partial-";
const NEW: &str = "new";
/// What a killed process left is removed once no writer on any host can still be at it.
const ABANDONED_AFTER: Duration = Duration::from_secs(7 * 24 * 3600);

pub struct Draft {
    scratch: Scratch,
    destination: PathBuf,
}

impl Draft {
    pub fn of(path: &Path) -> io::Result<Self> {
        let destination = destination(path)?;
        Ok(Self { scratch: Scratch::folder_in(folder_of(&destination), PREFIX)?, destination })
    }

    /// A draft of one file. The umask narrows `mode`, which applies only if no file is replaced.
    pub fn with_bytes(path: &Path, bytes: &[u8], mode: u32) -> io::Result<Self> {
        let draft = Self::of(path)?;
        draft.scratch.open(NEW.as_ref(), File::options().write(true).create_new(true).mode(mode))?.write_all(bytes)?;
        Ok(draft)
    }

    /// Where the file or folder is until it is published.
    pub fn path(&self) -> PathBuf {
        self.scratch.path().join(NEW)
    }

    /// Creates the file itself, or the one at a relative path inside the folder.
    pub fn create(&self, inside: Option<&Path>) -> io::Result<(File, PathBuf)> {
        let name = inside.map_or(NEW.into(), |inside| Path::new(NEW).join(inside));
        Ok((self.scratch.open(&name, File::options().write(true).create_new(true))?, self.scratch.path().join(name)))
    }

    /// What it replaces is removed, and passes on its permissions.
    pub fn publish(self) -> io::Result<()> {
        let (new, path) = (self.path(), &self.destination);
        sync(&new)?;
        permissions::copy(path, &new)?;
        uninterrupted(|_| {
            if !(new.is_dir() && path.is_dir()) {
                return fs::rename(&new, path);
            }
            if renameat_with(CWD, &new, CWD, path, RenameFlags::EXCHANGE).is_ok() {
                return Ok(());
            }
            // NFS and Lustre cannot do it in one step.
            let old = self.scratch.path().join("old");
            fs::rename(path, &old)?;
            fs::rename(&new, path).inspect_err(|_| _ = fs::rename(&old, path))
        })
    }
}

/// Some file systems report a full disk only now.
fn sync(path: &Path) -> io::Result<()> {
    if path.is_dir() {
        fs::read_dir(path)?.try_for_each(|entry| sync(&entry?.path()))
    } else {
        File::open(path)?.sync_all()
    }
}

/// Writes one file whole or not at all, and makes the folders above it.
pub fn replace_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    fs::create_dir_all(folder_of(path))?;
    if path.metadata().is_ok_and(|found| !found.is_file()) {
        return Err(io::Error::new(ErrorKind::AlreadyExists, "it exists and is not a file"));
    }
    Draft::with_bytes(path, bytes, 0o666)?.publish()
}

/// Creates all of these new files, with the folders above them, or none.
pub fn create_files(files: impl IntoIterator<Item = (PathBuf, String)>) -> io::Result<()> {
    let mut made = Vec::new();
    for (path, text) in files {
        let folders = path.ancestors().skip(1).filter(|folder| !folder.as_os_str().is_empty());
        for folder in folders.collect::<Vec<_>>().into_iter().rev().filter(|folder| !folder.exists()) {
            made.push(Scratch::made_by(|| Ok((fs::create_dir(folder)?, folder.to_owned())))?.1);
        }
        let (mut file, scratch) = Scratch::made_by(|| Ok((File::create_new(&path)?, path)))?;
        made.push(scratch);
        file.write_all(text.as_bytes())?;
    }
    Scratch::keep_all(made);
    Ok(())
}

/// Removes the old drafts beside `path` that killed processes left.
pub fn remove_abandoned_drafts(path: &Path) {
    let is_abandoned = |entry: &fs::DirEntry| {
        let age = || entry.metadata().ok()?.modified().ok()?.elapsed().ok();
        entry.file_name().to_string_lossy().starts_with(PREFIX) && age().is_some_and(|age| age > ABANDONED_AFTER)
    };
    let entries = destination(path).and_then(|path| fs::read_dir(folder_of(&path)));
    for entry in entries.into_iter().flatten().flatten().filter(is_abandoned) {
        // It may be another user's.
        fs::remove_dir_all(entry.path()).ok();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn new_files_are_all_taken_back_if_one_cannot_be_made() {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("taken"), "mine").unwrap();
        let files = ["first", "below/deep/second", "taken"].map(|name| (folder.path().join(name), "new".to_owned()));
        assert_eq!(create_files(files).unwrap_err().kind(), ErrorKind::AlreadyExists);
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
        assert_eq!(fs::read_to_string(folder.path().join("taken")).unwrap(), "mine");
    }
}
