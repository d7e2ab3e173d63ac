// Stands in for rocprofiler-register: opens the SDK if a tool asks for it, and hands it the runtimes' tables.
#include "register.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void *stand_in_sdk_function(const char *name) {
    static void *sdk;
    // An SDK that the application has loaded wins over the variable.
    if (!sdk && dlsym(RTLD_DEFAULT, "rocprofiler_set_api_table")) return dlsym(RTLD_DEFAULT, name);
    // A second copy whose functions come first for everybody else, and which is never started.
    if (!sdk && getenv("STAND_IN_UNUSED_SDK")) dlopen(getenv("STAND_IN_UNUSED_SDK"), RTLD_GLOBAL | RTLD_LAZY);
    const char *library = getenv("ROCPROFILER_REGISTER_LIBRARY");
    if (!sdk && !(sdk = dlopen(library ? library : "librocprofiler-sdk.so", RTLD_GLOBAL | RTLD_LAZY))) {
        fprintf(stderr, "stand-in runtime: %s\n", dlerror());
        abort();
    }
    return dlsym(sdk, name);
}

int rocprofiler_register_library_api_table(const char *name, void *, uint32_t version, void **tables, uint64_t count, void *) {
    const char *enabled = getenv("ROCPROFILER_REGISTER_ENABLED"), *tools = getenv("ROCP_TOOL_LIBRARIES");
    if (enabled && !strcmp(enabled, "0")) return 1;
    if (!(tools && *tools) && !dlsym(RTLD_DEFAULT, "rocprofiler_configure")) return 1;
    int (*set_api_table)(const char *, uint64_t, uint64_t, void **, uint64_t) = stand_in_sdk_function("rocprofiler_set_api_table");
    return set_api_table(name, version, 0, tables, count);
}
