//! Temporary files and folders, which are removed even if a signal or a limit ends the process.

use std::cell::Cell;
use std::ffi::CString;
use std::fs::{self, File, Permissions};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use libc::{SIGALRM, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, c_int};
use rustix::fs::CWD;

use crate::removal::remove;
use crate::signals::{self, Blocked};

/// What terminals and schedulers send to end a job.
const ENDING: [c_int; 7] = [SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGUSR1, SIGUSR2, SIGALRM];

static ALIVE: Mutex<Vec<CString>> = Mutex::new(Vec::new());

thread_local! {
    static HOLDS_THE_LIST: Cell<bool> = const { Cell::new(false) };
}

/// A signal that comes during `work` takes effect after it. Calls do not nest.
pub(crate) fn uninterrupted<T>(work: impl FnOnce(&mut Vec<CString>) -> T) -> T {
    let _blocked = Blocked::all();
    let mut alive = ALIVE.lock().unwrap_or_else(PoisonError::into_inner);
    HOLDS_THE_LIST.set(true);
    let result = work(&mut alive);
    HOLDS_THE_LIST.set(false);
    result
}

/// For a process that is about to end. The list stays locked, so that no other thread makes or publishes anything.
pub(crate) fn remove_all() {
    std::mem::forget(Blocked::all());
    // Memory can run out within `uninterrupted`.
    if !HOLDS_THE_LIST.get() {
        let alive = ALIVE.lock().unwrap_or_else(PoisonError::into_inner);
        alive.iter().for_each(|path| _ = remove(CWD, path));
        std::mem::forget(alive);
    }
}

extern "C" fn on_ending(signal: c_int) {
    remove_all();
    signals::die_of(signal)
}

pub struct Scratch {
    path: PathBuf,
    listed_as: CString,
}

impl Scratch {
    /// `create` makes a new file or folder, and returns its path.
    pub(crate) fn made_by<T>(create: impl FnOnce() -> io::Result<(T, PathBuf)>) -> io::Result<(T, Self)> {
        uninterrupted(|alive| {
            // Only while there is something to remove: `rpc profile` handles these signals in its own way.
            ENDING.into_iter().for_each(|signal| signals::catch_if_fatal(signal, on_ending));
            let (made, path) = create().inspect_err(|_| release_if_idle(alive))?;
            let listed_as = CString::new(path.as_os_str().as_bytes())?;
            alive.push(listed_as.clone());
            Ok((made, Self { path, listed_as }))
        })
    }

    /// A new folder that only the user can enter.
    pub fn folder_in(parent: &Path, prefix: &str) -> io::Result<Self> {
        let create = || {
            let folder = tempfile::Builder::new()
                .prefix(prefix)
                .permissions(Permissions::from_mode(0o700))
                .tempdir_in(parent)?;
            Ok(((), folder.keep()))
        };
        Ok(Self::made_by(create)?.1)
    }

    /// A new file that only the user can read.
    pub fn file_in(parent: &Path) -> io::Result<(File, Self)> {
        Self::made_by(|| Ok(tempfile::NamedTempFile::new_in(parent)?.keep()?))
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Opens a file at a relative path in this folder, and makes the folders above it.
    pub fn open(&self, inside: &Path, options: &fs::OpenOptions) -> io::Result<File> {
        let path = self.path.join(inside);
        // Otherwise this could make the folder again just after a handler on another thread removed it.
        uninterrupted(|_| fs::create_dir_all(crate::folder_of(&path)).and_then(|()| options.open(&path)))
    }

    /// In one step, so that no signal removes some and leaves others.
    pub(crate) fn keep_all(kept: Vec<Self>) {
        uninterrupted(|alive| alive.retain(|path| kept.iter().all(|kept| kept.listed_as != *path)));
    }
}

fn release_if_idle(alive: &[CString]) {
    if alive.is_empty() {
        ENDING.into_iter().for_each(|signal| signals::release(signal, on_ending));
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        uninterrupted(|alive| {
            if let Some(position) = alive.iter().position(|path| *path == self.listed_as) {
                remove(CWD, &alive.swap_remove(position));
            }
            release_if_idle(alive);
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_goes_with_all_that_it_holds_and_nothing_that_it_links_to() {
        let outside = tempfile::tempdir().unwrap();
        fs::write(outside.path().join("kept"), "").unwrap();
        let scratch = Scratch::folder_in(outside.path(), "scratch").unwrap();
        for number in 0..300 {
            let inside = format!("{}/deep/{number:0>255}", number % 3);
            scratch.open(inside.as_ref(), File::options().write(true).create(true)).unwrap();
        }
        std::os::unix::fs::symlink(outside.path(), scratch.path().join("link")).unwrap();
        fs::set_permissions(scratch.path().join("1/deep"), Permissions::from_mode(0o500)).unwrap();
        drop(scratch);
        let left: Vec<_> = fs::read_dir(outside.path()).unwrap().map(|entry| entry.unwrap().file_name()).collect();
        assert_eq!(left, ["kept"]);
    }
}
