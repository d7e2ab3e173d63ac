// What the stand-in SDK's source files share.
#pragma once
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "../runtime/runtime.h"
#include "abi.h"

#define LENGTH(array) (sizeof(array) / sizeof *(array))
#define STATUS(name) ROCPROFILER_STATUS_ERROR_##name
#define OK ROCPROFILER_STATUS_SUCCESS
// Opens every API function: STAND_IN_FAULTS=create_context makes rocprofiler_create_context fail.
#define FAIL_IF_ASKED() \
    if (fault(__func__ + strlen("rocprofiler_"))) return ROCPROFILER_STATUS_ERROR

// installation.c
struct installation {
    char root[4096];
    int rocm;      // 604 for ROCm 6.4
    uint32_t sdk;  // 10000 * major + 100 * minor + patch
};
const struct installation *installation(void);
// 0 if STAND_IN_FAULTS does not list `name`; else the number after its "=", or 1.
long fault(const char *name);
// For what aborts or hangs the real SDK.
_Noreturn void violation(const char *format, ...) __attribute__((format(printf, 1, 2)));
// Random, and fixed for the process.
uint64_t handle_base(void);

// registration.c
enum phase { UNSTARTED, CONFIGURING, INITIALIZING, RUNNING, FINALIZING, FINALIZED };
extern _Atomic enum phase phase;
extern _Atomic bool hsa_is_up, is_forked_from_hsa;
// Set where ROCm itself switches counting in mid-run, which no tool can prevent: for an attach, and in rocprofv3.
extern _Atomic bool wins_every_race;
extern int current_client;

// agents.c
struct model {
    const char *architecture, *product;
    uint32_t target_version, device_id, cus, engines, xccs, channels_per_xcc, waves_per_simd, lds_kib;
    uint32_t l1_kib, l2_kib, l3_kib, line_bytes, shader_mhz, memory_mhz, bus_bits, memory_gib;
    uint32_t wave_size, simds_per_cu;
};
struct gpu {
    rocprofiler_agent_v0_t agent;
    struct model model;
    rocprofiler_agent_cache_t caches[5];
    rocprofiler_agent_mem_bank_t bank;
    char name[32], product[96];
    _Atomic uint64_t busy_until;
};
struct gpu *gpu_by_handle(rocprofiler_agent_id_t id);
rocprofiler_agent_id_t cpu_agent(void);
uint32_t visible_gpu_count(void);
struct gpu *visible_gpu(uint32_t index);
// The first GPU of an architecture, or null.
struct gpu *gpu_of(const char *architecture);

// contexts.c
enum { MAX_OPERATIONS = 512 };
struct tracing_service {
    tracing_fn callback;
    void *data;
    bool operations[MAX_OPERATIONS];
};
struct context {
    rocprofiler_context_id_t id;
    int client;
    _Atomic bool active;
    struct tracing_service code_objects, dispatches, markers, marker_controls, hip_calls, rccl_calls, copies;
    dispatch_fn on_dispatch;
    records_fn on_records;
    void *dispatch_data, *records_data;
};
enum { MAX_CONTEXTS = 16 };
extern struct context contexts[MAX_CONTEXTS];
extern int context_count;
extern struct context *_Atomic counting_context;
struct context *context_by_id(rocprofiler_context_id_t id);
// A bit for each active context.
uint32_t active_contexts(void);
bool has_listener(uint32_t listeners, rocprofiler_callback_tracing_record_t record);
void trace(uint32_t listeners, rocprofiler_callback_tracing_record_t record);
// `kept` is each context's user data, which lasts from an entry to its exit.
void trace_keeping(uint32_t listeners, rocprofiler_callback_tracing_record_t record, rocprofiler_user_data_t kept[MAX_CONTEXTS]);
void stop_contexts_of(int client);

// catalogue.c
enum { XCC, ENGINE, INSTANCE, DIMENSIONS };
enum derivation { RAW, SUM, SELECT, ACCUMULATE };
struct block {
    const char *name;
    int slots;
    bool per_engine;
};
struct counter {
    char *name, *expression;
    const char *architecture;
    const struct block *block;  // of its source, if it is derived
    enum derivation derivation;
    size_t source;  // the index of the raw counter that it reads: its own, if it is raw
    uint32_t selected[DIMENSIONS];
};
extern struct counter *counters;
extern size_t counter_count;
void load_catalogue(void);
void add_counter(struct counter counter);
struct counter *counter_named(const char *architecture, const char *name);
struct counter *counter_by_id(rocprofiler_counter_id_t id);
rocprofiler_counter_id_t counter_id(const struct counter *counter);
const struct block *block_named(const char *name);
void instance_extents(const struct block *block, const struct model *model, uint32_t extents[DIMENSIONS]);

// definitions.c
void add_definitions(const char *yaml);

// configs.c
struct config;
struct config *config_for_dispatch(rocprofiler_counter_config_id_t id, const struct gpu *gpu);
// The records are this thread's, until its next call.
rocprofiler_counter_record_t *read_counters(const struct config *, const struct packet *, uint64_t dispatch_id,
                                            size_t *count);

// arithmetic.c
uint64_t duration_ns(const struct packet *packet);
uint64_t counter_total(const char *name, const struct packet *packet, const struct model *model);
uint64_t accumulator_total(const char *level, const struct packet *packet, const struct model *model);

// code_objects.c
void load_code_object(struct code_object *code);
void unload_code_object(struct code_object *code);

// loader.c
void map_code_object(struct code_object *code);
void unmap_code_object(struct code_object *code);
void wipe_image(struct code_object *code);
// Its URI is the caller's to free.
rocprofiler_callback_tracing_code_object_load_data_t describe_code_object(const struct code_object *code);
rocprofiler_pc_t pc_of(uint64_t address);

// images.c
void *build_image(const char *symbol, size_t *size);

// buffers.c
struct buffer;
struct buffer *buffer_by_id(rocprofiler_buffer_id_t id);
void add_to_buffer(struct buffer *, uint32_t category, uint32_t kind, const void *record, size_t size, bool is_dropped);

// pc_sampling.c
extern struct context *sampling_context;
void take_samples(const struct packet *packet, uint64_t dispatch_id);
// Moves the samples that the runtime holds into this buffer, or into all if it is null.
void drain_samples(const struct buffer *buffer);

// markers.c
extern _Atomic uint64_t correlation_count;
// The correlation id that this thread's dispatches take, unless it is 0.
extern _Thread_local uint64_t lent_correlation;
void intercept_markers(void **tables, uint64_t count);

// calls.c
void intercept_calls(struct call_table *table);
// Null if the kind has no such operation.
const char *operation_name(uint32_t kind, int32_t operation);
void begin_copy(const struct copy *copy);
void end_copy(void *copy);

// ../rocprofv3/call_trace.c
void trace_calls(FILE *hip, FILE *rccl, FILE *copies, rocprofiler_context_id_t tracing);

// ../rocprofv3/thread_trace.c
void add_thread_trace(const rocprofiler_kernel_dispatch_info_t *info);
void time_thread_trace(uint64_t dispatch_id, uint64_t duration);
void write_thread_traces(void);

// ../rocprofv3/marker_trace.c
void trace_markers(FILE *table, rocprofiler_context_id_t tracing, rocprofiler_context_id_t counting);

// intercept_queue.c
struct queue;
void offer_hsa_tables(struct hsa_table *table);
void submit(const struct packet *packets, size_t count);
void intercept_packets(struct queue *queue, const struct packet *packets, size_t count, uint64_t first_slot);

// queue.c
void enqueue(const struct packet *packets, size_t count);
// Leaves the interception of a packet to the signal thread.
void defer(struct queue *queue, const struct packet *packet, uint64_t slot);
// Has the signal thread call `end_copy`.
void end_copy_later(void *copy);
// Takes the GPU for that long, after the work that it has, and returns the start.
uint64_t occupy(struct gpu *gpu, uint64_t ns);
uint64_t boot_time_ns(void);
void intercept(struct hsa_table *table);
void start_counting(struct context *context);
void stop_counting(void);
void wait_for_kernels(void);
void write_report(void);

// ../rocprofv3/csv_tool.c
rocprofiler_tool_configure_result_t *csv_tool_configure(uint32_t, const char *, uint32_t, void *);
// In the output folder. Both may hold %hostname% and %pid%.
FILE *create_output(const char *name);
const struct kernel *kernel_by_id(uint64_t id);
