//! Gives a new file or folder the access rights of the one that it replaces.

use std::fs;
use std::io::{self, ErrorKind};
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};
use std::path::Path;

use rustix::fs::{XattrFlags, getxattr, removexattr, setxattr};

const ACCESS_LISTS: [&str; 2] = ["system.posix_acl_access", "system.posix_acl_default"];
const LARGEST_ATTRIBUTE: usize = 64 << 10;
const GROUP_BITS: u32 = 0o070;

/// In a folder, each file follows its namesake. What has none stays as it is.
pub fn copy(old: &Path, new: &Path) -> io::Result<()> {
    let was = match old.symlink_metadata() {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(()),
        other => other?,
    };
    let is = new.symlink_metadata()?;
    if was.file_type() != is.file_type() {
        return Ok(());
    }
    if is.is_dir() {
        for entry in fs::read_dir(new)? {
            let name = entry?.file_name();
            copy(&old.join(&name), &new.join(&name))?;
        }
    }
    // Only root can keep the owner, and only a member the group.
    _ = chown(new, Some(was.uid()), None);
    let has_group = was.gid() == is.gid() || chown(new, None, Some(was.gid())).is_ok();
    let mut list = vec![0; LARGEST_ATTRIBUTE];
    for name in ACCESS_LISTS {
        match getxattr(old, name, &mut list[..]) {
            Ok(length) => setxattr(new, name, &list[..length], XattrFlags::empty())?,
            Err(_) => _ = removexattr(new, name),
        }
    }
    // Another group gets no more than everyone had.
    let mode = if has_group { was.mode() } else { was.mode() & (!GROUP_BITS | was.mode() << 3) };
    // Some file systems have one fixed mode, and refuse even to set that.
    if mode == new.metadata()?.mode() { Ok(()) } else { fs::set_permissions(new, fs::Permissions::from_mode(mode)) }
}
