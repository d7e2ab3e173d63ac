// Answers the ioctls of /dev/kfd, or hands them to the part that does.
#include "device.h"

#include <stdarg.h>
#include <sys/ioctl.h>

static const uint64_t AVAILABLE_BYTES = 16ull << 30;
static const struct apertures APERTURES = {
    .lds = {0x1000000000000, 0x10000ffffffff},
    .scratch = {0x2000000000000, 0x20000ffffffff},
    .memory = {0x10000, 0x7fffffffffff},
};

static bool is_opened_by_this_process;

// As with the real driver, a child inherits no queue, event or memory, and must open the driver itself.
static void forget_parent(void) {
    is_opened_by_this_process = false;
    forget_queues();
    forget_events();
    forget_memory();
}

static void watch_forks(void) {
    pthread_atfork(NULL, NULL, forget_parent);
}

void driver_opened(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_forks);
    is_opened_by_this_process = true;
}

static int get_version(struct version_args *args) {
    *args = (struct version_args){KFD_MAJOR_VERSION, KFD_MINOR_VERSION};
    return 0;
}

static int get_clock_counters(struct clock_args *args) {
    uint64_t ns = now_ns();
    *args = (struct clock_args){ns / NS_PER_TICK, ns, ns, NS_PER_SECOND};
    return 0;
}

static int get_apertures(struct apertures_args *args) {
    for (unsigned index = 0; index < gpu_count() && index < args->count; index++) {
        args->gpus[index] = APERTURES;
        args->gpus[index].gpu_id = gpu_id_at(index);
    }
    args->count = gpu_count();
    return 0;
}

static int get_available_memory(uint64_t *bytes) {
    *bytes = AVAILABLE_BYTES;
    return 0;
}

// Every GPU reaches all memory already.
static int map_memory(struct map_memory_args *args) {
    args->gpus_done = args->gpus;
    return 0;
}

// A negative mode asks for the present one, which is always off.
static int set_xnack_mode(int32_t *mode) {
    if (*mode > 0) return EPERM;
    *mode = 0;
    return 0;
}

static int enable_runtime(struct runtime_args *args) {
    args->capabilities = 0;
    return 0;
}

static int answer(unsigned number, void *args) {
    const uint32_t *id = args;
    switch (number) {
    case GET_VERSION: return get_version(args);
    case GET_CLOCK_COUNTERS: return get_clock_counters(args);
    case GET_APERTURES: return get_apertures(args);
    case SET_XNACK_MODE: return set_xnack_mode(args);
    case ENABLE_RUNTIME: return enable_runtime(args);

    case GET_AVAILABLE_MEMORY: return get_available_memory(args);
    case ALLOCATE_MEMORY: return allocate_memory(args);
    case FREE_MEMORY: return free_memory(args);
    case MAP_MEMORY:
    case UNMAP_MEMORY: return map_memory(args);

    case CREATE_EVENT: return create_event(args);
    case DESTROY_EVENT: return destroy_event(*id);
    case SET_EVENT: return set_event(*id);
    case RESET_EVENT: return reset_event(*id);
    case WAIT_EVENTS: return wait_for_events(args);

    case CREATE_QUEUE: return create_queue(args);
    case DESTROY_QUEUE: return destroy_queue(*id);
    case SET_TRAP_HANDLER: return set_trap_handler(args);
    case CONTROL_SAMPLING: return control_sampling(args);

    // These concern only what is not simulated, such as where waves run.
    case ACQUIRE_VM:
    case SET_MEMORY_POLICY:
    case SET_SCRATCH_ADDRESS:
    case GET_TILE_CONFIG:
    case UPDATE_QUEUE:
    case SET_CU_MASK: return 0;

    default: journal_refusal(number); return EINVAL;
    }
}

EXPORTED int ioctl(int descriptor, unsigned long request, ...) {
    va_list rest;
    va_start(rest, request);
    void *args = va_arg(rest, void *);
    va_end(rest);
    bool is_for_driver = _IOC_TYPE(request) == KFD_IOCTL_TYPE && is_device_file(descriptor);
    if (!is_for_driver) return NEXT(ioctl)(descriptor, request, args);

    int error = is_opened_by_this_process ? answer(_IOC_NR(request), args) : EBADF;
    if (!error) return 0;
    errno = error;
    return -1;
}
