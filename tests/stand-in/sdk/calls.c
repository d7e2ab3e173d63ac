// Calls into HIP and RCCL, and copies. A call lends its correlation id to the dispatches and copies that it makes.
#include "sdk.h"

enum { HIP = ROCPROFILER_CALLBACK_TRACING_HIP_RUNTIME_API, RCCL = ROCPROFILER_CALLBACK_TRACING_RCCL_API };
enum { COPIED_BYTES_PER_NS = 32 };

// With the SDK's numbers.
static const struct {
    uint32_t kind;
    int32_t operation;
    const char *name;
} functions[] = {
    [HIP_DEVICE_SYNCHRONIZE] = {HIP, 66, "hipDeviceSynchronize"},
    [HIP_GET_DEVICE] = {HIP, 102, "hipGetDevice"},
    [HIP_GRAPH_LAUNCH] = {HIP, 166, "hipGraphLaunch"},
    [HIP_LAUNCH_KERNEL] = {HIP, 214, "hipLaunchKernel"},
    [HIP_MEMCPY] = {HIP, 259, "hipMemcpy"},
    [NCCL_ALL_REDUCE] = {RCCL, 1, "ncclAllReduce"},
};

const char *operation_name(uint32_t kind, int32_t operation) {
    for (size_t index = 0; index < LENGTH(functions); index++) {
        if (functions[index].kind == kind && functions[index].operation == operation) return functions[index].name;
    }
    return NULL;
}

rocprofiler_status_t rocprofiler_iterate_callback_tracing_kind_operations(uint32_t kind, operation_fn callback, void *data) {
    FAIL_IF_ASKED();
    for (size_t index = 0; index < LENGTH(functions); index++) {
        if (functions[index].kind == kind && callback(kind, functions[index].operation, data)) break;
    }
    return OK;
}

rocprofiler_status_t rocprofiler_query_callback_tracing_kind_operation_name(uint32_t kind, int32_t operation,
                                                                            const char **name, uint64_t *length) {
    FAIL_IF_ASKED();
    const char *found = operation_name(kind, operation);
    if (name) *name = found;
    if (length) *length = found ? strlen(found) : 0;
    return found ? OK : STATUS(OPERATION_NOT_FOUND);
}

// Those who listened at the entry hear the exit too. The payload has no arguments here.
static void call(enum api_call function, void (*body)(const void *), const void *argument) {
    static _Thread_local uint64_t thread;
    uint32_t listeners = phase == RUNNING ? active_contexts() : 0;
    rocprofiler_callback_tracing_record_t record = {
        .kind = functions[function].kind, .operation = functions[function].operation,
        .phase = ROCPROFILER_CALLBACK_PHASE_ENTER, .payload = &(uint64_t){sizeof(uint64_t)}};
    if (!has_listener(listeners, record)) return body(argument);
    // Until the GPU is open, a forked child could inherit it.
    record.thread_id = thread ? thread : (uint64_t)gettid();
    if (hsa_is_up) thread = record.thread_id;
    uint64_t outer = lent_correlation, own = ++correlation_count;
    // The real SDK names an RCCL call as its own ancestor.
    record.correlation_id = (rocprofiler_correlation_id_t){own, {0}, record.kind == RCCL ? own : outer};
    rocprofiler_user_data_t kept[MAX_CONTEXTS] = {0};
    lent_correlation = own;
    trace_keeping(listeners, record, kept);
    body(argument);
    record.phase = ROCPROFILER_CALLBACK_PHASE_EXIT;
    trace_keeping(listeners, record, kept);
    lent_correlation = outer;
}

void intercept_calls(struct call_table *table) { table->call = call; }

struct copy_in_flight {
    uint32_t listeners;
    rocprofiler_callback_tracing_record_t record;
    rocprofiler_callback_tracing_memory_copy_data_t data;
    rocprofiler_user_data_t kept[MAX_CONTEXTS];
};

static rocprofiler_agent_id_t agent_at(int32_t end) { return end == HOST ? cpu_agent() : visible_gpu(end)->agent.id; }

// The entry has no times.
void begin_copy(const struct copy *copy) {
    int32_t direction = copy->from == HOST ? ROCPROFILER_MEMORY_COPY_HOST_TO_HOST : ROCPROFILER_MEMORY_COPY_DEVICE_TO_HOST;
    struct copy_in_flight *it = malloc(sizeof *it);
    *it = (struct copy_in_flight){
        .listeners = active_contexts(),
        .record = {.thread_id = gettid(), .kind = ROCPROFILER_CALLBACK_TRACING_MEMORY_COPY,
                   .operation = direction + (copy->to != HOST), .phase = ROCPROFILER_CALLBACK_PHASE_ENTER, .payload = &it->data},
        .data = {.size = sizeof it->data, .dst_agent_id = agent_at(copy->to), .src_agent_id = agent_at(copy->from),
                 .bytes = copy->bytes}};
    if (has_listener(it->listeners, it->record)) {
        it->record.correlation_id.internal = lent_correlation ? lent_correlation : ++correlation_count;
    }
    trace_keeping(it->listeners, it->record, it->kept);
    uint64_t ns = copy->bytes / COPIED_BYTES_PER_NS;
    int32_t gpu = copy->from == HOST ? copy->to : copy->from;
    it->data.start_timestamp = gpu == HOST ? boot_time_ns() : occupy(visible_gpu(gpu), ns);
    it->data.end_timestamp = it->data.start_timestamp + ns;
    end_copy_later(it);
}

void end_copy(void *copy) {
    struct copy_in_flight *it = copy;
    if (fault("slow_completions")) usleep(fault("slow_completions"));
    it->record.phase = ROCPROFILER_CALLBACK_PHASE_EXIT;
    trace_keeping(it->listeners, it->record, it->kept);
    free(it);
}
