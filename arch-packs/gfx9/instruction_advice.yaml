# Advice on a kernel's control flow.
let:
  idle_lanes: 1 - valu.active_threads / $wave_size

advice:
  divergence:
    when: valu.active_threads <= 0.75 * dispatch.workgroup_size / group_waves and grid_crowding * load.valu >= 20
    gain: min(idle_lanes * working_share, working_share - either(load.hbm, 0))
    likely: 100 * idle_lanes * (1 - valu_idle) * memory_idle * lds_idle * matrix_idle
    title: Only {valu.active_threads} of 64 lanes are active in the average vector instruction
    detail: When lanes of a wavefront take different branches or loop different times, it runs every path.
    model: Full wavefronts do the same work in that many fewer instructions, until HBM is full.
    advice: >-
      Make conditions the same for 64 neighbouring work-items: sort or bin the work by path, or give each path a
      kernel. Replace short branches by selects. Triton: tl.where. OpenMP: if the parallel loop is shorter than a team,
      collapse it with the next.
    evidence: [valu.active_threads, load.valu]
    rests_on: [counters]
    blocks: [11.2]
    sources: ["AMD, HIP performance guidelines: Control flow optimization"]
