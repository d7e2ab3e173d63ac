// Counter configs: what fits the slots, and the records that a counted dispatch gives.
#include "sdk.h"

struct config {
    const struct gpu *gpu;
    const struct counter **counters;
    size_t count;
};

static struct config configs[1024];
static _Atomic size_t config_count;

static const char *const dimension_names[] = {"DIMENSION_XCC", "DIMENSION_SHADER_ENGINE", "DIMENSION_INSTANCE"};

static uint64_t dimension_id(int dimension) { return handle_base() % 7 + 2 * dimension + 1; }

// Record ids are opaque, and SDK 1.3 packs them differently.
static int counter_shift(void) { return installation()->sdk >= 10300 ? 0 : 48; }
static int dimension_shift(int dimension) { return installation()->sdk >= 10300 ? 48 - 10 * dimension : 8 * dimension; }

static struct config *config_by_id(rocprofiler_counter_config_id_t id) {
    uint64_t index = id.handle - 5 * handle_base();
    return index < config_count ? &configs[index] : NULL;
}

static bool is_accumulator(const struct counter *counter) { return counter->derivation == ACCUMULATE; }

// The real check counts an accumulator as one slot, though the hardware needs two.
static bool fits(const struct config *config, int slots_per_accumulator) {
    for (size_t first = 0; first < config->count; first++) {
        int slots = 0;
        for (size_t index = 0; index < config->count; index++) {
            const struct counter *counter = config->counters[index];
            bool repeats = false;
            for (size_t earlier = 0; earlier < index; earlier++) {
                const struct counter *other = config->counters[earlier];
                repeats |= other->source == counter->source && is_accumulator(other) == is_accumulator(counter);
            }
            if (repeats || counter->block != config->counters[first]->block) continue;
            slots += is_accumulator(counter) ? slots_per_accumulator : 1;
        }
        if (slots > config->counters[first]->block->slots) return false;
    }
    return true;
}

static void add_once(struct config *config, const struct counter *counter) {
    for (size_t index = 0; index < config->count; index++) {
        if (config->counters[index] == counter) return;
    }
    config->counters = realloc(config->counters, (config->count + 1) * sizeof *config->counters);
    config->counters[config->count++] = counter;
}

rocprofiler_status_t rocprofiler_create_counter_config(rocprofiler_agent_id_t agent, rocprofiler_counter_id_t *ids,
                                                       size_t count, rocprofiler_counter_config_id_t *id) {
    FAIL_IF_ASKED();
    struct config config = {.gpu = gpu_by_handle(agent)}, *merged = config_by_id(*id);
    if (!config.gpu) return STATUS(AGENT_NOT_FOUND);
    for (size_t index = 0; index < count; index++) {
        const struct counter *counter = counter_by_id(ids[index]);
        if (!counter) return STATUS(COUNTER_NOT_FOUND);
        if (strcmp(counter->architecture, config.gpu->agent.name)) return STATUS(METRIC_NOT_VALID_FOR_AGENT);
        add_once(&config, counter);
    }
    for (size_t index = 0; merged && index < merged->count; index++) add_once(&config, merged->counters[index]);
    if (!fits(&config, 1)) return STATUS(EXCEEDS_HW_LIMIT);
    size_t index = config_count++;
    if (index >= LENGTH(configs)) violation("a tool keeps making configs");
    configs[index] = config;
    id->handle = 5 * handle_base() + index;
    return OK;
}

struct config *config_for_dispatch(rocprofiler_counter_config_id_t id, const struct gpu *gpu) {
    struct config *config = config_by_id(id);
    if (!config) violation("a dispatch was given an unknown config");
    if (config->gpu != gpu) violation("a dispatch was given another agent's config");
    static _Thread_local const struct config *last_checked;
    if (config != last_checked && !fits(config, 2)) violation("an accumulator takes two slots, and the config has no room");
    last_checked = config;
    return config;
}

rocprofiler_status_t rocprofiler_iterate_counter_dimensions(rocprofiler_counter_id_t id, dimensions_fn callback,
                                                            void *data) {
    FAIL_IF_ASKED();
    const struct counter *counter = counter_by_id(id);
    if (!counter) return STATUS(COUNTER_NOT_FOUND);
    uint32_t extents[DIMENSIONS] = {1, 1, 1};
    bool has_instances = counter->derivation == RAW || is_accumulator(counter);
    // Extents are those of the architecture's first GPU, whichever GPU counts.
    if (has_instances) instance_extents(counter->block, &gpu_of(counter->architecture)->model, extents);
    rocprofiler_counter_record_dimension_info_t dimensions[DIMENSIONS];
    size_t count = 0;
    // The real order is a hash table's.
    for (int turn = 0; turn < DIMENSIONS; turn++) {
        int dimension = (turn + handle_base()) % DIMENSIONS;
        if (dimension != INSTANCE && extents[dimension] == 1) continue;
        dimensions[count++] = (typeof(*dimensions)){dimension_names[dimension], extents[dimension], dimension_id(dimension)};
    }
    callback(id, dimensions, count, data);
    return OK;
}

rocprofiler_status_t rocprofiler_query_record_counter_id(uint64_t record, rocprofiler_counter_id_t *counter) {
    FAIL_IF_ASKED();
    counter->handle = record >> counter_shift() & 0xffff;
    return OK;
}

rocprofiler_status_t rocprofiler_query_record_dimension_position(uint64_t record, uint64_t id, size_t *position) {
    FAIL_IF_ASKED();
    for (int dimension = 0; dimension < DIMENSIONS; dimension++) {
        if (id != dimension_id(dimension)) continue;
        *position = record >> dimension_shift(dimension) & 0xff;
        return OK;
    }
    return STATUS(DIM_NOT_FOUND);
}

// The last results of this thread, kept because applications repeat their launches.
static _Thread_local struct {
    const struct config *config;
    struct packet packet;
    rocprofiler_counter_record_t *records, *delivered;
    size_t count, capacity;
} last;

static void add_record(uint64_t id, uint64_t value) {
    if (last.count == last.capacity) {
        last.capacity = 2 * last.capacity + 64;
        last.records = realloc(last.records, last.capacity * sizeof *last.records);
        last.delivered = realloc(last.delivered, last.capacity * sizeof *last.records);
    }
    last.records[last.count++] = (rocprofiler_counter_record_t){
        .id = id, .counter_value = fault("zero_counters") ? 0 : value, .agent_id = last.config->gpu->agent.id};
}

// Spreads `total` over the instances: evenly, with the remainder on the first.
static void add_records(const struct counter *counter, uint64_t total, const struct packet *packet) {
    uint64_t counter_bits = counter_id(counter).handle << counter_shift();
    if (counter->derivation == SUM) return add_record(counter_bits, total);
    uint32_t extents[DIMENSIONS];
    const struct model *own = &last.config->gpu->model, *read = own;
    // ROCm 7.0's aqlprofile reads every GPU as if it were the first.
    if (installation()->rocm == 700) read = &gpu_of(counter->architecture)->model;
    total = total * read->xccs / own->xccs;
    instance_extents(counter->block, read, extents);
    uint32_t instances = extents[XCC] * extents[ENGINE] * extents[INSTANCE];
    bool skewed = packet->hot_channel >= 0 && !strcmp(counter->block->name, "TCC");
    // The XCC varies fastest, so a record's place in the list is not its channel.
    for (uint32_t turn = 0; turn < instances; turn++) {
        uint32_t at[] = {turn % extents[XCC], turn / extents[XCC] % extents[ENGINE], turn / extents[XCC] / extents[ENGINE]};
        uint32_t index = (at[XCC] * extents[ENGINE] + at[ENGINE]) * extents[INSTANCE] + at[INSTANCE];
        uint64_t id = counter_bits;
        bool wanted = true;
        for (int dimension = 0; dimension < DIMENSIONS; dimension++) {
            uint32_t only = counter->derivation == SELECT ? counter->selected[dimension] : UINT32_MAX;
            wanted &= only == UINT32_MAX || only == at[dimension];
            id |= (uint64_t)at[dimension] << dimension_shift(dimension);
        }
        uint64_t share = skewed ? total * (index == (uint32_t)packet->hot_channel) : total / instances + (index < total % instances);
        if (wanted) add_record(id, share);
    }
}

static void count(const struct config *config, const struct packet *packet) {
    last.config = config;
    last.packet = *packet;
    last.count = 0;
    // On RDNA 3.5, only one TCP counter of a config counts.
    bool has_one_tcp_counter = !strncmp(config->gpu->model.architecture, "gfx115", 6), tcp_is_taken = false;
    for (size_t index = 0; index < config->count; index++) {
        const struct counter *counter = config->counters[index];
        // A counter and its accumulator in one config are mixed: both names get the records of both.
        bool plain = false, accumulated = false;
        for (size_t other = 0; other < config->count; other++) {
            if (config->counters[other]->source != counter->source) continue;
            *(is_accumulator(config->counters[other]) ? &accumulated : &plain) = true;
        }
        const char *name = counters[counter->source].name;
        bool is_tcp = has_one_tcp_counter && !strcmp(counter->block->name, "TCP"), is_dead = is_tcp && tcp_is_taken;
        tcp_is_taken |= is_tcp;
        if (plain) add_records(counter, is_dead ? 0 : counter_total(name, packet, &config->gpu->model), packet);
        if (accumulated) add_records(counter, accumulator_total(name, packet, &config->gpu->model), packet);
    }
}

rocprofiler_counter_record_t *read_counters(const struct config *config, const struct packet *packet,
                                            uint64_t dispatch_id, size_t *record_count) {
    if (last.config != config || last.packet.code != packet->code || last.packet.grid != packet->grid ||
        last.packet.work != packet->work || last.packet.hot_channel != packet->hot_channel) {
        count(config, packet);
    }
    size_t shift = last.count && fault("shuffle_records") ? dispatch_id % last.count : 0;
    for (size_t index = 0; index < last.count; index++) {
        size_t from = index + shift;
        last.delivered[index] = last.records[from < last.count ? from : from - last.count];
        last.delivered[index].dispatch_id = dispatch_id;
    }
    *record_count = last.count;
    return last.delivered;
}
