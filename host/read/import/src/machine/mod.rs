//! The files about the profiled machine, which `rpc profile` and ROCm Compute Profiler write alike.

pub mod roofline;
pub mod sysinfo;
