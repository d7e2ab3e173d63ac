//! Opens the thread traces of a workload, which are kept as `rocprofv3` wrote them, in a folder for each process.

use std::path::{Path, PathBuf};

use rpc_model::{Note, Workload, listed};
use rpc_tool_protocol::{Manifest, ROCPROFV3_FOLDER};

/// Those of one rank.
pub fn folders(rank: &Path, manifest: &Manifest) -> Vec<PathBuf> {
    let runs = manifest.runs.iter().filter(|run| run.thread_trace);
    let listings = runs.filter_map(|run| rank.join(&run.name).join(ROCPROFV3_FOLDER).read_dir().ok());
    let mut folders: Vec<_> = listings.flatten().flatten().map(|it| it.path()).filter(|it| it.is_dir()).collect();
    folders.sort();
    folders
}

/// The first of the `folders` that holds a thread trace, with what only the tables' workload knows. Without any, that
/// workload itself.
pub fn open(mut timed: Workload, folders: &[PathBuf]) -> Workload {
    for (position, folder) in folders.iter().enumerate() {
        match crate::registry::open(folder) {
            Ok(mut traced) if traced.timelines.iter().any(|timeline| timeline.thread_trace.is_some()) => {
                timed.notes.append(&mut traced.notes);
                if let others @ [_, ..] = &folders[position + 1..] {
                    timed.notes.push(Note::info(format!(
                        "Several processes have thread traces, and only {} is read. To read another, pass its folder: {}.",
                        folder.display(),
                        listed(others.iter().map(|folder| folder.display()), 4)
                    )));
                }
                let Workload { path, format, machine, simulated, sdk_version, notes, .. } = timed;
                return Workload { path, format, machine, simulated, sdk_version, notes, ..traced };
            }
            Ok(untraced) => timed.notes.extend(untraced.notes),
            Err(error) => timed.notes.push(Note::warning(format!("A thread trace is left out. {error}"))),
        }
    }
    if folders.is_empty() {
        timed.notes.push(Note::warning("This profile was to hold a thread trace, but has only the kernels' times."));
    }
    timed
}
