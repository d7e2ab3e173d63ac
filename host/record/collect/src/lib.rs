//! Counter collection: the host's side of `rpc profile` and `rpc doctor`.
//!
//! A profile takes these steps, each with its own type:
//!
//! 1. [`System::probe`] finds ROCm, installs the embedded native tool and surveys the GPUs in a child process.
//! 2. [`Method::choose`] settles on the native tool, an attach or `rocprofv3`. A [`ThreadTracer`] drives the last.
//! 3. [`Needs`] turns metrics into counters, and packs those into a [`Plan`] of the fewest passes.
//! 4. [`WorkloadFolder::prepare`] claims the [`Destination`], and writes the manifest and the [`machine_facts`].
//! 5. [`Collection::run`] runs the application once for each pass, and reviews what each run left.
//!
//! `docs/guide/profile.md` is the manual, and `docs/reference/workload-format.md` describes the files.

mod attach;
mod definitions;
mod destination;
pub mod doctor;
mod folder;
mod hotspots;
mod launch;
mod machine;
mod markers;
mod method;
pub mod named_counters;
mod needs;
mod places;
mod plan;
mod preload;
mod probe;
mod probe_server;
mod process_tree;
mod progress;
mod review;
mod rocm;
mod rocprofv3;
mod run;
mod run_files;
mod sampling;
mod system;
mod system_calls;
mod thread_trace;
mod tool_file;

pub use attach::Attach;
pub use destination::{Destination, Placeholders};
pub use folder::{CEILINGS_FILE, Existing, WorkloadFolder};
pub use machine::{POWER_LEVELS, SystemRoot, machine_facts, wrong_power_level};
pub use method::Method;
pub use needs::Needs;
pub use places::Places;
pub use plan::{BlockLoad, Plan, Wanted};
pub use probe::PROBE_COMMAND;
pub use probe_server::serve_probe;
pub use rocm::{Application, Rocm, find_program};
pub use rocprofv3::Rocprofv3;
pub use run::{Collection, Stopped};
pub use sampling::{SamplingChoice, list_kernels};
pub use system::System;
pub use thread_trace::{ThreadTracer, TraceSettings};
