//! The run in which ROCm Compute Profiler had rocprofv3 take PC samples. Its files have `ps_file` in their names.

use rpc_model::InputError;

use crate::Source;
use crate::broken_files::BrokenFiles;
use crate::formats::{rocprof_csv, rocprofv3_json};
use crate::passes::Run;
use crate::traces::Traced;

/// The CSV files that older releases leave beside the JSON have no offsets, and are read only without it.
pub fn read(source: &Source) -> Result<Option<Run>, InputError> {
    let (mut traces, mut broken_files) = (Vec::new(), BrokenFiles::default());
    for file in source.files_named(|name| name.ends_with("ps_file_results.json")) {
        traces.extend(broken_files.unless_broken(rocprofv3_json::traces(file)).into_iter().flatten());
    }
    if traces.is_empty() {
        for file in source.files_named(|name| name.contains("ps_file_pc_sampling_") && name.ends_with(".csv")) {
            traces.extend(broken_files.unless_broken(rocprof_csv::sampled(file, source)));
        }
    }
    let mut all = traces.into_iter().map(|Traced { run, .. }| run).reduce(|mut all, process| {
        all.append(process);
        all
    });
    broken_files.warn_in(all.as_mut_slice(), "The PC samples of one process are left out.")?;
    Ok(all)
}
