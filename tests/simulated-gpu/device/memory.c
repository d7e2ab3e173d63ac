// The GPUs' memory is anonymous memory of the process, at the address that the runtime chose for it.
#include "device.h"

#include <sys/mman.h>
#include <sys/syscall.h>

static const uint64_t HOST_ADDRESS_LIMIT = 1ull << 47;

// The host's memory that the application has locked, and that a GPU sees at another address.
struct locked_range {
    uint64_t handle, gpu_address, host_address, size;
    struct locked_range *next;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct locked_range *locked_ranges;
static uint64_t last_handle;

// A system call, because `dlsym` may allocate, and an allocator maps memory.
EXPORTED void *mmap(void *address, size_t size, int protection, int flags, int descriptor, off_t offset) {
    if ((flags & MAP_SHARED) && !(flags & MAP_ANONYMOUS) && is_device_file(descriptor)) {
        protection = PROT_READ | PROT_WRITE;
        flags = (flags & MAP_FIXED) | MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
        descriptor = -1;
        offset = 0;
    }
    return (void *)syscall(SYS_mmap, address, size, protection, flags, descriptor, offset);
}

EXPORTED void *mmap64(void *, size_t, int, int, int, off64_t) __attribute__((alias("mmap")));

static void remember_locked_range(const struct allocate_memory_args *args) {
    struct locked_range *range = malloc(sizeof *range);
    pthread_mutex_lock(&lock);
    *range = (struct locked_range){args->handle, args->address, args->offset, args->size, locked_ranges};
    locked_ranges = range;
    pthread_mutex_unlock(&lock);
}

int allocate_memory(struct allocate_memory_args *args) {
    args->handle = __atomic_add_fetch(&last_handle, 1, __ATOMIC_RELAXED);
    if (args->flags & USER_POINTER_FLAG) {
        if (args->offset != args->address) remember_locked_range(args);
        return 0;
    }
    args->offset = 0;
    // The runtime has only reserved the addresses. If the host is not to reach the memory, it maps nothing there.
    bool is_reserved = args->address && args->address < HOST_ADDRESS_LIMIT;
    return is_reserved && mprotect((void *)args->address, args->size, PROT_READ | PROT_WRITE) ? errno : 0;
}

int free_memory(const struct free_memory_args *args) {
    pthread_mutex_lock(&lock);
    struct locked_range **link = &locked_ranges;
    while (*link && (*link)->handle != args->handle) link = &(*link)->next;
    struct locked_range *freed = *link;
    if (freed) *link = freed->next;
    pthread_mutex_unlock(&lock);
    free(freed);
    return 0;
}

void *host_address(uint64_t gpu_address) {
    uint64_t address = gpu_address;
    pthread_mutex_lock(&lock);
    for (const struct locked_range *range = locked_ranges; range; range = range->next) {
        uint64_t offset = gpu_address - range->gpu_address;
        if (offset < range->size) address = range->host_address + offset;
    }
    pthread_mutex_unlock(&lock);
    return (void *)address;
}

void forget_memory(void) {
    pthread_mutex_init(&lock, NULL);
    locked_ranges = NULL;
}
