//! In-memory stand-ins for the host, with the methods of the real handles.
//!
//! A test describes a recording with [`Dispatch`] and [`Metric`]. The stand-in then ranks, filters, groups and evaluates
//! as the host does. Anything else, a test puts in the stand-ins' fields. [`analyze`] runs an analysis, and checks its
//! views.

mod builders;
mod code;
mod grouping;
mod metric;
mod output;
mod queries;
pub mod ranges;
mod session;
mod statistics;
pub mod timeline;
mod work;
mod workload;

pub use builders::{Dispatch, Recording};
pub use metric::Metric;
pub use output::{ByteSink, Database, Output, ParquetTable, Written};
pub use session::{Session, Views, analyze, analyze_rich, options};
pub use workload::{Answer, Workload};
