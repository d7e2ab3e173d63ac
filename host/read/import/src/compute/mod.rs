//! The files of a ROCm Compute Profiler workload, other than its dispatch tables.

pub mod accumulators;
pub mod pc_sampling;
pub mod per_process;
pub mod profiling_config;
pub mod roofline;
pub mod sysinfo;
pub mod timestamps;
