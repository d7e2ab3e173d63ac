# Arithmetic rates and their peaks. The counters behind them came with CDNA 2, whose pack gives the formulas.
let:
  # Operations that one CU can finish in a cycle. A multiply-add is two.
  mfma_f32_per_cycle: 256

metrics:
  valu.flop_rate:
    title: VALU FLOPs
    unavailable: &no_counters This GPU does not count operations by type.
    unit: gflop_per_s
    peak: peak_cu_ghz * 64 * 2
    better: higher
    about: >-
      Floating-point operations of the vector ALU per second, in all precisions. Every lane counts, switched on or
      not. The peak is one multiply-add per lane and cycle; packed instructions can do more.
  valu.iop_rate:
    title: VALU IOPs
    unavailable: *no_counters
    unit: giop_per_s
    peak: peak_cu_ghz * 64
    better: higher
    about: >-
      32-bit and 64-bit integer operations of the vector ALU per second, address arithmetic included. An instruction
      counts once for every lane, switched on or not.
  mfma.bf16_rate:
    title: MFMA FLOPs (BF16)
    unavailable: *no_counters
    unit: gflop_per_s
    peak: peak_cu_ghz * mfma_bf16_per_cycle
    better: higher
    about: Operations of the matrix cores on bfloat16 inputs, per second.
  mfma.f16_rate:
    title: MFMA FLOPs (F16)
    unavailable: *no_counters
    unit: gflop_per_s
    peak: peak_cu_ghz * mfma_f16_per_cycle
    better: higher
    about: Operations of the matrix cores on half-precision inputs, per second.
  mfma.f32_rate:
    title: MFMA FLOPs (F32)
    unavailable: *no_counters
    unit: gflop_per_s
    peak: peak_cu_ghz * mfma_f32_per_cycle
    better: higher
    about: Operations of the matrix cores on single-precision inputs, per second.
  mfma.f64_rate:
    title: MFMA FLOPs (F64)
    unavailable: This GPU has no double-precision matrix instruction.
    unit: gflop_per_s
    better: higher
    about: Operations of the matrix cores on double-precision inputs, per second.
  mfma.i8_rate:
    title: MFMA IOPs (Int8)
    unavailable: *no_counters
    unit: giop_per_s
    peak: peak_cu_ghz * mfma_i8_per_cycle
    better: higher
    about: Operations of the matrix cores on 8-bit integers, per second.
  mfma.utilization:
    title: MFMA Utilization
    unavailable: This GPU does not count the busy cycles of its matrix cores.
    unit: percent
    peak: 100
    better: higher
    about: Share of the time that a matrix core was computing, averaged over all of them.
