//! Readers of workload and trace formats.
//!
//! [`open`] asks the registry which format a path holds. Each format is a module in `formats/` that submits an
//! [`Importer`]. Most of them read their files into one `Run` for each pass, and join the runs into a workload.
//!
//! | Modules, from the bottom up | Job |
//! |---|---|
//! | `files`, `csv` | open text, JSON, SQLite and CSV, however they were saved |
//! | `passes` | holds each pass as it was recorded, checks it, and joins the passes |
//! | `dispatch_csv`, `events`, `samples`, `machine`, `traces`, `saved_code` | read the records that several formats share |
//! | `registry` | works out which format a path holds |
//! | `formats` | a module for each format |

mod broken_files;
mod csv;
mod dispatch_csv;
mod events;
mod files;
mod formats;
mod kernel_totals;
mod limits;
mod machine;
mod notes;
mod parallel;
mod passes;
mod rank_subset;
mod recordings;
mod registry;
mod samples;
mod saved_code;
mod traces;
mod unanalysed_files;

pub use dispatch_csv::rows::{DispatchRow, each_dispatch_row};
pub use files::source::Source;
pub use formats::build::{add_code, is_build, open_build};
pub use formats::job::open_rank_subset;
pub use rank_subset::RankSubset;
pub use recordings::is_recording;
pub use registry::{Importer, Scope, open};
pub use traces::Agents;
