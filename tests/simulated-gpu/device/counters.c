// The counters. SQ_WAVES is true. Every other value is made up, so as to differ between events, blocks, instances and
// launches: a value that is stored in the wrong place is then a wrong value.
#include "device.h"

#include "blocks.h"

enum { MAX_INSTANCES = 32, SQ_WAVES_EVENT = 4, ACCUMULATION_FACTOR = 7 };

// GRBM_GFX_INDEX says which instance later commands address. CP_PERFMON_CNTL resets, starts and stops all counters.
enum { INDEX_REGISTER = 0xc200, CONTROL_REGISTER = 0xd808 };
enum counting_state { RESET, COUNTING, STOPPED };

struct counters {
    uint32_t index;
    bool is_counting;
    uint64_t kernels, waves, last_kernel;  // since the reset
    uint16_t events[COUNT(blocks)][MAX_SLOTS][MAX_INSTANCES];
};

struct slot {
    unsigned block, number;
};

enum role { NO_ROLE, SELECT, LOW_HALF, HIGH_HALF };

struct counters *new_counters(void) {
    return calloc(1, sizeof(struct counters));
}

static enum role role_of(uint32_t address, struct slot *slot) {
    for (slot->block = 0; slot->block < COUNT(blocks); slot->block++) {
        const struct block *block = &blocks[slot->block];
        for (slot->number = 0; slot->number < MAX_SLOTS && block->select[slot->number]; slot->number++) {
            uint32_t low = block->low[slot->number];
            if (address == block->select[slot->number]) return SELECT;
            if (address == low) return LOW_HALF;
            if (address == low + block->high_offset) return HIGH_HALF;
        }
    }
    return NO_ROLE;
}

static bool addresses_all_instances(uint32_t index) {
    return bits(index, 30, 1);
}

static bool addresses_all_engines(uint32_t index) {
    return bits(index, 31, 1);
}

// A read from all instances gives the first.
static struct position addressed_position(uint32_t index, unsigned xcc) {
    return (struct position){
        .xcc = xcc,
        .engine = addresses_all_engines(index) ? 0 : bits(index, 16, 8),
        .instance = addresses_all_instances(index) ? 0 : bits(index, 0, 8) % MAX_INSTANCES,
    };
}

static void select_event(struct counters *counters, struct slot slot, uint32_t value) {
    unsigned addressed = addressed_position(counters->index, 0).instance;
    for (unsigned instance = 0; instance < MAX_INSTANCES; instance++) {
        if (instance == addressed || addresses_all_instances(counters->index)) {
            counters->events[slot.block][slot.number][instance] = bits(value, 0, blocks[slot.block].event_bits);
        }
    }
}

static void control(struct counters *counters, enum counting_state state) {
    if (state == RESET) counters->kernels = counters->waves = counters->last_kernel = 0;
    counters->is_counting = state == COUNTING;
}

void write_register(struct gpu *gpu, unsigned xcc, uint32_t address, uint32_t value) {
    struct slot slot;
    if (address == INDEX_REGISTER) {
        gpu->counters->index = value;
    } else if (address == CONTROL_REGISTER) {
        control(gpu->counters, bits(value, 0, 4));
    } else if (role_of(address, &slot) == SELECT) {
        select_event(gpu->counters, slot, value);
    } else {
        write_trace_register(gpu, addressed_position(gpu->counters->index, xcc), address, value);
    }
}

void count_kernel(struct gpu *gpu, const struct kernel_run *run) {
    struct counters *counters = gpu->counters;
    if (!counters->is_counting) return;
    counters->kernels++;
    counters->waves += run->waves;
    counters->last_kernel = run->serial;
}

// SQ_ACCUM_PREV_HIRES, which sums over time the event of the slot before its own.
static unsigned accumulator_event(const struct gpu *gpu) {
    switch (gpu->target) {
    case 90008: return 158;
    case 90010: return 185;
    case 90500: return 200;
    default: return 184;
    }
}

// Waves are dealt to the shader engines in turn.
static uint64_t waves_of_engine(const struct gpu *gpu, struct position at) {
    unsigned engines = gpu->xccs * gpu->engines_per_xcc;
    unsigned turn = at.xcc * gpu->engines_per_xcc + at.engine;
    return gpu->counters->waves / engines + (turn < gpu->counters->waves % engines);
}

static uint64_t count_of(const struct gpu *gpu, unsigned block, unsigned event, struct position at) {
    if (block == SQ_BLOCK && event == SQ_WAVES_EVENT) return waves_of_engine(gpu, at);
    uint64_t per_wave = 100 * (event + 1) + block;
    uint64_t place = 1000 * at.xcc + 100 * at.engine + at.instance;
    return gpu->counters->waves * per_wave + place + gpu->counters->last_kernel;
}

static uint32_t read_counter_register(struct gpu *gpu, struct position at, uint32_t address) {
    struct slot slot;
    enum role role = role_of(address, &slot);
    if (role != LOW_HALF && role != HIGH_HALF) not_simulated("reading the register", address);
    if (at.xcc >= gpu->xccs) return 0;

    unsigned event = gpu->counters->events[slot.block][slot.number][at.instance];
    bool is_accumulated = slot.block == SQ_BLOCK && slot.number > 0 && event == accumulator_event(gpu);
    if (is_accumulated) event = gpu->counters->events[slot.block][slot.number - 1][at.instance];
    uint64_t value = count_of(gpu, slot.block, event, at) * (is_accumulated ? ACCUMULATION_FACTOR : 1);

    if (role == HIGH_HALF) return value >> 32;
    journal_value((struct counter_name){blocks[slot.block].name, slot.number, event, is_accumulated}, value);
    return value;
}

uint32_t read_register(struct gpu *gpu, unsigned xcc, uint32_t address) {
    struct position at = addressed_position(gpu->counters->index, xcc);
    uint32_t value;
    return read_if_trace_register(gpu, at, address, &value) ? value : read_counter_register(gpu, at, address);
}

void finish_reading(struct gpu *gpu) {
    journal_reading(gpu->counters->last_kernel, gpu->counters->kernels);
}
