//! Tells a profiler's files from all others, so that no output replaces one. `rpc`'s saved results are not recordings.

use std::path::Path;

use rpc_tool_protocol::{MANIFEST_FILE, Manifest};

use crate::files::names::{file_name, plain_name};
use crate::files::text::first_bytes;
use crate::formats::rocprof_csv::Content;
use crate::formats::{rocpd, rocprofv3_json, thread_trace};

const SQLITE: &str = "SQLite format 3\0";
const HEAD_BYTES: usize = 64 << 10;

/// In the schemas of databases that we do not read: those of rocprof, rocmProfileData, and NVIDIA's profilers.
const IN_OTHER_DATABASES: [&str; 3] = ["\"BeginNs\"", "TABLE \"rocpd_", "CUPTI_ACTIVITY_KIND"];
/// rocprof, PyTorch and many others record in Chrome's trace format. So do we, and ours begin like this.
const OWN_TIMELINE: &str = r#"{"displayTimeUnit":"ns","traceEvents":["#;

/// What a workload's folder holds beside its passes.
const OF_EVERY_WORKLOAD: [&str; 2] = ["sysinfo.csv", "roofline.csv"];
const OF_ROCPROF_COMPUTE: [&str; 4] = ["perfmon", "timestamps.csv", "profiling_config.yaml", "log.txt"];
/// How the names of rocprof-compute's tables begin.
const TABLES: [&str; 7] = ["agents_", "pmc_", "sq_", "results_", "counters_", "dispatch_", "kernel_symbols_"];

/// Whether a profiler wrote this file. `file` is absolute, and without links.
pub fn is_recording(file: &Path) -> bool {
    file.is_file() && (has_recorded_content(file) || file.ancestors().skip(1).any(|folder| is_part_of(folder, file)))
}

fn has_recorded_content(file: &Path) -> bool {
    let head = first_bytes(file, HEAD_BYTES).unwrap_or_default();
    let holds = |text: &&str| memchr::memmem::find(&head, text.as_bytes()).is_some();
    head.starts_with(SQLITE.as_bytes()) && (rocpd::is_rocpd(file) || IN_OTHER_DATABASES.iter().any(holds))
        || head.trim_ascii_start().starts_with(b"{")
            && holds(&"\"traceEvents\"")
            && !head.starts_with(OWN_TIMELINE.as_bytes())
        || rocprofv3_json::is_rocprofv3(file)
        || thread_trace::is_recorded(file)
        || plain_name(file).ends_with(".csv") && Content::of(file).is_ok_and(|content| content.is_some())
}

/// Whether `folder` holds a recording, of which the file somewhere below it is a part.
fn is_part_of(folder: &Path, file: &Path) -> bool {
    let Some(entry) = file.ancestors().find(|above| above.parent() == Some(folder)) else { return false };
    let name = plain_name(entry);
    if folder.join(MANIFEST_FILE).is_file() {
        let is_run = || Manifest::load(folder).is_ok_and(|it| it.runs.iter().any(|run| run.name == file_name(entry)));
        return name == MANIFEST_FILE || OF_EVERY_WORKLOAD.contains(&name.as_str()) || is_run();
    }
    let is_of_rocprof_compute = ["sysinfo.csv", "pmc_perf.csv"].iter().any(|mark| folder.join(mark).is_file());
    let is_table = name.ends_with(".csv") && TABLES.iter().any(|start| name.starts_with(start));
    let is_named_so = is_table || OF_EVERY_WORKLOAD.iter().chain(&OF_ROCPROF_COMPUTE).any(|known| name == *known);
    // rocprofv3 decodes a thread trace into JSON files in such a folder.
    is_of_rocprof_compute && is_named_so || name.starts_with("ui_output_agent_")
}
