// A dispatch's way through the SDK: the submitting thread, the signal thread, then the counter thread.
#include <signal.h>
#include <time.h>

#include "sdk.h"

struct dispatch {
    struct packet packet;
    rocprofiler_kernel_dispatch_info_t info;
    uint64_t thread, correlation, start, end;
    uint32_t listeners;
    struct context *counted_by;
    const struct config *config;
    rocprofiler_user_data_t user_data;
    // Set for a packet that the SDK has yet to see.
    struct queue *deferred_in;
    uint64_t slot;
    // Set for what is no dispatch, but the end of a copy.
    void *copy;
};

// Dispatches that wait for one of the SDK's threads.
struct line {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    struct dispatch *waiting;
    size_t capacity, added, taken;
    _Atomic size_t done;
    void (*handle)(struct dispatch *);
};

static void complete(struct dispatch *), deliver_records(struct dispatch *);
static struct line signals = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, .capacity = 1024, .handle = complete};
static struct line results = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, .capacity = 128, .handle = deliver_records};

static _Atomic uint64_t dispatch_count, serialised_count, switch_count, running_unwatched;
static _Atomic bool ever_counted;
// With STAND_IN_INLINE every callback is made on the submitting thread, so that a benchmark times no hand-over.
static bool runs_inline;
static _Thread_local bool is_signal_thread;
static _Thread_local enum { ELSEWHERE, BEFORE_SERIALISER, IN_RECORDS } whereabouts;

static void *serve(void *argument) {
    struct line *line = argument;
    for (;;) {
        struct dispatch batch[2];
        size_t count = 0;
        pthread_mutex_lock(&line->lock);
        while (line->taken == line->added) pthread_cond_wait(&line->changed, &line->lock);
        while (count < LENGTH(batch) && line->taken < line->added) batch[count++] = line->waiting[line->taken++ % line->capacity];
        pthread_cond_broadcast(&line->changed);
        pthread_mutex_unlock(&line->lock);
        // Last first: nothing is promised about order, except that a queue's packets keep theirs.
        bool keeps_order = batch[count - 1].deferred_in;
        for (size_t index = 0; index < count; index++) line->handle(&batch[keeps_order ? index : count - 1 - index]);
        line->done += count;
    }
    return NULL;
}

static void open_line(struct line *line) {
    pthread_t thread;
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    line->waiting = calloc(line->capacity, sizeof *line->waiting);
    if (pthread_create(&thread, NULL, serve, line)) violation("cannot start a thread");
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

static bool join_line(struct line *line, const struct dispatch *dispatch, bool wait_for_room) {
    pthread_mutex_lock(&line->lock);
    while (wait_for_room && line->added - line->taken == line->capacity) pthread_cond_wait(&line->changed, &line->lock);
    bool has_room = line->added - line->taken < line->capacity;
    if (has_room) line->waiting[line->added++ % line->capacity] = *dispatch;
    pthread_cond_broadcast(&line->changed);
    pthread_mutex_unlock(&line->lock);
    return has_room;
}

static void drain(struct line *line) {
    pthread_mutex_lock(&line->lock);
    size_t added = line->added;
    pthread_mutex_unlock(&line->lock);
    for (int waited = 0; line->done < added; waited++) {
        if (waited == 300000) violation("hang: a tool's callback does not return");
        usleep(200);
    }
}

static bool is_every(const char *name, uint64_t id) { return fault(name) && id % fault(name) == 0; }

static void trace_dispatch(const struct dispatch *dispatch, int32_t operation, uint32_t dispatch_phase) {
    rocprofiler_callback_tracing_kernel_dispatch_data_t data = {sizeof data, dispatch->start, dispatch->end, dispatch->info};
    trace(dispatch->listeners, (rocprofiler_callback_tracing_record_t){
        .thread_id = dispatch->thread, .correlation_id.internal = dispatch->correlation, .operation = operation,
        .kind = ROCPROFILER_CALLBACK_TRACING_KERNEL_DISPATCH, .phase = dispatch_phase, .payload = &data});
}

static rocprofiler_dispatch_counting_service_data_t counting_data(const struct dispatch *dispatch) {
    rocprofiler_dispatch_counting_service_data_t data = {
        sizeof data, {dispatch->correlation, {0}}, dispatch->start, dispatch->end, dispatch->info};
    return data;
}

static void deliver_records(struct dispatch *dispatch) {
    if (fault("slow_records")) usleep(fault("slow_records"));
    if (is_every("lose_records", dispatch->info.dispatch_id)) return;
    size_t count;
    rocprofiler_counter_record_t *records = read_counters(dispatch->config, &dispatch->packet, dispatch->info.dispatch_id, &count);
    struct context *context = dispatch->counted_by;
    whereabouts = IN_RECORDS;
    if (count) context->on_records(counting_data(dispatch), records, count, dispatch->user_data, context->records_data);
    whereabouts = ELSEWHERE;
    explicit_bzero(records, count * sizeof *records);
}

static void complete(struct dispatch *dispatch) {
    if (dispatch->copy) return end_copy(dispatch->copy);
    if (dispatch->deferred_in) {
        is_signal_thread = true;
        usleep(200);
        return intercept_packets(dispatch->deferred_in, &dispatch->packet, 1, dispatch->slot);
    }
    if (fault("slow_completions")) usleep(fault("slow_completions"));
    if (is_every("untimed", dispatch->info.dispatch_id)) dispatch->start = dispatch->end = 0;
    else trace_dispatch(dispatch, ROCPROFILER_KERNEL_DISPATCH_COMPLETE, ROCPROFILER_CALLBACK_PHASE_NONE);
    // With the counter thread stopped, or 128 results behind, this thread does its work too.
    if (dispatch->config && (runs_inline || !counting_context || !join_line(&results, dispatch, false))) {
        deliver_records(dispatch);
    }
}

uint64_t boot_time_ns(void) {
    struct timespec time;
    clock_gettime(CLOCK_BOOTTIME, &time);
    return time.tv_sec * 1000000000ull + time.tv_nsec;
}

// Nothing really runs: each GPU has a clock of its own, which moves ahead of the real one when it is given work.
uint64_t occupy(struct gpu *gpu, uint64_t ns) {
    uint64_t now = boot_time_ns(), free_at = gpu->busy_until, start;
    do start = (free_at > now ? free_at : now) + 1000;
    while (!atomic_compare_exchange_weak(&gpu->busy_until, &free_at, start + ns));
    return start;
}

void end_copy_later(void *copy) {
    if (runs_inline) end_copy(copy);
    else join_line(&signals, &(struct dispatch){.copy = copy}, true);
}

static void choose_counters(struct dispatch *dispatch, const struct gpu *gpu) {
    struct context *context = counting_context;
    if (!context) return;
    serialised_count++;
    if (dispatch->packet.needs_concurrency) violation("hang: kernels that wait for each other were serialised");
    rocprofiler_counter_config_id_t config = {0};
    context->on_dispatch(counting_data(dispatch), &config, &dispatch->user_data, context->dispatch_data);
    dispatch->counted_by = context;
    if (config.handle) dispatch->config = config_for_dispatch(config, gpu);
}

// The kernels of one batch, such as a graph's, share a correlation id. None of them runs until all are enqueued.
void enqueue(const struct packet *packets, size_t count) {
    static _Thread_local uint64_t thread;
    if (!thread) thread = gettid();
    uint32_t listeners = active_contexts();
    // A dispatch that nobody listens for takes no id.
    bool is_heard = counting_context || sampling_context;
    for (int index = 0; index < context_count; index++) is_heard |= listeners >> index & 1 && contexts[index].dispatches.callback;
    uint64_t correlation = lent_correlation || !is_heard ? lent_correlation : ++correlation_count;
    struct dispatch batch[count];
    for (size_t index = 0; index < count; index++) {
        const struct packet *packet = &packets[index];
        const struct kernel *kernel = packet->code->kernel;
        struct gpu *gpu = visible_gpu(packet->code->gpu);
        struct dispatch *dispatch = &batch[index];
        *dispatch = (struct dispatch){.packet = *packet, .thread = thread, .correlation = correlation, .listeners = listeners};
        dispatch->info = (rocprofiler_kernel_dispatch_info_t){
            .size = offsetof(rocprofiler_kernel_dispatch_info_t, reserved_padding), .agent_id = gpu->agent.id,
            .queue_id = {1 + packet->code->gpu}, .kernel_id = packet->code->kernel_id, .dispatch_id = ++dispatch_count,
            .private_segment_size = kernel->scratch_bytes, .group_segment_size = kernel->lds_bytes,
            .workgroup_size = {kernel->workgroup, 1, 1}, .grid_size = {packet->grid, 1, 1},
        };
        whereabouts = BEFORE_SERIALISER;
        trace_dispatch(dispatch, ROCPROFILER_KERNEL_DISPATCH_ENQUEUE, ROCPROFILER_CALLBACK_PHASE_ENTER);
        if (!ever_counted && is_heard) running_unwatched++;
        choose_counters(dispatch, gpu);
        whereabouts = ELSEWHERE;
        trace_dispatch(dispatch, ROCPROFILER_KERNEL_DISPATCH_ENQUEUE, ROCPROFILER_CALLBACK_PHASE_EXIT);
    }
    for (struct dispatch *dispatch = batch; dispatch < batch + count; dispatch++) {
        uint64_t ns = duration_ns(&dispatch->packet);
        dispatch->start = occupy(visible_gpu(dispatch->packet.code->gpu), ns);
        dispatch->end = dispatch->start + ns;
        take_samples(&dispatch->packet, dispatch->info.dispatch_id);
        if (runs_inline || is_signal_thread) complete(dispatch);
        else join_line(&signals, dispatch, true);
    }
}

void defer(struct queue *queue, const struct packet *packet, uint64_t slot) {
    join_line(&signals, &(struct dispatch){.packet = *packet, .deferred_in = queue, .slot = slot}, true);
}

void wait_for_kernels(void) {
    if (is_forked_from_hsa && (counting_context || signals.done < signals.added)) {
        violation("hang: a forked child waits for its parent's kernels, or for a thread that it does not have");
    }
    if (!is_forked_from_hsa) drain(&signals);
    running_unwatched = 0;
}

static void synchronize(void) {
    drain(&signals);
    drain(&results);
    running_unwatched = 0;
}

void intercept(struct hsa_table *table) {
    runs_inline = getenv("STAND_IN_INLINE");
    open_line(&signals);
    open_line(&results);
    offer_hsa_tables(table);
    table->load = load_code_object;
    table->unload = unload_code_object;
    table->synchronize = synchronize;
    table->copy = begin_copy;
    table->submit = submit;
}

// Each switch makes the next kernel wait for those in flight. The SDK counts a dispatch as in flight from before it calls
// the tool about it until after it has reported its end. So any switch in mid-run may wait for one too many.
static void check_switch(void) {
    if (whereabouts == BEFORE_SERIALISER) violation("hang: counting was switched while this thread's dispatch was half enqueued");
    if (whereabouts == IN_RECORDS) violation("hang: counting was switched from its own record callback");
    // Kernels enqueued before the first start never tell the serialiser that they have ended.
    if (!ever_counted && running_unwatched) violation("hang: counting was first started with kernels in flight");
    if (dispatch_count && phase == RUNNING && !wins_every_race) violation("hang: counting was switched in mid-run");
    switch_count++;
}

void start_counting(struct context *context) {
    check_switch();
    ever_counted = true;
    counting_context = context;
}

void stop_counting(void) {
    check_switch();
    counting_context = NULL;
    drain(&results);
}

void write_report(void) {
    const char *path = getenv("STAND_IN_REPORT");
    FILE *file = path && !is_forked_from_hsa ? fopen(path, "a") : NULL;
    if (!file) return;
    fprintf(file, "%lu %lu %lu\n", dispatch_count, serialised_count, switch_count);
    fclose(file);
}
