// PC sampling: the driver's offers, and what ROCr's trap handler would write. Whatever the interval, a kernel leaves
// the same few samples, all on its first instruction.
#include "device.h"

enum { SAMPLES_PER_KERNEL = 8, FIRST_HOST_TRAP_TARGET = 90010, FIRST_STOCHASTIC_TARGET = 90400 };
enum { SAMPLING_VERSION = 1 << 16 | 5, TRACE_ID = 1 };

// The bits of a stochastic sample's snapshot register.
enum { VALID = 1, ISSUED_VALU = 1 << 1, STALLED_ON_WAITCNT = 2 << 7 };

static const struct sampling_offer offers[] = {
    {.method = HOST_TRAP, .unit = MICROSECONDS, .shortest = 1, .longest = UINT64_MAX},
    {.method = STOCHASTIC, .unit = CYCLES, .shortest = 256, .longest = 1ull << 31, .flags = POWERS_OF_TWO_FLAG},
};

struct sample {
    const void *pc;
    uint64_t active_lanes;
    uint32_t workgroup[3], wave, hardware_id;
    uint32_t snapshot, waves_on_cu, reserved;
    uint64_t tick;
    uint32_t packet_slot, doorbell;
};

// Two buffers, of which ROCr empties one while the other fills.
struct sample_buffers {
    uint64_t next;  // the top bit chooses the buffer, and the others count the samples offered to it
    uint32_t capacity, reserved;
    struct {
        uint32_t written, watermark;
        struct signal *reached;
    } progress[2];
    uint8_t padding[16];
    struct sample samples[];
};

int set_trap_handler(const struct trap_handler_args *args) {
    struct gpu *gpu = gpu_with_id(args->gpu_id);
    if (!gpu) return EINVAL;
    pthread_mutex_lock(&hardware_lock);
    gpu->trap_memory = args->memory;
    pthread_mutex_unlock(&hardware_lock);
    return 0;
}

static int list_offers(const struct gpu *gpu, struct sampling_args *args) {
    uint32_t room = args->count;
    args->count = gpu->target >= FIRST_STOCHASTIC_TARGET ? COUNT(offers) : 1;
    if (!args->offers || !room) return 0;
    if (room < args->count) return ENOSPC;
    memcpy(args->offers, offers, args->count * sizeof *offers);
    return 0;
}

int control_sampling(struct sampling_args *args) {
    struct gpu *gpu = gpu_with_id(args->gpu_id);
    if (!gpu) return EINVAL;
    if (gpu->target < FIRST_HOST_TRAP_TARGET) return EOPNOTSUPP;
    args->version = SAMPLING_VERSION;
    if (args->operation == QUERY_SAMPLING) return list_offers(gpu, args);

    pthread_mutex_lock(&hardware_lock);
    if (args->operation == CREATE_SAMPLING) {
        gpu->sampling_method = args->offers->method;
        args->trace_id = TRACE_ID;
    }
    gpu->is_sampling = args->operation == START_SAMPLING;
    pthread_mutex_unlock(&hardware_lock);
    return 0;
}

// False if the buffer is full, and the sample lost.
static bool store(struct sample_buffers *buffers, struct sample sample) {
    uint64_t next = buffers->next++;
    uint64_t buffer = next >> 63, place = next & INT64_MAX;
    if (place >= buffers->capacity) return false;

    buffers->samples[buffer * buffers->capacity + place] = sample;
    if (++buffers->progress[buffer].written == buffers->progress[buffer].watermark) {
        struct signal *reached = buffers->progress[buffer].reached;
        __atomic_store_n(&reached->value, 0, __ATOMIC_RELEASE);
        raise_interrupt(reached->event_id);
    }
    return true;
}

// Sample N has 64 - N active lanes. The even ones issue an instruction, and the odd ones stall.
unsigned sample_kernel(const struct queue *queue, uint64_t packet_index, const struct dispatch_packet *packet) {
    const struct gpu *gpu = queue->gpu;
    if (!gpu->is_sampling || !gpu->trap_memory) return 0;
    struct sample_buffers **buffers_by_method = host_address(gpu->trap_memory);
    struct sample_buffers *buffers = buffers_by_method[gpu->sampling_method - HOST_TRAP];

    unsigned stored = 0;
    for (unsigned number = 0; buffers && number < SAMPLES_PER_KERNEL; number++) {
        struct sample sample = {
            .pc = first_instruction(packet->kernel),
            .active_lanes = UINT64_MAX >> number,
            .tick = now_ns() / NS_PER_TICK,
            .packet_slot = packet_index % queue->capacity,
            .doorbell = queue->doorbell,
        };
        if (gpu->sampling_method == STOCHASTIC) {
            sample.snapshot = VALID | (number % 2 ? STALLED_ON_WAITCNT : ISSUED_VALU);
            sample.waves_on_cu = 1;
        }
        stored += store(buffers, sample);
    }
    return stored;
}
