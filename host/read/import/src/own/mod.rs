//! The parts of a workload that `rpc profile` wrote. `docs/reference/workload-format.md` describes them.

pub mod coverage;
pub mod damage;
mod ranges;
mod samples;
pub mod tables;
mod values;

use rpc_model::InputError;
use rpc_tool_protocol::ReadError;
pub use values::TableValues;

pub fn damaged(error: ReadError) -> InputError {
    match error.cause.rsplit_once(". ") {
        Some((cause, remedy)) => InputError::new(cause, format!("{remedy}.")),
        None => InputError::new(error.cause, "Copy the workload again, or profile again."),
    }
    .in_file(error.path)
}
