// Makes the application's runtime load the SDK that lies beside it. An SDK of another installation would bring a second
// comgr into the process, and two of those abort.
#include "installation.h"

#include <pthread.h>
#include <stdint.h>

enum { NO_TOOLS = 1 };
typedef int announce_function(const char *name, void *import, uint32_t version, void **tables, uint64_t count, void *id);

static void choose_sdk(void) {
    // It is unset if the user has chosen the SDK.
    const char *found_by_rpc = getenv("RPC_FALLBACK_SDK");
    char own[PATH_MAX];
    if (found_by_rpc) {
        setenv("ROCPROFILER_REGISTER_LIBRARY", find_beside_runtime("librocprofiler-sdk.so", own) ? own : found_by_rpc, 1);
    }
}

// HIP, HSA and ROCTX call this as they start, and the first call loads the SDK.
EXPORTED int rocprofiler_register_library_api_table(const char *name, void *import, uint32_t version, void **tables,
                                                    uint64_t count, void *id) {
    static pthread_once_t chosen = PTHREAD_ONCE_INIT;
    pthread_once(&chosen, choose_sdk);
    // RTLD_NEXT would miss a library that Python has loaded with local scope.
    const char *path = loaded_register_library();
    announce_function *announce = dlsym(path ? dlopen(path, RTLD_LAZY | RTLD_NOLOAD) : RTLD_NEXT, __func__);
    return announce ? announce(name, import, version, tables, count, id) : NO_TOOLS;
}
