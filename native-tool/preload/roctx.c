// Takes the calls meant for the older libroctx64, of which the SDK never hears, and passes them to the SDK's ROCTX.
//
// That library is not preloaded itself. It is C++, so it would pin the system's libstdc++ before the application has
// loaded its own, and it may be of another ROCm than the application's. It is opened at the first call instead.
#include "installation.h"

#include <pthread.h>
#include <stdint.h>

#define ROCTX "librocprofiler-sdk-roctx.so"

static void (*mark)(const char *), (*stop)(uint64_t);
static int (*push)(const char *), (*pop)(void);
static uint64_t (*start)(const char *);

static void open_roctx(void) {
    char beside[PATH_MAX];
    const char *path = loaded_library(ROCTX);
    if (!path) path = find_beside_runtime(ROCTX, beside) ? beside : getenv("RPC_FALLBACK_ROCTX");
    void *library = path ? dlopen(path, RTLD_LAZY | RTLD_LOCAL) : NULL;
    if (!library) {
        fprintf(stderr, "rpc: ranges are not recorded: %s\n", path ? dlerror() : "RPC_FALLBACK_ROCTX is not set");
        return;
    }
    mark = dlsym(library, "roctxMarkA");
    push = dlsym(library, "roctxRangePushA");
    pop = dlsym(library, "roctxRangePop");
    start = dlsym(library, "roctxRangeStartA");
    stop = dlsym(library, "roctxRangeStop");
}

static void need_roctx(void) {
    static pthread_once_t opened = PTHREAD_ONCE_INIT;
    pthread_once(&opened, open_roctx);
}

EXPORTED void roctxMarkA(const char *message) {
    need_roctx();
    if (mark) mark(message);
}

EXPORTED int roctxRangePushA(const char *message) {
    need_roctx();
    return push ? push(message) : 0;
}

EXPORTED int roctxRangePop(void) {
    need_roctx();
    return pop ? pop() : 0;
}

EXPORTED uint64_t roctxRangeStartA(const char *message) {
    need_roctx();
    return start ? start(message) : 0;
}

EXPORTED void roctxRangeStop(uint64_t range) {
    need_roctx();
    if (stop) stop(range);
}
