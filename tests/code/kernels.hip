// Kernels whose use of registers, scratch and loads is known from how they are written. They need no HIP headers.
// The check finds a line by the word in capitals at its end.

#define KERNEL(size) extern "C" __attribute__((global, amdgpu_flat_work_group_size(1, size))) void
#define DEVICE static __attribute__((device))
#define UNROLLED _Pragma("unroll")
#define ROLLED _Pragma("unroll 1")
#define LANE __builtin_amdgcn_workitem_id_x()

typedef float Float4 __attribute__((ext_vector_type(4)));
typedef float Float16 __attribute__((ext_vector_type(16)));
typedef _Float16 Half16 __attribute__((ext_vector_type(16)));

// 96 values are loaded at the start, and not needed until after a loop that keeps 16 sums. The loop may overwrite
// them in memory, so the compiler cannot load them later.
KERNEL(256) planted(const float* in, float* out, int steps) {
    float kept[96], sums[16] = {};
    UNROLLED for (int at = 0; at < 96; ++at)
        kept[at] = in[LANE + 256 * at];  // PLANTED
    ROLLED for (int step = 0; step < steps; ++step) {
        UNROLLED for (int at = 0; at < 16; ++at) sums[at] += in[LANE + step] * in[at + 16 * step];
        out[step] = sums[0];
    }
    UNROLLED for (int at = 0; at < 96; ++at)
        out[LANE + 256 * at] = kept[at] * sums[at % 16];  // NEEDED
}

// 160 sums do not fit in the 32 registers that it may use.
extern "C" __attribute__((global, amdgpu_num_vgpr(32))) void spilling(const float* in, float* out, int steps) {
    float sums[160] = {};
    ROLLED for (int step = 0; step < steps; ++step)
        UNROLLED for (int at = 0; at < 160; ++at) sums[at] = sums[at] * in[LANE + step] + at;  // SPILLS
    UNROLLED for (int at = 0; at < 160; ++at) out[LANE + 1024 * at] = sums[at];
}

KERNEL(256) local_array(const int* in, float* out, int steps) {
    float bins[300] = {};
    ROLLED for (int step = 0; step < steps; ++step)
        bins[in[LANE + step]] += 1;  // INDEXED
    out[LANE] = bins[in[LANE]];
}

KERNEL(256) loads(const float* narrow, const Float4* wide, Float4* out, int steps, int stride) {
    Float4 sum = {};
    ROLLED for (int step = 0; step < steps; ++step) {
        UNROLLED for (int at = 0; at < 4; ++at)
            sum[at] += narrow[LANE + stride * (at + 4 * step)];  // NARROW
        sum *= wide[LANE + stride * step];
    }
    out[LANE] = sum;
}

KERNEL(256) tiled(const float* a, const float* b, float* c, int steps) {
    __attribute__((shared)) float tile[20][256];
    float sums[8][8] = {};
    for (int step = 0; step < steps; ++step) {
        for (int k = 0; k < 20; ++k) tile[k][LANE] = a[(step * 20 + k) * 256 + LANE];
        __builtin_amdgcn_s_barrier();
        ROLLED for (int k = 0; k < 20; ++k)
            UNROLLED for (int at = 0; at < 64; ++at)
                sums[at / 8][at % 8] += tile[k][(LANE + at / 8) % 256] * b[(step * 20 + k) * 8 + at % 8 + LANE];  // SUMS
        __builtin_amdgcn_s_barrier();
    }
    UNROLLED for (int at = 0; at < 64; ++at) c[at * 256 + LANE] = sums[at / 8][at % 8];
}

KERNEL(64) matrix(const Half16* in, Float16* out, int steps) {
    Float16 sums[4] = {};
    ROLLED for (int step = 0; step < steps; ++step) {
        const Half16 a = in[LANE + 64 * step];
        UNROLLED for (int at = 0; at < 4; ++at) {
#if defined(__GFX9__)
            sums[at] = __builtin_amdgcn_mfma_f32_32x32x8f16(a.lo.lo + (_Float16)at, a.hi.hi, sums[at], 0, 0, 0);
#elif defined(__GFX11__)
            sums[at].lo = __builtin_amdgcn_wmma_f32_16x16x16_f16_w32(a + (_Float16)at, a, sums[at].lo);
#else
            sums[at] += __builtin_convertvector(a + (_Float16)at, Float16);
#endif
        }
    }
    UNROLLED for (int at = 0; at < 4; ++at) out[LANE + 64 * at] = sums[at];
}

// Lanes take different ways, with halves, bytes, doubles, atomics and divisions on them.
KERNEL(128) divergent(const _Float16* halves, const unsigned char* bytes, double* out, int* counts, int steps) {
    double sum = 0;
    _Float16 small[12] = {};
    for (int step = 0; step < counts[LANE]; ++step) {
        if (bytes[step + LANE] & 1) {
            UNROLLED for (int at = 0; at < 12; ++at) small[at] += halves[LANE * at + step] * small[(at + 1) % 12];
        } else if (bytes[step] > LANE) {
            sum += __builtin_sqrt(out[LANE + step]) / (sum + __atomic_fetch_add(counts + step, 1, __ATOMIC_RELAXED));
        } else {
            sum -= __builtin_amdgcn_ds_bpermute(LANE ^ 4, step / (LANE + steps)) + __builtin_popcount(step * LANE);
        }
    }
    UNROLLED for (int at = 0; at < 12; ++at) out[LANE + 128 * at] = sum * (double)small[at];
}

DEVICE __attribute__((noinline)) float helper(float value) { return value * value + 1; }

KERNEL(256) calling(float* data) { data[LANE] = helper(data[LANE]); }

// No pack lists this instruction, which only graphics use.
#if defined(__gfx908__)
KERNEL(256) unknown(int* out) { asm volatile("v_screen_partition_4se_b32 %0, %1" : "=v"(out[LANE]) : "v"(out[0])); }
#endif
