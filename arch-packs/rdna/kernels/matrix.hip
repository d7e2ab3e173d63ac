// Peak rates of the WMMA instructions.
#include "matrix_chains.h"

constexpr u32 STEPS = 16;
constexpr u32 CHAINS = 4;
constexpr u32 K = 16;

typedef VECTOR(float, 8) F32x8;
typedef VECTOR(int, 8) I32x8;
typedef VECTOR(int, 4) I32x4;
typedef VECTOR(short, 16) I16x16;
typedef VECTOR(_Float16, 16) F16x16;

constexpr short BF16_ONE = 0x3f80;

// The instruction's arguments may use `ones` and `sum`.
#define MATRIX(name, Sum, operand, instruction, ...)                                                        \
    BENCHMARK(name, (run_chains<STEPS, CHAINS, Sum, K>(iterations, operand, [](decltype(operand) ones, Sum sum) { \
                  return __builtin_amdgcn_wmma_##instruction##_w32(__VA_ARGS__);                            \
              })))

MATRIX(wmma_f16, F32x8, F16x16(1), f32_16x16x16_f16, ones, ones, sum)
MATRIX(wmma_bf16, F32x8, I16x16(BF16_ONE), f32_16x16x16_bf16, ones, ones, sum)
MATRIX(wmma_i8, I32x8, I32x4(0x01010101), i32_16x16x16_iu8, true, ones, true, ones, sum, false)
