# Tables 11.1 and 11.3: operations by type, and the matrix cores.
let:
  # A profile for the roofline counts operations, and no busy cycles.
  zero_if_alus_counted: either(0 * load.valu, 0 * ops.flops)
  mfma_f16_per_cycle: 1024
  mfma_bf16_per_cycle: 1024
  mfma_i8_per_cycle: 1024
  mfma_f64_per_cycle: 256
  # A vector instruction counts for all 64 lanes, and a multiply-add is two operations.
  valu_f16_ops: >-
    64 * (SQ_INSTS_VALU_ADD_F16 + SQ_INSTS_VALU_MUL_F16 + SQ_INSTS_VALU_TRANS_F16 + 2 * SQ_INSTS_VALU_FMA_F16)
  valu_f32_ops: >-
    64 * (SQ_INSTS_VALU_ADD_F32 + SQ_INSTS_VALU_MUL_F32 + SQ_INSTS_VALU_TRANS_F32 + 2 * SQ_INSTS_VALU_FMA_F32)
  valu_f64_ops: >-
    64 * (SQ_INSTS_VALU_ADD_F64 + SQ_INSTS_VALU_MUL_F64 + SQ_INSTS_VALU_TRANS_F64 + 2 * SQ_INSTS_VALU_FMA_F64)
  valu_flops: valu_f16_ops + valu_f32_ops + valu_f64_ops
  valu_iops: 64 * (SQ_INSTS_VALU_INT32 + SQ_INSTS_VALU_INT64)
  # The MOPS counters count in units of 512 operations.
  mfma_f16_ops: either(512 * SQ_INSTS_VALU_MFMA_MOPS_F16, MfmaFlopsF16)
  mfma_bf16_ops: either(512 * SQ_INSTS_VALU_MFMA_MOPS_BF16, MfmaFlopsBF16)
  mfma_f32_ops: either(512 * SQ_INSTS_VALU_MFMA_MOPS_F32, MfmaFlopsF32)
  mfma_f64_ops: either(512 * SQ_INSTS_VALU_MFMA_MOPS_F64, MfmaFlopsF64)
  mfma_i8_ops: 512 * SQ_INSTS_VALU_MFMA_MOPS_I8
  mfma_wide_flops: mfma_f16_ops + mfma_bf16_ops + mfma_f32_ops + mfma_f64_ops
  mfma_flops: mfma_wide_flops

metrics:
  valu.flop_rate:
    value: valu_flops / duration
    excess: Packed instructions work on two numbers in each lane.
  valu.iop_rate: {value: valu_iops / duration}
  mfma.bf16_rate: {value: mfma_bf16_ops / duration}
  mfma.f16_rate: {value: mfma_f16_ops / duration}
  mfma.f32_rate: {value: mfma_f32_ops / duration}
  mfma.f64_rate: {value: mfma_f64_ops / duration, peak: peak_cu_ghz * mfma_f64_per_cycle}
  mfma.i8_rate: {value: mfma_i8_ops / duration}
  mfma.utilization:
    value: either(100 * SQ_VALU_MFMA_BUSY_CYCLES / (cu_cycles * $simd_per_cu), MfmaUtil)
  mfma.instruction_cycles:
    title: MFMA Instruction Cycles
    value: SQ_VALU_MFMA_BUSY_CYCLES / SQ_INSTS_MFMA
    unit: cycles_per_instruction
    about: Cycles for which the average matrix instruction kept its core busy. It depends on the shape and type.
  ops.flops:
    title: FLOPs (Total)
    value: valu_flops + mfma_flops
    unit: flops
    normalized: true
    about: Floating-point operations of the vector ALU and the matrix cores, in all precisions.
  ops.flop_rate:
    title: Rate of Work
    value: ops.flops / duration
    unit: gflop_per_s
    better: higher
    about: Floating-point operations of the vector ALU and the matrix cores, in all precisions, per second.
  ops.iops:
    title: IOPs (Total)
    value: valu_iops + mfma_i8_ops
    unit: iops
    normalized: true
    about: Integer operations of the vector ALU and the matrix cores.
  ops.f16:
    title: F16 OPs
    value: valu_f16_ops + mfma_f16_ops
    unit: flops
    normalized: true
    about: Half-precision operations of the vector ALU and the matrix cores.
  ops.bf16:
    title: BF16 OPs
    value: mfma_bf16_ops
    unit: flops
    normalized: true
    about: Operations of the matrix cores on bfloat16 inputs.
  ops.f32:
    title: F32 OPs
    value: valu_f32_ops + mfma_f32_ops
    unit: flops
    normalized: true
    about: Single-precision operations of the vector ALU and the matrix cores.
  ops.f64:
    title: F64 OPs
    value: valu_f64_ops + mfma_f64_ops
    unit: flops
    normalized: true
    about: Double-precision operations of the vector ALU and the matrix cores.
  ops.i8:
    title: INT8 OPs
    value: mfma_i8_ops
    unit: iops
    normalized: true
    about: Operations of the matrix cores on 8-bit integers.

tables:
  11.1:
    title: Compute Speed-of-Light
    columns: [avg, peak, percent_of_peak]
    rows:
      - valu.flop_rate
      - mfma.bf16_rate
      - mfma.f16_rate
      - mfma.f32_rate
      - mfma.f64_rate
      - {metric: mfma.i8_rate, title: MFMA IOPs (INT8)}
      - valu.iop_rate
  11.2:
    add:
      - {metric: mfma.utilization, before: vmem.latency}
      - {metric: mfma.instruction_cycles, before: vmem.latency}
  11.3:
    title: Arithmetic Operations
    columns: [avg, min, max]
    rows:
      - ops.flops
      - ops.iops
      - ops.f16
      - ops.bf16
      - ops.f32
      - ops.f64
      - ops.i8

sets:
  compute_thruput_flops:
    about: Operations per second of the matrix cores, by type.
    metrics: [mfma.bf16_rate, mfma.f16_rate, mfma.f32_rate, mfma.f64_rate, mfma.i8_rate]
