// The kernels of the test programs. They are loaded, launched and disassembled, but never executed.
#define KERNEL __attribute__((global))
#define LANE __builtin_amdgcn_workitem_id_x()

extern "C" KERNEL void copy(float *to, const float *from) {
    to[LANE] = from[LANE];
}

KERNEL void saxpy(float *y, const float *x, float a) {
    y[LANE] += a * x[LANE];
}

template <class Number, int TILE> KERNEL void gemm(Number *matrix) {
    __attribute__((shared)) Number tile[TILE];
    tile[LANE] = matrix[LANE];
    __builtin_amdgcn_s_barrier();
    matrix[LANE] = tile[TILE - 1 - LANE];
}

template KERNEL void gemm<float, 1024>(float *);
