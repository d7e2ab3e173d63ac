# Advice on how a kernel is launched: its grid, its occupancy and its scratch memory.
let:
  # More wavefronts can help only if the grid has them and no unit is nearly full. A kernel that keeps the matrix cores
  # busy spends its registers and LDS on large tiles, on purpose.
  wants_waves: grid_groups > occupancy.workgroups * group_hosts and load.busiest < 80 and either(matrix_load, 0) < 40
  half_empty: 2 * occupancy.waves_per_simd <= wave_slots
  held_by_vgprs: groups_by_vgprs <= occupancy.workgroups and groups_by_vgprs < occupancy.slot_limit
  held_by_lds: occupancy.lds_limit <= occupancy.workgroups and occupancy.lds_limit < occupancy.slot_limit
  # Fewer registers would only make such a kernel spill more.
  spills: either(dispatch.scratch_bytes, 0) > 0
  # One more wavefront on each SIMD can be several more workgroups.
  next_step_groups: >-
    max(occupancy.workgroups + 1,
    min(floor(host_simds * next_simd_waves / group_waves), occupancy.lds_limit, occupancy.slot_limit))
  next_step_share: >-
    1 - occupancy.workgroups / min(next_step_groups, max(occupancy.workgroups, grid_groups / group_hosts))
  next_step_rounds: ceil(grid_groups / (next_step_groups * group_hosts))
  next_step_gain: min(working_share * max(next_step_share, 1 - next_step_rounds / ceil(occupancy.rounds)), idle_time)
  last_round_gap: 1 - occupancy.rounds / ceil(occupancy.rounds)
  filled_lanes: occupancy.slot_limit * dispatch.workgroup_size / (host_waves * $wave_size)

metrics:
  occupancy.filled_lanes:
    title: Lanes That Can Be Filled
    value: 100 * filled_lanes
    unit: percent
    about: Share of a compute unit's work-item slots that whole workgroups of this size can fill.
  occupancy.next_waves_per_simd:
    title: Occupancy at the Next Step
    value: next_simd_waves
    unit: waves_per_simd
    about: Wavefronts that a SIMD must hold for one more workgroup to fit on a compute unit.
  occupancy.wave_slots:
    title: Wavefront Slots
    value: wave_slots
    unit: waves_per_simd
    about: The most wavefronts that a SIMD holds.

advice:
  scratch-spill:
    # A few words are worth a finding only where counters can say what they cost.
    when: dispatch.scratch_bytes > either(0 * memory_time, 16)
    gain: memory_time * min(1, 10 * either(store_share, 1))
    least_gain: 0
    title: "Each work-item keeps {launch.scratch_bytes} bytes in scratch memory"
    detail: >-
      Spilled registers, arrays with a run-time index and the stack of calls live in scratch, which is global memory.
    model: >-
      Counters do not tell scratch from other traffic. So all stores are taken for spills, each read back up to nine
      times, and the time outside the ALUs and the LDS shrinks by their share.
    advice: >-
      HIP: give __launch_bounds__ the real workgroup size (the default of 1024 limits registers), index local arrays
      with constants, and inline calls (-O3); -Rpass-analysis=kernel-resource-usage shows spills. Triton: smaller BLOCK
      sizes, fewer num_stages, or a lower waves_per_eu. OpenMP: replace private arrays by scalars, let the compiler
      inline the routines that the loop calls, and set thread_limit.
    evidence: [launch.scratch_bytes, launch.vgprs, occupancy.vgprs, load.l1]
    sources:
      - &registers "AMD, HIP performance guidelines: Managing register pressure"
      - &limiters "AMD, ROCm Compute Profiler tutorial: occupancy limiters example"
  small-grid:
    # A short kernel has too little work to spread.
    when: grid_groups < group_hosts and duration >= short_kernel_ns
    gain: min(working_share * (1 - either(occupancy.rounds, 0)), idle_time)
    likely: min(working_share * (1 - grid_groups / group_hosts), idle_time)
    title: "The grid fills only {launch.grid_workgroups} of {gpu.compute_units} compute units"
    detail: A workgroup runs on one CU, so the others are idle unless another stream uses them.
    model: >-
      At most, the same work is spread over every wavefront slot, until a unit is full or the launch itself remains.
      More likely, speed grows with the CUs in use.
    advice: &more_workgroups >-
      Launch several workgroups for each CU: less work for each, a batch of problems in one launch, or a split
      reduction (split-K). If the kernel is meant to run beside others, leave it. Triton: smaller BLOCK sizes. OpenMP:
      collapse nested loops, and use teams distribute parallel.
    evidence: [launch.grid_workgroups, gpu.compute_units, launch.workgroup_size]
    rests_on: [grid]
    blocks: [7]
    sources:
      - &utilization "AMD, Instinct MI300X workload optimization: Overall GPU resource utilization"
  small-grid/shallow:
    when: >-
      grid_groups >= group_hosts and 4 * grid_groups * group_waves <= host_waves * group_hosts
      and occupancy.rounds <= 0.5 and duration >= short_kernel_ns and load.busiest < bounding_load
      and either(matrix_load, 0) < 40
    gain: min(working_share * (1 - occupancy.rounds), idle_time)
    likely: nothing_busy * (1 - occupancy.rounds)
    title: "The grid of {launch.grid_workgroups} workgroups leaves most wavefront slots empty"
    detail: Every CU has work, but too few wavefronts to hide the time that they wait.
    model: Speed grows with the resident wavefronts, until all that fit are there or a unit is full.
    advice: *more_workgroups
    evidence: [launch.grid_workgroups, occupancy.workgroups, occupancy.rounds, load.busiest]
    rests_on: [grid, resources, counters]
    blocks: [7]
    sources: [*utilization]
  partial-last-wave:
    # Short workgroups drift apart, and leave no distinct last round. Many small ones mostly keep memory full during it,
    # so without counters only large ones are reported.
    when: >-
      occupancy.rounds > 1 and occupancy.rounds < 0.85 * ceil(occupancy.rounds)
      and duration >= 20000 * ceil(occupancy.rounds) and hbm_idle > 0.2
      and either(load.busiest >= 0, occupancy.workgroups <= 2)
    gain: min(working_share * last_round_gap, idle_time)
    likely: nothing_busy * last_round_gap
    title: "The grid takes {occupancy.rounds} rounds of workgroups, so the last leaves the GPU partly idle"
    detail: The GPU holds {occupancy.workgroups} of these workgroups on each of its {gpu.compute_units} CUs at once.
    model: Every round takes as long as a full one, and the empty part of the last is saved.
    advice: >-
      Choose the tile so that the workgroups are a multiple of {occupancy.workgroups} × {gpu.compute_units}, or many
      times more. Or launch just that many and let each loop over the work (a persistent or stream-K kernel).
    evidence: [occupancy.rounds, launch.grid_workgroups, occupancy.workgroups]
    rests_on: [grid, resources]
    blocks: [7]
    sources: [*utilization]
  occupancy-vgpr:
    when: if(held_by_lds or spills, 0, held_by_vgprs and half_empty and wants_waves)
    gain: next_step_gain
    likely: &next_step_likely nothing_busy * next_step_share
    title: >-
      {occupancy.vgprs} VGPRs limit occupancy to {occupancy.waves_per_simd} of {occupancy.wave_slots} wavefronts a SIMD;
      {occupancy.next_vgprs} reach the next step
    detail: &next_step >-
      One more workgroup fits on a CU with at most {occupancy.next_vgprs} vector registers, AGPRs included, and
      {occupancy.next_lds_bytes} bytes of LDS. More wavefronts hide more waiting.
    model: &occupancy_model >-
      Speed grows with the resident wavefronts, as far as the grid has them, until a unit is full.
    advice: >-
      Keep fewer values alive at once, and stop if the kernel then spills.
      HIP: __launch_bounds__({launch.workgroup_size}, {occupancy.next_waves_per_simd}).
      Triton: waves_per_eu={occupancy.next_waves_per_simd}, or smaller BLOCK sizes. OpenMP: split the loop's body.
    evidence: [occupancy.vgprs, occupancy.waves_per_simd, occupancy.next_vgprs, load.busiest]
    rests_on: [resources, counters]
    sources:
      - &occupancy "AMD, Instinct MI300X workload optimization: Compute the occupancy of a kernel"
      - *registers
  occupancy-lds:
    when: if(held_by_vgprs, 0, held_by_lds and half_empty and wants_waves)
    gain: next_step_gain
    likely: *next_step_likely
    title: >-
      {launch.lds_bytes} bytes of LDS limit occupancy to {occupancy.waves_per_simd} of {occupancy.wave_slots} wavefronts
      a SIMD; {occupancy.next_lds_bytes} reach the next step
    detail: *next_step
    model: *occupancy_model
    advice: >-
      Keep less in LDS for each wavefront. HIP: shrink or reuse the __shared__ arrays, or share them among a larger
      workgroup. Triton: fewer num_stages or a smaller BLOCK_K.
    evidence: [launch.lds_bytes, occupancy.waves_per_simd, occupancy.next_lds_bytes, load.busiest]
    rests_on: [resources, counters]
    sources: [*occupancy, *limiters]
  occupancy-vgpr/and-lds:
    when: if(spills, 0, held_by_vgprs and held_by_lds and half_empty and wants_waves)
    gain: next_step_gain
    likely: *next_step_likely
    title: >-
      VGPRs and LDS both limit occupancy to {occupancy.waves_per_simd} of {occupancy.wave_slots} wavefronts a SIMD
    detail: >-
      Lowering one of them gains nothing. One more workgroup fits only if the VGPRs fall from {occupancy.vgprs} to
      {occupancy.next_vgprs}, and the LDS from {launch.lds_bytes} bytes to {occupancy.next_lds_bytes} bytes.
    model: *occupancy_model
    advice: >-
      Use a smaller tile, which needs less of both: at most {occupancy.next_vgprs} VGPRs and {occupancy.next_lds_bytes}
      bytes of LDS. It also reuses less data, so measure it. Triton: smaller BLOCK sizes, or fewer num_stages.
    evidence: [occupancy.vgprs, launch.lds_bytes, occupancy.waves_per_simd, load.busiest]
    rests_on: [resources, counters]
    blocks: [7]
    sources: [*occupancy, *limiters]
  occupancy-workgroup-size:
    when: filled_lanes <= 0.75 and occupancy.slot_limit <= occupancy.workgroups and wants_waves
    gain: min(working_share * (1 - filled_lanes), working_share - memory_load)
    likely: working_share * (1 - filled_lanes) * memory_idle
    title: >-
      Workgroups of {launch.workgroup_size} can fill only {occupancy.filled_lanes}% of a CU; 256 can fill all of it
    detail: A CU takes whole workgroups, and a wavefront takes a whole slot however few of its lanes are used.
    model: Speed grows with the resident work-items, until the CU or the memory system is full.
    advice: Use 256 work-items, or another power of two from the wavefront's size on.
    evidence: [launch.workgroup_size, occupancy.filled_lanes, occupancy.slot_limit]
    rests_on: [resources, counters]
    sources: [*occupancy]
