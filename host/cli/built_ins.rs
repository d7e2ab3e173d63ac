//! The plugins that commands and flags stand for. Nothing else in the host knows a plugin by its name.

/// `rpc check`
pub const CHECK: &str = "check";
/// What it guards beside a kernel's time and the metrics of packs. `--total` stands for the first.
pub const TOTAL_DURATION: &str = "total.duration";
pub const TOTAL_LAUNCHES: &str = "total.launches";
pub const STEP_DURATION: &str = "step.duration";
/// The table that a saved baseline must have for it.
pub const STEP_TABLE: &str = "timeline.step";
pub const KERNEL_LAUNCHES: &str = "kernel.launches";
/// What may not get worse from one build to the next.
pub const GUARDED_IN_BUILDS: [&str; 4] =
    ["code.vgpr_spills", "code.sgpr_spills", "launch.scratch_bytes", "code.waves_per_simd"];
/// The pack that knows instructions and kernels for a recording whose own pack does not, or that has none.
pub const COMMON_PACK: &str = "amdgpu";
/// `--report-diff`
pub const COMPARE: &str = "compare";
/// `rpc pack preview`
pub const MEMORY_CHART: &str = "memchart";
/// The flags that list or select operators and ranges.
pub const OPERATORS: &str = "operators";
/// `--pc-sampling` and its options.
pub const PC_SAMPLING: &str = "pc-sampling";
/// `--roof-only`
pub const ROOFLINE: &str = "roofline";
/// The writer where `--output-format` names none.
pub const DEFAULT_WRITER: &str = "stdout";
/// `rpc query --output-format`
pub const FLAT_WRITER: &str = "flat";
/// `--thread-trace`
pub const THREAD_TRACE: &str = "thread-trace";
/// `--step`, and the keys `step` and `family` of `rpc query`.
pub const TIMELINE: &str = "timeline";
