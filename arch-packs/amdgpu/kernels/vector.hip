// Peak rates of the vector unit. A step is one instruction, which adds 1 to one of many independent chains.
#include "benchmark.h"

constexpr u32 STEPS = 256;
constexpr u32 CHAINS = 16;

// How a type is made from a small whole number, stepped, and read back.
template <typename Number> struct MultiplyAdd {
    typedef Number Type;
    INLINE Type of(u32 number) { return Type(number); }
    INLINE Type step(Type chain, Type factor, Type addend) { return chain * factor + addend; }
    INLINE u32 count(Type chain) { return u32(chain); }
};

struct UnpackedMultiplyAdd : MultiplyAdd<float> {
    INLINE Type step(Type chain, Type factor, Type addend) {
        chain = chain * factor + addend;
        OPAQUE(chain);  // or neighbouring chains are packed
        return chain;
    }
};

struct MultiplyAdd64 : MultiplyAdd<u64> {
    // The upper half of 1 is 0, but the compiler must not know.
    INLINE Type of(u32 number) { return u64(number >> 31) << 32 | number; }
    INLINE u32 count(Type chain) { return u32(chain) + u32(chain >> 32); }
};

#ifdef __AMDGCN__
template <typename Number> struct PackedMultiplyAdd {
    typedef Number Type __attribute__((ext_vector_type(2)));
    INLINE Type of(u32 number) { return Type{Number(number), Number(number)}; }
    INLINE Type step(Type chain, Type factor, Type addend) { return chain * factor + addend; }
    INLINE u32 count(Type chain) { return (u32(chain.x) + u32(chain.y)) / 2; }
};

struct Add : MultiplyAdd<u32> {
    INLINE Type step(Type chain, Type, Type addend) {
        chain += addend;
        OPAQUE(chain);  // or the additions become one multiplication
        return chain;
    }
};

struct DotProduct : MultiplyAdd<u32> {
    INLINE Type step(Type chain, Type left, Type right) {
#if defined(__GFX9__) || defined(__GFX10__)
        return __builtin_amdgcn_sdot4(left, right, chain, false);
#else
        return __builtin_amdgcn_sudot4(true, left, true, right, chain, false);
#endif
    }
};
#endif

template <typename Operation> INLINE u32 run_chains(u32 iterations, u32 one) {
    // Two values, or the compiler turns x * 1 + 1 into (x + 1) * 1.
    typename Operation::Type factor = Operation::of(one), addend = Operation::of(one < iterations ? one : iterations);
    OPAQUE(factor);
    OPAQUE(addend);
    typename Operation::Type chains[CHAINS];
#pragma unroll
    for (u32 chain = 0; chain < CHAINS; ++chain) chains[chain] = Operation::of(chain + item() % 2);
#pragma unroll 1
    for (u32 iteration = 0; iteration < iterations; ++iteration) {
#pragma unroll
        for (u32 step = 0; step < STEPS; ++step) {
            chains[step % CHAINS] = Operation::step(chains[step % CHAINS], factor, addend);
        }
    }
    u32 tally = 0;
#pragma unroll
    for (u32 chain = 0; chain < CHAINS; ++chain) tally += Operation::count(chains[chain]) - (chain + item() % 2);
    return tally;
}

BENCHMARK(fma_f32, run_chains<UnpackedMultiplyAdd>(iterations, one))
BENCHMARK(fma_f64, run_chains<MultiplyAdd<double>>(iterations, one))
BENCHMARK(mad_i32, run_chains<MultiplyAdd<u32>>(iterations, one))
BENCHMARK(mad_i64, run_chains<MultiplyAdd64>(iterations, one))

#ifdef __AMDGCN__
BENCHMARK(fma_f16_packed, run_chains<PackedMultiplyAdd<_Float16>>(iterations, one))
BENCHMARK(fma_f32_packed, run_chains<PackedMultiplyAdd<float>>(iterations, one))
BENCHMARK(add_i32, run_chains<Add>(iterations, one))
BENCHMARK(dot_i8, run_chains<DotProduct>(iterations, one))
#endif
