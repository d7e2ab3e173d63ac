//! Makes an application emit ROCTX ranges, through a preloaded ROCTX and the Python shim, and checks that it did.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use rpc_model::{InputError, listed, printable};
use rpc_tool_protocol::Process;
use rpc_tool_protocol::markers::{Framework, Markers, Range, range_name};

use crate::System;
use crate::preload::{Variables, colon_list, inherited};
use crate::tool_file::{short_hash, write_shared};

const ROCTX: &str = "librocprofiler-sdk-roctx.so";

macro_rules! python {
    ($path:literal) => {
        ($path, include_bytes!(concat!("../../../../native-tool/python/", $path)))
    };
}

const SHIM: [(&str, &[u8]); 8] = [
    python!("sitecustomize.py"),
    python!("rpc_shim/__init__.py"),
    python!("rpc_shim/imports.py"),
    python!("rpc_shim/ranges.py"),
    python!("rpc_shim/torch_calls.py"),
    python!("rpc_shim/torch_layout.py"),
    python!("rpc_shim/triton_calls.py"),
    ("rpc_shim/libranges.so", include_bytes!(env!("RPC_SHIM_LIBRARY"))),
];

/// The variables that the application needs for it. `forwarder` is the ROCTX that is preloaded.
pub(crate) fn environment(system: &System, markers: &Markers, forwarder: &Path) -> Result<Variables, InputError> {
    let roctx = system.rocm.library(&[ROCTX]).ok_or_else(|| {
        let cause = format!("the ROCm in {} has no {ROCTX}", system.rocm.root.display());
        InputError::new(cause, "Install its package rocprofiler-sdk-roctx.")
    })?;
    let mut variables = vec![("RPC_FALLBACK_ROCTX", roctx.into())];
    if !markers.frameworks.is_empty() {
        let names: Vec<_> = markers.frameworks.iter().map(|framework| framework.name()).collect();
        let shim = install_shim(system.tool.parent().unwrap_or(Path::new(".")))?;
        variables.push(("PYTHONPATH", colon_list([shim.into()].into_iter().chain(inherited("PYTHONPATH")))));
        variables.extend([("RPC_SHIM_FRAMEWORKS", names.join(",").into()), ("RPC_SHIM_ROCTX", forwarder.into())]);
    }
    Ok(variables)
}

/// `parent` holds the native tool, so it is private and allows execution.
fn install_shim(parent: &Path) -> Result<PathBuf, InputError> {
    let folder = parent.join(format!("python-{}", short_hash(&SHIM.map(|(_, bytes)| bytes).concat())));
    let written = std::fs::create_dir_all(folder.join("rpc_shim"))
        .and_then(|()| SHIM.iter().try_for_each(|(name, bytes)| write_shared(&folder.join(name), bytes)));
    written.map_err(|error| {
        InputError::new(format!("the Python shim cannot be written: {error}"), "Pass --tool-dir with another folder.")
            .in_file(&folder)
    })?;
    Ok(folder)
}

fn messages(processes: &[Process]) -> impl Iterator<Item = String> {
    let tables = processes.iter().filter_map(|process| process.rows::<Range>().ok());
    tables.flat_map(|table| table.map_while(Result::ok)).map(|range| range.message)
}

/// Says so if kernels were recorded, but none of the frameworks was heard from.
pub(crate) fn frameworks_not_traced(processes: &[Process], markers: &Markers) -> Option<String> {
    let frameworks = &markers.frameworks;
    let is_theirs = |message: String| frameworks.iter().any(|framework| framework.made(&message));
    let has_dispatches = processes.iter().any(|process| process.status.dispatches > 0);
    (!frameworks.is_empty() && has_dispatches && !messages(processes).any(is_theirs)).then(|| {
        format!(
            "No call of {} was traced. Check that the application makes any, that Python runs without -I, -E and -S, \
             and that nothing replaces PYTHONPATH.",
            frameworks.iter().copied().map(Framework::name).collect::<Vec<_>>().join(" or ")
        )
    })
}

/// Says so if some launches could not be traced back to the thread and the range that made them.
pub(crate) fn lost_origins(processes: &[Process]) -> Option<String> {
    let count: u64 = processes.iter().map(|process| process.status.unattributed).sum();
    let has_ranges = || messages(processes).next().is_some();
    if count > 0 {
        return Some(format!(
            "The thread and range of at least {count} launches are unknown, because ROCm passed them on late, from a \
             full queue that rpc could not watch. They are in no range, and with --range or a pause they are left out. \
             Have the application wait for the GPU more often."
        ));
    }
    (inherited("AMD_DIRECT_DISPATCH").is_some_and(|value| value == "0") && has_ranges()).then(|| {
        "With AMD_DIRECT_DISPATCH=0, HIP launches kernels later and on a thread of its own, so their ranges cannot be \
         trusted. Unset it."
            .to_owned()
    })
}

/// Why a run whose dispatches were all left out has none.
pub(crate) fn all_left_out(processes: &[Process], markers: Option<&Markers>) -> Option<InputError> {
    let left_out: u64 = processes.iter().map(|process| process.status.left_out).sum();
    if left_out == 0 || processes.iter().any(|process| process.status.dispatches > 0) {
        return None;
    }
    if markers.is_none_or(|markers| markers.range_patterns.is_empty()) {
        let cause = format!("the application had paused profiling for all its dispatches ({left_out})");
        return Some(InputError::new(cause, "Check that it calls roctxProfilerResume."));
    }
    let names: BTreeSet<_> = messages(processes).take(10_000).map(|it| printable(range_name(&it))).collect();
    let remedy = match names.is_empty() {
        true => {
            "No range's whole name matched. A profile with --marker-trace in place of --range shows which there are."
                .to_owned()
        }
        false => format!("These ranges were recorded, but launched nothing: {}.", listed(names, 8)),
    };
    Some(InputError::new(format!("--range selects none of the application's dispatches ({left_out})"), remedy))
}
