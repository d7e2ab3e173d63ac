// The registers with which aqlprofile takes a thread trace. Each engine that is switched on logs the waves it gets.
#include "device.h"

#include "traced_wave.h"

enum {
    BASE_REGISTER = 0xc330,
    SIZE_REGISTER = 0xc331,
    MASK_REGISTER = 0xc332,
    MODE_REGISTER = 0xc336,
    HIGH_BASE_REGISTER = 0xc337,
    WRITTEN_REGISTER = 0xc339,
    STATUS_REGISTER = 0xc33a,
    COUNT_REGISTER = 0xc33c,
    MARKER_REGISTER = 0xc342,
};
enum { MAX_ENGINES = 32, MAX_CODE_OBJECTS = 64, PAGE_BITS = 12, UNITS_IN_USE = 8, FIRST_UNIT = 2 };
static const uint32_t BUFFER_IS_FULL = 1u << 31;

// A marker is a word that names a channel, and then that channel's value. The id comes last.
enum channel { ID, SIZE, LOW_ADDRESS, HIGH_ADDRESS, CHANNELS = 16 };

struct engine {
    bool is_on, is_full;
    uint32_t low_page, high_page, pages, written;
};

struct code_object {
    uint64_t address, size;
};

struct thread_trace {
    unsigned target_unit;
    struct engine engines[MAX_ENGINES];
    bool expects_value;
    enum channel channel;
    uint32_t marker[CHANNELS];
    struct code_object code_objects[MAX_CODE_OBJECTS];  // by id
};

struct thread_trace *new_thread_trace(void) {
    return calloc(1, sizeof(struct thread_trace));
}

static struct engine *engine_at(struct gpu *gpu, struct position at) {
    return &gpu->thread_trace->engines[at.xcc * gpu->engines_per_xcc + at.engine];
}

static void take_marker_word(struct thread_trace *trace, uint32_t word) {
    trace->expects_value = !trace->expects_value;
    if (trace->expects_value) {
        trace->channel = bits(word, 8, 4);
        return;
    }
    trace->marker[trace->channel] = word;
    if (trace->channel != ID) return;
    unsigned id = bits(word, 2, 30), is_unloaded = bits(word, 0, 1);
    if (id >= MAX_CODE_OBJECTS) not_simulated("a thread trace with the code object", id);
    trace->code_objects[id].address = (uint64_t)trace->marker[HIGH_ADDRESS] << 32 | trace->marker[LOW_ADDRESS];
    trace->code_objects[id].size = is_unloaded ? 0 : trace->marker[SIZE];
}

// aqlprofile switches engines on one by one, and off all at once.
static void set_mode(struct gpu *gpu, struct engine *addressed, bool is_on) {
    if (is_on) {
        addressed->is_on = true;
        addressed->is_full = false;
        addressed->written = 0;
    } else {
        for (size_t i = 0; i < MAX_ENGINES; i++) gpu->thread_trace->engines[i].is_on = false;
    }
}

void write_trace_register(struct gpu *gpu, struct position at, uint32_t address, uint32_t value) {
    switch (address) {
    case BASE_REGISTER: engine_at(gpu, at)->low_page = value; break;
    case HIGH_BASE_REGISTER: engine_at(gpu, at)->high_page = value; break;
    case SIZE_REGISTER: engine_at(gpu, at)->pages = value; break;
    case MASK_REGISTER: gpu->thread_trace->target_unit = bits(value, 0, 5); break;
    case MODE_REGISTER: set_mode(gpu, engine_at(gpu, at), bits(value, 21, 2)); break;
    case MARKER_REGISTER: take_marker_word(gpu->thread_trace, value); break;
    }
}

bool read_if_trace_register(struct gpu *gpu, struct position at, uint32_t address, uint32_t *value) {
    switch (address) {
    case WRITTEN_REGISTER: *value = engine_at(gpu, at)->written; return true;
    case STATUS_REGISTER: *value = engine_at(gpu, at)->is_full ? BUFFER_IS_FULL : 0; return true;
    case COUNT_REGISTER: *value = 0; return true;
    default: return false;
    }
}

static struct traced_wave wave_at(const struct thread_trace *trace, uint64_t address) {
    for (size_t id = 0; id < MAX_CODE_OBJECTS; id++) {
        uint64_t offset = address - trace->code_objects[id].address;
        if (offset < trace->code_objects[id].size) return (struct traced_wave){.code_object = id, .offset = offset};
    }
    return (struct traced_wave){.offset = address};
}

static bool append(struct engine *engine, struct traced_wave wave) {
    engine->is_full = (engine->written + 1) * sizeof wave >= (uint64_t)engine->pages << PAGE_BITS;
    if (engine->is_full) return false;
    struct traced_wave *buffer = host_address(((uint64_t)engine->high_page << 32 | engine->low_page) << PAGE_BITS);
    buffer[engine->written++] = wave;
    return true;
}

// Workgroups go to the engines in turn, and on an engine to its compute units in turn.
unsigned trace_kernel(struct gpu *gpu, const struct dispatch_packet *packet, uint64_t waves, unsigned waves_in_group) {
    struct thread_trace *trace = gpu->thread_trace;
    unsigned engines = gpu->xccs * gpu->engines_per_xcc, waves_on_target = 0;
    for (unsigned index = 0; index < engines; index++) {
        struct engine *engine = &trace->engines[index];
        if (!engine->is_on) continue;
        struct traced_wave wave = wave_at(trace, (uint64_t)first_instruction(packet->kernel));
        for (uint64_t number = 0;; number++) {
            uint64_t group = number / waves_in_group;
            wave.compute_unit = (FIRST_UNIT + group) % UNITS_IN_USE;
            wave.turn = group / UNITS_IN_USE * waves_in_group + number % waves_in_group;
            wave.is_on_target = wave.compute_unit == trace->target_unit;
            if (group * engines + index >= waves / waves_in_group || !append(engine, wave)) break;
            waves_on_target += wave.is_on_target;
        }
    }
    return waves_on_target;
}
