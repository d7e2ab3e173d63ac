// The queues, and the thread that plays the command processor of every GPU.
#include "device.h"

#include <signal.h>
#include <sys/prctl.h>

enum { MAX_QUEUES = 256, DOORBELL_BYTES = 8 };

// A doorbell is plain memory here, so the rings are polled: often while there is work, and seldom after a while.
enum { BUSY_POLL_US = 15, IDLE_POLL_US = 400, POLLS_UNTIL_IDLE = 200, TIMER_SLACK_NS = 1000 };

pthread_mutex_t hardware_lock = PTHREAD_MUTEX_INITIALIZER;
static struct queue queues[MAX_QUEUES];
static unsigned places_used;

static bool advance_all_queues(void) {
    bool has_advanced = false;
    pthread_mutex_lock(&hardware_lock);
    for (unsigned id = 0; id < places_used; id++) {
        if (queues[id].gpu) has_advanced |= advance_queue(&queues[id]);
    }
    pthread_mutex_unlock(&hardware_lock);
    return has_advanced;
}

static void *process_commands(void *unused) {
    (void)unused;
    prctl(PR_SET_NAME, "simulated-gpu");
    prctl(PR_SET_TIMERSLACK, TIMER_SLACK_NS);
    for (uint64_t empty_polls = 0;;) {
        empty_polls = advance_all_queues() ? 0 : empty_polls + 1;
        if (empty_polls) usleep(empty_polls < POLLS_UNTIL_IDLE ? BUSY_POLL_US : IDLE_POLL_US);
    }
    return NULL;
}

// Hardware takes none of the application's signals.
static void start_command_processor(void) {
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pthread_t thread;
    pthread_create(&thread, NULL, process_commands, NULL);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

static int add_queue(struct gpu *gpu, struct create_queue_args *args) {
    unsigned id = 0;
    while (id < MAX_QUEUES && queues[id].gpu) id++;
    if (id == MAX_QUEUES) return ENOMEM;

    if (places_used == 0) start_command_processor();
    if (id == places_used) places_used++;
    queues[id] = (struct queue){
        .gpu = gpu,
        .doorbell = id,
        .ring = args->ring,
        .capacity = args->ring_bytes / sizeof(union packet),
        .read_index = args->read_index,
        .write_index = args->write_index,
    };
    args->id = id;
    args->doorbell_offset = id * DOORBELL_BYTES;
    return 0;
}

// There are no copy engines. When such a queue is refused, ROCr copies with kernels.
int create_queue(struct create_queue_args *args) {
    struct gpu *gpu = gpu_with_id(args->gpu_id);
    if (!gpu || args->type != AQL_QUEUE) return EINVAL;
    pthread_mutex_lock(&hardware_lock);
    int error = add_queue(gpu, args);
    pthread_mutex_unlock(&hardware_lock);
    return error;
}

int destroy_queue(uint32_t id) {
    if (id >= MAX_QUEUES) return EINVAL;
    pthread_mutex_lock(&hardware_lock);
    queues[id].gpu = NULL;
    pthread_mutex_unlock(&hardware_lock);
    return 0;
}

void forget_queues(void) {
    pthread_mutex_init(&hardware_lock, NULL);
    memset(queues, 0, sizeof queues);
    places_used = 0;
}
