// Modules, launches and events. A benchmark is not run: it takes the time that its steps need at a fixed speed.
#include "hip.h"

enum { WORKGROUP = 256, QUAD_BYTES = 16, LAUNCH_NS = 4000 };

struct function {
    char name[64];
    // From `STEPS = N` in its source, not from the pack.
    unsigned steps;
};
struct module {
    const char *text;
    struct function functions[64];
    size_t function_count;
};
struct event {
    double ns;
    bool recorded, awaited;
};

static double now_ns;

int hipModuleLoadData(struct module **module, const char *image) {
    char start[128];
    size_t length = snprintf(start, sizeof start, CODE_MAGIC "%s\n", target_of(current_gpu()));
    if (strncmp(image, start, length)) return hipErrorInvalidImage;
    *module = calloc(1, sizeof **module);
    // As with HIP, the image must outlive the module.
    (*module)->text = image + length;
    return hipSuccess;
}

int hipModuleUnload(struct module *module) {
    free(module);
    return hipSuccess;
}

static bool defines(const char *text, const char *name) {
    char by_macro[80], by_hand[80];
    snprintf(by_macro, sizeof by_macro, "(%s, ", name);
    snprintf(by_hand, sizeof by_hand, "KERNEL %s(", name);
    return strstr(text, by_macro) || strstr(text, by_hand);
}

int hipModuleGetFunction(struct function **function, struct module *module, const char *name) {
    const char *steps = strstr(module->text, "STEPS = ");
    if (!steps || !defines(module->text, name)) return hipErrorNotFound;
    if (module->function_count == LENGTH(module->functions)) return hipErrorOutOfMemory;
    *function = &module->functions[module->function_count++];
    snprintf((*function)->name, sizeof (*function)->name, "%s", name);
    (*function)->steps = atoi(steps + strlen("STEPS = "));
    return hipSuccess;
}

static double steps_per_ns(const char *kernel, uint64_t input_bytes) {
    const struct model *model = &current_gpu()->model;
    if (!strcmp(kernel, "read_lds")) return 1000;
    if (!strncmp(kernel, "mfma_", 5) || !strncmp(kernel, "wmma_", 5)) return 500;
    if (strncmp(kernel, "read_", 5)) return 4000;
    uint64_t kib = input_bytes >> 10;
    return kib <= model->l1_kib ? 500 : kib <= model->l2_kib ? 250 : kib <= model->l3_kib ? 125 : 62.5;
}

static void check_input(const char *kernel, const struct allocation *input, uint64_t bytes, double steps) {
    if (!input || input->written_bytes < bytes) violation("%s reads an input that was not filled", kernel);
    if (!strcmp(kernel, "read_memory") && steps * QUAD_BYTES > bytes) violation("read_memory runs past its input");
    if (!strcmp(kernel, "read_cache") && (bytes & (bytes - 1) || bytes < WORKGROUP * QUAD_BYTES)) {
        violation("read_cache cannot wrap around an input of %lu bytes", (unsigned long)bytes);
    }
}

int hipModuleLaunchKernel(struct function *function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                          unsigned size_x, unsigned size_y, unsigned size_z, unsigned lds, void *stream,
                          void **arguments, void **extra) {
    if (fault(__func__)) return hipErrorLaunchFailure;
    bool is_flat = grid_x > 0 && grid_y == 1 && grid_z == 1 && size_x == WORKGROUP && size_y == 1 && size_z == 1;
    if (!function || !is_flat || lds || stream || !arguments || extra) return hipErrorInvalidValue;
    uint64_t items = (uint64_t)grid_x * WORKGROUP, bytes = QUAD_BYTES * *(uint64_t *)arguments[1];
    struct allocation *input = allocation_at(*(uint64_t *)arguments[0], bytes);
    now_ns += LAUNCH_NS;
    if (!strcmp(function->name, "fill")) {
        if (!input) violation("fill writes past its input");
        input->written_bytes = bytes;
        return hipSuccess;
    }
    uint32_t steps = function->steps * *(uint32_t *)arguments[2];
    struct allocation *tallies = allocation_at(*(uint64_t *)arguments[4], 4 * items);
    if (!tallies) violation("%s writes past its tallies", function->name);
    if (*(uint32_t *)arguments[3] != 1) violation("`one` is not 1");
    if (!strcmp(function->name, "read_memory") || !strcmp(function->name, "read_cache")) {
        check_input(function->name, input, bytes, (double)items * steps);
    }
    if (fault("abort_in_fma_f64") && !strcmp(function->name, "fma_f64")) violation("it was told to abort");
    // A kernel's name as a fault: its compiler has dropped half of its work.
    if (fault(function->name)) steps /= 2;
    tallies->word = steps;
    tallies->written_bytes = 4 * items;
    now_ns += (double)items * steps / steps_per_ns(function->name, bytes);
    return hipSuccess;
}

int hipEventCreateWithFlags(struct event **event, unsigned flags) {
    if (flags) return hipErrorInvalidValue;
    *event = calloc(1, sizeof **event);
    return hipSuccess;
}

int hipEventDestroy(struct event *event) {
    free(event);
    return hipSuccess;
}

int hipEventRecord(struct event *event, void *stream) {
    if (!event || stream) return hipErrorInvalidHandle;
    *event = (struct event){.ns = now_ns, .recorded = true};
    return hipSuccess;
}

int hipEventSynchronize(struct event *event) {
    event->awaited = true;
    return hipSuccess;
}

int hipEventElapsedTime(float *milliseconds, const struct event *start, const struct event *stop) {
    if (!start->recorded || !stop->recorded) return hipErrorInvalidHandle;
    if (!stop->awaited) return hipErrorNotReady;
    *milliseconds = (stop->ns - start->ns) / 1e6;
    return hipSuccess;
}
