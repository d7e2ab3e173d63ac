// Contexts and the services configured on them.
#include "sdk.h"

struct context contexts[MAX_CONTEXTS];
int context_count;
struct context *_Atomic counting_context;
static pthread_mutex_t switching = PTHREAD_MUTEX_INITIALIZER;

struct context *context_by_id(rocprofiler_context_id_t id) {
    uint64_t index = id.handle - 3 * handle_base();
    return index < (uint64_t)context_count ? &contexts[index] : NULL;
}

rocprofiler_status_t rocprofiler_create_context(rocprofiler_context_id_t *id) {
    FAIL_IF_ASKED();
    if (id->handle) return STATUS(CONTEXT_ID_NOT_ZERO);
    if (phase < INITIALIZING) violation("a context was created before initialize");
    if (phase > INITIALIZING) return STATUS(CONFIGURATION_LOCKED);
    if (context_count == MAX_CONTEXTS) return ROCPROFILER_STATUS_ERROR;
    id->handle = 3 * handle_base() + context_count;
    contexts[context_count++] = (struct context){.id = *id, .client = current_client};
    return OK;
}

static struct tracing_service *service_of(struct context *context, uint32_t kind) {
    switch (kind) {
        case ROCPROFILER_CALLBACK_TRACING_CODE_OBJECT: return &context->code_objects;
        case ROCPROFILER_CALLBACK_TRACING_KERNEL_DISPATCH: return &context->dispatches;
        case ROCPROFILER_CALLBACK_TRACING_MARKER_CORE_API: return &context->markers;
        case ROCPROFILER_CALLBACK_TRACING_MARKER_CONTROL_API: return &context->marker_controls;
        case ROCPROFILER_CALLBACK_TRACING_HIP_RUNTIME_API: return &context->hip_calls;
        case ROCPROFILER_CALLBACK_TRACING_RCCL_API: return &context->rccl_calls;
        case ROCPROFILER_CALLBACK_TRACING_MEMORY_COPY: return &context->copies;
        default: return NULL;
    }
}

rocprofiler_status_t rocprofiler_configure_callback_tracing_service(rocprofiler_context_id_t id, uint32_t kind,
                                                                    const int32_t *operations, size_t count,
                                                                    tracing_fn callback, void *data) {
    FAIL_IF_ASKED();
    if (phase != INITIALIZING) return STATUS(CONFIGURATION_LOCKED);
    struct context *context = context_by_id(id);
    if (!context) return STATUS(CONTEXT_NOT_FOUND);
    struct tracing_service *service = service_of(context, kind);
    if (!service || fault("refuse_kind") == kind) return STATUS(NOT_IMPLEMENTED);
    if (service->callback) return STATUS(SERVICE_ALREADY_CONFIGURED);
    struct tracing_service configured = {callback, data, {0}};
    memset(configured.operations, !count, sizeof configured.operations);
    // Only the operations that are functions count from 0.
    int32_t first = 1, last = 3;
    if (service == &context->copies) last = ROCPROFILER_MEMORY_COPY_DEVICE_TO_DEVICE;
    if (service == &context->hip_calls || service == &context->rccl_calls) first = 0, last = MAX_OPERATIONS - 1;
    if (service == &context->markers) first = 0, last = ROCPROFILER_MARKER_CORE_API_ID_roctxGetThreadId;
    if (service == &context->marker_controls) first = 0, last = ROCPROFILER_MARKER_CONTROL_API_ID_roctxProfilerResume;
    for (size_t index = 0; index < count; index++) {
        if (operations[index] < first || operations[index] > last) return STATUS(INVALID_ARGUMENT);
        configured.operations[operations[index]] = true;
    }
    *service = configured;
    return OK;
}

rocprofiler_status_t rocprofiler_configure_callback_dispatch_counting_service(rocprofiler_context_id_t id,
                                                                              dispatch_fn on_dispatch,
                                                                              void *dispatch_data,
                                                                              records_fn on_records,
                                                                              void *records_data) {
    FAIL_IF_ASKED();
    // The real one takes a late call without complaint, and then collects nothing.
    if (phase != INITIALIZING) return STATUS(CONFIGURATION_LOCKED);
    struct context *context = context_by_id(id);
    if (!context) return STATUS(CONTEXT_NOT_FOUND);
    if (context == sampling_context) return STATUS(CONTEXT_CONFLICT);
    if (!on_dispatch || !on_records) return STATUS(INVALID_ARGUMENT);
    load_catalogue();
    context->on_dispatch = on_dispatch;
    context->dispatch_data = dispatch_data;
    context->on_records = on_records;
    context->records_data = records_data;
    return OK;
}

rocprofiler_status_t rocprofiler_start_context(rocprofiler_context_id_t id) {
    FAIL_IF_ASKED();
    struct context *context = context_by_id(id);
    if (!context) return STATUS(CONTEXT_NOT_FOUND);
    if (phase > RUNNING) return STATUS(CONFIGURATION_LOCKED);
    rocprofiler_status_t status = OK;
    pthread_mutex_lock(&switching);
    if (!context->active && context->on_dispatch) {
        if (counting_context) status = STATUS(CONTEXT_CONFLICT);
        else start_counting(context);
    }
    if (status == OK) context->active = true;
    pthread_mutex_unlock(&switching);
    return status;
}

static bool stop(struct context *context) {
    if (is_forked_from_hsa) return atomic_exchange(&context->active, false);
    pthread_mutex_lock(&switching);
    bool was_active = atomic_exchange(&context->active, false);
    if (was_active && context->on_dispatch) stop_counting();
    if (was_active && context == sampling_context) drain_samples(NULL);
    pthread_mutex_unlock(&switching);
    return was_active;
}

rocprofiler_status_t rocprofiler_stop_context(rocprofiler_context_id_t id) {
    FAIL_IF_ASKED();
    struct context *context = context_by_id(id);
    return context && stop(context) ? OK : STATUS(CONTEXT_NOT_FOUND);
}

void stop_contexts_of(int client) {
    for (int index = 0; index < context_count; index++) {
        if (contexts[index].client == client) stop(&contexts[index]);
    }
}

uint32_t active_contexts(void) {
    uint32_t active = 0;
    for (int index = 0; index < context_count; index++) active |= (uint32_t)contexts[index].active << index;
    return active;
}

static struct tracing_service *listener(uint32_t listeners, int index, rocprofiler_callback_tracing_record_t record) {
    struct tracing_service *service = service_of(&contexts[index], record.kind);
    return (listeners >> index & 1) && service->operations[record.operation] ? service : NULL;
}

bool has_listener(uint32_t listeners, rocprofiler_callback_tracing_record_t record) {
    for (int index = 0; index < context_count; index++) {
        if (listener(listeners, index, record)) return true;
    }
    return false;
}

void trace(uint32_t listeners, rocprofiler_callback_tracing_record_t record) {
    trace_keeping(listeners, record, (rocprofiler_user_data_t[MAX_CONTEXTS]){0});
}

void trace_keeping(uint32_t listeners, rocprofiler_callback_tracing_record_t record, rocprofiler_user_data_t kept[MAX_CONTEXTS]) {
    for (int index = 0; index < context_count; index++) {
        struct tracing_service *service = listener(listeners, index, record);
        record.context_id = contexts[index].id;
        if (service) service->callback(record, &kept[index], service->data);
    }
}
