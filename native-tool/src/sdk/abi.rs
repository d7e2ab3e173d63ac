//! rocprofiler-sdk 1.x's structs and constants, as far as the tool reads them.
//!
//! Each comment names the C original, which `.ci/checks/sdk-abi` holds it to. A struct marked "prefix" is only ever
//! read through a pointer, and ends with the last field that the tool needs.

use std::ffi::{c_char, c_int, c_void};

pub type Status = u32;
/// Agents, contexts, counters, configs and user data are all 8-byte structs, which C passes as integers.
pub type Handle = u64;

pub const STATUS_SUCCESS: Status = 0;
pub const STATUS_ERROR_CONTEXT_NOT_FOUND: Status = 2;
pub const STATUS_ERROR_CONFIGURATION_LOCKED: Status = 16;
pub const STATUS_ERROR_NOT_IMPLEMENTED: Status = 17;
pub const STATUS_ERROR_INCOMPATIBLE_KERNEL: Status = 28;
pub const STATUS_ERROR_NOT_AVAILABLE: Status = 37;
pub const STATUS_ERROR_EXCEEDS_HW_LIMIT: Status = 38;
pub const AGENT_INFO_VERSION_0: u32 = 1;
pub const AGENT_TYPE_GPU: u32 = 2;
pub const BUFFER_CATEGORY_PC_SAMPLING: u32 = 2;
pub const BUFFER_POLICY_LOSSLESS: u32 = 2;
pub const PC_SAMPLING_METHOD_STOCHASTIC: u32 = 1;
pub const PC_SAMPLING_METHOD_HOST_TRAP: u32 = 2;
pub const PC_SAMPLING_UNIT_CYCLES: u32 = 2;
pub const PC_SAMPLING_UNIT_TIME: u32 = 3;
pub const PC_SAMPLING_CONFIGURATION_FLAGS_INTERVAL_POW2: u64 = 1;
pub const PC_SAMPLING_RECORD_HOST_TRAP_V0_SAMPLE: u32 = 2;
pub const PC_SAMPLING_RECORD_STOCHASTIC_V0_SAMPLE: u32 = 3;
pub const CODE_OBJECT_LOAD: i32 = 1;
pub const CODE_OBJECT_STORAGE_TYPE_MEMORY: u32 = 2;
pub const CALLBACK_PHASE_ENTER: u32 = 1;
pub const CALLBACK_PHASE_EXIT: u32 = 2;
pub const CALLBACK_PHASE_LOAD: u32 = 1;
pub const CALLBACK_PHASE_UNLOAD: u32 = 2;
pub const CALLBACK_TRACING_HIP_RUNTIME_API: u32 = 5;
pub const CALLBACK_TRACING_MARKER_CORE_API: u32 = 7;
pub const CALLBACK_TRACING_MARKER_CONTROL_API: u32 = 8;
pub const CALLBACK_TRACING_CODE_OBJECT: u32 = 10;
pub const CALLBACK_TRACING_KERNEL_DISPATCH: u32 = 12;
pub const CALLBACK_TRACING_MEMORY_COPY: u32 = 13;
pub const CALLBACK_TRACING_RCCL_API: u32 = 14;
pub const MEMORY_COPY_HOST_TO_HOST: i32 = 1;
pub const MEMORY_COPY_HOST_TO_DEVICE: i32 = 2;
pub const MEMORY_COPY_DEVICE_TO_HOST: i32 = 3;
pub const MEMORY_COPY_DEVICE_TO_DEVICE: i32 = 4;
pub const CODE_OBJECT_DEVICE_KERNEL_SYMBOL_REGISTER: i32 = 2;
pub const KERNEL_DISPATCH_ENQUEUE: i32 = 1;
pub const KERNEL_DISPATCH_COMPLETE: i32 = 2;
pub const MARKER_CORE_API_ID_ROCTXRANGEPUSHA: i32 = 1;
pub const MARKER_CORE_API_ID_ROCTXRANGEPOP: i32 = 2;
pub const MARKER_CORE_API_ID_ROCTXRANGESTARTA: i32 = 3;
pub const MARKER_CORE_API_ID_ROCTXRANGESTOP: i32 = 4;
pub const MARKER_CONTROL_API_ID_ROCTXPROFILERPAUSE: i32 = 0;
pub const MARKER_CONTROL_API_ID_ROCTXPROFILERRESUME: i32 = 1;
pub const COUNTER_INFO_VERSION_0: u32 = 1;
pub const COUNTER_FLAG_APPEND_DEFINITION: u32 = 2;
pub const HSA_TABLE: c_int = 1;

/// `rocprofiler_client_id_t`
#[repr(C)]
pub struct ClientId {
    pub size: usize,
    pub name: *const c_char,
    pub handle: u32,
}

/// `rocprofiler_tool_configure_result_t`
#[repr(C)]
pub struct ConfigureResult {
    pub size: usize,
    pub initialize: extern "C" fn(*const c_void, *mut c_void) -> c_int,
    pub finalize: extern "C" fn(*mut c_void),
    pub tool_data: usize,
}

/// `rocprofiler_tool_configure_attach_result_t`
#[repr(C)]
pub struct ConfigureAttachResult {
    pub size: usize,
    pub tool_attach: extern "C" fn(*const c_void, *const Handle, u64, *mut c_void) -> c_int,
    pub tool_detach: extern "C" fn(*mut c_void),
    pub tool_data: usize,
}

/// `rocprofiler_agent_v0_t`, prefix
#[repr(C)]
pub struct Agent {
    pub size: u64,
    pub id: Handle,
    pub r#type: u32,
    pub cpu_cores_count: u32,
    pub simd_count: u32,
    pub mem_banks_count: u32,
    pub caches_count: u32,
    _unread_1: [u32; 4],
    pub lds_size_in_kb: u32,
    _unread_2: [u32; 2],
    pub wave_front_size: u32,
    pub num_xcc: u32,
    pub cu_count: u32,
    pub array_count: u32,
    pub num_shader_banks: u32,
    pub simd_arrays_per_engine: u32,
    pub cu_per_simd_array: u32,
    pub simd_per_cu: u32,
    pub max_slots_scratch_cu: u32,
    pub gfx_target_version: u32,
    pub vendor_id: u16,
    pub device_id: u16,
    pub location_id: u32,
    pub domain: u32,
    pub drm_render_minor: u32,
    _unread_3: [u32; 5],
    pub max_engine_clk_fcompute: u32,
    _unread_4: [u32; 4],
    pub max_waves_per_cu: u32,
    pub family_id: u32,
    pub workgroup_max_size: u32,
    _unread_5: [u32; 13],
    pub mem_banks: *const MemoryBank,
    pub caches: *const Cache,
    pub io_links: *const c_void,
    pub name: *const c_char,
    pub vendor_name: *const c_char,
    pub product_name: *const c_char,
    pub model_name: *const c_char,
    pub node_id: u32,
    pub logical_node_id: i32,
    pub logical_node_type_id: i32,
    pub runtime_visibility: u32,
}

/// `rocprofiler_agent_cache_t`
#[repr(C)]
pub struct Cache {
    pub processor_id_low: u64,
    pub size: u64,
    pub level: u32,
    _unread: [u32; 4],
    pub r#type: u32,
}

/// `rocprofiler_agent_mem_bank_t`
#[repr(C)]
pub struct MemoryBank {
    pub heap_type: u32,
    pub flags: u32,
    pub width: u32,
    pub mem_clk_max: u32,
    pub size_in_bytes: u64,
}

/// `rocprofiler_correlation_id_t`
#[repr(C)]
pub struct CorrelationId {
    pub internal: u64,
    pub external: u64,
    pub ancestor: u64,
}

/// `rocprofiler_callback_tracing_record_t`
#[repr(C)]
pub struct TracingRecord {
    pub context_id: Handle,
    pub thread_id: u64,
    pub correlation_id: CorrelationId,
    pub kind: u32,
    pub operation: i32,
    pub phase: u32,
    pub payload: *const c_void,
}

/// `rocprofiler_callback_tracing_code_object_load_data_t`
#[repr(C)]
pub struct CodeObjectLoad {
    pub size: u64,
    pub code_object_id: u64,
    pub agent_id: Handle,
    pub hsa_agent: Handle,
    pub uri: *const c_char,
    pub load_base: u64,
    pub load_size: u64,
    pub load_delta: i64,
    pub storage_type: u32,
    /// These two mean something only for storage in memory.
    pub memory_base: u64,
    pub memory_size: u64,
}

/// `rocprofiler_record_header_t`
#[repr(C)]
pub struct RecordHeader {
    pub category: u32,
    pub kind: u32,
    pub payload: *const c_void,
}

/// `rocprofiler_pc_sampling_configuration_t`
#[repr(C)]
pub struct SamplingConfiguration {
    pub size: u64,
    pub method: u32,
    pub unit: u32,
    pub min_interval: u64,
    pub max_interval: u64,
    pub flags: u64,
}

/// `rocprofiler_pc_t`
#[repr(C)]
pub struct Pc {
    pub code_object_id: u64,
    pub code_object_offset: u64,
}

/// `rocprofiler_pc_sampling_record_host_trap_v0_t`, prefix
#[repr(C)]
pub struct HostTrapSample {
    pub size: u64,
    pub hw_id: u64,
    pub pc: Pc,
    pub exec_mask: u64,
    pub timestamp: u64,
    pub dispatch_id: u64,
}

/// `rocprofiler_pc_sampling_record_stochastic_v0_t`
#[repr(C)]
pub struct StochasticSample {
    pub size: u64,
    pub flags: u8,
    pub wave_in_group: u8,
    /// In its lowest bit. The next five are the instruction's type.
    pub wave_issued: u8,
    pub hw_id: u64,
    pub pc: Pc,
    pub exec_mask: u64,
    pub workgroup_id: [u32; 3],
    pub wave_count: u32,
    pub timestamp: u64,
    pub dispatch_id: u64,
    pub correlation_id: [u64; 2],
    /// Its lowest four bits are the reason for not issuing.
    pub snapshot: u32,
    pub memory_counters: u32,
}

/// `rocprofiler_callback_tracing_code_object_kernel_symbol_register_data_t`, prefix
#[repr(C)]
pub struct KernelSymbol {
    pub size: u64,
    pub kernel_id: u64,
    pub code_object_id: u64,
    pub kernel_name: *const c_char,
    pub kernel_object: u64,
    _unread: [u32; 4],
    pub sgpr_count: u32,
    pub arch_vgpr_count: u32,
    pub accum_vgpr_count: u32,
}

/// `rocprofiler_callback_tracing_marker_api_data_t`
#[repr(C)]
pub struct MarkerCall {
    pub size: u64,
    /// A union, whose first word is the message, the range or the thread.
    pub args: [u64; 2],
    pub retval: u64,
}

/// `rocprofiler_callback_tracing_memory_copy_data_t`, prefix
#[repr(C)]
pub struct CopyTrace {
    pub size: u64,
    pub start_timestamp: u64,
    pub end_timestamp: u64,
    pub dst_agent_id: Handle,
    pub src_agent_id: Handle,
    pub bytes: u64,
}

/// `rocprofiler_kernel_dispatch_info_t`
#[repr(C)]
pub struct DispatchInfo {
    pub size: u64,
    pub agent_id: Handle,
    pub queue_id: Handle,
    pub kernel_id: u64,
    pub dispatch_id: u64,
    pub private_segment_size: u32,
    pub group_segment_size: u32,
    pub workgroup_size: [u32; 3],
    pub grid_size: [u32; 3],
    pub reserved_padding: [u8; 56],
}

/// `rocprofiler_callback_tracing_kernel_dispatch_data_t`
#[repr(C)]
pub struct DispatchTrace {
    pub size: u64,
    pub start_timestamp: u64,
    pub end_timestamp: u64,
    pub dispatch_info: DispatchInfo,
}

/// `rocprofiler_dispatch_counting_service_data_t`
#[repr(C)]
pub struct CountingData {
    pub size: u64,
    pub correlation_id: [u64; 2],
    pub start_timestamp: u64,
    pub end_timestamp: u64,
    pub dispatch_info: DispatchInfo,
}

/// `rocprofiler_counter_record_t`
#[repr(C)]
pub struct CounterRecord {
    pub id: u64,
    pub counter_value: f64,
    pub dispatch_id: u64,
    pub user_data: Handle,
    pub agent_id: Handle,
}

/// `rocprofiler_counter_info_v0_t`
#[repr(C)]
pub struct CounterInfo {
    pub id: Handle,
    pub name: *const c_char,
    pub description: *const c_char,
    pub block: *const c_char,
    pub expression: *const c_char,
    /// In its lowest bit.
    pub is_constant: u8,
}

/// `rocprofiler_counter_record_dimension_info_t`
#[repr(C)]
pub struct DimensionInfo {
    pub name: *const c_char,
    pub instance_size: usize,
    pub id: u64,
}

pub type TracingCallback = unsafe extern "C" fn(TracingRecord, *mut Handle, *mut c_void);
/// Gives a kind of tracing, and one of its operations. A result other than 0 ends the list.
pub type OperationCallback = unsafe extern "C" fn(u32, i32, *mut c_void) -> c_int;
pub type DispatchCallback = unsafe extern "C" fn(CountingData, *mut Handle, *mut Handle, *mut c_void);
pub type RecordsCallback = unsafe extern "C" fn(CountingData, *const CounterRecord, usize, Handle, *mut c_void);
/// Gives the context, the buffer, its records, the tool's data, and how many records the buffer has dropped so far.
pub type BufferCallback = unsafe extern "C" fn(Handle, Handle, *const *const RecordHeader, usize, *mut c_void, u64);
pub type SamplingConfigurationsCallback =
    unsafe extern "C" fn(*const SamplingConfiguration, usize, *mut c_void) -> Status;
pub type TableCallback = unsafe extern "C" fn(u32, u64, u64, *mut *mut c_void, u64, *mut c_void);
/// Gives agents, counters or dimensions, after the version, agent or counter that they belong to.
pub type ListCallback<Owner, Item> = unsafe extern "C" fn(Owner, *const Item, usize, *mut c_void) -> Status;
