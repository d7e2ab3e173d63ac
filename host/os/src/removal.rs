//! Removes a file or a folder without allocating, so that a signal's handler can do it.

use std::ffi::CStr;
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd};

use rustix::fs::{AtFlags, Mode, OFlags, RawDir, fchmod, openat, unlinkat};

/// It holds the longest name, and is small because each level of folders has one on the stack.
const LISTING_BYTES: usize = 512;
const DEEPEST: usize = 256;

/// Links are not followed. Says whether it is gone.
pub fn remove(parent: BorrowedFd, name: &CStr) -> bool {
    remove_at_depth(parent, name, 0)
}

fn remove_at_depth(parent: BorrowedFd, name: &CStr, depth: usize) -> bool {
    if unlinkat(parent, name, AtFlags::empty()).is_ok() {
        return true;
    }
    // A listing may skip entries while others are removed, so it is read until nothing more goes.
    while unlinkat(parent, name, AtFlags::REMOVEDIR).is_err() {
        if depth == DEEPEST || !remove_entries(parent, name, depth) {
            return false;
        }
    }
    true
}

/// Says whether it removed any.
fn remove_entries(parent: BorrowedFd, name: &CStr, depth: usize) -> bool {
    let flags = OFlags::DIRECTORY | OFlags::NOFOLLOW | OFlags::CLOEXEC;
    let Ok(folder) = openat(parent, name, flags, Mode::empty()) else { return false };
    // It may have been made read-only.
    _ = fchmod(&folder, Mode::RWXU);
    let (mut listing, mut removed) = ([MaybeUninit::uninit(); LISTING_BYTES], false);
    let mut entries = RawDir::new(&folder, &mut listing);
    while let Some(Ok(entry)) = entries.next() {
        if ![c".", c".."].contains(&entry.file_name()) {
            removed |= remove_at_depth(folder.as_fd(), entry.file_name(), depth + 1);
        }
    }
    removed
}
