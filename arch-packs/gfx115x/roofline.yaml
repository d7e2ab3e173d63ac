# The counters know doubles from the rest, and nothing more about an instruction's type.
let:
  other_instructions: non_negative(valu.instructions - valu.f64_instructions)

metrics:
  valu.flop_rate: {title: VALU FLOPs}
  valu.f64_ops: {title: VALU F64 OPs}
  valu.f64_rate: {title: VALU FLOPs (F64)}
  valu.other_ops: {title: VALU OPs Other Than F64}
  valu.other_rate: {title: VALU Rate Other Than F64}

roofline:
  FP32Flops:
    title: FP32 vector
    data_type: FP32
    pipe: vector
    row: VALU FLOPs
    amount: valu.other_ops
    rate: valu.other_rate
    counted:
      ceiling: I32CountedOps
      peak: roofline.counted_flop_peak
      why: >-
        The counters take every vector instruction for one operation in each lane, be it an integer addition or a dual
        multiply-add, so they show at most a quarter of the peak.
    caveat: >-
      No counter tells vector instructions apart, but for those on doubles. All the others count as one FP32 operation
      in each lane, even a WMMA, so a kernel that uses the matrix cores stands far too low.
  L1Bw: {title: L1, row: GL1 Cache BW, amount: roofline.gl1_bytes, rate: roofline.gl1_bandwidth, before: L0Bw}
  HBMBw: {title: DRAM, row: DRAM BW, amount: roofline.hbm_bytes, rate: roofline.hbm_bandwidth}

benchmarks:
  L1Bw:
    source: memory.hip
    kernel: read_cache
    instruction: global_load_b128
    steps: 8
    work: 16
    resident_bytes: 0x20000  # four times a GL0, and no more than a GL1
