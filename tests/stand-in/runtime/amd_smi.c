// Stands in for amd-smi's library: the partitions and the power level of the first simulated GPU. It knows no clocks.
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { INIT_AMD_GPUS = 2, INVALID = 1, NOT_SUPPORTED = 2, NOT_INITIALIZED = 32 };

static bool is_initialized;

uint32_t amdsmi_init(uint64_t flags) { return (is_initialized = flags == INIT_AMD_GPUS) ? 0 : INVALID; }

uint32_t amdsmi_get_processor_handle_from_bdf(uint64_t, void **handle) {
    *handle = &is_initialized;
    return is_initialized ? 0 : NOT_INITIALIZED;
}

static uint32_t partition(void *handle, char *text, uint32_t size, const char *whole, const char *split) {
    const char *gpus = getenv("STAND_IN_GPUS");
    if (handle != &is_initialized) return INVALID;
    if (!gpus || !strncmp(gpus, "gfx90", 5) || strncmp(gpus, "gfx9", 4)) return NOT_SUPPORTED;
    snprintf(text, size, "%s", strstr(gpus, ":cpx") ? split : whole);
    return 0;
}

uint32_t amdsmi_get_gpu_compute_partition(void *handle, char *text, uint32_t size) {
    return partition(handle, text, size, "SPX", "CPX");
}

uint32_t amdsmi_get_gpu_memory_partition(void *handle, char *text, uint32_t size) {
    return partition(handle, text, size, "NPS1", "NPS4");
}

uint32_t amdsmi_get_gpu_perf_level(void *handle, uint32_t *level) {
    const char *number = getenv("STAND_IN_POWER_LEVEL");
    if (handle != &is_initialized) return INVALID;
    if (!number) return NOT_SUPPORTED;
    *level = (uint32_t)atoi(number);
    return 0;
}
