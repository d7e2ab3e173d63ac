# The verdict and the advice that need the count of WMMA instructions.
let:
  matrix_load: load.mfma
  # Both loads are estimates from above.
  highest_matrix_load: 250
  highest_l1_load: 450

data_checks:
  cache-counts-disagree/gl0:
    when: vl1d.requests == 0 and vmem.instructions > 0
    title: The GL0 counted no request, though the kernel used memory
    detail: Its counter did not run, so do not believe the zeros in panel 9, or the GL0's bandwidth and load.
    advice: Profile again with -b vl1d.requests, which gives that counter a pass of its own.
    evidence: [vl1d.requests, vmem.instructions]
    blocks: [9]

verdicts:
  bound-by-bandwidth/hbm: {blocks: [3, 13.4]}
  bound-by-compute/matrix:
    when: load.mfma >= bounding_load
    weight: load.mfma
    title: "Bound by compute: matrix cores {load.mfma}% busy, if their inputs have 16 bits"
    detail: >-
      With inputs of 8 or 4 bits they are half as busy. Once they are full, only a narrower type or a higher clock makes
      it faster.
    evidence: [load.mfma, mfma.estimated_rate, kernel.clock]
    rests_on: [counters, durations]
    blocks: [2, 7.8]
  bound-by-latency:
    # A recording of the SDK's own counters shows neither WMMA nor doubles, and those may be what fills the time.
    when: max(load.hbm / attainable_hbm, load.l1, load.mfma, load.f64, load.busiest) < bounding_load

advice:
  matrix-cores-idle:
    # A product loops over its operands. No counter shows whether the arithmetic is on floats.
    when: >-
      mfma.instructions == 0 and load.valu >= bounding_load and load.f64 < 20
      and vmem.instructions + lds.instructions >= 32 * launch.expected_waves
    gain: working_share - either(write_load, 0)
    title: The vector ALUs are {load.valu}% busy while the matrix cores are idle
    detail: This matters if the work is a matrix product or a convolution whose inputs can have 16 bits or fewer.
    model: A tiled product also removes most loads and their traffic. The launch and the writing of the results remain.
    advice: "Call hipBLASLt, or use rocWMMA or the WMMA builtins. Triton: tl.dot."
    evidence: [load.valu, load.mfma, valu.flop_rate]
    rests_on: [counters, durations]
    blocks: [7]
    sources: ["AMD, HIP performance guidelines: Arithmetic instructions"]

causes:
  mfma.instructions: {slower_on: both}
