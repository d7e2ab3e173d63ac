//! The flags of `rpc profile` that trace operators and select by ROCTX range.

use clap::Args;
use rpc_tool_protocol::markers::{Framework, Markers};

const HEADING: &str = "Operators and ranges";
/// The shim and ROCTX are put in place as the application starts.
const NEED_A_START: [&str; 2] = ["attach_pid", "bench_only"];

#[derive(Debug, Args)]
pub struct MarkerFlags {
    /// Record PyTorch's module calls and operators, forward and backward. The script needs no change
    #[arg(long, conflicts_with_all = NEED_A_START, help_heading = HEADING)]
    torch_trace: bool,
    /// Record Triton's launches, including those of torch.compile
    #[arg(long, conflicts_with_all = NEED_A_START, help_heading = HEADING)]
    triton_trace: bool,
    /// The same as --torch-trace and --triton-trace together
    #[arg(long, conflicts_with_all = NEED_A_START, help_heading = HEADING)]
    ml_api_trace: bool,
    /// Record the calls of these frameworks. Without FRAMEWORK, both are recorded
    #[arg(long, value_name = "FRAMEWORK", num_args = 0.., value_parser = ["torch", "triton"], conflicts_with_all = NEED_A_START, help_heading = HEADING)]
    trace_ml_api: Option<Vec<String>>,
    /// Record the application's ROCTX ranges even if it links the older libroctx64, as PyTorch does
    #[arg(long, conflicts_with_all = NEED_A_START, help_heading = HEADING)]
    marker_trace: bool,
    /// Record only the kernels that are launched while a matching range is open. Examples: step, 'epoch*',
    /// '*Attention*'
    #[arg(long = "range", num_args = 1.., value_name = "GLOB", value_delimiter = ',', conflicts_with = "bench_only", help_heading = HEADING)]
    ranges: Vec<String>,
}

impl MarkerFlags {
    /// None if neither a flag nor an analysis asks for ranges.
    pub fn markers(&self, analysis_asks: bool) -> Option<Markers> {
        let is_named = |name: &str| {
            self.trace_ml_api.as_ref().is_some_and(|all| all.is_empty() || all.iter().any(|it| it == name))
        };
        let flags = [
            (Framework::Torch, self.torch_trace || is_named("torch")),
            (Framework::Triton, self.triton_trace || is_named("triton")),
        ];
        let frameworks = flags.into_iter().filter(|(_, is_set)| *is_set || self.ml_api_trace).map(|(it, _)| it);
        let globs = self.ranges.iter().map(|glob| if glob == "all" { "*".to_owned() } else { glob.clone() });
        let markers = Markers { frameworks: frameworks.collect(), range_patterns: globs.collect() };
        (analysis_asks || self.marker_trace || markers != Markers::default()).then_some(markers)
    }
}
