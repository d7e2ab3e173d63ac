//! In-memory stand-ins for the host, with the methods of the real handles. A test fills their fields.

mod code;
mod output;
pub mod ranges;
mod session;
pub mod timeline;
mod workload;

pub use output::{ByteSink, Database, Output, ParquetTable, Written};
pub use session::{Session, Views};
pub use workload::{Answer, Workload};
