// The runtime's queues, as far as a tool can hook them: HSA's tables, a write index, and interceptors.
#include "sdk.h"

enum { CREATE = 7, LOAD_WRITE_INDEX = 14, ADD_WRITE_INDEX = 24, INTERCEPT_REGISTER = 38 };
enum { KERNEL_DISPATCH = 2, BARRIER = 3, QUEUE_SLOTS = 16384 };

struct slot {
    uint8_t type;
    _Alignas(32) struct packet packet;
};
_Static_assert(sizeof(struct slot) == 64, "an AQL packet");

typedef void writer_fn(const struct slot *, uint64_t count);
typedef void interceptor_fn(const struct slot *, uint64_t count, uint64_t first_slot, void *data, writer_fn *);

struct queue {
    _Atomic uint64_t write_index;
    interceptor_fn *interceptor;
    void *interceptor_data;
};

static uint32_t create_queue(uint64_t, uint32_t, uint32_t, void *, void *, uint32_t, uint32_t, struct queue **queue) {
    *queue = calloc(1, sizeof **queue);
    return 0;
}

static uint64_t load_write_index(struct queue *queue) { return queue->write_index; }

static uint64_t add_write_index(struct queue *queue, uint64_t count) { return atomic_fetch_add(&queue->write_index, count); }

static uint32_t register_interceptor(struct queue *queue, interceptor_fn *interceptor, void *data) {
    if (fault("intercept_register")) return 1;
    queue->interceptor = interceptor;
    queue->interceptor_data = data;
    return 0;
}

static struct {
    uint32_t version[4];
    void *functions[64];
} core = {{2, sizeof core}, {[CREATE] = create_queue, [LOAD_WRITE_INDEX] = load_write_index, [ADD_WRITE_INDEX] = add_write_index}},
  amd = {{2, sizeof amd}, {[INTERCEPT_REGISTER] = register_interceptor}};

void offer_hsa_tables(struct hsa_table *table) {
    table->core = &core;
    table->amd = &amd;
}

static void write_to_sdk(const struct slot *slots, uint64_t count) {
    struct packet kernels[count];
    size_t found = 0;
    for (uint64_t index = 0; index < count; index++) {
        if (slots[index].type == KERNEL_DISPATCH) kernels[found++] = slots[index].packet;
    }
    enqueue(kernels, found);
}

void intercept_packets(struct queue *queue, const struct packet *packets, size_t count, uint64_t first_slot) {
    // A graph's batch starts with a barrier.
    size_t barriers = count > 1;
    struct slot slots[barriers + count];
    slots[0].type = BARRIER;
    for (size_t index = 0; index < count; index++) slots[barriers + index] = (struct slot){KERNEL_DISPATCH, packets[index]};
    if (queue->interceptor) queue->interceptor(slots, barriers + count, first_slot - barriers, queue->interceptor_data, write_to_sdk);
    else write_to_sdk(slots, barriers + count);
}

// Each GPU has one queue. Once it is full, the signal thread shows its packets to the SDK, one by one and late.
void submit(const struct packet *packets, size_t count) {
    static struct {
        pthread_mutex_t lock;
        struct queue *queue;
    } of_gpu[16];
    typeof(*of_gpu) *gpu = &of_gpu[packets->code->gpu];
    if (phase == FINALIZED) return;
    pthread_mutex_lock(&gpu->lock);
    if (!gpu->queue) ((typeof(create_queue) *)core.functions[CREATE])(0, QUEUE_SLOTS, 0, NULL, NULL, 0, 0, &gpu->queue);
    size_t barriers = count > 1;
    uint64_t first = ((typeof(add_write_index) *)core.functions[ADD_WRITE_INDEX])(gpu->queue, barriers + count) + barriers;
    long room = fault("full_after");
    if (!room || first < (uint64_t)room) intercept_packets(gpu->queue, packets, count, first);
    else for (size_t index = 0; index < count; index++) defer(gpu->queue, &packets[index], first + index);
    pthread_mutex_unlock(&gpu->lock);
}
