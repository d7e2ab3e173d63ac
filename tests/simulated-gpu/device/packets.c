// Carries out a queue's packets, one at a time. Kernels of different queues overlap.
#include "device.h"

enum { COMMANDS_ADDRESS_HIGH_BITS = 16, COMMANDS_SIZE_BITS = 20, COPIED_BYTES_PER_TICK = 250 };

static void complete(struct signal *signal, uint64_t start_ns, uint64_t end_ns) {
    if (!signal) return;
    signal->start_tick = start_ns / NS_PER_TICK;
    signal->end_tick = end_ns / NS_PER_TICK;
    // Once its value has changed, the signal may be freed.
    bool interrupts = signal->mailbox;
    uint32_t event_id = signal->event_id;
    __atomic_fetch_sub(&signal->value, 1, __ATOMIC_SEQ_CST);
    if (interrupts) raise_interrupt(event_id);
}

static int64_t value_of(const struct signal *signal) {
    return __atomic_load_n(&signal->value, __ATOMIC_ACQUIRE);
}

static bool is_barrier_open(const struct barrier_packet *barrier, bool needs_all) {
    unsigned given = 0, done = 0;
    for (size_t i = 0; i < COUNT(barrier->dependencies); i++) {
        if (!barrier->dependencies[i]) continue;
        given++;
        done += value_of(barrier->dependencies[i]) == 0;
    }
    return done == given || (!needs_all && done > 0);
}

static bool is_value_reached(const struct barrier_value_packet *barrier) {
    if (!barrier->dependency) return true;
    int64_t value = value_of(barrier->dependency) & barrier->mask;
    switch (barrier->condition) {
    case EQUAL: return value == barrier->reference;
    case NOT_EQUAL: return value != barrier->reference;
    case LESS: return value < barrier->reference;
    case GREATER_OR_EQUAL: return value >= barrier->reference;
    default: not_simulated("the barrier condition", barrier->condition);
    }
}

static void follow_commands(struct gpu *gpu, const struct commands_packet *packet) {
    uint64_t address = (uint64_t)bits(packet->address_high, 0, COMMANDS_ADDRESS_HIGH_BITS) << 32 | packet->address_low;
    run_commands(gpu, (const uint32_t *)address, bits(packet->size, 0, COMMANDS_SIZE_BITS));
}

static uint64_t divide_rounding_up(uint64_t dividend, uint64_t divisor) {
    return (dividend + divisor - 1) / divisor;
}

static unsigned waves_in_workgroup(const struct dispatch_packet *packet) {
    return divide_rounding_up(packet->workgroup[0] * packet->workgroup[1] * packet->workgroup[2], WAVE_SIZE);
}

static uint64_t waves_of(const struct dispatch_packet *packet) {
    uint64_t workgroups = 1;
    for (size_t axis = 0; axis < COUNT(packet->grid); axis++) {
        workgroups *= divide_rounding_up(packet->grid[axis], packet->workgroup[axis]);
    }
    return workgroups * waves_in_workgroup(packet);
}

static void occupy(struct queue *queue, const union packet *packet, uint64_t start_ns, uint64_t duration_ns) {
    queue->is_running_kernel = true;
    queue->kernel_signal = packet->completion;
    queue->kernel_start_ns = start_ns;
    queue->kernel_end_ns = start_ns + duration_ns;
}

// False if the kernel is not one of those that copy.
static bool start_copy(struct queue *queue, const union packet *packet) {
    uint64_t start_ns = now_ns(), bytes;
    if (!run_if_copy_kernel(&packet->dispatch, &bytes)) return false;
    uint64_t duration_ns = divide_rounding_up(bytes, COPIED_BYTES_PER_TICK) * NS_PER_TICK;
    journal_copy(bytes, start_ns, duration_ns);
    occupy(queue, packet, start_ns, duration_ns);
    return true;
}

// No instruction is executed. The kernel takes time, moves the counters, and leaves samples and a trace.
static void start_kernel(struct queue *queue, uint64_t index, const union packet *packet) {
    static uint64_t kernels_started;
    struct kernel_run run = {.serial = ++kernels_started, .waves = waves_of(&packet->dispatch), .start_ns = now_ns()};
    run.duration_ns = divide_rounding_up(run.waves * settings()->ns_per_wave, NS_PER_TICK) * NS_PER_TICK;
    run.samples = sample_kernel(queue, index, &packet->dispatch);
    run.traced_waves = trace_kernel(queue->gpu, &packet->dispatch, run.waves, waves_in_workgroup(&packet->dispatch));
    count_kernel(queue->gpu, &run);
    journal_kernel(queue->gpu, &run);
    occupy(queue, packet, run.start_ns, run.duration_ns);
}

// False if the packet has to wait.
static bool start_packet(struct queue *queue, uint64_t index, const union packet *packet) {
    switch (packet->type) {
    case DISPATCH_PACKET:
        if (!start_copy(queue, packet)) start_kernel(queue, index, packet);
        return true;
    case BARRIER_AND_PACKET:
    case BARRIER_OR_PACKET: return is_barrier_open(&packet->barrier, packet->type == BARRIER_AND_PACKET);
    case VENDOR_PACKET:
        if (packet->vendor_format == BARRIER_VALUE_FORMAT) return is_value_reached(&packet->barrier_value);
        if (packet->vendor_format != COMMANDS_FORMAT) not_simulated("the vendor packet format", packet->vendor_format);
        follow_commands(queue->gpu, &packet->commands);
        return true;
    default: not_simulated("the packet type", packet->type);
    }
}

static bool take_next_packet(struct queue *queue) {
    uint64_t index = *queue->read_index;
    if (index >= __atomic_load_n(queue->write_index, __ATOMIC_ACQUIRE)) return false;
    union packet *slot = &queue->ring[index % queue->capacity];
    if (__atomic_load_n(&slot->type, __ATOMIC_ACQUIRE) == INVALID_PACKET) return false;

    union packet packet = *slot;
    uint64_t start_ns = now_ns();
    if (!start_packet(queue, index, &packet)) return false;
    __atomic_store_n(&slot->type, INVALID_PACKET, __ATOMIC_RELEASE);
    __atomic_store_n(queue->read_index, index + 1, __ATOMIC_RELEASE);
    if (!queue->is_running_kernel) complete(packet.completion, start_ns, now_ns());
    return true;
}

// False if there was nothing to do yet.
bool advance_queue(struct queue *queue) {
    if (!queue->is_running_kernel) return take_next_packet(queue);
    if (now_ns() < queue->kernel_end_ns) return false;
    queue->is_running_kernel = false;
    complete(queue->kernel_signal, queue->kernel_start_ns, queue->kernel_end_ns);
    return true;
}
