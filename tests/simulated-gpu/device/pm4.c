// Follows the PM4 commands with which aqlprofile takes counters and thread traces, and with which ROCr fetches
// samples. Other commands wait for the GPU or flush its caches, and need no action here.
#include "device.h"

enum { COMMAND_TYPE = 3, HEADER_AND_FIRST_WORD = 2, FIRST_USER_REGISTER = 0xc000, DMA_SIZE_BITS = 26 };

enum opcode {
    ATOMIC_MEM = 0x1e,
    PRED_EXEC = 0x23,
    WRITE_DATA = 0x37,
    COPY_DATA = 0x40,
    DMA_DATA = 0x50,
    SET_UCONFIG_REG = 0x79,
};

// The sources and destinations of COPY_DATA and WRITE_DATA.
enum place { REGISTER = 0, MEMORY = 1, COUNTER_REGISTER = 4, IMMEDIATE = 5, ATOMIC_RESULT = 6, CLOCK = 9 };

struct interpreter {
    struct gpu *gpu;
    unsigned xcc;  // the one that carries out the commands before `predication_end`
    const uint32_t *predication_end;
    uint64_t atomic_result;
};

static uint64_t wide(const uint32_t *low_then_high) {
    return (uint64_t)low_then_high[1] << 32 | low_then_high[0];
}

static void *address_at(const uint32_t *low_then_high) {
    return host_address(wide(low_then_high));
}

static void predicate(struct interpreter *state, const uint32_t *body) {
    uint32_t xcc_mask = bits(body[0], 24, 8), words = bits(body[0], 0, 14);
    state->xcc = __builtin_ctz(xcc_mask);
    state->predication_end = body + 1 + words;
}

static void copy_data(struct interpreter *state, const uint32_t *body) {
    enum place source = bits(body[0], 0, 4);
    const uint32_t *from = &body[1], *to = &body[3];
    switch (source) {
    case REGISTER:
    case COUNTER_REGISTER: *(uint32_t *)address_at(to) = read_register(state->gpu, state->xcc, *from); break;
    case IMMEDIATE: write_register(state->gpu, state->xcc, *to, *from); break;
    case ATOMIC_RESULT: *(uint64_t *)address_at(to) = state->atomic_result; break;
    case MEMORY:
    case CLOCK: break;  // these put the time into a thread trace, where only AMD's decoder would read it
    default: not_simulated("the source of COPY_DATA", source);
    }
}

// ROCr's only atomic is a swap.
static void swap(struct interpreter *state, const uint32_t *body) {
    uint64_t *target = address_at(&body[1]);
    state->atomic_result = __atomic_exchange_n(target, wide(&body[3]), __ATOMIC_SEQ_CST);
}

static void write_data(struct interpreter *state, const uint32_t *body) {
    enum place destination = bits(body[0], 8, 4);
    uint32_t value = body[3];
    if (destination == REGISTER) {
        write_register(state->gpu, state->xcc, body[1], value);
    } else {
        *(uint32_t *)address_at(&body[1]) = value;
    }
}

static void set_user_register(struct interpreter *state, const uint32_t *body) {
    write_register(state->gpu, state->xcc, FIRST_USER_REGISTER + bits(body[0], 0, 16), body[1]);
}

static void run_command(struct interpreter *state, enum opcode opcode, const uint32_t *body) {
    switch (opcode) {
    case PRED_EXEC: predicate(state, body); break;
    case SET_UCONFIG_REG: set_user_register(state, body); break;
    case COPY_DATA: copy_data(state, body); break;
    case ATOMIC_MEM: swap(state, body); break;
    case WRITE_DATA: write_data(state, body); break;
    case DMA_DATA: memcpy(address_at(&body[3]), address_at(&body[1]), bits(body[5], 0, DMA_SIZE_BITS)); break;
    }
}

void run_commands(struct gpu *gpu, const uint32_t *words, size_t count) {
    struct interpreter state = {.gpu = gpu, .predication_end = words};
    for (const uint32_t *header = words; header < words + count;) {
        if (bits(*header, 30, 2) != COMMAND_TYPE) not_simulated("the PM4 header", *header);
        if (header >= state.predication_end) state.xcc = 0;
        run_command(&state, bits(*header, 8, 8), header + 1);
        header += HEADER_AND_FIRST_WORD + bits(*header, 16, 14);
    }
    finish_reading(gpu);
}
