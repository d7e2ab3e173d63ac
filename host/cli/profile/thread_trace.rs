//! The flags of a thread trace. Those that begin with `--att` have `rocprofv3`'s names.

use std::path::PathBuf;

use clap::{Args, value_parser};
use rpc_collect::{Method, ThreadTracer, TraceSettings};
use rpc_model::InputError;

use super::Platform;
use crate::built_ins::THREAD_TRACE;

const EXCLUDES: [&str; 18] = [
    "blocks",
    "sets",
    "plugins",
    "pmc",
    "trace_only",
    "roof_only",
    "bench_only",
    "pc_sampling",
    "pc_sampling_method",
    "pc_sampling_interval",
    "top",
    "iteration_multiplexing",
    "pass",
    "attach_pid",
    "dry_run",
    "list_sets",
    "list_available_metrics",
    "kernels_only",
];
const HEADING: &str = "Thread trace";

#[derive(Debug, Args)]
pub struct ThreadTraceFlags {
    /// Time every instruction of the launch that -k and --launch select, through rocprofv3. Without --launch it is the
    /// first. If the trace is empty or fills its buffer, the application runs again with other settings
    #[arg(long, alias = "att", requires = "kernels", conflicts_with_all = EXCLUDES, help_heading = HEADING)]
    pub thread_trace: bool,
    /// The folder of librocprof-trace-decoder.so [default: ROCPROF_ATT_LIBRARY_PATH, LD_LIBRARY_PATH, then ROCm's]
    #[arg(long, value_name = "DIR", requires = "thread_trace", help_heading = HEADING)]
    att_library_path: Option<PathBuf>,
    /// Trace this compute unit of each traced shader engine [default: chosen by rpc]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(..16), requires = "thread_trace")]
    #[arg(help_heading = HEADING)]
    att_target_cu: Option<u32>,
    /// Trace these shader engines, such as 0xF for the first four [default: chosen by rpc]
    #[arg(long, value_name = "MASK", value_parser = mask, requires = "thread_trace", help_heading = HEADING)]
    att_shader_engine_mask: Option<u32>,
    /// The size of the buffer that the engines share, in bytes or as 512M or 1G [default: chosen by rpc]
    #[arg(long, value_name = "SIZE", value_parser = buffer_size, requires = "thread_trace", help_heading = HEADING)]
    att_buffer_size: Option<u64>,
}

fn number(text: &str) -> Option<u64> {
    text.strip_prefix("0x").map_or_else(|| text.parse(), |digits| u64::from_str_radix(digits, 16)).ok()
}

fn mask(text: &str) -> Result<u32, &'static str> {
    number(text).and_then(|mask| mask.try_into().ok()).filter(|&mask| mask > 0).ok_or("write 0x1 to 0xFFFFFFFF")
}

fn buffer_size(text: &str) -> Result<u64, &'static str> {
    let units = [("M", 1 << 20), ("G", 1 << 30), ("", 1)];
    let bytes = units.into_iter().find_map(|(suffix, unit)| number(text.strip_suffix(suffix)?)?.checked_mul(unit));
    bytes.filter(|bytes| (1 << 20..=2 << 30).contains(bytes)).ok_or("write a size from 1M to 2G")
}

impl ThreadTraceFlags {
    pub fn imply_analysis(&self, plugins: &mut Vec<String>) -> Result<(), InputError> {
        if plugins.iter().any(|name| name == THREAD_TRACE) {
            let cause = format!("--plugin {THREAD_TRACE} needs a thread trace, which is a profile of its own");
            return Err(InputError::new(cause, "Pass --thread-trace -k KERNEL instead."));
        }
        plugins.extend(self.thread_trace.then(|| THREAD_TRACE.to_owned()));
        Ok(())
    }

    /// None unless a thread trace is asked for.
    pub(super) fn method(&self, platform: &Platform) -> Result<Option<Method>, InputError> {
        let settings = TraceSettings {
            compute_unit: self.att_target_cu,
            engine_mask: self.att_shader_engine_mask,
            buffer_bytes: self.att_buffer_size,
        };
        let new =
            || ThreadTracer::new(&platform.system, &platform.gpu.agent, settings, self.att_library_path.as_deref());
        Ok(self.thread_trace.then(new).transpose()?.map(|tracer| Method::ThreadTrace(Box::new(tracer))))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_buffer_size_is_in_bytes_or_binary_units_and_within_rocprofv3s_range() {
        assert_eq!(["96M", "0x6000000", "100663296"].map(buffer_size), [Ok(96 << 20); 3]);
        assert_eq!(buffer_size("2G"), Ok(2 << 30));
        assert!(["3G", "1048575", "M", "", "99999999999999G"].map(buffer_size).iter().all(Result::is_err));
    }
}
