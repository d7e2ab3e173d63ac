# Operations, which can only be estimated: the counters count instructions, and hardly tell their types apart.
let:
  fp32_per_cycle: 256
  other_instructions: valu.instructions

metrics:
  valu.flop_rate:
    title: VALU FLOPs (Estimated)
    value: $wave_size * valu.instructions / duration
    unit: gflop_per_s
    better: higher
    peak: peak_cu_ghz * 128
    about: >-
      An estimate: vector instructions per second, times 32 lanes. Each counts once, be it an integer addition, a
      multiply-add or a WMMA. The peak is one multiply-add for each lane and cycle, of which this can show half.
  valu.other_ops:
    title: VALU OPs (Estimated)
    value: $wave_size * other_instructions
    unit: flops
    normalized: true
    about: "An estimate: the vector instructions that no other roof counts, times 32 lanes."
  valu.other_rate:
    title: VALU Rate (Estimated)
    value: valu.other_ops / duration
    unit: gflop_per_s
    better: higher
    peak: peak_cu_ghz * fp32_per_cycle
    about: >-
      An estimate: the vector instructions that no other roof counts, per second and times 32 lanes. The peak is that of
      FP32 multiply-adds, dual ones from RDNA 3 on.
  roofline.counted_flop_peak:
    title: Counted VALU Peak
    value: peak_cu_ghz * 64
    unit: gflop_per_s
    about: The rate that the counters show when every SIMD starts an instruction in every cycle.
