//! Marks a run's processes with a variable, which tells them from others even once their parent has ended.

use std::collections::BTreeSet;
use std::path::Path;

use crate::process_tree;

/// Holds the run's folder.
pub(crate) const MARK: &str = "RPC_RUN";

/// The living processes of the run that writes to `output`.
pub(crate) fn marked(output: &Path) -> BTreeSet<u32> {
    process_tree::all_started_with(&[MARK.as_bytes(), b"=", output.as_os_str().as_encoded_bytes()].concat())
}
