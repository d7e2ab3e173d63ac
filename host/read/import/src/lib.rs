//! Readers of workload and trace formats.
//!
//! [`open`] asks the registry which format a path holds. Each format is a file in `formats/` that submits an
//! [`Importer`]. Most of them read their files into one `Run` for each pass, and join the runs into a workload.
//! `csv` reads a table however it was saved, on all cores; `dispatch_csv` knows the profilers' columns.

mod compute;
mod csv;
mod dispatch_csv;
mod formats;
mod limits;
mod markers;
mod notes;
mod own;
mod parallel;
mod progress;
mod recordings;
mod registry;
mod rocprof;
mod run;
mod samples;
mod share;
mod skipped;
mod sqlite;
mod text;
mod totals;
mod unread;

pub use recordings::is_recording;
pub use registry::{Importer, Scope, Source, open};
pub use share::{Share, open_share};
