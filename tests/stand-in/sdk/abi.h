// The part of rocprofiler-sdk's C ABI that the stand-in serves. The native tool has its own, separate definitions.
#pragma once
#include <stddef.h>
#include <stdint.h>

typedef enum {
    ROCPROFILER_STATUS_SUCCESS = 0,
    ROCPROFILER_STATUS_ERROR = 1,
    ROCPROFILER_STATUS_ERROR_CONTEXT_NOT_FOUND = 2,
    ROCPROFILER_STATUS_ERROR_BUFFER_NOT_FOUND = 3,
    ROCPROFILER_STATUS_ERROR_OPERATION_NOT_FOUND = 5,
    ROCPROFILER_STATUS_ERROR_AGENT_NOT_FOUND = 7,
    ROCPROFILER_STATUS_ERROR_COUNTER_NOT_FOUND = 8,
    ROCPROFILER_STATUS_ERROR_CONTEXT_CONFLICT = 12,
    ROCPROFILER_STATUS_ERROR_CONTEXT_ID_NOT_ZERO = 13,
    ROCPROFILER_STATUS_ERROR_SERVICE_ALREADY_CONFIGURED = 15,
    ROCPROFILER_STATUS_ERROR_CONFIGURATION_LOCKED = 16,
    ROCPROFILER_STATUS_ERROR_NOT_IMPLEMENTED = 17,
    ROCPROFILER_STATUS_ERROR_INCOMPATIBLE_ABI = 18,
    ROCPROFILER_STATUS_ERROR_INVALID_ARGUMENT = 19,
    ROCPROFILER_STATUS_ERROR_METRIC_NOT_VALID_FOR_AGENT = 20,
    ROCPROFILER_STATUS_ERROR_FINALIZED = 21,
    ROCPROFILER_STATUS_ERROR_DIM_NOT_FOUND = 23,
    ROCPROFILER_STATUS_ERROR_INCOMPATIBLE_KERNEL = 28,
    ROCPROFILER_STATUS_ERROR_NOT_AVAILABLE = 37,
    ROCPROFILER_STATUS_ERROR_EXCEEDS_HW_LIMIT = 38,
    ROCPROFILER_STATUS_ERROR_AGENT_ARCH_NOT_SUPPORTED = 39,
} rocprofiler_status_t;

enum {
    ROCPROFILER_AGENT_INFO_VERSION_0 = 1,
    ROCPROFILER_AGENT_TYPE_CPU = 1,
    ROCPROFILER_AGENT_TYPE_GPU = 2,
    ROCPROFILER_BUFFER_CATEGORY_PC_SAMPLING = 2,
    ROCPROFILER_BUFFER_POLICY_DISCARD = 1,
    ROCPROFILER_BUFFER_POLICY_LOSSLESS = 2,
    ROCPROFILER_PC_SAMPLING_METHOD_STOCHASTIC = 1,
    ROCPROFILER_PC_SAMPLING_METHOD_HOST_TRAP = 2,
    ROCPROFILER_PC_SAMPLING_UNIT_CYCLES = 2,
    ROCPROFILER_PC_SAMPLING_UNIT_TIME = 3,
    ROCPROFILER_PC_SAMPLING_CONFIGURATION_FLAGS_INTERVAL_POW2 = 1,
    ROCPROFILER_PC_SAMPLING_RECORD_INVALID_SAMPLE = 1,
    ROCPROFILER_PC_SAMPLING_RECORD_HOST_TRAP_V0_SAMPLE = 2,
    ROCPROFILER_PC_SAMPLING_RECORD_STOCHASTIC_V0_SAMPLE = 3,
    ROCPROFILER_CALLBACK_PHASE_NONE = 0,
    ROCPROFILER_CALLBACK_PHASE_ENTER = 1,
    ROCPROFILER_CALLBACK_PHASE_LOAD = 1,
    ROCPROFILER_CALLBACK_PHASE_EXIT = 2,
    ROCPROFILER_CALLBACK_PHASE_UNLOAD = 2,
    ROCPROFILER_CALLBACK_TRACING_HIP_RUNTIME_API = 5,
    ROCPROFILER_CALLBACK_TRACING_MARKER_CORE_API = 7,
    ROCPROFILER_CALLBACK_TRACING_MARKER_CONTROL_API = 8,
    ROCPROFILER_CALLBACK_TRACING_CODE_OBJECT = 10,
    ROCPROFILER_CALLBACK_TRACING_KERNEL_DISPATCH = 12,
    ROCPROFILER_CALLBACK_TRACING_MEMORY_COPY = 13,
    ROCPROFILER_CALLBACK_TRACING_RCCL_API = 14,
    ROCPROFILER_MEMORY_COPY_HOST_TO_HOST = 1,
    ROCPROFILER_MEMORY_COPY_HOST_TO_DEVICE = 2,
    ROCPROFILER_MEMORY_COPY_DEVICE_TO_HOST = 3,
    ROCPROFILER_MEMORY_COPY_DEVICE_TO_DEVICE = 4,
    ROCPROFILER_CODE_OBJECT_LOAD = 1,
    ROCPROFILER_CODE_OBJECT_DEVICE_KERNEL_SYMBOL_REGISTER = 2,
    ROCPROFILER_CODE_OBJECT_STORAGE_TYPE_FILE = 1,
    ROCPROFILER_CODE_OBJECT_STORAGE_TYPE_MEMORY = 2,
    ROCPROFILER_KERNEL_DISPATCH_ENQUEUE = 1,
    ROCPROFILER_KERNEL_DISPATCH_COMPLETE = 2,
    ROCPROFILER_MARKER_CORE_API_ID_roctxMarkA = 0,
    ROCPROFILER_MARKER_CORE_API_ID_roctxRangePushA = 1,
    ROCPROFILER_MARKER_CORE_API_ID_roctxRangePop = 2,
    ROCPROFILER_MARKER_CORE_API_ID_roctxRangeStartA = 3,
    ROCPROFILER_MARKER_CORE_API_ID_roctxRangeStop = 4,
    ROCPROFILER_MARKER_CORE_API_ID_roctxGetThreadId = 5,
    ROCPROFILER_MARKER_CONTROL_API_ID_roctxProfilerPause = 0,
    ROCPROFILER_MARKER_CONTROL_API_ID_roctxProfilerResume = 1,
    ROCPROFILER_MARKER_CORE_TABLE = 8,
    ROCPROFILER_COUNTER_INFO_VERSION_0 = 1,
    ROCPROFILER_COUNTER_FLAG_APPEND_DEFINITION = 2,
    ROCPROFILER_HSA_TABLE = 1,
    ROCPROFILER_HIP_COMPILER_TABLE = 4,
};

typedef struct { uint64_t handle; } rocprofiler_context_id_t;
typedef struct { uint64_t handle; } rocprofiler_agent_id_t;
typedef struct { uint64_t handle; } rocprofiler_queue_id_t;
typedef struct { uint64_t handle; } rocprofiler_buffer_id_t;
typedef struct { uint64_t handle; } rocprofiler_counter_id_t;
typedef struct { uint64_t handle; } rocprofiler_counter_config_id_t;
typedef union { uint64_t value; void *ptr; } rocprofiler_user_data_t;
typedef struct { uint32_t x, y, z; } rocprofiler_dim3_t;
typedef struct { uint64_t internal; rocprofiler_user_data_t external; uint64_t ancestor; } rocprofiler_correlation_id_t;
typedef struct { uint64_t internal; rocprofiler_user_data_t external; } rocprofiler_async_correlation_id_t;
typedef struct { size_t size; const char *name; uint32_t handle; } rocprofiler_client_id_t;
typedef struct { const char *name; uint32_t handle; } rocprofiler_client_id_t_rocm6_4;

typedef void (*client_finalize_fn)(rocprofiler_client_id_t);

typedef struct {
    size_t size;
    int (*initialize)(client_finalize_fn, void *);
    void (*finalize)(void *);
    void *tool_data;
} rocprofiler_tool_configure_result_t;

typedef struct {
    size_t size;
    int (*tool_attach)(void *, rocprofiler_context_id_t *, uint64_t, void *);
    void (*tool_detach)(void *);
    void *tool_data;
} rocprofiler_tool_configure_attach_result_t;

typedef struct {
    uint64_t processor_id_low, size;
    uint32_t level, cache_line_size, cache_lines_per_tag, association, latency, type;
} rocprofiler_agent_cache_t;

typedef struct {
    uint32_t heap_type, flags, width, mem_clk_max;
    uint64_t size_in_bytes;
} rocprofiler_agent_mem_bank_t;

typedef struct {
    uint64_t size;
    rocprofiler_agent_id_t id;
    uint32_t type, cpu_cores_count, simd_count, mem_banks_count, caches_count, io_links_count, cpu_core_id_base;
    uint32_t simd_id_base, max_waves_per_simd, lds_size_in_kb, gds_size_in_kb, num_gws, wave_front_size, num_xcc;
    uint32_t cu_count, array_count, num_shader_banks, simd_arrays_per_engine, cu_per_simd_array, simd_per_cu;
    uint32_t max_slots_scratch_cu, gfx_target_version;
    uint16_t vendor_id, device_id;
    uint32_t location_id, domain, drm_render_minor, num_sdma_engines, num_sdma_xgmi_engines;
    uint32_t num_sdma_queues_per_engine, num_cp_queues, max_engine_clk_ccompute, max_engine_clk_fcompute;
    uint32_t sdma_fw_version, fw_version, capability, cu_per_engine, max_waves_per_cu, family_id;
    uint32_t workgroup_max_size, grid_max_size;
    uint64_t local_mem_size, hive_id, gpu_id;
    rocprofiler_dim3_t workgroup_max_dim, grid_max_dim;
    const rocprofiler_agent_mem_bank_t *mem_banks;
    const rocprofiler_agent_cache_t *caches;
    const void *io_links;
    const char *name, *vendor_name, *product_name, *model_name;
    uint32_t node_id;
    int32_t logical_node_id, logical_node_type_id;
    uint32_t runtime_visibility;
    uint8_t uuid[16];
} rocprofiler_agent_v0_t;

typedef struct {
    rocprofiler_context_id_t context_id;
    uint64_t thread_id;
    rocprofiler_correlation_id_t correlation_id;
    uint32_t kind;
    int32_t operation;
    uint32_t phase;
    void *payload;
} rocprofiler_callback_tracing_record_t;

typedef struct { uint64_t size, args[2], retval; } rocprofiler_callback_tracing_marker_api_data_t;

typedef struct {
    uint64_t size, start_timestamp, end_timestamp;
    rocprofiler_agent_id_t dst_agent_id, src_agent_id;
    uint64_t bytes, dst_address, src_address;
} rocprofiler_callback_tracing_memory_copy_data_t;

typedef struct {
    uint64_t size, code_object_id;
    rocprofiler_agent_id_t agent_id;
    uint64_t hsa_agent;
    const char *uri;
    uint64_t load_base, load_size;
    int64_t load_delta;
    uint32_t storage_type;
    uint64_t memory_base, memory_size;
} rocprofiler_callback_tracing_code_object_load_data_t;

typedef struct {
    uint64_t size, kernel_id, code_object_id;
    const char *kernel_name;
    uint64_t kernel_object;
    uint32_t kernarg_segment_size, kernarg_segment_alignment, group_segment_size, private_segment_size;
    uint32_t sgpr_count, arch_vgpr_count, accum_vgpr_count;
    int64_t kernel_code_entry_byte_offset;
    uint64_t kernel_address;
} rocprofiler_callback_tracing_code_object_kernel_symbol_register_data_t;

typedef struct {
    uint64_t size;
    rocprofiler_agent_id_t agent_id;
    rocprofiler_queue_id_t queue_id;
    uint64_t kernel_id, dispatch_id;
    uint32_t private_segment_size, group_segment_size;
    rocprofiler_dim3_t workgroup_size, grid_size;
    uint8_t reserved_padding[56];
} rocprofiler_kernel_dispatch_info_t;

typedef struct {
    uint64_t size, start_timestamp, end_timestamp;
    rocprofiler_kernel_dispatch_info_t dispatch_info;
} rocprofiler_callback_tracing_kernel_dispatch_data_t;

typedef struct {
    uint64_t size;
    rocprofiler_async_correlation_id_t correlation_id;
    uint64_t start_timestamp, end_timestamp;
    rocprofiler_kernel_dispatch_info_t dispatch_info;
} rocprofiler_dispatch_counting_service_data_t;

typedef struct {
    uint64_t id;
    double counter_value;
    uint64_t dispatch_id;
    rocprofiler_user_data_t user_data;
    rocprofiler_agent_id_t agent_id;
} rocprofiler_counter_record_t;

typedef struct {
    rocprofiler_counter_id_t id;
    const char *name, *description, *block, *expression;
    uint8_t is_constant : 1, is_derived : 1;
} rocprofiler_counter_info_v0_t;

typedef struct {
    const char *name;
    size_t instance_size;
    uint64_t id;
} rocprofiler_counter_record_dimension_info_t;

typedef struct { uint32_t category, kind; void *payload; } rocprofiler_record_header_t;
typedef struct { uint64_t code_object_id, code_object_offset; } rocprofiler_pc_t;
typedef struct { uint32_t reason_not_issued : 4, reserved0 : 1, arb_state_issue_valu : 1; } rocprofiler_pc_sampling_snapshot_v0_t;
typedef struct { uint64_t size; } rocprofiler_pc_sampling_record_invalid_t;

typedef struct {
    uint64_t size;
    uint32_t method, unit;
    uint64_t min_interval, max_interval, flags;
} rocprofiler_pc_sampling_configuration_t;

typedef struct {
    uint64_t size, hw_id;
    rocprofiler_pc_t pc;
    uint64_t exec_mask, timestamp, dispatch_id;
    rocprofiler_async_correlation_id_t correlation_id;
    rocprofiler_dim3_t workgroup_id;
    uint32_t wave_in_group : 8, reserved0 : 24;
} rocprofiler_pc_sampling_record_host_trap_v0_t;

typedef struct {
    uint64_t size;
    uint8_t flags, wave_in_group, wave_issued : 1, inst_type : 5, reserved : 2;
    uint64_t hw_id;
    rocprofiler_pc_t pc;
    uint64_t exec_mask;
    rocprofiler_dim3_t workgroup_id;
    uint32_t wave_count;
    uint64_t timestamp, dispatch_id;
    rocprofiler_async_correlation_id_t correlation_id;
    rocprofiler_pc_sampling_snapshot_v0_t snapshot;
    uint32_t memory_counters;
} rocprofiler_pc_sampling_record_stochastic_v0_t;

typedef rocprofiler_tool_configure_result_t *(*configure_fn)(uint32_t, const char *, uint32_t, void *);
typedef rocprofiler_tool_configure_attach_result_t *(*configure_attach_fn)(uint32_t, const char *, uint32_t, void *);
typedef void (*tracing_fn)(rocprofiler_callback_tracing_record_t, rocprofiler_user_data_t *, void *);
typedef int (*operation_fn)(uint32_t kind, int32_t operation, void *);
typedef void (*dispatch_fn)(rocprofiler_dispatch_counting_service_data_t, rocprofiler_counter_config_id_t *,
                            rocprofiler_user_data_t *, void *);
typedef void (*records_fn)(rocprofiler_dispatch_counting_service_data_t, rocprofiler_counter_record_t *, size_t,
                           rocprofiler_user_data_t, void *);
typedef void (*buffer_fn)(rocprofiler_context_id_t, rocprofiler_buffer_id_t, rocprofiler_record_header_t **, size_t,
                          void *, uint64_t dropped);
typedef rocprofiler_status_t (*sampling_configurations_fn)(const rocprofiler_pc_sampling_configuration_t *, size_t, void *);
typedef void (*table_fn)(uint32_t, uint64_t, uint64_t, void **, uint64_t, void *);
typedef rocprofiler_status_t (*agents_fn)(uint32_t, const void **, size_t, void *);
typedef rocprofiler_status_t (*counters_fn)(rocprofiler_agent_id_t, rocprofiler_counter_id_t *, size_t, void *);
typedef rocprofiler_status_t (*dimensions_fn)(rocprofiler_counter_id_t,
                                              const rocprofiler_counter_record_dimension_info_t *, size_t, void *);

rocprofiler_status_t rocprofiler_get_version(uint32_t *major, uint32_t *minor, uint32_t *patch);
const char *rocprofiler_get_status_string(rocprofiler_status_t status);
rocprofiler_status_t rocprofiler_create_context(rocprofiler_context_id_t *context);
rocprofiler_status_t rocprofiler_start_context(rocprofiler_context_id_t context);
rocprofiler_status_t rocprofiler_stop_context(rocprofiler_context_id_t context);
rocprofiler_status_t rocprofiler_query_available_agents(uint32_t version, agents_fn, size_t agent_size, void *data);
rocprofiler_status_t rocprofiler_configure_callback_tracing_service(rocprofiler_context_id_t, uint32_t kind,
                                                                    const int32_t *operations, size_t count,
                                                                    tracing_fn, void *data);
rocprofiler_status_t rocprofiler_iterate_callback_tracing_kind_operations(uint32_t kind, operation_fn, void *data);
rocprofiler_status_t rocprofiler_query_callback_tracing_kind_operation_name(uint32_t kind, int32_t operation,
                                                                            const char **name, uint64_t *length);
rocprofiler_status_t rocprofiler_configure_callback_dispatch_counting_service(rocprofiler_context_id_t, dispatch_fn,
                                                                              void *, records_fn, void *);
rocprofiler_status_t rocprofiler_create_buffer(rocprofiler_context_id_t, size_t size, size_t watermark, uint32_t policy,
                                               buffer_fn, void *data, rocprofiler_buffer_id_t *buffer);
rocprofiler_status_t rocprofiler_flush_buffer(rocprofiler_buffer_id_t buffer);
rocprofiler_status_t rocprofiler_query_pc_sampling_agent_configurations(rocprofiler_agent_id_t,
                                                                        sampling_configurations_fn, void *data);
rocprofiler_status_t rocprofiler_configure_pc_sampling_service(rocprofiler_context_id_t, rocprofiler_agent_id_t,
                                                               uint32_t method, uint32_t unit, uint64_t interval,
                                                               rocprofiler_buffer_id_t, int flags);
rocprofiler_status_t rocprofiler_at_intercept_table_registration(table_fn, int tables, void *data);
rocprofiler_status_t rocprofiler_load_counter_definition(const char *yaml, size_t size, uint32_t flag);
rocprofiler_status_t rocprofiler_iterate_agent_supported_counters(rocprofiler_agent_id_t, counters_fn, void *data);
rocprofiler_status_t rocprofiler_query_counter_info(rocprofiler_counter_id_t, uint32_t version, void *info);
rocprofiler_status_t rocprofiler_iterate_counter_dimensions(rocprofiler_counter_id_t, dimensions_fn, void *data);
rocprofiler_status_t rocprofiler_query_record_counter_id(uint64_t record, rocprofiler_counter_id_t *counter);
rocprofiler_status_t rocprofiler_query_record_dimension_position(uint64_t record, uint64_t dimension, size_t *position);
rocprofiler_status_t rocprofiler_create_counter_config(rocprofiler_agent_id_t, rocprofiler_counter_id_t *, size_t count,
                                                       rocprofiler_counter_config_id_t *config);
