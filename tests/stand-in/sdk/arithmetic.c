// How each counter's total over the GPU follows from a kernel's cost. docs/internals/stand-in.md says the same in a table.
#include "arithmetic.h"

enum { WAVE_SIZE = 64, SALU_PER_WAVE = 8, SMEM_PER_WAVE = 2, BRANCH_PER_WAVE = 1, MOPS_PER_MATRIX_INSTRUCTION = 4 };

static const char *const vector_types[] = {"F16", "F32", "F64"};
static const char *const matrix_types[] = {"F16", "BF16", "F32", "F64", "I8", "F8", "F6F4"};

uint64_t waves_of(const struct packet *packet) { return ((uint64_t)packet->grid + WAVE_SIZE - 1) / WAVE_SIZE; }

uint64_t duration_ns(const struct packet *packet) {
    return waves_of(packet) * packet->work * packet->code->kernel->cost.ns;
}

uint64_t cycles_of(const struct packet *packet, const struct model *model) {
    return duration_ns(packet) * model->shader_mhz / 1000;
}

bool among(const char *name, const char *list) {
    size_t length = strlen(name);
    for (const char *at = list; (at = strstr(at, name)); at += length) {
        if ((at == list || at[-1] == ' ') && (at[length] == ' ' || !at[length])) return true;
    }
    return false;
}

// A counter that a tool defines under a prefix of its own counts as the name without it. EA0 counts as EA.
static void plain_name(const char *name, char plain[128]) {
    for (const char *at = name; at; at = strchr(at, '_')) {
        at += *at == '_';
        snprintf(plain, 128, "%.*s", (int)strcspn(at, "_"), at);
        if (block_named(plain) || !strcmp(plain, "SQC")) {
            name = at;
            break;
        }
    }
    if (!strncmp(name, "TCC_EA0_", 8)) snprintf(plain, 128, "TCC_EA_%s", name + 8);
    else snprintf(plain, 128, "%s", name);
}

// Instructions per wave, or -1 for another kind of counter.
static int64_t instructions(const char *name, const struct cost *cost) {
    char wanted[64];
    int64_t valu = cost->int32 + cost->int64, matrix = 0;
    for (int type = 0; type < VECTOR_TYPES; type++) {
        const char *operations[] = {"ADD", "MUL", "FMA", "TRANS"};
        uint32_t counts[] = {cost->add[type], cost->mul[type], cost->fma[type], cost->trans[type]};
        for (size_t operation = 0; operation < LENGTH(counts); operation++) {
            snprintf(wanted, sizeof wanted, "SQ_INSTS_VALU_%s_%s", operations[operation], vector_types[type]);
            IS(wanted, counts[operation]);
            valu += counts[operation];
        }
        snprintf(wanted, sizeof wanted, "SQ_INSTS_VALU_FLOPS_FP%s", vector_types[type] + 1);
        IS(wanted, cost->add[type] + cost->mul[type] + 2 * cost->fma[type]);
        IS(strcat(wanted, "_TRANS"), cost->trans[type]);
    }
    for (int type = 0; type < MATRIX_TYPES; type++) {
        snprintf(wanted, sizeof wanted, "SQ_INSTS_VALU_MFMA_%s", matrix_types[type]);
        IS(wanted, cost->matrix[type]);
        snprintf(wanted, sizeof wanted, "SQ_INSTS_VALU_MFMA_MOPS_%s", matrix_types[type]);
        IS(wanted, cost->matrix[type] * MOPS_PER_MATRIX_INSTRUCTION);
        matrix += cost->matrix[type];
    }
    valu += matrix;
    int64_t writes = cost->l2_write_bytes / 256, vmem = cost->l1_bytes / 256, lds = cost->lds_bytes / 256;
    int64_t all = valu + vmem + lds + SALU_PER_WAVE + SMEM_PER_WAVE + BRANCH_PER_WAVE;
    IS("SQ_INSTS_VALU_INT32", cost->int32);
    IS("SQ_INSTS_VALU_INT64", cost->int64);
    IS("SQ_INSTS_VALU_IOPS", cost->int32 + cost->int64);
    IS("SQ_INSTS_VALU SQ_ACTIVE_INST_VALU", valu);
    IS("SQ_THREAD_CYCLES_VALU", WAVE_SIZE * valu);
    IS("SQ_INSTS_MFMA", matrix);
    IS("SQ_VALU_MFMA_BUSY_CYCLES", 8 * matrix);
    IS("SQ_INSTS_SALU SQ_ACTIVE_INST_SCA", SALU_PER_WAVE);
    IS("SQ_INSTS_SMEM SQ_INSTS_SMEM_NORM", SMEM_PER_WAVE);
    IS("SQ_INSTS_BRANCH SQ_ACTIVE_INST_MISC", BRANCH_PER_WAVE);
    IS("SQ_INSTS_LDS SQ_ACTIVE_INST_LDS", lds);
    IS("SQ_INSTS_VMEM SQ_INSTS_FLAT SQ_ACTIVE_INST_FLAT TA_TOTAL_WAVEFRONTS TA_FLAT_WAVEFRONTS TD_LOAD_WAVEFRONT", vmem);
    IS("SQ_INSTS_VMEM_RD TA_FLAT_READ_WAVEFRONTS", vmem - writes);
    IS("SQ_INSTS_VMEM_WR TA_FLAT_WRITE_WAVEFRONTS TD_STORE_WAVEFRONT", writes);
    IS("TCP_TOTAL_ACCESSES", WAVE_SIZE * vmem);
    IS("TCP_TOTAL_READ", WAVE_SIZE * (vmem - writes));
    IS("TCP_TOTAL_WRITE", WAVE_SIZE * writes);
    IS("SQ_INSTS", all);
    return -1;
}

// Cache and memory events per hundred waves, or -1 for another kind of counter.
static int64_t traffic(const char *name, const struct cost *cost, const struct model *model) {
    bool is_gfx950 = !strcmp(model->architecture, "gfx950");
    int64_t reads = cost->l2_read_bytes / model->line_bytes, writes = cost->l2_write_bytes / 64;
    int64_t hbm_reads = cost->hbm_read_bytes / model->line_bytes;
    // 32 banks of 4 bytes serve a cycle, 64 on gfx950; one cycle in five is a conflict.
    int64_t lds_cycles = cost->lds_bytes / (is_gfx950 ? 256 : 128);
    IS("SQ_LDS_IDX_ACTIVE", 125 * lds_cycles);
    IS("SQ_LDS_BANK_CONFLICT", 25 * lds_cycles);
    IS("TCP_TOTAL_CACHE_ACCESSES", 100 * (cost->l1_bytes / model->line_bytes));
    IS("TCP_TCC_READ_REQ TCP_TCC_RW_READ_REQ TCC_READ", 100 * reads);
    IS("TCP_TCC_WRITE_REQ TCP_TCC_RW_WRITE_REQ TCC_WRITE", 100 * writes);
    IS("TCC_REQ TCC_RW_REQ", 100 * (reads + writes));
    IS("TCC_MISS", cost->l2_miss_percent * (reads + writes));
    IS("TCC_HIT", (100 - cost->l2_miss_percent) * (reads + writes));
    IS("TCC_READ_SECTORS", 100 * (cost->l2_read_bytes / 32));
    IS("TCC_WRITE_SECTORS", 100 * (cost->l2_write_bytes / 32));
    IS("TCC_EA_RDREQ TCC_EA_RDREQ_DRAM TCC_EA_RDREQ_128B", 100 * hbm_reads);
    IS("TCC_BUBBLE", model->line_bytes == 128 && !is_gfx950 ? 100 * hbm_reads : 0);
    IS("TCC_EA_RDREQ_DRAM_32B", 100 * (cost->hbm_read_bytes / 32));
    IS("TCC_EA_WRREQ TCC_EA_WRREQ_64B TCC_EA_WRREQ_DRAM TCC_EA_WRREQ_WRITE_DRAM", 100 * (cost->hbm_write_bytes / 64));
    IS("TCC_EA_WRREQ_WRITE_DRAM_32B", 100 * (cost->hbm_write_bytes / 32));
    IS("TCC_EA_RDREQ_LEVEL", 100 * 400 * hbm_reads);
    IS("TCC_EA_WRREQ_LEVEL", 100 * 200 * (cost->hbm_write_bytes / 64));
    IS("SQC_DCACHE_REQ SQC_ICACHE_REQ SQ_IFETCH TCP_UTCL1_REQUEST", 400);
    IS("SQC_DCACHE_HITS SQC_ICACHE_HITS TCP_UTCL1_TRANSLATION_HIT", 300);
    IS("SQC_DCACHE_MISSES SQC_ICACHE_MISSES TCP_UTCL1_TRANSLATION_MISS", 100);
    return -1;
}

static bool never_happens(const char *name) {
    const char *parts[] = {"ATOMIC", "_DUPLICATE", "_GMI", "_IO_", "UNCACHED", "XF32", "SQ_ACCUM_PREV", "SQ_WAVES_"};
    for (size_t index = 0; index < LENGTH(parts); index++) {
        if (strstr(name, parts[index])) return true;
    }
    return among(name, "TCC_EA_RDREQ_32B TCC_EA_RDREQ_64B SQ_ACTIVE_INST_VALU2");
}

uint64_t counter_total(const char *given, const struct packet *packet, const struct model *model) {
    char name[128];
    plain_name(given, name);
    if (model->wave_size == 32) return wave32_total(name, packet, model);
    const struct kernel *kernel = packet->code->kernel;
    uint64_t waves = waves_of(packet), work = waves * packet->work, cycles = cycles_of(packet, model);
    IS("SQ_WAVES SQ_WAVES_EQ_64 SPI_CSN_WAVE SPI_CS0_WAVE", waves);
    IS("SQ_ITEMS", packet->grid);
    IS("SPI_CSN_NUM_THREADGROUPS SPI_CS0_NUM_THREADGROUPS", (packet->grid + kernel->workgroup - 1) / kernel->workgroup);
    IS("GRBM_GUI_ACTIVE GRBM_COUNT GRBM_SPI_BUSY", cycles * model->xccs);
    IS("SQ_CYCLES SQ_BUSY_CYCLES", cycles * model->engines);
    IS("SQ_BUSY_CU_CYCLES TCP_GATE_EN1 TCP_GATE_EN2", cycles * model->cus);
    IS("TCC_CYCLE TCC_BUSY", cycles * model->xccs * model->channels_per_xcc);
    // Eight waves are resident on each compute unit, and these count in units of four cycles.
    IS("SQ_WAVE_CYCLES", 2 * cycles * model->cus);
    IS("SQ_WAIT_ANY", cycles * model->cus);
    IS("SQ_WAIT_INST_ANY SQ_ACTIVE_INST_ANY", cycles * model->cus / 2);
    if (!strncmp(name, "SPI_CS", 6) && among(name + 7, "_WAVE _NUM_THREADGROUPS")) return 0;
    if (never_happens(name)) return 0;
    int64_t rate = instructions(name, &kernel->cost);
    if (rate >= 0) return work * rate;
    rate = traffic(name, &kernel->cost, model);
    return rate >= 0 ? work * rate / 100 : waves_of(packet) * packet->work * (1 + strlen(name) % 4) / 16;
}

uint64_t accumulator_total(const char *level, const struct packet *packet, const struct model *model) {
    char name[128];
    plain_name(level, name);
    IS("SQ_LEVEL_WAVES", 8 * cycles_of(packet, model) * model->cus);
    IS("SQ_INST_LEVEL_VMEM", 300 * counter_total("SQ_INSTS_VMEM", packet, model));
    IS("SQ_INST_LEVEL_SMEM", 100 * counter_total("SQ_INSTS_SMEM", packet, model));
    IS("SQ_INST_LEVEL_LDS", 50 * counter_total("SQ_INSTS_LDS", packet, model));
    IS("SQ_IFETCH_LEVEL", 20 * counter_total("SQ_IFETCH", packet, model));
    IS("SQC_DCACHE_INFLIGHT_LEVEL", 40 * counter_total("SQC_DCACHE_REQ", packet, model));
    return 10 * counter_total(name, packet, model);
}
