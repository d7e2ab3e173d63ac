# Table 7.3: the resources of a CDNA compute unit, among them scalar registers.
let:
  # On the MI100, VGPRs and AGPRs have a file each.
  vgprs_used: max(dispatch.arch_vgprs, dispatch.accum_vgprs)
  # A code object's metadata has only the greater of the two.
  compiled_arch_vgprs: >-
    if(compiled.knows_arch_vgprs > 0.999999, compiled.arch_vgprs,
    if(compiled.vgprs > compiled.agprs, compiled.vgprs, code.hidden_vgprs))
  sgpr_file: 800
  waves_by_sgprs: occupancy.sgpr_limit
  host_barriers: 16
  groups_by_sgprs: floor($simd_per_cu * occupancy.sgpr_limit / group_waves)

metrics:
  code.hidden_vgprs:
    title: VGPRs Hidden by AGPRs
    unavailable: The code object says only that there are no more VGPRs than AGPRs.
    unit: registers
    about: What stands for the VGPRs of an MI100 kernel whose code object has only the count of its AGPRs.
  occupancy.sgpr_limit:
    title: Limit by SGPRs
    value: min(wave_slots, floor(sgpr_file / max(launch.sgprs, 1)))
    unit: waves_per_simd
    about: >-
      Wavefronts whose scalar registers fit on a SIMD. Profiles round the count up to 16, so this can be one too low.
  occupancy.next_sgprs:
    title: SGPRs for the Next Step
    value: floor(sgpr_file / next_simd_waves)
    unit: registers
    about: The most scalar registers with which one more workgroup fits on a compute unit.

advice:
  occupancy-sgpr:
    when: >-
      groups_by_sgprs < min(groups_by_vgprs, occupancy.lds_limit, occupancy.slot_limit) and wants_waves
      and load.busiest < bounding_load
    gain: next_step_gain
    likely: nothing_busy * next_step_share
    title: >-
      {launch.sgprs} SGPRs limit occupancy to {occupancy.waves_per_simd} of {occupancy.wave_slots} wavefronts a SIMD;
      {occupancy.next_sgprs} reach the next step
    detail: Scalar registers hold arguments, pointers and loop counters. Profiles round their count up to 16.
    model: Speed grows with the resident wavefronts, as far as the grid has them, until a unit is full.
    advice: >-
      Pass fewer arguments, or a pointer to a struct of them, and make sizes and strides compile-time constants.
      HIP: use template parameters. Triton: tl.constexpr.
    evidence: [launch.sgprs, occupancy.waves_per_simd, occupancy.next_sgprs, load.busiest]
    rests_on: [resources, counters]
    blocks: [6.2, 7]
    sources: ["AMD, ROCm Compute Profiler tutorial: occupancy limiters example"]

tables:
  7.3:
    title: Occupancy Limits
    columns: [avg, min, max]
    rows:
      - occupancy.waves_per_simd
      - occupancy.workgroups
      - occupancy.vgpr_limit
      - occupancy.sgpr_limit
      - occupancy.lds_limit
      - occupancy.slot_limit
      - occupancy.next_vgprs
      - occupancy.next_sgprs
      - occupancy.next_lds_bytes
      - occupancy.rounds
