//! Tells the files of a run from those that the user has put into its folder, which `rpc` never deletes.

use std::path::{Path, PathBuf};

use rpc_model::InputError;
use rpc_tool_protocol::sampling::CODE_OBJECT_FOLDER;
use rpc_tool_protocol::{ROCPROFV3_FOLDER, STATUS_FILE};

pub(crate) const REQUEST_FILE: &str = "request.json";
/// What `rocprofv3` is given.
pub(crate) const COUNTERS_FILE: &str = "counters.txt";
pub(crate) const DEFINITIONS_FILE: &str = "extra-counters.yaml";

/// Each is written as `NAME.json`, some by way of `NAME.draft`.
const RECORDS: [&str; 3] = ["request", "outcome", "listing"];

/// Refuses if deleting the run's folder would take a file of the user's with it.
pub(crate) fn check_all_are_ours(run: &Path) -> Result<(), InputError> {
    match entries(run).find_map(|entry| foreign_part_of(&entry)) {
        None => Ok(()),
        Some(file) => {
            let cause = "rpc did not write it, and it would be lost with the pass that this profile replaces";
            Err(InputError::new(cause, "Move it, or choose another -n or -d.").in_file(file))
        }
    }
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path())
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

fn foreign_part_of(entry: &Path) -> Option<PathBuf> {
    let first_unlike = |is_ours: fn(&str) -> bool| entries(entry).find(|file| !is_ours(&name_of(file)));
    match name_of(entry).as_str() {
        ROCPROFV3_FOLDER | COUNTERS_FILE | DEFINITIONS_FILE => None,
        // A copy that was cut short ends in its process's id.
        CODE_OBJECT_FOLDER => first_unlike(|name| {
            name.ends_with(".co") || name.contains(".co.") && name.ends_with(|last: char| last.is_ascii_digit())
        }),
        _ if entry.is_dir() => first_unlike(|name| name == STATUS_FILE || name.ends_with(".table")),
        name => {
            let record = name.strip_suffix(".json").or(name.strip_suffix(".draft"));
            (!record.is_some_and(|record| RECORDS.contains(&record))).then(|| entry.to_owned())
        }
    }
}
