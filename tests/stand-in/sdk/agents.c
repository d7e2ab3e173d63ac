// The simulated machine: two CPUs, then the GPUs that STAND_IN_GPUS lists.
#include "sdk.h"

// clang-format off
static const struct model models[] = {
    // architecture, product          target  chip   CUs  SEs XCCs channels waves LDS L1  L2    L3      line MHz   MHz   bus   GiB wave SIMDs
    {"gfx908",  "AMD Instinct MI100",  90008, 0x738c, 120,  8, 1,   32,     10,  64, 16, 8192, 0,       64, 1502, 1200, 4096,  32, 64, 4},
    {"gfx90a",  "AMD Instinct MI210",  90010, 0x740f, 104,  8, 1,   32,      8,  64, 16, 8192, 0,       64, 1700, 1600, 4096,  64, 64, 4},
    {"gfx940",  "AMD Instinct MI300A", 90400, 0x74a0, 228, 24, 6,   16,      8,  64, 32, 4096, 262144, 128, 2100, 1300, 8192, 128, 64, 4},
    {"gfx941",  "AMD Instinct MI300X", 90401, 0x74a1, 304, 32, 8,   16,      8,  64, 32, 4096, 262144, 128, 2100, 1300, 8192, 192, 64, 4},
    {"gfx942",  "AMD Instinct MI300X", 90402, 0x74a1, 304, 32, 8,   16,      8,  64, 32, 4096, 262144, 128, 2100, 1300, 8192, 192, 64, 4},
    {"gfx950",  "AMD Instinct MI350X", 90500, 0x75a0, 256, 32, 8,   16,      8, 160, 32, 4096, 262144, 128, 2200, 2000, 8192, 288, 64, 4},
    {"gfx1030", "AMD Radeon RX 6900 XT", 100300, 0x73bf, 80, 4, 1,  16,     16,  64, 16, 4096, 131072, 128, 2250, 1000,  256,  16, 32, 2},
    {"gfx1100", "AMD Radeon RX 7900 XTX", 110000, 0x744c, 96, 6, 1, 24,     16,  64, 32, 6144, 98304,  128, 2304, 1249,  384,  24, 32, 2},
    {"gfx1101", "AMD Radeon RX 7800 XT", 110001, 0x747e, 60, 3, 1,  16,     16,  64, 32, 4096, 65536,  128, 2124, 1218,  256,  16, 32, 2},
    {"gfx1102", "AMD Radeon RX 7600", 110002, 0x7480,  32,  2, 1,    8,     16,  64, 32, 2048, 32768,  128, 2250, 1124,  128,   8, 32, 2},
    {"gfx1103", "AMD Radeon 780M",    110003, 0x15bf,  12,  1, 1,    4,     16,  64, 32, 2048, 0,      128, 2700, 2800,  128,   4, 32, 2},
    {"gfx1150", "AMD Radeon 890M",    110500, 0x150e,  16,  1, 1,    8,     16,  64, 32, 2048, 0,      128, 2900, 1000,  128,  16, 32, 2},
    {"gfx1151", "AMD Radeon 8060S",   110501, 0x1586,  40,  2, 1,    8,     16,  64, 32, 2048, 32768,  128, 2900, 1000,  256,  64, 32, 2},
    {"gfx1200", "AMD Radeon RX 9060 XT", 120000, 0x7590, 32, 2, 1,  16,     16,  64, 32, 4096, 32768,  256, 2620, 1258,  128,  16, 32, 2},
    {"gfx1201", "AMD Radeon RX 9070 XT", 120001, 0x7550, 64, 4, 1,  32,     16,  64, 32, 8192, 65536,  256, 2460, 1258,  256,  16, 32, 2},
    {"gfx1250", "AMD Instinct MI455X",120500, 0x75c1, 256, 16, 8,   24,     16, 320, 32, 98304, 0,     128, 2400, 1900, 24576, 432, 32, 4},
    // No such GPU exists, and no built-in pack knows it. It has the counters of a gfx942.
    {"gfx9999", "Invented X9",        999909, 0x9999, 160, 16, 4,   16,      8,  64, 32, 4096, 262144, 128, 2000, 1300, 8192,  96, 64, 4},
    // The stand-in has no counters for this one.
    {"gfx1036", "AMD Radeon 610M",    100306, 0x164e,   2,  1, 1,    2,     16,  64, 16,  256, 0,      128, 2200, 2800,  128,   2, 32, 2},
};
// clang-format on

enum { CPUS = 2, DATA = 1, INSTRUCTION = 2, COMPUTE_UNIT = 8, FRAME_BUFFER = 1, VISIBLE_TO_ALL = 15 };
static rocprofiler_agent_v0_t cpus[CPUS];
static struct gpu gpus[16], *visible[16];
static uint32_t gpu_count, visible_count;

static size_t agent_size(void) {
    int rocm = installation()->rocm;
    return rocm < 604 ? 296 : rocm < 701 ? 304 : 312;
}

static rocprofiler_agent_v0_t new_agent(uint32_t type, uint32_t node, uint32_t index, const char *name) {
    return (rocprofiler_agent_v0_t){
        .size = agent_size(), .id = {handle_base() + node}, .type = type, .name = name, .vendor_name = "AMD",
        .product_name = name, .model_name = "", .node_id = node, .logical_node_id = node, .logical_node_type_id = index,
    };
}

static struct model model_named(const char *name) {
    size_t length = strcspn(name, ":-");
    for (const struct model *known = models; known < models + LENGTH(models); known++) {
        if (strlen(known->architecture) != length || strncmp(known->architecture, name, length)) continue;
        struct model model = *known;
        if (!strcmp(name + length, ":cpx")) {
            model.cus /= model.xccs;
            model.engines /= model.xccs;
            model.memory_gib /= model.xccs;
            model.xccs = 1;
        }
        return model;
    }
    violation("STAND_IN_GPUS names %s, which the stand-in does not know", name);
}

static void add_gpu(const char *name) {
    struct gpu *gpu = &gpus[gpu_count];
    struct model model = gpu->model = model_named(name);
    rocprofiler_agent_v0_t *agent = &gpu->agent;
    bool can_open = !fault("no_render_node");
    snprintf(gpu->name, sizeof gpu->name, "%.*s", (int)strcspn(name, ":"), name);
    *agent = new_agent(ROCPROFILER_AGENT_TYPE_GPU, CPUS + gpu_count, gpu_count, can_open ? gpu->name : "");
    agent->node_id += fault("withheld_gpus");
    snprintf(gpu->product, sizeof gpu->product, "%s (simulated)", model.product);
    agent->product_name = gpu->product;
    agent->simd_per_cu = model.simds_per_cu;
    agent->cu_count = model.cus;
    agent->simd_count = model.simds_per_cu * model.cus;
    agent->array_count = agent->num_shader_banks = model.engines;
    agent->simd_arrays_per_engine = 1;
    agent->cu_per_engine = agent->cu_per_simd_array = model.cus / model.engines;
    agent->num_xcc = model.xccs;
    agent->wave_front_size = model.wave_size;
    agent->max_waves_per_simd = model.waves_per_simd;
    agent->max_waves_per_cu = model.simds_per_cu * model.waves_per_simd;
    agent->lds_size_in_kb = model.lds_kib;
    agent->workgroup_max_size = 1024;
    agent->grid_max_size = UINT32_MAX;
    agent->gfx_target_version = model.target_version;
    agent->vendor_id = 0x1002;
    agent->device_id = model.device_id;
    agent->gpu_id = 1000 + gpu_count;
    // No real machine has these, so nothing of this one's sysfs is mistaken for the simulated GPU's.
    agent->domain = 0xfff0;
    agent->location_id = (0x10 + gpu_count) << 8;
    agent->drm_render_minor = 1128 + gpu_count;
    agent->max_engine_clk_fcompute = model.shader_mhz;
    gpu->bank = (rocprofiler_agent_mem_bank_t){FRAME_BUFFER, 0, model.bus_bits, model.memory_mhz, (uint64_t)model.memory_gib << 30};
    agent->mem_banks = &gpu->bank;
    agent->mem_banks_count = 1;
    // As in the driver's list, the vector L1 comes first, then the instruction and scalar caches.
    gpu->caches[0] = (rocprofiler_agent_cache_t){.level = 1, .size = model.l1_kib, .type = DATA | COMPUTE_UNIT};
    gpu->caches[1] = (rocprofiler_agent_cache_t){.level = 1, .size = 64, .type = INSTRUCTION | COMPUTE_UNIT};
    gpu->caches[2] = (rocprofiler_agent_cache_t){.level = 1, .size = 16, .type = DATA | COMPUTE_UNIT};
    gpu->caches[3] = (rocprofiler_agent_cache_t){.level = 2, .size = model.l2_kib, .type = DATA | COMPUTE_UNIT};
    gpu->caches[4] = (rocprofiler_agent_cache_t){.level = 3, .size = model.l3_kib, .type = DATA | COMPUTE_UNIT};
    agent->caches = gpu->caches;
    agent->caches_count = model.l3_kib ? 5 : 4;
    visible[visible_count++] = gpu;
    gpu_count++;
}

// Keeps the visible GPUs that the variable lists, in its order.
static void mask(const char *variable) {
    const char *list = getenv(variable);
    if (!list) return;
    struct gpu *kept[LENGTH(visible)];
    uint32_t count = 0;
    for (char *end; *list && count < LENGTH(kept); list = end + (*end == ',')) {
        unsigned long index = strtoul(list, &end, 10);
        if (end == list || index >= visible_count) break;
        kept[count++] = visible[index];
    }
    memcpy(visible, kept, count * sizeof *kept);
    visible_count = count;
}

static void build_machine(void) {
    for (uint32_t node = 0; node < CPUS; node++) {
        cpus[node] = new_agent(ROCPROFILER_AGENT_TYPE_CPU, node, node, "CPU (simulated)");
    }
    char *list = strdup(getenv("STAND_IN_GPUS") ? getenv("STAND_IN_GPUS") : "gfx942"), *rest;
    for (char *name = strtok_r(list, ",", &rest); name && gpu_count < LENGTH(gpus); name = strtok_r(NULL, ",", &rest)) {
        add_gpu(name);
    }
    free(list);
    mask("ROCR_VISIBLE_DEVICES");
    for (uint32_t index = 0; index < visible_count; index++) visible[index]->agent.runtime_visibility = 1;
    mask("HIP_VISIBLE_DEVICES");
    for (uint32_t index = 0; index < visible_count; index++) visible[index]->agent.runtime_visibility = VISIBLE_TO_ALL;
    // Before ROCm 6.4 the field was reserved.
    for (uint32_t index = 0; installation()->rocm < 604 && index < gpu_count; index++) gpus[index].agent.runtime_visibility = 0;
}

static void need_machine(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, build_machine);
}

struct gpu *gpu_by_handle(rocprofiler_agent_id_t id) {
    need_machine();
    uint64_t index = id.handle - handle_base() - CPUS;
    return index < gpu_count ? &gpus[index] : NULL;
}

rocprofiler_agent_id_t cpu_agent(void) {
    need_machine();
    return cpus[0].id;
}

uint32_t visible_gpu_count(void) {
    need_machine();
    return visible_count;
}

struct gpu *visible_gpu(uint32_t index) {
    need_machine();
    if (index >= visible_count) violation("the application asks for GPU %u of %u", index, visible_count);
    return visible[index];
}

struct gpu *gpu_of(const char *architecture) {
    need_machine();
    for (uint32_t index = 0; index < gpu_count; index++) {
        if (!strcmp(gpus[index].agent.name, architecture)) return &gpus[index];
    }
    return NULL;
}

rocprofiler_status_t rocprofiler_query_available_agents(uint32_t version, agents_fn callback, size_t size, void *data) {
    FAIL_IF_ASKED();
    if (version != ROCPROFILER_AGENT_INFO_VERSION_0) return STATUS(INVALID_ARGUMENT);
    if (size > agent_size()) return STATUS(INCOMPATIBLE_ABI);
    need_machine();
    const void *agents[CPUS + LENGTH(gpus)];
    for (uint32_t node = 0; node < CPUS + gpu_count; node++) {
        agents[node] = node < CPUS ? &cpus[node] : &gpus[node - CPUS].agent;
    }
    return callback(version, agents, CPUS + gpu_count, data);
}
