//! What plugins see of a workload.
//!
//! A [`Report`] applies the command's [`Filter`] to a workload, ranks its kernels, and answers the questions of
//! `wit/data.wit`: tables as the user's [`Presentation`] wants them, and the general [`query`].

pub mod answers;
mod cells;
pub mod classes;
pub mod code;
mod compact;
mod counters;
mod doubts;
mod explain;
mod extent;
mod filled;
mod filter;
mod loads;
mod overview;
pub mod packed;
mod presentation;
mod queries;
pub mod query;
pub mod ranges;
mod ranking;
mod reduced;
mod report;
mod samples;
mod short_names;
mod stored;
pub mod survey;
mod tables;
pub mod tallies;
pub mod timeline;
pub mod views;

pub use explain::{Explanation, Term};
pub use extent::Extent;
pub use filled::FilledTable;
pub use filter::{DispatchPattern, Filter, Selector};
pub use overview::{HOST_PANELS, host_panels};
pub use presentation::{Presentation, TimeUnit};
pub use reduced::{Reduced, ReducedKernels};
pub use report::{Arguments, Report};
