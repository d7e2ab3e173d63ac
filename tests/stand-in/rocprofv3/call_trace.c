// What rocprofv3's --hip-runtime-trace, --rccl-trace and --memory-copy-trace add to its tool.
#include "../sdk/sdk.h"

static void on_call(rocprofiler_callback_tracing_record_t record, rocprofiler_user_data_t *start, void *rows) {
    if (record.phase == ROCPROFILER_CALLBACK_PHASE_ENTER) {
        start->value = boot_time_ns();
        return;
    }
    const char *hip = installation()->rocm >= 700 ? "HIP_RUNTIME_API_EXT" : "HIP_RUNTIME_API";
    fprintf(rows, "\"%s\",\"%s\",%d,%lu,%lu,%lu,%lu\n", record.kind == ROCPROFILER_CALLBACK_TRACING_RCCL_API ? "RCCL_API" : hip,
            operation_name(record.kind, record.operation), getpid(), record.thread_id, record.correlation_id.internal,
            start->value, boot_time_ns());
}

static int logical_id(rocprofiler_agent_id_t id) {
    return id.handle == cpu_agent().handle ? 0 : gpu_by_handle(id)->agent.logical_node_id;
}

static void on_copy(rocprofiler_callback_tracing_record_t record, rocprofiler_user_data_t *, void *rows) {
    static const char *const directions[] = {"NONE", "HOST_TO_HOST", "HOST_TO_DEVICE", "DEVICE_TO_HOST", "DEVICE_TO_DEVICE"};
    const rocprofiler_callback_tracing_memory_copy_data_t *data = record.payload;
    if (record.phase != ROCPROFILER_CALLBACK_PHASE_EXIT) return;
    const char *format = installation()->rocm >= 700
                             ? "\"MEMORY_COPY\",\"MEMORY_COPY_%s\",0,\"Agent %d\",\"Agent %d\",%lu,%lu,%lu\n"
                             : "\"MEMORY_COPY\",\"MEMORY_COPY_%s\",%d,%d,%lu,%lu,%lu\n";
    fprintf(rows, format, directions[record.operation], logical_id(data->src_agent_id), logical_id(data->dst_agent_id),
            record.correlation_id.internal, data->start_timestamp, data->end_timestamp);
}

static void trace_if_asked(const char *variable, rocprofiler_context_id_t tracing, uint32_t kind, tracing_fn callback,
                           FILE *rows) {
    if (getenv(variable)) rocprofiler_configure_callback_tracing_service(tracing, kind, NULL, 0, callback, rows);
}

void trace_calls(FILE *hip, FILE *rccl, FILE *copies, rocprofiler_context_id_t tracing) {
    trace_if_asked("ROCPROF_HIP_RUNTIME_API_TRACE", tracing, ROCPROFILER_CALLBACK_TRACING_HIP_RUNTIME_API, on_call, hip);
    trace_if_asked("ROCPROF_RCCL_API_TRACE", tracing, ROCPROFILER_CALLBACK_TRACING_RCCL_API, on_call, rccl);
    trace_if_asked("ROCPROF_MEMORY_COPY_TRACE", tracing, ROCPROFILER_CALLBACK_TRACING_MEMORY_COPY, on_copy, copies);
}
