// Finds the tools and takes them through their life cycle: configure, initialize, attach, detach, finalize.
#include <dlfcn.h>

#include "sdk.h"

_Atomic enum phase phase;
_Atomic bool hsa_is_up, is_forked_from_hsa, wins_every_race;
int current_client;

static struct client {
    configure_fn configure;
    configure_attach_fn configure_attach;
    rocprofiler_client_id_t id;
    rocprofiler_tool_configure_result_t result;
    rocprofiler_tool_configure_attach_result_t attach;
} clients[8];
static int client_count;

static struct {
    table_fn callback;
    int tables;
    void *data;
} table_watchers[8];
static size_t table_watcher_count;
static struct hsa_table *hsa;

static void add_client(void *library) {
    configure_fn configure = dlsym(library, "rocprofiler_configure");
    for (int index = 0; index < client_count; index++) {
        if (clients[index].configure == configure) return;
    }
    if (!configure) return;
    clients[client_count++] = (struct client){
        .configure = configure,
        .configure_attach = installation()->sdk >= 10100 ? dlsym(library, "rocprofiler_configure_attach") : NULL,
    };
}

static void find_clients(const char *variable) {
    char *list = strdup(getenv(variable) ? getenv(variable) : ""), *rest;
    // Up to 1.0, what follows the last colon is lost.
    if (installation()->sdk < 10100 && strchr(list, ':')) *strrchr(list, ':') = 0;
    for (char *path = strtok_r(list, ":", &rest); path; path = strtok_r(NULL, ":", &rest)) {
        if (strstr(path, "librocprofiler-sdk-tool.so")) {
            clients[client_count++] = (struct client){.configure = csv_tool_configure};
            continue;
        }
        void *library = dlopen(path, RTLD_LOCAL | RTLD_LAZY);
        if (!library) violation("cannot open the tool: %s", dlerror());
        add_client(library);
    }
    free(list);
    add_client(RTLD_DEFAULT);
}

static void configure(struct client *client, uint32_t priority) {
    uint32_t version = installation()->sdk, handle = handle_base() + priority;
    client->id = (rocprofiler_client_id_t){.size = sizeof client->id, .handle = handle};
    rocprofiler_client_id_t new_id = client->id;
    rocprofiler_client_id_t_rocm6_4 old_id = {.handle = handle};
    void *id = version >= 10000 ? (void *)&new_id : &old_id;
    rocprofiler_tool_configure_result_t *result = client->configure(version, "stand-in", priority, id);
    if (old_id.handle != handle || new_id.handle != handle || new_id.size != sizeof new_id) {
        violation("a tool wrote to its client id as if it had another version's layout");
    }
    if (!result) return;
    if (result->size != sizeof *result) violation("a tool's configure result has size %zu", result->size);
    client->result = *result;
    // The real SDK also asks a tool that was loaded at start-up, so being asked does not mean being attached.
    rocprofiler_tool_configure_attach_result_t *attach =
        client->configure_attach ? client->configure_attach(version, "stand-in", priority, id) : NULL;
    if (attach && attach->size != sizeof *attach) violation("a tool's attach result has size %zu", attach->size);
    if (attach) client->attach = *attach;
}

static void finalize_client(rocprofiler_client_id_t id) {
    int index = id.handle - handle_base();
    void (*finalize)(void *) = clients[index].result.finalize;
    clients[index].result.finalize = NULL;
    stop_contexts_of(index);
    if (finalize) finalize(clients[index].result.tool_data);
}

static void finalize(void) {
    phase = FINALIZING;
    wait_for_kernels();
    for (struct code_object *code = hsa ? hsa->code_objects : NULL; code; code = code->next) {
        if (code->loaded) unload_code_object(code);
    }
    for (int index = 0; index < client_count; index++) finalize_client(clients[index].id);
    phase = FINALIZED;
    write_report();
}

static void before_fork(void) {
    if (counting_context && !hsa_is_up) violation("hang: a fork with counting on before HSA is loaded");
}

static void in_forked_child(void) { is_forked_from_hsa = hsa_is_up; }

static void initialize(const char *variable) {
    if (phase != UNSTARTED) return;
    atexit(finalize);
    pthread_atfork(before_fork, NULL, in_forked_child);
    find_clients(variable);
    phase = CONFIGURING;
    for (int index = 0; index < client_count; index++) configure(&clients[index], index);
    phase = INITIALIZING;
    for (current_client = 0; current_client < client_count; current_client++) {
        rocprofiler_tool_configure_result_t *result = &clients[current_client].result;
        if (result->initialize) result->initialize(finalize_client, result->tool_data);
    }
    phase = RUNNING;
}

rocprofiler_status_t rocprofiler_at_intercept_table_registration(table_fn callback, int tables, void *data) {
    FAIL_IF_ASKED();
    if (phase > INITIALIZING) return STATUS(CONFIGURATION_LOCKED);
    if (!callback || table_watcher_count == LENGTH(table_watchers)) return STATUS(INVALID_ARGUMENT);
    table_watchers[table_watcher_count++] = (typeof(*table_watchers)){callback, tables, data};
    return OK;
}

int rocprofiler_set_api_table(const char *name, uint64_t version, uint64_t instance, void **tables, uint64_t count) {
    initialize("ROCP_TOOL_LIBRARIES");
    int table = strcmp(name, "hsa") ? ROCPROFILER_HIP_COMPILER_TABLE : ROCPROFILER_HSA_TABLE;
    if (!strcmp(name, "roctx")) {
        table = ROCPROFILER_MARKER_CORE_TABLE;
        intercept_markers(tables, count);
    }
    if (table == ROCPROFILER_HIP_COMPILER_TABLE) intercept_calls(&((struct hsa_table *)*tables)->calls);
    if (table == ROCPROFILER_HSA_TABLE) {
        hsa_is_up = true;
        intercept(hsa = *tables);
    }
    for (size_t index = 0; index < table_watcher_count; index++) {
        if (!(table_watchers[index].tables & table)) continue;
        table_watchers[index].callback(table, version, instance, tables, count, table_watchers[index].data);
    }
    return 0;
}

// The code objects loaded so far are announced once, between the tool's initialize and its first attach.
int stand_in_attach(struct hsa_table *table) {
    if (installation()->sdk < 10100 || fault("attach")) return 1;
    wins_every_race = true;
    if (phase == UNSTARTED) {
        hsa_is_up = true;
        initialize("ROCPROF_ATTACH_TOOL_LIBRARY");
        for (struct code_object *code = table->code_objects; code; code = code->next) {
            if (code->loaded) load_code_object(code);
        }
    }
    struct client *client = &clients[0];
    if (!client->attach.tool_attach) return 1;
    rocprofiler_context_id_t ids[MAX_CONTEXTS];
    for (int index = 0; index < context_count; index++) ids[index] = contexts[index].id;
    int failed = client->attach.tool_attach(NULL, ids, context_count, client->attach.tool_data);
    intercept_calls(&table->calls);
    if (!hsa) intercept(hsa = table);
    return failed != 0;
}

int stand_in_detach(struct hsa_table *table) {
    if (table != hsa || !clients[0].attach.tool_detach) return 1;
    stop_contexts_of(0);
    wait_for_kernels();
    clients[0].attach.tool_detach(clients[0].attach.tool_data);
    stop_contexts_of(0);
    return 0;
}
