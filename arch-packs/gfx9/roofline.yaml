# The roofs, in the order of table 4.1, and their metrics. The pack of CDNA 2 gives the operations' formulas.
roofline:
  FP16Flops:
    {title: FP16 vector, data_type: FP16, pipe: vector, row: VALU FLOPs (F16), amount: valu.f16_ops, rate: valu.f16_rate}
  FP32Flops:
    {title: FP32 vector, data_type: FP32, pipe: vector, row: VALU FLOPs (F32), amount: valu.f32_ops, rate: valu.f32_rate}
  FP64Flops:
    {title: FP64 vector, data_type: FP64, pipe: vector, row: VALU FLOPs (F64), amount: valu.f64_ops, rate: valu.f64_rate}
  MFMAF32Flops:
    {title: FP32 matrix, data_type: FP32, pipe: matrix, row: MFMA FLOPs (F32), amount: mfma.f32_ops, rate: mfma.f32_rate}
  MFMAF16Flops:
    {title: FP16 matrix, data_type: FP16, pipe: matrix, row: MFMA FLOPs (F16), amount: mfma.f16_ops, rate: mfma.f16_rate}
  MFMABF16Flops:
    title: BF16 matrix
    data_type: BF16
    pipe: matrix
    row: MFMA FLOPs (BF16)
    amount: mfma.bf16_ops
    rate: mfma.bf16_rate
  MFMAI8Ops:
    title: INT8 matrix
    data_type: INT8
    pipe: matrix
    integer: true
    row: MFMA IOPs (Int8)
    amount: mfma.i8_ops
    rate: mfma.i8_rate
  HBMBw: {title: HBM, row: HBM Bandwidth, amount: roofline.hbm_bytes, rate: roofline.hbm_bandwidth}
  L2Bw: {title: L2, row: L2 Cache Bandwidth, amount: roofline.l2_bytes, rate: roofline.l2_bandwidth}
  L1Bw: {title: L1, row: L1 Cache Bandwidth, amount: roofline.l1_bytes, rate: vl1d.bandwidth}
  LDSBw: {title: LDS, row: LDS Bandwidth, amount: roofline.lds_bytes, rate: lds.bandwidth}
  I32Ops:
    title: INT32 vector
    data_type: INT32
    pipe: vector
    integer: true
    row: VALU IOPs
    amount: valu.integer_ops
    rate: valu.iop_rate
  I8Ops: {title: INT8 vector, data_type: INT8, pipe: vector, integer: true}
  I64Ops: {title: INT64 vector, data_type: INT64, pipe: vector, integer: true}

metrics:
  roofline.l2_bytes:
    title: L2 Traffic
    value: vl1d_line_bytes * (vl1d.l2_reads + vl1d.l2_writes + vl1d.l2_atomics)
    unit: bytes
    normalized: true
    about: Bytes that the vector L1 caches asked of the L2, counting a whole line for each request.
  roofline.l2_bandwidth:
    title: L2 Bandwidth
    value: roofline.l2_bytes / duration
    unit: gb_per_s
    peak: l2_peak_bandwidth
    better: higher
    about: Bytes per second that the vector L1 caches asked of the L2, counting a whole line for each request.
  roofline.l1_bytes:
    title: L1 Traffic
    value: vl1d_line_bytes * vl1d.accesses
    unit: bytes
    normalized: true
    about: Bytes looked up in the vector L1 caches, counting a whole line for each access.

  valu.f16_rate:
    title: VALU FLOPs (F16)
    unavailable: &no_counters This GPU does not count operations by type.
    unit: gflop_per_s
    peak: peak_cu_ghz * 256
    better: higher
    about: Half-precision operations of the vector ALU per second. A packed instruction counts as a plain one.
  valu.f32_rate:
    title: VALU FLOPs (F32)
    unavailable: *no_counters
    unit: gflop_per_s
    peak: peak_cu_ghz * valu_f32_per_cycle
    better: higher
    about: Single-precision operations of the vector ALU per second. A packed instruction counts as a plain one.
  valu.f64_rate:
    title: VALU FLOPs (F64)
    unavailable: *no_counters
    unit: gflop_per_s
    peak: peak_cu_ghz * valu_f64_per_cycle
    better: higher
    about: Double-precision operations of the vector ALU per second.

  valu.f16_ops:
    title: VALU F16 OPs
    unavailable: *no_counters
    unit: flops
    normalized: true
    about: Half-precision operations of the vector ALU.
  valu.f32_ops:
    title: VALU F32 OPs
    unavailable: *no_counters
    unit: flops
    normalized: true
    about: Single-precision operations of the vector ALU.
  valu.f64_ops:
    title: VALU F64 OPs
    unavailable: *no_counters
    unit: flops
    normalized: true
    about: Double-precision operations of the vector ALU.
  valu.integer_ops:
    title: VALU Integer OPs
    unavailable: *no_counters
    unit: iops
    normalized: true
    about: 32-bit and 64-bit integer operations of the vector ALU, address arithmetic included.
  mfma.f32_ops:
    title: MFMA F32 OPs
    unavailable: *no_counters
    unit: flops
    normalized: true
    about: Operations of the matrix cores on single-precision inputs.
  mfma.f16_ops:
    title: MFMA F16 OPs
    unavailable: *no_counters
    unit: flops
    normalized: true
    about: Operations of the matrix cores on half-precision inputs.
  mfma.bf16_ops:
    title: MFMA BF16 OPs
    unavailable: *no_counters
    unit: flops
    normalized: true
    about: Operations of the matrix cores on bfloat16 inputs.
  mfma.i8_ops:
    title: MFMA INT8 OPs
    unavailable: *no_counters
    unit: iops
    normalized: true
    about: Operations of the matrix cores on 8-bit integers.
