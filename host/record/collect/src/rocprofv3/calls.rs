//! Rewrites `rocprofv3`'s traces of HIP calls, RCCL calls and copies as the native tool's tables.

use std::collections::HashMap;
use std::error::Error;
use std::path::{Path, PathBuf};

use rpc_tool_protocol::calls::{Call, Direction, Function, Library, MemoryCopy};
use rpc_tool_protocol::{Problem, ProblemKind, TableWriter};
use serde::Deserialize;

/// With what each records, as the start of a sentence.
pub(super) const FLAGS: [(&str, &str); 3] =
    [("--memory-copy-trace", "Copies"), ("--hip-runtime-trace", "HIP calls"), ("--rccl-trace", "RCCL calls")];
const CALL_FILES: [(Library, &str); 2] = [(Library::Hip, "hip_api_trace.csv"), (Library::Rccl, "rccl_api_trace.csv")];

/// What a `rocprofv3` with this `--help` cannot record.
pub(super) fn refusals(help: &str) -> Vec<Problem> {
    let refusal = |(flag, what): &(&str, &str)| Problem {
        kind: ProblemKind::Sdk,
        message: format!("{what} were not recorded: this rocprofv3 has no {flag}."),
    };
    FLAGS.iter().filter(|(flag, _)| !help.contains(flag)).map(refusal).collect()
}

#[derive(Deserialize)]
struct CallRow {
    #[serde(rename = "Function")]
    function: String,
    #[serde(rename = "Thread_Id")]
    thread_id: u64,
    #[serde(rename = "Correlation_Id")]
    correlation_id: u64,
    #[serde(rename = "Start_Timestamp")]
    start_ns: u64,
    #[serde(rename = "End_Timestamp")]
    end_ns: u64,
}

#[derive(Deserialize)]
struct CopyRow {
    #[serde(rename = "Direction")]
    direction: String,
    /// From ROCm 7.0.
    #[serde(rename = "Stream_Id", default)]
    stream_id: Option<u64>,
    /// `4`, or from ROCm 7.0 `Agent 4`.
    #[serde(rename = "Source_Agent_Id")]
    source: String,
    #[serde(rename = "Destination_Agent_Id")]
    destination: String,
    #[serde(rename = "Correlation_Id")]
    correlation_id: u64,
    #[serde(rename = "Start_Timestamp")]
    start_ns: u64,
    #[serde(rename = "End_Timestamp")]
    end_ns: u64,
}

/// `file` finds the process's file whose name ends so. `on_id` hears every correlation id.
pub(super) fn convert_calls(
    file: impl Fn(&str) -> Option<PathBuf>,
    folder: &Path,
    on_id: &mut dyn FnMut(u64),
) -> Result<(), Box<dyn Error>> {
    let files: Vec<_> = CALL_FILES.iter().filter_map(|&(library, name)| Some((library, file(name)?))).collect();
    if files.is_empty() {
        return Ok(());
    }
    let (mut functions, mut calls) = (TableWriter::create(folder)?, TableWriter::create(folder)?);
    let mut ids: HashMap<String, u32> = HashMap::new();
    for (library, path) in files {
        for row in csv::Reader::from_path(path)?.into_deserialize() {
            let CallRow { function: name, thread_id, correlation_id, start_ns, end_ns } = row?;
            on_id(correlation_id);
            if !Function::is_recorded(&name) {
                continue;
            }
            let next_id = ids.len() as u32;
            let function_id = *ids.entry(name.clone()).or_insert(next_id);
            if function_id == next_id {
                functions.push(&Function { id: function_id, library, name })?;
            }
            let duration_ns = end_ns.saturating_sub(start_ns);
            calls.push(&Call { function_id, thread_id, correlation_id, start_ns, duration_ns })?;
        }
    }
    functions.flush()?;
    Ok(calls.flush()?)
}

/// `node` gives the node id behind an agent's id in the file.
pub(super) fn convert_copies(
    file: &Path,
    folder: &Path,
    node: impl Fn(u32) -> u32,
    on_id: &mut dyn FnMut(u64),
) -> Result<(), Box<dyn Error>> {
    let mut copies = TableWriter::create(folder)?;
    for row in csv::Reader::from_path(file)?.into_deserialize() {
        let row: CopyRow = row?;
        on_id(row.correlation_id);
        // Early releases leave the prefix out.
        let is_named = |it: &Direction| it.name().ends_with(&row.direction) && row.direction.contains("_TO_");
        let direction = Direction::ALL.into_iter().find(is_named);
        let direction = direction.ok_or_else(|| format!("a copy has the unknown direction {:?}", row.direction))?;
        let gpu = |agent: &str, is_gpu: bool| agent.rsplit(' ').next()?.parse().ok().filter(|_| is_gpu).map(&node);
        let duration_ns = row.end_ns.checked_sub(row.start_ns);
        copies.push(&MemoryCopy {
            direction,
            source: gpu(&row.source, matches!(direction, Direction::DeviceToHost | Direction::DeviceToDevice)),
            destination: gpu(
                &row.destination,
                matches!(direction, Direction::HostToDevice | Direction::DeviceToDevice),
            ),
            bytes: None,
            stream_id: row.stream_id,
            correlation_id: row.correlation_id,
            start_ns: duration_ns.map_or(0, |_| row.start_ns),
            duration_ns: duration_ns.unwrap_or(0),
        })?;
    }
    Ok(copies.flush()?)
}
