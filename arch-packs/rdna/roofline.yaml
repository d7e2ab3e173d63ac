# The roofs, in the order of table 4.1, and the benchmarks that every Radeon runs alike.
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
      Operations are estimated. Every vector instruction counts as one FP32 operation in each lane, even one on doubles
      or a WMMA, so a kernel that uses those stands far too low.
  FP64Flops: {title: FP64 vector, data_type: FP64, pipe: vector}
  L2Bw: {title: L2, row: GL2 Cache BW, amount: roofline.l2_bytes, rate: roofline.l2_bandwidth}
  L0Bw: {title: L0}
  LDSBw: {title: LDS, row: LDS BW, amount: roofline.lds_bytes, rate: lds.bandwidth}
  HBMBw:
    title: DRAM
    row: DRAM BW
    amount: roofline.hbm_bytes
    rate: roofline.hbm_bandwidth
    caveat: >-
      The DRAM figures are all the traffic between the GL2 and the fabric. The Infinity Cache serves part of it, which
      no counter tells, so a kernel can rise above the DRAM roof, up to the MALL's.
  FP16Flops: {title: FP16 vector, data_type: FP16, pipe: vector}
  I8Ops: {title: INT8 vector, data_type: INT8, pipe: vector, integer: true}
  I32Ops: {title: INT32 vector, data_type: INT32, pipe: vector, integer: true}
  I64Ops: {title: INT64 vector, data_type: INT64, pipe: vector, integer: true}

benchmarks:
  I32CountedOps: {source: vector.hip, kernel: add_i32, instruction: v_add_nc_u32, steps: 256, work: 1}
  I32Ops: {source: vector.hip, kernel: mad_i32, instruction: v_mad_u64_u32, steps: 256, work: 2}
  # A 64-bit multiply-add takes four instructions, of which this is one.
  I64Ops: {source: vector.hip, kernel: mad_i64, instruction: v_mad_u64_u32, steps: 256, work: 2}
