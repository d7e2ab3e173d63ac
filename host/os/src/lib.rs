//! What `rpc` needs of the operating system to be safe on a shared node.
//!
//! [`within_limits`], [`start_threads`] and [`Allocator`] fit the process to what `ulimit` allows, and turn a limit that
//! it still meets into an error. A [`Scratch`] is a temporary file or folder that is removed however the process ends,
//! short of SIGKILL. A [`Draft`] builds on it to replace a file or folder whole.

mod allocator;
mod cpu_time;
mod draft;
mod limits;
mod paths;
mod permissions;
mod removal;
mod scratch;
mod signals;
mod threads;

pub use allocator::Allocator;
pub use cpu_time::{OUT_OF_CPU_TIME, Ticker, cpu_time, end_after_cpu_time};
pub use draft::{Draft, create_files, remove_abandoned_drafts, replace_file};
pub use limits::{EXIT_AT_LIMIT, address_space_limit, within_limits};
pub use paths::{destination, folder_of, is_same_file};
pub use scratch::Scratch;
pub use threads::{start_threads, thread_count};
