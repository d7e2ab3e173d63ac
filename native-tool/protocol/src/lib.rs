//! What the host and the native tool tell each other.
//!
//! For each run of the application the host saves a [`Request`] and starts the application with
//! [`Request::environment`] and [`tool_variable`]. Every process that loads the tool makes a folder of its own under
//! [`Request::output`], with a [`Status`] and the tables of [`rows`]. [`Request::processes`] or [`Process::all_in`]
//! finds those folders afterwards, however the processes ended.
//!
//! Before it plans any pass, the host asks for a [`Survey`] of the GPUs and their counters. It keeps the plan in a
//! [`Manifest`], and how each run ended in an [`Outcome`].
//!
//! The native tool is built without the feature `host`, so that it links little and builds quickly.
//!
//! `docs/reference/workload-format.md` describes the files.

pub mod calls;
mod definitions;
mod error;
#[cfg(feature = "host")]
pub mod listing;
#[cfg(feature = "host")]
mod manifest;
pub mod markers;
#[cfg(feature = "host")]
mod process;
mod rank;
mod request;
pub mod rows;
pub mod sampling;
#[cfg(feature = "host")]
mod sdk_yaml;
mod selection;
mod status;
mod survey;
mod symbols;
mod table;

pub use definitions::{Definition, PRIVATE_PREFIX, Source};
pub use error::{ReadError, loader_message};
#[cfg(feature = "host")]
pub use manifest::{Collector, Ending, MANIFEST_FILE, Manifest, Outcome, ROCPROFV3_FOLDER, Run};
#[cfg(feature = "host")]
pub use process::{Dispatches, Process};
pub use rank::Rank;
pub use request::{Counter, CounterSet, Counting, Multiplexing, REQUEST_VARIABLE, Request, Task, tool_variable};
#[cfg(feature = "host")]
pub use sdk_yaml::{SdkDefinition, definitions_yaml};
pub use selection::{KernelFilter, LaunchRange, Selection};
pub use status::{Problem, ProblemKind, STATUS_BYTES, STATUS_FILE, SdkVersion, State, Status};
pub use survey::{SURVEY_FUNCTION, SupportedCounter, Survey, SurveyedAgent};
pub use symbols::{demangle, without_descriptor_suffix};
pub use table::{Frame, Row, TableReader, TableWriter, table_file_name, table_header};

/// The version of the request, the status and the tables. It changes when an older reader would misread them.
pub const FORMAT_VERSION: u32 = 1;
