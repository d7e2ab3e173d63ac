// What rocprofv3's --marker-trace adds to its tool: a row for each range when it ends, and pausing.
#include "../sdk/sdk.h"

struct range {
    char *message;
    uint64_t correlation, thread, start, lent_before;
};

enum { MOST_RANGES = 1024 };
static _Thread_local struct range pushed[MOST_RANGES];
static _Thread_local size_t depth;
static struct range started[MOST_RANGES];
static FILE *rows;
static rocprofiler_context_id_t pausable[2];

// Like the real tool, it escapes nothing.
static void write_row(const char *domain, struct range range, uint64_t end) {
    fprintf(rows, "\"%s\",\"%s\",%d,%lu,%lu,%lu,%lu\n", domain, range.message, getpid(), range.thread, range.correlation,
            range.start, end);
}

// From ROCm 7.0 an open range lends its correlation id to the dispatches of its thread.
static struct range begin(rocprofiler_callback_tracing_record_t record, const char *message) {
    struct range range = {strdup(message), record.correlation_id.internal, record.thread_id, boot_time_ns(), lent_correlation};
    if (installation()->rocm >= 700) lent_correlation = range.correlation;
    return range;
}

static void end(struct range range, uint64_t time) {
    write_row(installation()->rocm >= 700 ? "MARKER_CORE_RANGE_API" : "MARKER_CORE_API", range, time);
    if (lent_correlation == range.correlation) lent_correlation = range.lent_before;
    free(range.message);
}

static void on_marker(rocprofiler_callback_tracing_record_t record, rocprofiler_user_data_t *, void *) {
    const rocprofiler_callback_tracing_marker_api_data_t *data = record.payload;
    const char *message = (const char *)data->args[0];
    if (record.phase != ROCPROFILER_CALLBACK_PHASE_EXIT) return;
    if (depth == MOST_RANGES) violation("the stand-in's rocprofv3 holds only %d ranges", MOST_RANGES);
    switch (record.operation) {
        case ROCPROFILER_MARKER_CORE_API_ID_roctxRangePushA: pushed[depth++] = begin(record, message); break;
        case ROCPROFILER_MARKER_CORE_API_ID_roctxRangePop: if (depth) end(pushed[--depth], boot_time_ns()); break;
        case ROCPROFILER_MARKER_CORE_API_ID_roctxRangeStartA:
            if (installation()->rocm < 700) record.thread_id = 0;
            started[data->retval % MOST_RANGES] = begin(record, message);
            break;
        case ROCPROFILER_MARKER_CORE_API_ID_roctxRangeStop: end(started[data->args[0] % MOST_RANGES], boot_time_ns()); break;
        case ROCPROFILER_MARKER_CORE_API_ID_roctxMarkA: {
            struct range mark = begin(record, message);
            end(mark, mark.start);
        }
    }
}

// It pauses the whole process, whichever thread is named.
static void on_control(rocprofiler_callback_tracing_record_t record, rocprofiler_user_data_t *, void *) {
    bool pauses = record.operation == ROCPROFILER_MARKER_CONTROL_API_ID_roctxProfilerPause;
    if (record.phase != ROCPROFILER_CALLBACK_PHASE_EXIT) return;
    for (size_t index = 0; index < LENGTH(pausable); index++) {
        (pauses ? rocprofiler_stop_context : rocprofiler_start_context)(pausable[index]);
    }
    struct range call = {pauses ? "roctxProfilerPause" : "roctxProfilerResume", record.correlation_id.internal,
                         record.thread_id, boot_time_ns(), 0};
    write_row("MARKER_CONTROL_API", call, boot_time_ns());
}

void trace_markers(FILE *table, rocprofiler_context_id_t tracing, rocprofiler_context_id_t counting) {
    rocprofiler_context_id_t listening = {0};
    wins_every_race = true;
    rows = table, pausable[0] = tracing, pausable[1] = counting;
    rocprofiler_configure_callback_tracing_service(tracing, ROCPROFILER_CALLBACK_TRACING_MARKER_CORE_API, NULL, 0, on_marker, NULL);
    rocprofiler_create_context(&listening);
    rocprofiler_configure_callback_tracing_service(listening, ROCPROFILER_CALLBACK_TRACING_MARKER_CONTROL_API, NULL, 0, on_control, NULL);
    rocprofiler_start_context(listening);
}
