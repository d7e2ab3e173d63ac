//! The benchmark harness that measures a GPU's ceilings.
//!
//! A pack supplies the kernels and says how much work a step of each is. [`Suite::run`] compiles them for a [`Gpu`],
//! sizes them from it, times them until their rates are stable, and checks what they computed. It holds the GPU's lock
//! meanwhile, and keeps the results in a cache. [`roofline_csv`] writes them as `roofline.csv`.
//!
//! [`Hip`] opens AMD GPUs, and a [`Job`] does all that in a process of its own.

mod apart;
mod cache;
mod csv;
mod error;
mod gpu;
mod lock;
mod measure;
#[cfg(test)]
mod model_gpu;
mod suite;
#[allow(unsafe_code, reason = "the vendors' libraries are C")]
pub mod vendor;

pub use apart::{Job, MEASURE_COMMAND, serve_job};
pub use csv::roofline_csv;
pub use error::Error;
pub use gpu::{Argument, Buffer, Device, Gpu, Kernel, Module};
pub use measure::Measurement;
pub use suite::{Outcome, Reuse, Suite};
pub use vendor::{Hip, NativeGpu};
