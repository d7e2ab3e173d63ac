// A minimal tool. SCRIPTED_TOOL names a mistake for it to make, so that tests can see the stand-in catch it; with
// "idle" its callbacks do nothing, which makes it a benchmark's baseline. It counts SCRIPTED_COUNTERS, loads
// SCRIPTED_DEFINITIONS, and prints each call that fails. With SCRIPTED_CALLS it also hears HIP calls and copies.
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../sdk/abi.h"

#define CALL(function, ...) report(#function, rocprofiler_##function(__VA_ARGS__))

static rocprofiler_context_id_t tracing, counting;
static rocprofiler_counter_config_id_t config;
static rocprofiler_agent_id_t gpu;
static bool idle;

static bool makes(const char *mistake) { return !idle && !strcmp(getenv("SCRIPTED_TOOL"), mistake); }

static void report(const char *function, rocprofiler_status_t status) {
    if (status) printf("%s %d\n", function, status);
}

static rocprofiler_status_t find_gpu(uint32_t, const void **agents, size_t count, void *) {
    gpu = ((const rocprofiler_agent_v0_t *)agents[count - 1])->id;
    if (makes("handles")) printf("%lu\n", gpu.handle);
    return ROCPROFILER_STATUS_SUCCESS;
}

static const char *name_of(rocprofiler_counter_id_t id) {
    rocprofiler_counter_info_v0_t info;
    CALL(query_counter_info, id, ROCPROFILER_COUNTER_INFO_VERSION_0, &info);
    return info.name;
}

static rocprofiler_status_t make_config(rocprofiler_agent_id_t, rocprofiler_counter_id_t *known, size_t count, void *) {
    rocprofiler_counter_id_t wanted[64] = {0};
    size_t length = 0;
    for (char *name = strtok(strdup(getenv("SCRIPTED_COUNTERS")), " "); name; name = strtok(NULL, " "), length++) {
        for (size_t index = 0; index < count; index++) {
            if (!strcmp(name_of(known[index]), name)) wanted[length] = known[index];
        }
    }
    // A config that is not reset is merged into the next.
    if (makes("reused-config")) CALL(create_counter_config, gpu, wanted, length - 1, &config);
    size_t skipped = makes("reused-config") ? length - 1 : 0;
    if (length) CALL(create_counter_config, gpu, wanted + skipped, length - skipped, &config);
    return ROCPROFILER_STATUS_SUCCESS;
}

static void on_trace(rocprofiler_callback_tracing_record_t record, rocprofiler_user_data_t *, void *) {
    if (record.operation != ROCPROFILER_KERNEL_DISPATCH_ENQUEUE) return;
    if (makes("stop-on-enter") && record.phase == ROCPROFILER_CALLBACK_PHASE_ENTER) CALL(stop_context, counting);
    if (makes("stop-on-exit") && record.phase == ROCPROFILER_CALLBACK_PHASE_EXIT) CALL(stop_context, counting);
    if (makes("late-start") && record.phase == ROCPROFILER_CALLBACK_PHASE_EXIT) CALL(start_context, counting);
}

static void on_dispatch(rocprofiler_dispatch_counting_service_data_t, rocprofiler_counter_config_id_t *chosen,
                        rocprofiler_user_data_t *, void *) {
    chosen->handle = config.handle + makes("unknown-config");
}

static void on_records(rocprofiler_dispatch_counting_service_data_t, rocprofiler_counter_record_t *records,
                       size_t count, rocprofiler_user_data_t, void *) {
    if (makes("stop-on-records")) CALL(stop_context, counting);
    for (size_t index = 0; !idle && index < count; index++) {
        rocprofiler_counter_id_t counter;
        CALL(query_record_counter_id, records[index].id, &counter);
        printf("%s=%.0f\n", name_of(counter), records[index].counter_value);
    }
}

static void on_hsa(uint32_t, uint64_t, uint64_t, void **, uint64_t, void *) {
    if (makes("late-context")) CALL(create_context, &(rocprofiler_context_id_t){0});
    if (makes("stop-twice")) CALL(stop_context, counting);
    if (counting.handle && !makes("late-start")) CALL(start_context, counting);
}

static void configure_counting(rocprofiler_context_id_t *context) {
    CALL(create_context, context);
    CALL(configure_callback_dispatch_counting_service, *context, on_dispatch, NULL, on_records, NULL);
}

static int initialize(client_finalize_fn, void *) {
    if (makes("dirty-context")) CALL(create_context, &(rocprofiler_context_id_t){7});
    if (makes("large-agent")) CALL(query_available_agents, ROCPROFILER_AGENT_INFO_VERSION_0, find_gpu, 312, NULL);
    if (makes("agent-version-0")) CALL(query_available_agents, 0, find_gpu, 296, NULL);
    CALL(query_available_agents, ROCPROFILER_AGENT_INFO_VERSION_0, find_gpu, 296, NULL);
    CALL(create_context, &tracing);
    for (int turn = 0; turn <= makes("service-twice"); turn++) {
        CALL(configure_callback_tracing_service, tracing, ROCPROFILER_CALLBACK_TRACING_KERNEL_DISPATCH, NULL, 0, on_trace, NULL);
    }
    if (getenv("SCRIPTED_CALLS")) {
        CALL(configure_callback_tracing_service, tracing, ROCPROFILER_CALLBACK_TRACING_HIP_RUNTIME_API, NULL, 0, on_trace, NULL);
        CALL(configure_callback_tracing_service, tracing, ROCPROFILER_CALLBACK_TRACING_MEMORY_COPY, NULL, 0, on_trace, NULL);
    }
    if (getenv("SCRIPTED_COUNTERS")) {
        configure_counting(&counting);
        CALL(iterate_agent_supported_counters, gpu, make_config, NULL);
    }
    if (makes("late-definitions")) CALL(load_counter_definition, "", 0, ROCPROFILER_COUNTER_FLAG_APPEND_DEFINITION);
    if (makes("early-start") || makes("second-counting")) CALL(start_context, counting);
    if (makes("second-counting")) {
        rocprofiler_context_id_t second = {0};
        configure_counting(&second);
        CALL(start_context, second);
    }
    CALL(at_intercept_table_registration, on_hsa, ROCPROFILER_HSA_TABLE, NULL);
    CALL(start_context, tracing);
    return 0;
}

rocprofiler_tool_configure_result_t *rocprofiler_configure(uint32_t, const char *, uint32_t, rocprofiler_client_id_t *id) {
    static rocprofiler_tool_configure_result_t result = {sizeof result, initialize, NULL, NULL};
    const char *definitions = getenv("SCRIPTED_DEFINITIONS");
    idle = makes("idle");
    id->name = "scripted";
    if (makes("early-context")) CALL(create_context, &tracing);
    if (makes("small-result")) result.size = 24;
    if (definitions) CALL(load_counter_definition, definitions, strlen(definitions), ROCPROFILER_COUNTER_FLAG_APPEND_DEFINITION);
    return &result;
}
