// The test application's kernels, and what one wave of each costs. docs/internals/stand-in.md has the same as a table.
#pragma once
#include "../runtime/runtime.h"

static const struct kernel kernels[] = {
    {"vector_copy", "_Z11vector_copyPdPKdi", "vector_copy(double*, double const*, int)",
     .workgroup = 256, .sgprs = 16, .arch_vgprs = 8,
     .cost = {.ns = 2, .l1_bytes = 2048, .l2_read_bytes = 512, .l2_write_bytes = 512,
              .hbm_read_bytes = 512, .hbm_write_bytes = 512, .l2_miss_percent = 75}},
    {"saxpy", "_Z5saxpyfPKfPf", "saxpy(float, float const*, float*)",
     .workgroup = 256, .sgprs = 16, .arch_vgprs = 8,
     .cost = {.ns = 1, .fma[F32] = 1, .l1_bytes = 1024, .l2_read_bytes = 512, .l2_write_bytes = 256,
              .hbm_read_bytes = 512, .hbm_write_bytes = 256, .l2_miss_percent = 100}},
    {"stencil", "_Z7stencilIdLi3EEvPT_PKS0_", "void stencil<double, 3>(double*, double const*)",
     .workgroup = 512, .lds_bytes = 8192, .scratch_bytes = 16, .sgprs = 32, .arch_vgprs = 40,
     .cost = {.ns = 4, .add[F64] = 6, .mul[F64] = 2, .fma[F64] = 12, .lds_bytes = 4096, .l1_bytes = 8192,
              .l2_read_bytes = 2048, .l2_write_bytes = 0, .hbm_read_bytes = 512, .l2_miss_percent = 25}},
    {"gemm", "gemm_f16_128x128", "gemm_f16_128x128",
     .workgroup = 256, .lds_bytes = 32768, .sgprs = 64, .arch_vgprs = 128, .accum_vgprs = 128,
     .cost = {.ns = 10, .matrix[MATRIX_F16] = 512, .lds_bytes = 32768, .l1_bytes = 16384, .l2_read_bytes = 8192,
              .hbm_read_bytes = 1024, .l2_miss_percent = 10}},
    {"hash", "_ZN6tables4hashEPKjPm", "tables::hash(unsigned int const*, unsigned long*)",
     .workgroup = 128, .sgprs = 16, .arch_vgprs = 16,
     .cost = {.ns = 3, .int32 = 96, .int64 = 32, .l1_bytes = 1024, .l2_read_bytes = 256, .hbm_read_bytes = 256,
              .l2_miss_percent = 50}},
    {"mixed", "_Z5mixedPv", "mixed(void*)",
     .workgroup = 64, .lds_bytes = 1024, .sgprs = 48, .arch_vgprs = 64, .accum_vgprs = 32,
     .cost = {.ns = 20, .add = {1, 2, 3}, .mul = {4, 5, 6}, .fma = {7, 8, 9}, .trans = {10, 11, 12}, .int32 = 13,
              .int64 = 14, .matrix = {1, 2, 3, 4, 5, 6, 7}, .lds_bytes = 1024, .l1_bytes = 4096,
              .l2_read_bytes = 2048, .l2_write_bytes = 1024, .hbm_read_bytes = 1024, .hbm_write_bytes = 512,
              .l2_miss_percent = 50}},
    // Waits for a kernel on another queue, so it never ends if kernels are serialised.
    {"handshake", "_Z9handshakePVi", "handshake(int volatile*)",
     .workgroup = 64, .sgprs = 16, .arch_vgprs = 8, .cost = {.ns = 1}},
};
