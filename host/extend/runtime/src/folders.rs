//! The user's folders, as the XDG base directory specification places them.

use std::env;
use std::path::PathBuf;

/// A relative path is ignored, so that nothing is ever loaded from the current folder by surprise.
fn own_folder(variable: &str, below_home: &str) -> Option<PathBuf> {
    let absolute = |variable| env::var_os(variable).map(PathBuf::from).filter(|path| path.is_absolute());
    Some(absolute(variable).or_else(|| Some(absolute("HOME")?.join(below_home)))?.join("rpc"))
}

pub fn cache_folder() -> Option<PathBuf> {
    own_folder("XDG_CACHE_HOME", ".cache")
}

/// Where the user's own plugins are installed.
pub fn plugin_folder() -> Option<PathBuf> {
    Some(own_folder("XDG_DATA_HOME", ".local/share")?.join("plugins"))
}
