// The stand-in for rocprofiler-register.
#pragma once
#include <stdint.h>

int rocprofiler_register_library_api_table(const char *name, void *import, uint32_t version, void **tables, uint64_t count,
                                           void *id);
// Opens the SDK if the process has none yet.
void *stand_in_sdk_function(const char *name);
