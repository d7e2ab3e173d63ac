// What the simulation takes from its surroundings: environment variables and the clock.
#include <signal.h>
#include <time.h>

#include "device.h"

enum { DEFAULT_NS_PER_WAVE = 10 };

static struct settings read_once;

// A copy, because an application may change its environment.
static const char *text(const char *variable) {
    const char *value = getenv(variable);
    return value ? strdup(value) : NULL;
}

static unsigned number(const char *variable, unsigned otherwise) {
    const char *value = getenv(variable);
    return value ? strtoul(value, NULL, 10) : otherwise;
}

static void read_settings(void) {
    read_once = (struct settings){
        .machine = text("SIMULATED_GPU_MACHINE"),
        .journal = text("SIMULATED_GPU_JOURNAL"),
        .ns_per_wave = number("SIMULATED_GPU_NS_PER_WAVE", DEFAULT_NS_PER_WAVE),
        .preempt_one_in = number("SIMULATED_GPU_PREEMPT", 0),
    };
}

// Other libraries' constructors may open files before a constructor of this one would run.
const struct settings *settings(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_settings);
    return &read_once;
}

// In whole ticks of the GPU's clock, so that ROCr's conversion of them loses nothing.
uint64_t now_ns(void) {
    struct timespec time;
    clock_gettime(CLOCK_BOOTTIME, &time);
    uint64_t ns = (uint64_t)time.tv_sec * NS_PER_SECOND + time.tv_nsec;
    return ns - ns % NS_PER_TICK;
}

void not_simulated(const char *what, unsigned number) {
    fprintf(stderr, "simulated GPU: %s 0x%x is not simulated\n", what, number);
    signal(SIGABRT, SIG_DFL);  // rocprofv3's handler would wait for this GPU
    abort();
}
