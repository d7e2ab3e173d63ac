// The counters that the SDK knows: those of counters.txt, their sums, and a tool's own definitions.
#include "sdk.h"

struct counter *counters;
size_t counter_count;
static char *definitions;
static bool definitions_replace, loaded;

static const struct block blocks[] = {
    {"SQ", 8, true},   {"SPI", 6, true},  {"TCP", 4, true},  {"TA", 2, true},   {"TD", 2, true},
    {"TCC", 4, false}, {"TCA", 4, false}, {"CPC", 2, false}, {"CPF", 2, false}, {"GRBM", 2, false},
    // Of the GPUs with workgroup processors. TX is gfx1250's TCP, and GC its GCEA_SE.
    {"SQG", 8, true},   {"TX", 8, true},      {"GL1A", 4, true},    {"GL1C", 4, true}, {"GL2A", 4, false},
    {"GL2C", 4, false}, {"GLARBA", 4, false}, {"GLARBC", 4, false}, {"CHA", 4, false}, {"CHC", 4, false},
    {"UTCL1", 4, true}, {"GCEA", 2, false},   {"GC", 2, false},     {"GCEA_SE", 2, false},
};

const struct block *block_named(const char *name) {
    for (size_t index = 0; index < LENGTH(blocks); index++) {
        if (!strcmp(blocks[index].name, name)) return &blocks[index];
    }
    return NULL;
}

void instance_extents(const struct block *block, const struct model *model, uint32_t extents[DIMENSIONS]) {
    extents[XCC] = model->xccs;
    extents[ENGINE] = block->per_engine ? model->engines / model->xccs : 1;
    extents[INSTANCE] = !strcmp(block->name, "TCC")                ? model->channels_per_xcc - fault("lost_channels")
                        : block->per_engine && *block->name == 'T' ? (model->cus + model->engines - 1) / model->engines
                                                                   : 1;
}

void add_counter(struct counter counter) {
    if (counter_count % 1024 == 0) counters = realloc(counters, (counter_count + 1024) * sizeof *counters);
    if (counter.derivation == RAW) counter.source = counter_count;
    counters[counter_count++] = counter;
}

static void add_stock(const char *name, const char *architecture) {
    if (fault(name)) return;
    char *prefix = strndup(name, strcspn(name, "_"));
    struct counter raw = {.name = strdup(name), .architecture = architecture};
    raw.block = block_named(strcmp(prefix, "SQC") && strcmp(prefix, "SP") ? prefix : "SQ");
    free(prefix);
    add_counter(raw);
    if (*name != 'T') return;
    struct counter sum = {.architecture = architecture, .block = raw.block, .derivation = SUM, .source = counter_count - 1};
    if (asprintf(&sum.name, "%s_sum", name) < 0 || asprintf(&sum.expression, "reduce(%s,sum)", name) < 0) abort();
    add_counter(sum);
}

static void expand(const char *pattern, const char *architecture) {
    const char *open = strchr(pattern, '{');
    if (!open) return add_stock(pattern, architecture);
    const char *close = open;
    for (int depth = 1; depth; depth += (*close == '{') - (*close == '}')) close++;
    int depth = 0;
    for (const char *choice = open + 1, *at = choice; at <= close; at++) {
        if (at == close || (*at == ',' && !depth)) {
            char chosen[512];
            snprintf(chosen, sizeof chosen, "%.*s%.*s%s", (int)(open - pattern), pattern, (int)(at - choice), choice, close + 1);
            expand(chosen, architecture);
            choice = at + 1;
        }
        depth += (*at == '{') - (*at == '}');
    }
}

static void read_stock(void) {
    char path[4200], line[512], *rest;
    snprintf(path, sizeof path, "%s/share/stand-in/counters.txt", installation()->root);
    FILE *file = fopen(path, "r");
    if (!file) violation("cannot read %s", path);
    const char *present[8];
    size_t present_count = 0;
    while (fgets(line, sizeof line, file)) {
        bool is_heading = *line == '[';
        if (*line == '#') continue;
        if (is_heading) present_count = 0;
        for (char *word = strtok_r(line, "[] \n", &rest); word; word = strtok_r(NULL, "[] \n", &rest)) {
            char strict[64];
            snprintf(strict, sizeof strict, "%s-strict", word);
            struct gpu *gpu = is_heading ? gpu_of(word) ?: gpu_of(strict) : NULL;
            if (gpu) present[present_count++] = gpu->name;
            for (size_t index = 0; !is_heading && index < present_count; index++) expand(word, present[index]);
        }
    }
    fclose(file);
    if (fault("extra_stock_counters")) expand("{SQ_UNUSED_BY_PACKS,TCA_CYCLE,TCA_BUSY}", "gfx942");
}

static char *read_replacement(const char *folder) {
    char path[4200], *text = NULL;
    snprintf(path, sizeof path, "%s/%s", folder, installation()->rocm < 603 ? "derived_counters.xml" : "counter_defs.yaml");
    FILE *file = fopen(path, "r");
    if (!file || getdelim(&text, &(size_t){0}, 0, file) < 0) violation("ROCPROFILER_METRICS_PATH: cannot read %s", path);
    fclose(file);
    return text;
}

static void load_once(void) {
    loaded = true;
    const char *folder = getenv("ROCPROFILER_METRICS_PATH");
    if (folder) add_definitions(read_replacement(folder));
    else if (!definitions_replace) read_stock();
    if (definitions) add_definitions(definitions);
}

void load_catalogue(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_once);
}

rocprofiler_status_t rocprofiler_load_counter_definition(const char *yaml, size_t size, uint32_t flag) {
    FAIL_IF_ASKED();
    if (loaded) return ROCPROFILER_STATUS_ERROR;
    definitions = strndup(yaml, size);
    definitions_replace = flag != ROCPROFILER_COUNTER_FLAG_APPEND_DEFINITION;
    return OK;
}

struct counter *counter_named(const char *architecture, const char *name) {
    for (struct counter *counter = counters; counter < counters + counter_count; counter++) {
        if (!strcmp(counter->name, name) && !strcmp(counter->architecture, architecture)) return counter;
    }
    return NULL;
}

// ROCm 7.2 put the agent in the upper half of a counter's id, but not in the id that a record gives back.
enum { AGENT_SHIFT = 32 };

rocprofiler_counter_id_t counter_id(const struct counter *counter) {
    return (rocprofiler_counter_id_t){handle_base() + (counter - counters)};
}

struct counter *counter_by_id(rocprofiler_counter_id_t id) {
    load_catalogue();
    uint64_t index = (installation()->rocm == 702 ? (uint32_t)id.handle : id.handle) - handle_base();
    return index < counter_count ? &counters[index] : NULL;
}

rocprofiler_status_t rocprofiler_iterate_agent_supported_counters(rocprofiler_agent_id_t agent, counters_fn callback,
                                                                  void *data) {
    FAIL_IF_ASKED();
    struct gpu *gpu = gpu_by_handle(agent);
    if (!gpu) return STATUS(AGENT_NOT_FOUND);
    load_catalogue();
    rocprofiler_counter_id_t *ids = calloc(counter_count + 1, sizeof *ids);
    size_t count = 0;
    for (struct counter *counter = counters; counter < counters + counter_count; counter++) {
        if (strcmp(counter->architecture, gpu->agent.name)) continue;
        ids[count] = counter_id(counter);
        if (installation()->rocm == 702) ids[count].handle |= (uint64_t)gpu->agent.node_id << AGENT_SHIFT;
        count++;
    }
    rocprofiler_status_t status = count ? callback(agent, ids, count, data) : STATUS(AGENT_ARCH_NOT_SUPPORTED);
    free(ids);
    return status;
}

rocprofiler_status_t rocprofiler_query_counter_info(rocprofiler_counter_id_t id, uint32_t version, void *info) {
    FAIL_IF_ASKED();
    struct counter *counter = counter_by_id(id);
    // Version 1's layout differs between SDKs that report the same version, so no tool can use it safely.
    if (version != ROCPROFILER_COUNTER_INFO_VERSION_0) return STATUS(INCOMPATIBLE_ABI);
    if (!counter) return STATUS(COUNTER_NOT_FOUND);
    bool derived = counter->derivation != RAW;
    *(rocprofiler_counter_info_v0_t *)info = (rocprofiler_counter_info_v0_t){
        .id = id, .name = counter->name, .description = "A simulated counter.", .is_derived = derived,
        .block = derived ? "" : counter->block->name, .expression = derived ? counter->expression : "",
    };
    return OK;
}
