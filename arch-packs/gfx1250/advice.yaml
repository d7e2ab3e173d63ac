# The verdict and the advice that need this GPU's counters of operations by type and of traffic by destination.
let:
  matrix_load: load.mfma

metrics:
  wave.waiting_share: {unavailable: This pack knows no counter of the wavefronts' waits.}

verdicts:
  bound-by-bandwidth/hbm: {evidence: [load.hbm, hbm.read_bandwidth, hbm.write_bandwidth, l2.hit_rate], blocks: [3, 14]}
  bound-by-compute/matrix:
    when: load.mfma >= bounding_load
    weight: load.mfma
    title: "Bound by compute: matrix cores {load.mfma}% busy"
    detail: Beyond that, only a narrower type or a higher clock makes it faster.
    evidence: [load.mfma, kernel.clock]
    rests_on: [counters, durations]
    blocks: [2, 7]
  bound-by-latency:
    evidence: [load.busiest, load.hbm, wave.occupancy_share, occupancy.waves_per_simd]
    blocks: [7]

advice:
  matrix-cores-idle:
    # A product loops over its operands, which a long formula of a few inputs does not.
    when: >-
      mfma.instructions == 0 and load.valu >= bounding_load
      and valu.f16_ops + valu.f32_ops >= 0.2 * $wave_size * valu.instructions
      and vmem.instructions + lds.instructions >= 32 * launch.expected_waves
    gain: working_share - either(write_load, 0)
    title: The vector ALUs are {load.valu}% busy with arithmetic while the matrix cores are idle
    detail: This matters if the arithmetic is a matrix product or a convolution whose inputs can have 16 bits or fewer.
    model: A tiled product also removes most loads and their traffic. The launch and the writing of the results remain.
    advice: "Call hipBLASLt, or use rocWMMA or the WMMA builtins. Triton: tl.dot."
    evidence: [load.valu, load.mfma, valu.flop_rate]
    rests_on: [counters, durations]
    blocks: [7]
    sources: ["AMD, HIP performance guidelines: Arithmetic instructions"]
  remote-memory:
    # The runtime's own few requests go to the host.
    when: fabric.remote_share >= 15 and remote_read_bytes + remote_write_bytes >= 1e6
    gain: max(0, working_share - max(grid_crowding * compute_load, either(load.hbm, 0)))
    title: "{fabric.remote_share}% of its memory traffic goes to the host or another GPU"
    detail: Those links carry a small part of what HBM does, and take longer.
    model: With local data, the kernel runs until the ALUs or HBM are full.
    advice: Allocate the data with hipMalloc on the GPU that uses it, or prefetch managed memory there.
    evidence: [fabric.remote_share, xgmi.read_bandwidth, hdm.read_bandwidth, io.read_bandwidth]
    rests_on: [counters]
    blocks: [14]
    sources: ["AMD, HIP performance guidelines: Data transfer optimization"]

causes:
  mfma.instructions: {slower_on: both}
  valu.f64_instructions: {slower_on: increase}
  utcl0.hit_rate: {slower_on: decrease}
