# The roofs and benchmarks that differ from RDNA 3.5's.
roofline:
  FP32Flops:
    title: FP32 vector
    data_type: FP32
    pipe: vector
    row: VALU FLOPs (Estimated)
    amount: valu.other_ops
    rate: valu.other_rate
    counted:
      ceiling: I32CountedOps
      peak: roofline.counted_flop_peak
      why: >-
        The counters take every vector instruction for one operation in each lane, be it an integer addition or a dual
        multiply-add, so they show at most a quarter of the peak.
    caveat: >-
      Operations are estimated. Each vector instruction counts as one FP32 operation in each lane, but for those on
      doubles and WMMA where the recording counts them.
  FP64Flops:
    title: FP64 vector
    data_type: FP64
    pipe: vector
    row: VALU FLOPs (F64, Estimated)
    amount: valu.f64_ops
    rate: valu.f64_rate
    counted: {scale: 0.5, peak: roofline.counted_f64_peak, why: The counters take a multiply-add for one operation.}
  L0Bw: {title: L0, row: GL0 Cache BW (Estimated), amount: roofline.l0_bytes, rate: vl1d.bandwidth}
  MALLBw: {title: MALL, before: HBMBw}
  WMMAF16Flops:
    title: FP16 matrix
    data_type: FP16
    pipe: matrix
    row: WMMA FLOPs (Estimated)
    amount: mfma.estimated_ops
    rate: mfma.estimated_rate
    caveat: >-
      Every WMMA counts as one on FP16. A kernel with inputs of 8 bits can rise above that roof, up to those of FP8 and
      INT8.
  WMMAF8Flops: {title: FP8 matrix, data_type: FP8, pipe: matrix, before: WMMAI8Ops}

benchmarks:
  MALLBw:
    source: memory.hip
    kernel: read_cache
    instruction: global_load_b128
    steps: 8
    work: 16
    resident_bytes: 0x1000000  # twice the larger GL2, and half of the smaller Infinity Cache
  I32Ops: {source: vector.hip, kernel: mad_i32, instruction: v_mad_co_u64_u32, steps: 256, work: 2}
  I64Ops: {source: vector.hip, kernel: mad_i64, instruction: v_mad_co_u64_u32, steps: 256, work: 2}
  WMMAF8Flops: {source: matrix.hip, kernel: wmma_f8, instruction: v_wmma_f32_16x16x16_fp8_fp8, steps: 16, work: 256}
