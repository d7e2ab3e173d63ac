//! The code objects that a profiler saved with a recording, whose counts of registers replace the recorded ones.

use std::path::PathBuf;

use rpc_code::{Build, Provenance};
use rpc_model::{Note, Workload, base_architecture};
use rpc_tool_protocol::sampling::CODE_OBJECT_FOLDER;

use crate::Source;
use crate::files::names::{lower_name, process_prefix};

/// rocprofv3 writes `PID_ARCH_code_object_id_N.out`.
fn is_of_rocprofv3(name: &str) -> bool {
    name.contains("_code_object_id_") && name.ends_with(".out")
}

fn files_of(source: &Source, is_sampled: bool) -> Vec<PathBuf> {
    let mut found = Vec::new();
    let mut take_from = |folder: &Source, start: &str| {
        let is_saved = |name: &str| name.starts_with(start) && is_of_rocprofv3(name);
        let is_ours = is_sampled && folder.path.ends_with(CODE_OBJECT_FOLDER);
        found.extend(folder.files.iter().filter(|file| is_ours || is_saved(&lower_name(file))).cloned());
    };
    if !source.is_folder {
        let own = process_prefix(&source.path) + "_";
        Source::holding(&source.path).iter().for_each(|folder| take_from(folder, &own));
    } else {
        take_from(source, "");
        // A job can have thousands of folders, so without samples only those just below a small one are searched.
        if is_sampled || source.folders.len() <= MOST_FOLDERS {
            _ = source.descend(|folder| {
                take_from(folder, "");
                is_sampled
            });
        }
    }
    found
}

const MOST_FOLDERS: usize = 64;

pub fn add_to(workload: &mut Workload, source: &Source) {
    if workload.is_build() || workload.dispatches.is_empty() || !workload.compiled.is_empty() {
        return;
    }
    let files = files_of(source, workload.samples.is_some());
    if files.is_empty() {
        return;
    }
    match Build::read(&source.path, &files, workload.machine.arch().map(base_architecture)) {
        Ok(build) => build.join_to(workload, Provenance::Saved),
        // The stand-in for the SDK has no compiler, so its code objects have no metadata.
        Err(_) if workload.simulated => {}
        Err(error) => workload.notes.push(Note::info(format!(
            "The register counts are the recorded ones, since the saved code objects give none: {}.",
            error.cause
        ))),
    }
}
