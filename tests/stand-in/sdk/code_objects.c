// Announces code objects and their kernel symbols as they are loaded and unloaded.
#include "sdk.h"

static const struct kernel *kernels[1 << 16];

const struct kernel *kernel_by_id(uint64_t id) { return id < LENGTH(kernels) ? kernels[id] : NULL; }

static void announce(const struct code_object *code, uint32_t load_phase) {
    const struct kernel *kernel = code->kernel;
    const struct gpu *gpu = visible_gpu(code->gpu);
    // The strings die with the callback.
    char *name;
    if (asprintf(&name, "%s.kd", kernel->symbol) < 0) abort();
    rocprofiler_callback_tracing_code_object_load_data_t object = describe_code_object(code);
    rocprofiler_callback_tracing_code_object_kernel_symbol_register_data_t symbol = {
        .size = sizeof symbol, .kernel_id = code->kernel_id, .code_object_id = code->id, .kernel_name = name,
        .group_segment_size = kernel->lds_bytes, .private_segment_size = kernel->scratch_bytes,
        .sgpr_count = kernel->sgprs, .arch_vgpr_count = kernel->arch_vgprs, .accum_vgpr_count = kernel->accum_vgprs,
    };
    // SDK 1.0 decodes a gfx950 kernel's registers with an older GPU's formula, and some later ones do too.
    if ((installation()->sdk < 10100 || fault("halved_registers")) && !strcmp(gpu->model.architecture, "gfx950")) {
        symbol.arch_vgpr_count = (kernel->arch_vgprs + kernel->accum_vgprs + 7) / 8 * 4;
        symbol.accum_vgpr_count = 0;
    }
    // It takes gfx1250's blocks of 16 registers for blocks of 8.
    if (!strcmp(gpu->model.architecture, "gfx1250")) symbol.arch_vgpr_count = (kernel->arch_vgprs + 15) / 16 * 8;
    rocprofiler_callback_tracing_record_t record = {
        .thread_id = gettid(), .kind = ROCPROFILER_CALLBACK_TRACING_CODE_OBJECT, .phase = load_phase,
        .operation = ROCPROFILER_CODE_OBJECT_LOAD, .payload = &object,
    };
    trace(active_contexts(), record);
    record.operation = ROCPROFILER_CODE_OBJECT_DEVICE_KERNEL_SYMBOL_REGISTER;
    record.payload = &symbol;
    trace(active_contexts(), record);
    explicit_bzero(name, strlen(name));
    free(name);
    explicit_bzero((char *)object.uri, strlen(object.uri));
    free((char *)object.uri);
}

void load_code_object(struct code_object *code) {
    static _Atomic uint64_t loads;
    code->id = ++loads;
    map_code_object(code);
    if (code->id == (uint64_t)fault("unknown_kernel")) return;
    // The runtime's own kernels take the first ids, and how many it has varies.
    code->kernel_id = handle_base() % 32 + code->id;
    if (code->kernel_id >= LENGTH(kernels)) violation("too many loads for the stand-in");
    kernels[code->kernel_id] = code->kernel;
    announce(code, ROCPROFILER_CALLBACK_PHASE_LOAD);
    if (code->kernel->module) wipe_image(code);
}

void unload_code_object(struct code_object *code) {
    if (code->kernel_id) announce(code, ROCPROFILER_CALLBACK_PHASE_UNLOAD);
    if (code->id) unmap_code_object(code);
}
