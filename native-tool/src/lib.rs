//! The library that rocprofiler-sdk loads into the profiled application.
//!
//! - `entry` has the functions that the SDK calls. They turn its C structs into plain values and let no panic out.
//! - `tool` is what lasts as long as the process: the SDK's contexts, the GPUs and the loaded kernels.
//!   Its `recording` serves one request: the whole run, or one attach. Each dispatch passes through it.
//! - `counting` decides which dispatches are counted and with what, and decodes the results.
//! - `sampling` samples PCs, and copies the code objects that they point into.
//! - `calls` follows the calls into HIP and RCCL, and the copies.
//! - `markers` follows ROCTX's ranges and pauses, which can leave dispatches out.
//! - `origins` remembers the thread, range and call of each launch until the SDK tells of it. `hsa` has the hooks for that.
//! - `output` streams the tables and the status to disk.
//! - `sdk` and `system` wrap the C libraries. `survey` lists GPUs and counters when no application runs.
//!
//! Whatever goes wrong here becomes a problem in the status file, and the application runs on.
//! `docs/internals/native-tool.md` gives the reasons for the design.

#[cfg(panic = "abort")]
compile_error!("the native tool must be able to unwind, or its panics would abort the profiled application");

mod calls;
mod counting;
mod current;
mod entry;
mod hsa;
mod kernels;
mod markers;
mod origins;
mod output;
mod sampling;
mod sdk;
mod survey;
mod system;
mod tool;

use rpc_tool_protocol::{Problem, ProblemKind};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// A panic ends the recording, but the status must still be written and the application's threads must still get by.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn problem(kind: ProblemKind, message: impl Into<String>) -> Problem {
    Problem { kind, message: message.into() }
}
