# The register file from CDNA 2 on, and the verdict and advice that need its counters of operations by type.
let:
  # VGPRs and AGPRs share one file.
  vgpr_file: 512
  vgpr_granule: 8
  vgprs_used: dispatch.arch_vgprs + dispatch.accum_vgprs
  matrix_load: load.mfma
  f32_instructions: >-
    SQ_INSTS_VALU_ADD_F32 + SQ_INSTS_VALU_MUL_F32 + SQ_INSTS_VALU_FMA_F32 + SQ_INSTS_VALU_TRANS_F32
  f64_instructions: >-
    SQ_INSTS_VALU_ADD_F64 + SQ_INSTS_VALU_MUL_F64 + SQ_INSTS_VALU_FMA_F64 + SQ_INSTS_VALU_TRANS_F64
  stray_f64_share: min(1, (2 * f64_instructions + valu.conversion_instructions) / valu.instructions)
  float_share: either(min(1, (f32_instructions + f64_instructions) / max(valu.instructions, 1)), 1)
  arithmetic_load: max(load.valu * float_share, either(load.mfma, 0))
  # Single precision may be a conversion of narrower inputs, so it is taken at the rate of the 8-bit types.
  product_ns: ((valu_f16_ops + valu_f32_ops) / mfma_i8_per_cycle + valu_f64_ops / mfma_f64_per_cycle) / peak_cu_ghz

metrics:
  load.mfma:
    title: Matrix Core Load
    value: either(100 * SQ_VALU_MFMA_BUSY_CYCLES / (run_cu_cycles * $simd_per_cu), MfmaUtil)
    unit: percent
    about: Share of the kernel's cycles in which the matrix cores worked.
  valu.f64_share:
    title: FP64 Share
    value: 100 * f64_instructions / max(f32_instructions + f64_instructions, 1)
    unit: percent
    about: Share of the single- and double-precision vector instructions that are double-precision.

verdicts:
  bound-by-compute/matrix:
    when: load.mfma >= bounding_load
    weight: load.mfma
    title: "Bound by compute: matrix cores {load.mfma}% busy"
    detail: >-
      Beyond that, only a narrower type or a higher clock makes it faster. Under such load the GPU often lowers its
      clock, so the share of the peak rate is less.
    evidence: [load.mfma, kernel.clock]
    rests_on: [counters, durations]
    blocks: [10, 11]

advice:
  matrix-cores-idle:
    # A product loops over its operands, which a long formula of a few inputs does not.
    when: >-
      mfma.instructions == 0 and load.valu >= bounding_load and valu_flops >= 0.2 * $wave_size * valu.instructions
      and ta.instructions + lds.instructions >= 32 * launch.expected_waves
    gain: working_share - max(100 * product_ns / duration, either(write_load, 0))
    title: The vector ALUs are {load.valu}% busy with arithmetic while the matrix cores are idle
    detail: This matters if the arithmetic is, or can be written as, a matrix product or a convolution.
    model: >-
      A tiled product also removes most loads and their traffic. Only the launch, the same operations at the matrix
      cores' peak, and the writing of the results remain.
    advice: >-
      For a matrix product, call hipBLASLt or rocBLAS, which also tile it. Types of 16 bits or fewer gain most. HIP: in
      a kernel of your own, use rocWMMA or the MFMA builtins. Triton: tl.dot.
    evidence: [load.valu, load.mfma, valu.flop_rate]
    rests_on: [counters, durations]
    blocks: [10, 11]
    sources: ["AMD, ROCm Compute Profiler performance model: Matrix fused multiply-add (MFMA)"]
  fp64-in-fp32:
    when: valu.f64_share >= 2 and valu.f64_share <= 50 and valu.conversion_instructions > 0
    gain: min(100 * (1 - valu_idle) * stray_f64_share, working_share - memory_load)
    likely: 100 * (1 - valu_idle) * stray_f64_share * memory_idle * lds_idle * matrix_idle
    least_gain: 2
    title: "{valu.f64_share}% of the arithmetic of this FP32 kernel is FP64"
    detail: A literal such as 0.5 or a call such as sqrt() turns the expression around it into double precision.
    model: The conversions and the FP64 instructions, at two issue slots each, are saved.
    advice: >-
      Unless the precision is meant, use single-precision constants and functions. HIP: write 0.5f, and call sqrtf;
      -Wdouble-promotion finds the places. Triton: cast FP64 values with .to(tl.float32).
    evidence: [valu.f64_share, valu.conversion_instructions, load.valu]
    rests_on: [counters]
    blocks: [10.2]
    sources: ["AMD, HIP performance guidelines: Arithmetic instructions"]
