// What rocprofv3's --att adds to its tool: raw and decoded thread traces. docs/internals/stand-in.md has the arithmetic.
#include <stdarg.h>

#include "../sdk/instructions.h"
#include "../sdk/sdk.h"

enum { SMEM = 1, VMEM = 3, VALU = 6, IMMEDIATE = 9, EXECUTING = 2, WAITING = 3 };
enum { SIMDS = 4, PAGE = 4096, BYTES_PER_WAVE = 1024, BEGIN = 1000, ISSUE = 4, MOST_ENGINES = 32 };

// For each of `instructions`.
static const struct {
    int category, stall;
} costs[] = {{SMEM, 0}, {VALU, 0}, {IMMEDIATE, 96}, {VMEM, 0}, {IMMEDIATE, 396}, {VALU, 0}, {VMEM, 0}, {IMMEDIATE, 0}};
enum { WAVE_CYCLES = 96 + 396 + LENGTH(costs) * ISSUE };

static struct traced {
    rocprofiler_kernel_dispatch_info_t info;
    uint64_t duration;
} traced[256];
static size_t traced_count;

static uint64_t setting(const char *name, uint64_t otherwise) {
    return getenv(name) ? strtoull(getenv(name), NULL, 0) : otherwise;
}

void add_thread_trace(const rocprofiler_kernel_dispatch_info_t *info) {
    if (traced_count == LENGTH(traced)) violation("the stand-in's rocprofv3 holds only %zu thread traces", LENGTH(traced));
    if (!fault("no_thread_trace")) traced[traced_count++].info = *info;
}

void time_thread_trace(uint64_t dispatch_id, uint64_t duration) {
    for (size_t index = 0; index < traced_count; index++) {
        if (traced[index].info.dispatch_id == dispatch_id) traced[index].duration = duration;
    }
}

__attribute__((format(printf, 1, 2))) static FILE *create(const char *format, ...) {
    char name[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(name, sizeof name, format, arguments);
    va_end(arguments);
    return create_output(name);
}

static void write_wave(const char *folder, uint32_t engine, uint32_t unit, uint32_t simd) {
    FILE *file = create("%s/se%u_sm%u_sl0_wv0.json", folder, engine, simd);
    fprintf(file, "{\"duration\":%d,\"name\":\"SE%u\",\"num_insts\":%zu,\"num_stitched\":%zu,", WAVE_CYCLES, engine,
            LENGTH(costs), LENGTH(costs));
    fprintf(file, "\"wave\":{\"begin\":%d,\"cu\":%u,\"end\":%d,\"id\":0,\"instructions\":[", BEGIN, unit, BEGIN + WAVE_CYCLES);
    for (size_t index = 0, time = BEGIN; index < LENGTH(costs); time += costs[index++].stall + ISSUE) {
        fprintf(file, "%s[%zu,%d,%d,%d,%zu]", index ? "," : "", time, costs[index].category, costs[index].stall,
                costs[index].stall + ISSUE, index + 1);
    }
    fprintf(file, "],\"simd\":%u,\"slot\":0,\"timeline\":[", simd);
    for (size_t index = 0; index < LENGTH(costs); index++) {
        fprintf(file, "%s[%d,%d]", index ? "," : "", costs[index].stall ? WAITING : EXECUTING, costs[index].stall + ISSUE);
    }
    fputs("],\"waitcnt\":[[3,[[1,0]]],[5,[[4,0]]]]}}", file);
    fclose(file);
}

static void write_code(const char *folder, const struct kernel *kernel, uint32_t waves) {
    FILE *code = create("%s/code.json", folder), *statistics = create("stats_%s.csv", folder);
    fputs("\"CodeObj\",\"Vaddr\",\"Instruction\",\"Hitcount\",\"Latency\",\"Stall\",\"Idle\",\"Source\"\n", statistics);
    if (waves) {
        fprintf(code, "{\"code\":[[\"; %s\",0,0,\"%s\",1,%d,0,0,0,0]", kernel->symbol, kernel->demangled, ENTRY);
        fprintf(statistics, "1,%d,\"; %s\",0,0,0,0,\"%s\"\n", ENTRY, kernel->symbol, kernel->demangled);
    }
    for (uint32_t index = 0, address = ENTRY; waves && index < LENGTH(costs); address += instructions[index++].size) {
        char source[4200] = "";
        if (!fault("no_line_tables")) {
            snprintf(source, sizeof source, "%s/share/stand-in/simulated.hip:%u", installation()->root, instructions[index].line);
        }
        uint32_t stall = waves * costs[index].stall, latency = stall + waves * ISSUE;
        const char *text = instructions[index].text;
        fprintf(code, ",[\"%s\",0,%u,\"%s\",1,%u,%u,%u,%u,0]", text, index + 1, source, address, waves, latency, stall);
        fprintf(statistics, "1,%u,\"%s\",%u,%u,%u,0,\"%s\"\n", address, text, waves, latency, stall, source);
    }
    fprintf(code, "%s,\"header\":\"ISA, _, LineNumber, Source, Codeobj, Vaddr, Hit, Latency, Stall, Idle\",\"version\":\"3.0.0\"}",
            waves ? "]" : "{\"code\":null");
    fclose(code);
    fclose(statistics);
}

// Workgroups go to the engines in turn, and within an engine to its compute units in turn.
static void write_trace(const struct traced *it) {
    const struct model *model = &gpu_by_handle(it->info.agent_id)->model;
    const struct kernel *kernel = kernel_by_id(it->info.kernel_id);
    uint64_t mask = setting("ROCPROF_ATT_PARAM_SHADER_ENGINE_MASK", 1), target = setting("ROCPROF_ATT_PARAM_TARGET_CU", 1);
    uint64_t buffer = setting("ROCPROF_ATT_PARAM_BUFFER_SIZE", 256 << 20), enabled = __builtin_popcountll(mask);
    uint64_t simds = setting("ROCPROF_ATT_PARAM_SIMD_SELECT", 0xF), share = (buffer - (64 - enabled) * PAGE) / enabled / PAGE * PAGE;
    if (target > 15 || buffer < 1 << 20 || share < 32 * PAGE) violation("the thread trace's parameters are not valid");
    if (model->target_version / 10000 == 11 && share >= 1 << 29) violation("the thread trace's buffer is too large");
    if (model->wave_size == 32) simds = 1 << simds % SIMDS;

    uint32_t workgroups = (it->info.grid_size.x + kernel->workgroup - 1) / kernel->workgroup, waves = 0;
    uint32_t units = model->cus / model->engines, waves_of_group = kernel->workgroup / model->wave_size;
    uint64_t work = it->duration / ((it->info.grid_size.x + 63) / 64 * kernel->cost.ns);
    bool decodes = !fault("wrong_decoder");
    char folder[128];
    snprintf(folder, sizeof folder, "ui_output_agent_%lu_dispatch_%lu", it->info.agent_id.handle, it->info.dispatch_id);
    FILE *places = decodes ? create("%s/occupancy.json", folder) : fopen("/dev/null", "w");
    FILE *names = decodes ? create("%s/filenames.json", folder) : fopen("/dev/null", "w");
    fprintf(names, "{\"gfxip\":%u,\"gfxv\":\"%s\",\"global_begin_time\":0,\"version\":\"3.0.0\",\"wave_filenames\":{",
            model->target_version / 10000, model->wave_size == 32 ? "navi" : "vega");
    fputc('{', places);
    for (uint32_t engine = 0; engine < model->engines && engine < MOST_ENGINES; engine++) {
        if (!(mask >> engine & 1)) continue;
        uint32_t groups = workgroups / model->engines + (engine < workgroups % model->engines), on_target = 0, listed = 0;
        uint32_t first_unit = fault("evasive_waves") ? target + 1 : 3 * engine + 2;
        if (groups) fprintf(places, "\"%u\":[", engine);
        for (uint32_t group = 0; group < groups; group++) {
            uint32_t unit = (first_unit + group) % units;
            on_target += unit == target;
            // Only the first round is listed.
            for (uint32_t event = 0; group < units && event < 2 * SIMDS; event++) {
                if (event % SIMDS >= waves_of_group) continue;
                fprintf(places, "%s[%d,%u,%u,0,%d,1]", group || event ? "," : "", BEGIN + (event < SIMDS ? 0 : WAVE_CYCLES),
                        unit, event % SIMDS, event < SIMDS);
            }
        }
        if (groups) fputs("],", places);
        for (uint32_t simd = 0; decodes && on_target && simd < SIMDS && simd < waves_of_group; simd++) {
            if (!(simds >> simd & 1)) continue;
            if (!listed) fprintf(names, "%s\"%u\":{", waves ? "," : "", engine);
            fprintf(names, "%s\"%u\":{\"0\":{\"0\":[\"se%u_sm%u_sl0_wv0.json\",%d,%d]}}", listed++ ? "," : "", simd, engine, simd,
                    BEGIN, BEGIN + WAVE_CYCLES);
            write_wave(folder, engine, target, simd);
            waves++;
        }
        if (listed) fputc('}', names);
        uint64_t bytes = PAGE + on_target * waves_of_group * work * BYTES_PER_WAVE;
        if (bytes >= share) fputs("W rocprofv3: Thread trace buffer full!\n", stderr);
        FILE *raw = create("%%hostname%%/%%pid%%_%lu_shader_engine_%u_%lu.att", it->info.agent_id.handle, engine, it->info.dispatch_id);
        if (ftruncate(fileno(raw), bytes < share ? bytes : share)) violation("rocprofv3 cannot write a thread trace");
        fclose(raw);
    }
    fprintf(places, "\"dispatches\":{\"0\":\"0 / 0x0\",\"1\":\"%s\"},\"version\":\"3.0.0\"}", kernel->symbol);
    fputs("}}", names);
    fclose(places);
    fclose(names);
    if (!decodes) violation("rocprofv3 could not load its decoder");
    write_code(folder, kernel, waves);
}

void write_thread_traces(void) {
    for (size_t index = 0; index < traced_count; index++) write_trace(&traced[index]);
}
