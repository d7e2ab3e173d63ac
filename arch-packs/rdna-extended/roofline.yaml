# The roofs that need the counters of doubles and of the GL0, and the benchmarks of the dual and matrix instructions.
metrics:
  valu.f64_ops:
    title: VALU F64 OPs (Estimated)
    value: $wave_size * valu.f64_instructions
    unit: flops
    normalized: true
    about: "An estimate: double-precision instructions, times 32 lanes. A multiply-add counts once."
  valu.f64_rate:
    title: VALU FLOPs (F64, Estimated)
    value: valu.f64_ops / duration
    unit: gflop_per_s
    better: higher
    peak: peak_cu_ghz * 4
    about: >-
      An estimate: double-precision instructions per second, times 32 lanes. A multiply-add counts once, so this can
      show half of the peak.
  roofline.counted_f64_peak:
    title: Counted VALU F64 Peak
    value: peak_cu_ghz * 2
    unit: gflop_per_s
    about: The rate that the counters show when every double-precision lane is always busy.
  roofline.l0_bytes:
    title: GL0 Traffic
    value: 64 * vl1d.requests
    unit: bytes
    normalized: true
    about: Bytes asked of the GL0, counting 64 for each request.

roofline:
  FP64Flops:
    title: FP64 vector
    data_type: FP64
    pipe: vector
    row: VALU FLOPs (F64)
    amount: valu.f64_ops
    rate: valu.f64_rate
    counted: {scale: 0.5, peak: roofline.counted_f64_peak, why: The counters take a multiply-add for one operation.}
  L0Bw: {title: L0, row: GL0 Cache BW (TCP Cache), amount: roofline.l0_bytes, rate: vl1d.bandwidth}
  WMMAF16Flops: {title: FP16 matrix, data_type: FP16, pipe: matrix}
  WMMABF16Flops: {title: BF16 matrix, data_type: BF16, pipe: matrix}
  WMMAI8Ops: {title: INT8 matrix, data_type: INT8, pipe: matrix, integer: true}

# A matrix instruction's 2 x M x N x K operations are shared by 32 work-items.
benchmarks:
  FP32Flops: {source: dual.hip, kernel: fma_f32_dual, instruction: v_dual_fmac_f32, steps: 256, work: 4}
  WMMAF16Flops: {source: matrix.hip, kernel: wmma_f16, instruction: v_wmma_f32_16x16x16_f16, steps: 16, work: 256}
  WMMABF16Flops: {source: matrix.hip, kernel: wmma_bf16, instruction: v_wmma_f32_16x16x16_bf16, steps: 16, work: 256}
  WMMAI8Ops: {source: matrix.hip, kernel: wmma_i8, instruction: v_wmma_i32_16x16x16_iu8, steps: 16, work: 256}
