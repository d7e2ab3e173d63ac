//! The rows of the per-process tables. Their field order is the file format.

use crate::{Row, SdkVersion};
use serde::{Deserialize, Serialize};

/// The stand-in SDK ends its product names with this, in every output that carries one.
pub const SIMULATED_MARK: &str = "(simulated)";

/// A GPU, as the SDK describes it. A number that the driver does not report is 0.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Agent {
    /// The driver's number for it, the same in every process and pass. CPUs take numbers too.
    pub node_id: u32,
    /// Its place among the machine's GPUs, from 0.
    pub gpu_index: u32,
    /// Whether the process may use it: `ROCR_VISIBLE_DEVICES` and its kin mask GPUs.
    pub visible: bool,
    /// `gfx942`. Empty if the render node could not be opened.
    pub architecture: String,
    pub product_name: String,
    /// 10000 × major + 100 × minor + stepping; known even when `architecture` is empty.
    pub gfx_target_version: u32,
    /// The PCI device id, or chip id.
    pub device_id: u16,
    pub pci_domain: u32,
    /// Bus << 8 | device << 3 | function.
    pub pci_location: u32,
    /// N of `/dev/dri/renderDN`.
    pub render_minor: u32,
    pub compute_units: u32,
    pub simds_per_cu: u32,
    pub shader_engines: u32,
    pub arrays_per_engine: u32,
    pub xccs: u32,
    pub wave_size: u32,
    pub max_waves_per_cu: u32,
    pub max_workgroup_size: u32,
    pub lds_kib: u32,
    /// The vector L1 of one compute unit.
    pub l1_kib: u64,
    pub l2_kib: u64,
    pub l3_kib: u64,
    pub max_shader_clock_mhz: u32,
    pub max_memory_clock_mhz: u32,
    pub memory_bus_bits: u32,
    pub memory_bytes: u64,
}

impl Agent {
    /// SDKs up to 1.3 may decode gfx950's registers by an older GPU's rule, and then never find accumulation registers.
    pub fn registers_may_be_misread_by(&self, sdk: SdkVersion) -> bool {
        self.architecture.starts_with("gfx950") && (sdk.major, sdk.minor) <= (1, 3)
    }

    pub fn is_simulated(&self) -> bool {
        self.product_name.ends_with(SIMULATED_MARK)
    }
}

/// A loaded kernel. A name has one id for each GPU and each time that it is loaded.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Kernel {
    pub id: u64,
    pub code_object_id: u64,
    /// Mangled, without `.kd`.
    pub symbol: String,
    pub sgprs: u32,
    /// Unknown where the SDK is known to decode them wrongly and the tool cannot mend that.
    pub arch_vgprs: Option<u32>,
    pub accum_vgprs: Option<u32>,
}

/// A dispatch, written when it is submitted.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Launch {
    /// Counts from 1 in a process, across GPUs; from higher up after an attach.
    pub dispatch_id: u64,
    /// 0, or any other id that no [`Kernel`] has, if the SDK does not know the kernel.
    pub kernel_id: u64,
    pub node_id: u32,
    pub queue_id: u64,
    /// 0 if it is unknown.
    pub thread_id: u64,
    /// When it was submitted, in nanoseconds of `CLOCK_BOOTTIME`. `rocprofv3` does not say.
    pub launched_ns: Option<u64>,
    /// The innermost [`crate::markers::Range`] that its thread had open, else the last one started in the process.
    pub range: Option<u64>,
    /// Where calls are traced, that of the [`crate::calls::Call`] that launched it, or 0 if none did.
    pub correlation_id: u64,
    /// In work-items.
    pub grid: [u32; 3],
    pub workgroup: [u32; 3],
    /// Per workgroup, static and dynamic.
    pub lds_bytes: u32,
    /// Per work-item, static and dynamic.
    pub scratch_bytes: u32,
    /// Which launch of its kernel name this is, from 1: what [`crate::LaunchRange`] selects by.
    pub occurrence: u64,
    /// The index in [`crate::Counting::sets`] of the set that it was given, if it was selected.
    pub counter_set: Option<u32>,
}

/// When a dispatch ran, in nanoseconds of `CLOCK_BOOTTIME`. A dispatch that was not timed has no row.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Timing {
    pub dispatch_id: u64,
    pub start_ns: u64,
    pub duration_ns: u64,
}

/// The runtime's stream of this dispatch and of those with higher ids, up to the next row. Only `rocprofv3` tells it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct StreamChange {
    pub dispatch_id: u64,
    pub stream_id: Option<u64>,
}

/// A launch with its timing, as [`crate::Process::dispatches`] joins them.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Dispatch {
    pub launch: Launch,
    pub timing: Option<Timing>,
}

/// What the values of a [`CounterValues`] row mean.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct CounterLayout {
    /// Counts from 0, in the order of the table.
    pub id: u32,
    /// The index in [`crate::Counting::sets`].
    pub counter_set: u32,
    /// The columns of one counter are adjacent, in the order of their instances.
    pub columns: Vec<Column>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Column {
    pub counter: String,
    /// Absent for the sum over all instances. A counter has a sum or instances, never both.
    pub instance: Option<Instance>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Instance {
    /// The `n` of `TCC_HIT[n]`: its number across the whole GPU, with the XCC as the slowest coordinate.
    pub index: u32,
    pub coordinates: Vec<Coordinate>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Coordinate {
    /// The SDK's name without `DIMENSION_`: `XCC`, `SHADER_ENGINE`, `INSTANCE`.
    pub dimension: String,
    pub position: u32,
}

/// The counters of one dispatch. Rows come in the order in which the SDK delivers them.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct CounterValues {
    pub dispatch_id: u64,
    pub layout: u32,
    /// One for each column of the layout.
    pub values: Vec<f64>,
}

impl Row for Agent {
    const TABLE: &'static str = "agents";
}

impl Row for Kernel {
    const TABLE: &'static str = "kernels";
}

impl Row for Launch {
    const TABLE: &'static str = "launches";
}

impl Row for Timing {
    const TABLE: &'static str = "timings";
}

impl Row for StreamChange {
    const TABLE: &'static str = "streams";
}

impl Row for CounterLayout {
    const TABLE: &'static str = "counter_layouts";
}

impl Row for CounterValues {
    const TABLE: &'static str = "counter_values";
}
