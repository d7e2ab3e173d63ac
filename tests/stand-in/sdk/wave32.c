// The totals of the GPUs with workgroup processors. A kernel's cost is that of 64 work-items, so of two waves here.
#include "arithmetic.h"

static const char *const matrix_counters[MATRIX_TYPES] = {"FP16", "BF16", "FP32", "FP64", "I8", "FP8", "F6F4"};
// The operations that one step of each counter stands for. An instruction does 2,048, as on the other GPUs.
static const int matrix_steps[MATRIX_TYPES] = {2048, 2048, 128, 64, 4096, 4096, 8192};

// For each 64 work-items, or -1 for another kind of counter.
static double arithmetic(const char *name, const struct cost *cost, bool is_rdna4) {
    char wanted[64];
    double valu = cost->int32 + cost->int64, trans = 0, matrix = 0;
    for (int type = 0; type < VECTOR_TYPES; type++) {
        snprintf(wanted, sizeof wanted, "SP_VALU_FLOPS_FP%d", 16 << type);
        IS(wanted, 64 * (cost->add[type] + cost->mul[type] + 2 * cost->fma[type]));
        IS(strcat(wanted, "_TRANS"), 64 * cost->trans[type]);
        valu += cost->add[type] + cost->mul[type] + cost->fma[type] + cost->trans[type];
        trans += cost->trans[type];
    }
    for (int type = 0; type < MATRIX_TYPES; type++) {
        snprintf(wanted, sizeof wanted, "SQ_VALU_WMMA_FLOP_%s", matrix_counters[type]);
        IS(wanted, 2048.0 * cost->matrix[type] / matrix_steps[type]);
        matrix += cost->matrix[type];
    }
    // An instruction of RDNA 4 does 8,192 operations.
    if (is_rdna4) matrix /= 4;
    valu = 2 * valu + matrix;
    IS("SP_VALU_IOPS", 64 * (cost->int32 + cost->int64));
    IS("SQ_INSTS_VALU SQ_INSTS_WAVE32_VALU", valu);
    IS("SQ_INSTS_WAVE32", valu + (cost->l1_bytes + cost->lds_bytes) / 128);
    IS("SQ_INSTS_VALU_TRANS", 2 * trans);
    IS("SQ_INSTS_VALU_DP", 2 * (cost->add[F64] + cost->mul[F64] + cost->fma[F64] + cost->trans[F64]));
    IS("SQ_INSTS_VEC32_VALU_WMMA SQ_WMMA_VALU_INSTS", matrix);
    IS("SQ_INSTS_SALU", 16);
    IS("SQ_INSTS_SMEM", 4);
    IS("SQ_INSTS_ALL SQ_WAVE32_INSTS", valu + 22 + (cost->l1_bytes + cost->lds_bytes) / 128);
    IS("SQ_INSTS_INTERNAL", 2);
    return -1;
}

// For each 64 work-items, or -1 for another kind of counter. Reads have 128 bytes, and writes 64.
static double traffic(const char *name, const struct cost *cost) {
    double stores = cost->l2_write_bytes / 128, loads = cost->l1_bytes / 128 - stores, lds = cost->lds_bytes / 128;
    double reads = cost->l2_read_bytes / 128, writes = cost->l2_write_bytes / 64;
    IS("SQ_INSTS_FLAT TX_VCA_FLAT_WAVEFRONTS", loads + stores);
    IS("SQ_INSTS_FLAT_LOAD TA_FLAT_LOAD_WAVEFRONTS TX_VCA_FLAT_LOAD_WAVEFRONTS", loads);
    IS("SQ_INSTS_FLAT_STORE TA_FLAT_STORE_WAVEFRONTS TX_VCA_FLAT_STORE_WAVEFRONTS", stores);
    IS("SQ_INSTS_LDS SQ_INSTS_WAVE32_LDS TX_VCA_LDS_TOTAL_WAVEFRONTS TX_VCA_LDS_LOAD_WAVEFRONTS", lds);
    IS("SQC_LDS_IDX_ACTIVE TX_VMW_LDS_INPUT_ACTIVE", 1.25 * lds);
    IS("SQC_LDS_BANK_CONFLICT TX_VMW_LDS_BANK_CONFLICT", 0.25 * lds);
    IS("TX_VCA_LDS_LOAD_BANDWIDTH_BYTES", cost->lds_bytes);
    IS("TX_VCA_CACHE_LOAD_BANDWIDTH_BYTES", 128 * loads);
    IS("TX_VCA_CACHE_STORE_BANDWIDTH_BYTES", 128 * stores);
    IS("TCP_REQ TX_VMW_REQ", 2 * (loads + stores));
    IS("TCP_REQ_READ TX_VMW_REQ_READ", 2 * loads);
    IS("TCP_REQ_MISS TX_VMW_REQ_MISS GL1C_REQ GL1C_REQ_MISS GLARBC_REQ GL2C_REQ", reads + writes);
    IS("TCP_GL1_REQ_READ TCP_GL1_REQ_READ_128B TX_VMW_GL1_REQ_READ TX_VMW_GL1_REQ_READ_128B GL1C_REQ_READ "
       "GL1C_REQ_READ_128B GL1C_GL2_REQ_READ GL1C_GL2_REQ_READ_128B GLARBC_REQ_READ GLARBC_REQ_READ_128B GL2C_READ "
       "GL2C_READ_128_REQ", reads);
    IS("TCP_REQ_WRITE TCP_GL1_REQ_WRITE TX_VMW_REQ_WRITE TX_VMW_GL1_REQ_WRITE GL1C_REQ_WRITE GL1C_REQ_WRITE_64B "
       "GL1C_GL2_REQ_WRITE GL1C_GL2_REQ_WRITE_64B GLARBC_REQ_WRITE GLARBC_REQ_WRITE_64B GL2C_WRITE GL2C_WRITE_64_REQ", writes);
    IS("TX_VMW_GL1_WRITE_REQ_128B", stores);
    IS("GL1C_GL2_REQ_WRITE_32B_DATA_BEATS", 2 * writes);
    IS("GL2C_MISS", (reads + writes) * cost->l2_miss_percent / 100);
    IS("GL2C_HIT", (reads + writes) * (100 - cost->l2_miss_percent) / 100);
    IS("GL2C_EA_RDREQ GL2C_MC_RDREQ GL2C_EA_RDREQ_128B", cost->hbm_read_bytes / 128);
    IS("GL2C_EA_WRREQ GL2C_MC_WRREQ GL2C_EA_WRREQ_64B", cost->hbm_write_bytes / 64);
    IS("GCEA_RDRAM_SIZE_REQ GC_EA_SE_SARB_DRAM_RD_SIZE_REQ", cost->hbm_read_bytes / 32);
    IS("GCEA_WDRAM_SIZE_REQ GC_EA_SE_SARB_DRAM_WR_SIZE_REQ", cost->hbm_write_bytes / 32);
    IS("SQC_DCACHE_REQ SQC_ICACHE_REQ", 4);
    IS("SQC_DCACHE_HITS SQC_ICACHE_HITS", 3);
    IS("SQC_DCACHE_MISSES SQC_ICACHE_MISSES SQC_TC_DATA_READ_REQ SQC_TC_INST_REQ", 1);
    return -1;
}

// What differs on RDNA 4, or -1. Its GL0 counts whole lines, and its requests beyond the GL2 have 256 bytes.
static double rdna4_traffic(const char *name, const struct cost *cost) {
    IS("TCP_REQ", cost->l1_bytes / 128);
    IS("TCP_REQ_READ", (cost->l1_bytes - cost->l2_write_bytes) / 128);
    IS("TCP_REQ_WRITE", cost->l2_write_bytes / 128);
    IS("TCP_REQ_MISS", (cost->l2_read_bytes + cost->l2_write_bytes) / 128);
    IS("GL2C_EA_RDREQ", cost->hbm_read_bytes / 256);
    IS("GL2C_EA_WRREQ", cost->hbm_write_bytes / 256);
    IS("GL2C_EA_RDREQ_128B GL2C_EA_WRREQ_64B GL2C_READ_256_REQ GL2C_WRITE_128_REQ GL2C_WRITE_256_REQ", 0);
    return -1;
}

static bool never_happens(const char *name) {
    const char *parts[] = {"ATOMIC", "_GMI", "_IO_", "_HDM", "ASYNC", "TDM", "BUFFER_", "_TEX", "WMMA_FLOP", "32B", "64B",
                           "96B",    "128B", "256B", "_32_", "_64_",  "_96_", "LDS_STORE"};
    for (size_t index = 0; index < LENGTH(parts); index++) {
        if (strstr(name, parts[index])) return true;
    }
    return among(name, "SPI_CSN_WAVE SQ_WAVE64_INSTS");
}

uint64_t wave32_total(const char *name, const struct packet *packet, const struct model *model) {
    const struct kernel *kernel = packet->code->kernel;
    uint64_t work = waves_of(packet) * packet->work, cycles = cycles_of(packet, model);
    uint64_t wgp_cycles = cycles * model->cus * model->simds_per_cu / 4;
    IS("SQ_WAVES SQG_WAVES SPI_ALL_WAVE", (packet->grid + 31) / 32);
    IS("SQ_ITEMS SQG_ITEMS SPI_ALL_WAVE_ITEMS", packet->grid);
    IS("SPI_RA_REQ_ALLOC", (packet->grid + kernel->workgroup - 1) / kernel->workgroup);
    IS("GRBM_GUI_ACTIVE GRBM_COUNT GRBM_SPI_BUSY GRBM_CP_BUSY CPC_ALWAYS_COUNT", cycles * model->xccs);
    IS("SQG_CYCLES SQG_BUSY_CYCLES SPI_BUSY", cycles * model->engines);
    IS("SQ_BUSY_CYCLES TCP_GATE_EN2 TX_VMW_GATE_EN1 TX_VMW_VMW_BUSY", wgp_cycles);
    IS("GL1A_CYCLE GL1C_CYCLE GL1C_BUSY GLARBA_CYCLE GLARBC_CYCLE GLARBC_BUSY GL2A_CYCLE GL2C_CYCLE GL2C_BUSY "
       "GCEA_ALWAYS_COUNT GC_EA_SE_CYCLE GC_EA_SE_BUSY_CYCLE CHA_CYCLE CHC_CYCLE",
       cycles * model->xccs * model->channels_per_xcc);
    // 48 waves are resident on each workgroup processor, and half of them wait.
    IS("SQ_WAVE_CYCLES SQG_WAVE_CYCLES", 48 * wgp_cycles);
    IS("SQ_WAIT_ANY", 24 * wgp_cycles);
    IS("TA_TA_BUSY", cycles * model->cus / 4);
    bool is_rdna4 = !strncmp(model->architecture, "gfx120", 6);
    double rate = arithmetic(name, &kernel->cost, is_rdna4);
    if (rate < 0 && is_rdna4) rate = rdna4_traffic(name, &kernel->cost);
    if (rate < 0) rate = traffic(name, &kernel->cost);
    if (rate >= 0) return work * rate + 0.5;
    return never_happens(name) ? 0 : work * (1 + strlen(name) % 4) / 16;
}
