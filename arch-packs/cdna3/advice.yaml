# What the checks of the data must allow for from CDNA 3 on.
let:
  # The Infinity Cache stands between the fabric and HBM, and is several times faster.
  highest_hbm_load: 400
  # The matrix cores' cycles that no counted type accounts for, for each CU.
  unaccounted_matrix_cycles: >-
    SQ_VALU_MFMA_BUSY_CYCLES / $simd_per_cu - mfma_f16_ops / mfma_f16_per_cycle - mfma_bf16_ops / mfma_bf16_per_cycle
    - mfma_f32_ops / mfma_f32_per_cycle - mfma_f64_ops / mfma_f64_per_cycle - mfma_i8_ops / mfma_i8_per_cycle
  estimated_f8_ops: if(mfma_only_older_types, 0, max(0, unaccounted_matrix_cycles) * mfma_f8_per_cycle)

metrics:
  mfma.estimated_f8_rate:
    title: MFMA FLOPs (F8, Estimated)
    value: estimated_f8_ops / duration
    unit: gflop_per_s
    better: higher
    peak: peak_cu_ghz * mfma_f8_per_cycle
    about: >-
      An estimate for recordings without the F8 counters. It takes the matrix cores' busy cycles that the other types do
      not account for to be spent on dense 8-bit products.
  ops.flop_rate:
    value: >-
      either(0 * SQ_INSTS_VALU_MFMA_MOPS_F8 + ops.flops, valu_flops + mfma_wide_flops + estimated_f8_ops, ops.flops)
      / duration
    about: >-
      Floating-point operations of the vector ALU and the matrix cores, in all precisions, per second. Without the F8
      counters, those operations are estimated from the matrix cores' busy cycles.

data_checks:
  f8-not-counted:
    when: either(0 * SQ_INSTS_VALU_MFMA_MOPS_F8, mfma.estimated_f8_rate > 0)
    title: "Its FP8 operations were not counted; its busy cycles give {mfma.estimated_f8_rate} GFLOP/s"
    detail: >-
      It ran matrix instructions of a type that this recording has no counter for. The rate holds if they are dense
      8-bit products. The tables of operations and the roofline lack them.
    advice: Profile again with `rpc profile`, which counts them.
    evidence: [mfma.estimated_f8_rate, load.mfma]
    rests_on: [counters, durations]
    blocks: [10]
