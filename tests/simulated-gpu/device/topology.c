// The machine's GPUs, read from the same files as ROCm reads. Node 0 is the CPU.
#include "device.h"

#include <limits.h>

enum { MAX_GPUS = 64 };

static struct gpu gpus[MAX_GPUS];
static uint32_t ids[MAX_GPUS];
static unsigned count;

static FILE *open_node_file(unsigned gpu_index, const char *name) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "/sys/class/kfd/kfd/topology/nodes/%u/%s", gpu_index + 1, name);
    return fopen(path, "r");
}

static unsigned property(unsigned gpu_index, const char *wanted) {
    FILE *file = open_node_file(gpu_index, "properties");
    char name[64];
    unsigned long value, found = 0;
    while (fscanf(file, "%63s %lu", name, &value) == 2) {
        if (strcmp(name, wanted) == 0) found = value;
    }
    fclose(file);
    return found;
}

static bool read_id(unsigned gpu_index) {
    FILE *file = open_node_file(gpu_index, "gpu_id");
    if (!file) return false;
    bool is_read = fscanf(file, "%u", &ids[gpu_index]) == 1;
    fclose(file);
    return is_read;
}

static void read_gpus(void) {
    for (; count < MAX_GPUS && read_id(count); count++) {
        unsigned xccs = property(count, "num_xcc");
        gpus[count] = (struct gpu){
            .index = count,
            .target = property(count, "gfx_target_version"),
            .xccs = xccs,
            .engines_per_xcc = property(count, "array_count") / xccs,
            .counters = new_counters(),
            .thread_trace = new_thread_trace(),
        };
    }
}

unsigned gpu_count(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_gpus);
    return count;
}

uint32_t gpu_id_at(unsigned index) {
    return ids[index];
}

struct gpu *gpu_with_id(uint32_t id) {
    for (unsigned index = 0; index < gpu_count(); index++) {
        if (ids[index] == id) return &gpus[index];
    }
    return NULL;
}
