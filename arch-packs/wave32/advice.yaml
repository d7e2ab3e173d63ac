# The shared rules in the words of workgroup processors, and the advice that their slow doubles call for.
metrics:
  load.valu:
    value: 100 * valu_cycles / simd_run_cycles
    about: Share of the kernel's cycles that the vector ALUs need, at one for an instruction and 32 for one on doubles.
  load.salu:
    value: 100 * salu.instructions / simd_run_cycles
    about: Share of the kernel's cycles in which the scalar units, one for each SIMD, had an instruction.
  load.l1:
    title: GL0 Load
    value: 100 * roofline.l0_bytes / (gl0_bytes_per_cycle * run_cu_cycles)
    about: Traffic of the GL0 caches, as a share of the most that they can move in the kernel's cycles.
  load.f64:
    title: Double-Precision Load
    value: 100 * f64_cycles / simd_run_cycles
    unit: percent
    about: Share of the kernel's cycles that its double-precision instructions need.

data_checks:
  cache-counts-disagree/l2: {blocks: [13]}
  excess-cycles: {blocks: [17]}
  counters-differ-between-passes/work:
    across_passes: {counters: [SQ_WAVES, SQ_INSTS_ALL, SQ_INSTS_VALU, SQ_INSTS_SMEM, SQ_INSTS_LDS], ratio: 1.5}

verdicts:
  bound-by-bandwidth/l2: {title: "Bound by bandwidth: GL2 {load.l2}% busy", blocks: [3, 13]}
  bound-by-bandwidth/l1:
    title: "Bound by bandwidth: GL0 {load.l1}% busy"
    evidence: [load.l1, vl1d.bandwidth]
    blocks: [9]
  bound-by-bandwidth/lds: {blocks: [3.4]}
  bound-by-compute/vector: {evidence: [load.valu, load.f64], blocks: [7]}
  bound-by-compute/scalar: {blocks: [7]}
  bound-by-latency/few-workgroups:
    title: "Bound by latency: its grid reaches {launch.grid_workgroups} of {gpu.workgroup_processors} WGPs"
    evidence: [launch.grid_workgroups, gpu.workgroup_processors]

advice:
  slow-fp64:
    when: load.f64 >= 20
    gain: min(grid_crowding * load.f64 * 31 / 32, working_share - memory_load)
    likely: grid_crowding * load.f64 * 31 / 32 * memory_idle * lds_idle
    title: Double-precision instructions take {load.f64}% of its time
    detail: This GPU runs them at a thirty-second of the rate of the others.
    model: Each takes one cycle in place of 32, until a cache or memory is full.
    advice: >-
      Use floats where their precision will do. HIP: write 0.5f, and call sqrtf, expf and the like; -Wdouble-promotion
      finds the places. Triton: cast FP64 values with .to(tl.float32).
    evidence: [load.f64, valu.f64_instructions, valu.instructions]
    rests_on: [counters, durations]
    blocks: [7]
    sources: ["AMD, HIP performance guidelines: Arithmetic instructions"]
  scratch-spill: {blocks: [7.2]}
  small-grid:
    title: "The grid fills only {launch.grid_workgroups} of {gpu.workgroup_processors} workgroup processors"
    detail: A workgroup runs on one WGP, so the others are idle unless another stream uses them.
    evidence: [launch.grid_workgroups, gpu.workgroup_processors, launch.workgroup_size]
  partial-last-wave:
    detail: >-
      The GPU holds {occupancy.workgroups} of these workgroups on each of its {gpu.workgroup_processors} WGPs at once.
    advice: >-
      Choose the tile so that the workgroups are a multiple of {occupancy.workgroups} × {gpu.workgroup_processors}, or
      many times more. Or launch just that many and let each loop over the work (a persistent or stream-K kernel).
  occupancy-vgpr:
    detail: &next_step >-
      One more workgroup fits on a WGP with at most {occupancy.next_vgprs} vector registers and
      {occupancy.next_lds_bytes} bytes of LDS. More wavefronts hide more waiting.
    blocks: [7]
  occupancy-lds: {detail: *next_step, blocks: [7]}
  occupancy-workgroup-size:
    title: >-
      Workgroups of {launch.workgroup_size} can fill only {occupancy.filled_lanes}% of a WGP; 256 can fill all of it
    detail: A WGP takes whole workgroups, and a wavefront takes a whole slot however few of its lanes are used.
    blocks: [7]
  lds-bank-conflict: {detail: Lanes that use different words of one bank take turns., blocks: [3.4]}
  uncoalesced-access: {blocks: [9, 11]}
  low-l1-reuse:
    title: Data is read again and again from the GL2, and the GL0 hits only {vl1d.hit_rate}%
    blocks: [9, 11, 13]
  low-l2-reuse/unused-lines: {blocks: [13]}
  low-l2-reuse: {blocks: [13]}
  instruction-cache-miss: {blocks: [3.1]}
