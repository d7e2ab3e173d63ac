//! What the plugins that show or export PC samples have in common, so that all give the same numbers the same names.
//!
//! The host adds up samples by instruction. [`Measures`] turns such a tally into values, [`by_line`] adds tallies up by
//! source line, and [`Waits`] finds what a wait instruction waits for. [`Loops`] finds the loops in a
//! function's [`Flow`]. [`annotated`] sets source beside instructions, for any analysis of code.

mod flow;
mod lines;
mod listing;
mod loops;
mod measures;
mod sources;
mod traits;
mod waits;

pub use flow::{Block, Flow};
pub use lines::{LineTally, by_line, instructions, own_line};
pub use listing::{AnnotatedCode, Annotations, Place, UNKNOWN_INSTRUCTION, annotated};
pub use loops::{Loop, Loops};
pub use measures::{Measure, Measures};
use rpc_plugin_api::Workload;
use rpc_plugin_api::data::Settings;
use rpc_plugin_api::samples::{Instruction, KernelTally};
pub use sources::{Line, Sources};
pub use traits::{instruction_types, traits_of};
pub use waits::Waits;

pub const ANALYSIS: &str = "pc-sampling";

/// Whether the command shows an analysis.
pub fn is_shown(settings: &Settings, analysis: &str) -> bool {
    settings.plugins.iter().any(|plugin| plugin.name == analysis)
}

pub fn samples_of(instruction: &Instruction) -> u64 {
    instruction.tally.as_ref().map_or(0, |tally| tally.count)
}

/// The kernels that have samples, those with the most first.
pub fn hottest_kernels(workload: &Workload) -> Vec<KernelTally> {
    let mut kernels = workload.sampled_kernels();
    kernels.sort_by_key(|kernel| std::cmp::Reverse(kernel.tally.count));
    kernels
}
