//! What plugins see of a workload.
//!
//! A [`Report`] applies the command's [`Filter`] to a workload, ranks its kernels, and answers the questions of
//! `wit/data.wit`: tables as the user's [`Presentation`] wants them, and the general [`query`].

pub mod answers;
mod cells;
mod filled;
mod filter;
mod name_pattern;
pub mod packed;
mod presentation;
mod ranking;
mod report;
mod short_names;
mod stored;
mod tables;
pub mod tallies;
pub mod views;
mod window;

pub use filled::FilledTable;
pub use filter::{DispatchPattern, Filter, Selector};
pub use name_pattern::NamePattern;
pub use presentation::{Presentation, TimeUnit};
pub use report::explain::{Explanation, Term};
pub use report::extent::Extent;
pub use report::overview::{HOST_PANELS, host_panels};
pub use report::reduced::{Reduced, ReducedKernels};
pub use report::{Arguments, Report, classes, code, gpu_work, query, ranges, survey, timeline};
pub use window::TimeWindow;
