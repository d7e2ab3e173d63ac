// PC sampling. Samples wait in the runtime as addresses, and become records only when they are drained into a buffer.
#include "instructions.h"
#include "sdk.h"

#define METHOD(name) ROCPROFILER_PC_SAMPLING_METHOD_##name

enum { HELD_BY_RUNTIME = 1 << 16, USUAL_CYCLES = 1 << 20, USUAL_MICROSECONDS = 512, SHORTEST_RELIABLE_CYCLES = 1 << 16 };
enum { VALU = 1, SCALAR = 3, FLAT = 7, NO_INST = 15 };
enum { ALU_DEPENDENCY = 2, WAITCNT = 3, ARBITER_NOT_WIN = 6, OTHER_WAIT = 8 };
enum { WAVES_ON_CU = 8 };

// The 20 samples of one launch of a built-in kernel.
static const struct spot built_in[] = {
    {ENTRY + 0x00, 1, .type = SCALAR, .lanes = 64},
    {ENTRY + 0x0c, 4, WAITCNT, NO_INST, 64},
    {ENTRY + 0x10, 1, .type = FLAT, .lanes = 64},
    {ENTRY + 0x10, 1, ARBITER_NOT_WIN, FLAT, 64},
    {ENTRY + 0x18, 10, WAITCNT, NO_INST, 64},
    {ENTRY + 0x1c, 2, .type = VALU, .lanes = 32},
    {ENTRY + 0x1c, 1, ALU_DEPENDENCY, VALU, 32},
    {0},
};

struct held {
    uint64_t address, dispatch_id;
    const struct spot *spot;
};

static struct session {
    const struct gpu *gpu;
    uint32_t method;
    uint64_t interval, records;
    struct buffer *buffer;
    struct held *held;
    size_t count;
} sessions[16];
static size_t session_count;
static pthread_mutex_t sampling = PTHREAD_MUTEX_INITIALIZER;
struct context *sampling_context;

static bool is_enabled(void) {
    const char *value = getenv("ROCPROFILER_PC_SAMPLING_BETA_ENABLED");
    return value && (!strcmp(value, "1") || !strcasecmp(value, "on"));
}

static rocprofiler_status_t offers_of(const struct gpu *gpu, rocprofiler_pc_sampling_configuration_t offers[2],
                                      size_t *count) {
    bool has_both = !strncmp(gpu->model.architecture, "gfx94", 5) || !strncmp(gpu->model.architecture, "gfx95", 5);
    uint64_t held = fault("sampled_by_another");
    if (fault("old_driver")) return STATUS(INCOMPATIBLE_KERNEL);
    if (fault("debugger") || !(has_both || !strcmp(gpu->model.architecture, "gfx90a"))) return STATUS(NOT_AVAILABLE);
    offers[0] = (typeof(*offers)){sizeof *offers, METHOD(HOST_TRAP), ROCPROFILER_PC_SAMPLING_UNIT_TIME,
                                  held ? held : 1, held ? held : UINT64_MAX, 0};
    offers[1] = (typeof(*offers)){sizeof *offers, METHOD(STOCHASTIC), ROCPROFILER_PC_SAMPLING_UNIT_CYCLES,
                                  256, 1ull << 31, ROCPROFILER_PC_SAMPLING_CONFIGURATION_FLAGS_INTERVAL_POW2};
    *count = has_both && !held ? 2 : 1;
    return OK;
}

rocprofiler_status_t rocprofiler_query_pc_sampling_agent_configurations(rocprofiler_agent_id_t agent,
                                                                        sampling_configurations_fn callback, void *data) {
    FAIL_IF_ASKED();
    if (!is_enabled()) return STATUS(NOT_IMPLEMENTED);
    if (!gpu_by_handle(agent)) return STATUS(AGENT_NOT_FOUND);
    rocprofiler_pc_sampling_configuration_t offers[2];
    size_t count;
    rocprofiler_status_t status = offers_of(gpu_by_handle(agent), offers, &count);
    return status == OK ? callback(offers, count, data) : status;
}

static struct session *session_of(const struct gpu *gpu) {
    for (size_t index = 0; index < session_count; index++) {
        if (sessions[index].gpu == gpu) return &sessions[index];
    }
    return NULL;
}

static rocprofiler_status_t check_settings(const struct gpu *gpu, uint32_t method, uint32_t unit, uint64_t interval) {
    rocprofiler_pc_sampling_configuration_t offers[2];
    size_t count;
    rocprofiler_status_t status = offers_of(gpu, offers, &count);
    for (size_t index = 0; status == OK && index < count; index++) {
        if (offers[index].method != method) continue;
        bool is_in_range = offers[index].min_interval <= interval && interval <= offers[index].max_interval;
        if (!is_in_range && fault("sampled_by_another")) break;
        bool is_valid = is_in_range && unit == offers[index].unit && !(offers[index].flags && interval & (interval - 1));
        return is_valid ? OK : STATUS(INVALID_ARGUMENT);
    }
    return status == OK ? STATUS(NOT_AVAILABLE) : status;
}

rocprofiler_status_t rocprofiler_configure_pc_sampling_service(rocprofiler_context_id_t id, rocprofiler_agent_id_t agent,
                                                               uint32_t method, uint32_t unit, uint64_t interval,
                                                               rocprofiler_buffer_id_t buffer, int) {
    FAIL_IF_ASKED();
    const struct gpu *gpu = gpu_by_handle(agent);
    struct context *context = context_by_id(id);
    if (!is_enabled()) return STATUS(NOT_IMPLEMENTED);
    if (phase != INITIALIZING) return STATUS(CONFIGURATION_LOCKED);
    if (!gpu) return STATUS(AGENT_NOT_FOUND);
    if (!context) return STATUS(CONTEXT_NOT_FOUND);
    if (!buffer_by_id(buffer)) return STATUS(BUFFER_NOT_FOUND);
    if (context->on_dispatch) return STATUS(CONTEXT_CONFLICT);
    if (sampling_context && sampling_context != context) return ROCPROFILER_STATUS_ERROR;
    if (session_of(gpu)) return STATUS(SERVICE_ALREADY_CONFIGURED);
    sampling_context = context;
    rocprofiler_status_t status = check_settings(gpu, method, unit, interval);
    if (status != OK) return status;
    sessions[session_count++] = (struct session){
        gpu, method, interval, .buffer = buffer_by_id(buffer), .held = malloc(HELD_BY_RUNTIME * sizeof(struct held))};
    return OK;
}

static void emit(struct session *session, uint32_t kind, const void *record, size_t size) {
    bool is_dropped = fault("drop_samples") && ++session->records % fault("drop_samples") == 0;
    add_to_buffer(session->buffer, ROCPROFILER_BUFFER_CATEGORY_PC_SAMPLING, kind, record, size, is_dropped);
}

static void drain(struct session *session) {
    for (const struct held *it = session->held; it < session->held + session->count; it++) {
        rocprofiler_pc_t pc = pc_of(it->address);
        uint64_t mask = it->spot->lanes < 64 ? (1ull << it->spot->lanes) - 1 : ~0ull;
        if (session->method == METHOD(HOST_TRAP)) {
            rocprofiler_pc_sampling_record_host_trap_v0_t record = {
                .size = sizeof record, .pc = pc, .exec_mask = mask, .dispatch_id = it->dispatch_id};
            emit(session, ROCPROFILER_PC_SAMPLING_RECORD_HOST_TRAP_V0_SAMPLE, &record, sizeof record);
            continue;
        }
        // The hardware gives a reason even to a wave that issued, and the arbiter's bits lie just above it.
        rocprofiler_pc_sampling_record_stochastic_v0_t record = {
            .size = sizeof record, .wave_issued = !it->spot->stall, .inst_type = it->spot->type, .pc = pc,
            .exec_mask = mask, .wave_count = WAVES_ON_CU, .dispatch_id = it->dispatch_id,
            .snapshot = {.reason_not_issued = it->spot->stall ? it->spot->stall : OTHER_WAIT, .arb_state_issue_valu = 1},
        };
        emit(session, ROCPROFILER_PC_SAMPLING_RECORD_STOCHASTIC_V0_SAMPLE, &record, sizeof record);
        rocprofiler_pc_sampling_record_invalid_t invalid = {sizeof invalid};
        if (session->interval < SHORTEST_RELIABLE_CYCLES) {
            emit(session, ROCPROFILER_PC_SAMPLING_RECORD_INVALID_SAMPLE, &invalid, sizeof invalid);
        }
    }
    session->count = 0;
}

void drain_samples(const struct buffer *buffer) {
    if (!session_count || is_forked_from_hsa) return;
    pthread_mutex_lock(&sampling);
    for (size_t index = 0; index < session_count; index++) {
        if (!buffer || sessions[index].buffer == buffer) drain(&sessions[index]);
    }
    pthread_mutex_unlock(&sampling);
}

static void hold(struct session *session, struct held sample) {
    session->held[session->count++] = sample;
    if (session->count == HELD_BY_RUNTIME) drain(session);
}

void take_samples(const struct packet *packet, uint64_t dispatch_id) {
    if (!sampling_context || !sampling_context->active) return;
    struct session *session = session_of(visible_gpu(packet->code->gpu));
    if (!session || (fault("lose_samples") && dispatch_id % fault("lose_samples") == 0)) return;
    if (counting_context) violation("hang: counting turns clock gating back on, under PC sampling");
    const struct code_file *module = packet->code->kernel->module;
    uint64_t usual = session->method == METHOD(HOST_TRAP) ? USUAL_MICROSECONDS : USUAL_CYCLES;
    uint64_t base = packet->code->load_base;
    pthread_mutex_lock(&sampling);
    for (uint64_t round = 0; round < packet->work * usual / session->interval; round++) {
        for (const struct spot *spot = module ? module->spots : built_in; spot->count; spot++) {
            struct held sample = {base + spot->offset, dispatch_id, spot};
            for (uint32_t turn = 0; turn < spot->count; turn++) hold(session, sample);
        }
    }
    if (fault("stray_samples")) {
        hold(session, (struct held){0x1000 + dispatch_id, dispatch_id, built_in});
        hold(session, (struct held){base + built_in->offset, 0, built_in});
    }
    pthread_mutex_unlock(&sampling);
}
