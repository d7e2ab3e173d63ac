//! The memory chart and the stall tree, which the `memchart` and `membw` analyses both show.
//!
//! All that they know of a GPU comes from its pack. A [`Subject`] measures metrics, [`Stalls`] judges the pack's stall
//! tree, and [`chart`] fills the pack's layout and marks the stalls on it.

mod chart;
mod stalls;
mod subject;

pub use chart::{chart, chart_metrics};
pub use stalls::{Judged, Stalls, stall_metrics, threshold_of};
pub use subject::{Measured, Subject};

/// The analyses' names, as their manifests have them.
pub const CHART_ANALYSIS: &str = "memchart";
pub const STALL_ANALYSIS: &str = "membw";
