//! Measures how kernels changed from a baseline, for the `compare` and `check` analyses.
//!
//! A [`Run`] is one workload with its kernels' times. A [`Pairing`] matches the kernels of two runs, a [`Change`] holds
//! one value against another and against the noise, and [`explain`] finds the metrics that moved with a kernel's time.

mod causes;
mod change;
mod pairing;
mod run;
mod scatter;
mod wording;

pub use causes::{Explanation, LikelyCause, explain};
pub use change::{Change, Sample};
pub use pairing::{Matching, Pair, Pairing};
pub use run::{Run, Samples, duration_info};
pub use wording::{Display, finding};
