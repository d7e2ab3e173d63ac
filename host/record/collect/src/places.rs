//! Where ROCm and `rpc`'s own files are.

use std::path::PathBuf;

/// Where the user says that things are.
#[derive(Debug, Clone, Default)]
pub struct Places {
    pub rocm: Option<PathBuf>,
    pub tool_folder: Option<PathBuf>,
    /// `rpc`'s folder in the user's cache.
    pub cache: Option<PathBuf>,
}
