# RDNA 2 has the older names for its loads, and reaches its FP32 peak with plain multiply-adds.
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
        The counters take every vector instruction for one operation in each lane, be it an integer addition or a
        multiply-add, so they show at most half of the peak.
    caveat: >-
      Operations are estimated. Every vector instruction counts as one FP32 operation in each lane, even one on doubles,
      so a kernel that uses those stands far too low.
  MALLBw: {title: MALL, before: HBMBw}

benchmarks:
  HBMBw:
    source: memory.hip
    kernel: read_memory
    instruction: global_load_dwordx4 .* slc
    steps: 8
    work: 16
    streamed_bytes: 0x200000000  # 8 GiB
  MALLBw:
    source: memory.hip
    kernel: read_cache
    instruction: global_load_dwordx4
    steps: 8
    work: 16
    resident_bytes: 0x4000000  # half of the Infinity Cache
  L2Bw: {source: memory.hip, kernel: read_cache, instruction: global_load_dwordx4, steps: 8, work: 16, share_of_l2: 0.5}
  L1Bw:
    source: memory.hip
    kernel: read_cache
    instruction: global_load_dwordx4
    steps: 8
    work: 16
    resident_bytes: 0x10000  # four times a GL0, and half of a GL1
  L0Bw:
    {source: memory.hip, kernel: read_cache, instruction: global_load_dwordx4, steps: 8, work: 16, resident_bytes: 8192}
  LDSBw: {source: memory.hip, kernel: read_lds, instruction: ds_read_b128, steps: 8, work: 16}
  FP32Flops: {source: vector.hip, kernel: fma_f32, instruction: 'v_fmac?_f32', steps: 256, work: 2}
  I8Ops: {source: vector.hip, kernel: dot_i8, instruction: v_dot4c_i32_i8, steps: 256, work: 8}
