//! The application's calls into HIP and RCCL, and its copies. A row's field order is the file format.

use crate::Row;
use serde::{Deserialize, Serialize};

/// These only read or set a value of the calling thread. A framework makes several of them for each launch, so tracing
/// them would slow it down and show nothing.
const NOT_RECORDED: [&str; 6] = [
    "hipGetDevice",
    "hipSetDevice",
    "hipGetDeviceCount",
    "hipGetLastError",
    "hipExtGetLastError",
    "hipPeekAtLastError",
];

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Library {
    Hip,
    Rccl,
}

impl Library {
    pub fn name(self) -> &'static str {
        match self {
            Self::Hip => "HIP",
            Self::Rccl => "RCCL",
        }
    }
}

/// A function that was called.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Function {
    pub id: u32,
    pub library: Library,
    pub name: String,
}

impl Function {
    pub fn is_recorded(name: &str) -> bool {
        !NOT_RECORDED.contains(&name)
    }
}

/// Written when it returns. Its times are nanoseconds of `CLOCK_BOOTTIME`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Call {
    pub function_id: u32,
    pub thread_id: u64,
    /// The launches and copies that it made have the same.
    pub correlation_id: u64,
    pub start_ns: u64,
    pub duration_ns: u64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Direction {
    HostToHost,
    HostToDevice,
    DeviceToHost,
    DeviceToDevice,
}

impl Direction {
    pub const ALL: [Self; 4] = [Self::HostToHost, Self::HostToDevice, Self::DeviceToHost, Self::DeviceToDevice];

    /// The SDK's.
    pub fn name(self) -> &'static str {
        match self {
            Self::HostToHost => "MEMORY_COPY_HOST_TO_HOST",
            Self::HostToDevice => "MEMORY_COPY_HOST_TO_DEVICE",
            Self::DeviceToHost => "MEMORY_COPY_DEVICE_TO_HOST",
            Self::DeviceToDevice => "MEMORY_COPY_DEVICE_TO_DEVICE",
        }
    }
}

/// A copy through HSA, written when it has ended. One that HIP makes with a kernel of its own is a dispatch.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct MemoryCopy {
    pub direction: Direction,
    /// The node ids of the GPUs at its two ends. The host has none.
    pub source: Option<u32>,
    pub destination: Option<u32>,
    /// Only the native tool knows the size, and only `rocprofv3` the stream.
    pub bytes: Option<u64>,
    pub stream_id: Option<u64>,
    pub correlation_id: u64,
    /// 0 if its times cannot be used.
    pub start_ns: u64,
    pub duration_ns: u64,
}

impl Row for Function {
    const TABLE: &'static str = "functions";
}

impl Row for Call {
    const TABLE: &'static str = "calls";
}

impl Row for MemoryCopy {
    const TABLE: &'static str = "copies";
}
