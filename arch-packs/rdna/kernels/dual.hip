// The peak FP32 rate, which takes instructions of two multiply-adds (VOPD). Their halves must use different register
// banks, which no compiler promises, so the registers are named here.
#include "benchmark.h"

constexpr u32 STEPS = 256;
constexpr u32 PAIRS = 8;

#define PAIR(even, odd) "v_dual_fmac_f32 v" #even ", v16, v18 :: v_dual_fmac_f32 v" #odd ", v17, v19\n"
#define EACH_PAIR PAIR(0, 1) PAIR(2, 3) PAIR(4, 5) PAIR(6, 7) PAIR(8, 9) PAIR(10, 11) PAIR(12, 13) PAIR(14, 15)

INLINE u32 run_pairs(u32 iterations, u32 one) {
    typedef VECTOR(float, 2 * PAIRS) Sums;
    typedef VECTOR(float, 4) Ones;
    Sums sums = 0;
    Ones ones = float(one);
    OPAQUE(ones);
#pragma unroll 1
    for (u32 iteration = 0; iteration < iterations; ++iteration) {
#pragma unroll
        for (u32 step = 0; step < STEPS; step += PAIRS) asm volatile(EACH_PAIR : "+{v[0:15]}"(sums) : "{v[16:19]}"(ones));
    }
    u32 tally = 0;
#pragma unroll
    for (u32 half = 0; half < 2 * PAIRS; ++half) tally += u32(sums[half]);
    return tally / 2;
}

BENCHMARK(fma_f32_dual, run_pairs(iterations, one))
