# How many wavefronts fit on a compute unit, and what would let more fit.
required:
  vgpr_file: {about: The vector registers of one lane of a SIMD., formerly: 256}
  vgpr_granule: {about: Vector registers are allocated in blocks of so many., formerly: 4}
  lds_size: {about: The bytes of LDS of the unit that hosts a workgroup., formerly: 65536}
  lds_granule: {about: LDS is allocated in blocks of so many bytes., formerly: 512}
  host_barriers: {about: The barriers of that unit. A workgroup of several wavefronts takes one., formerly: 16}

let:
  # A workgroup runs whole on one host, which is a compute unit unless a pack says otherwise.
  group_hosts: $cu_per_gpu
  host_simds: $simd_per_cu
  host_waves: $max_waves_per_cu

  vgprs_used: dispatch.arch_vgprs
  vgprs_allocated: if(by_compiler, compiled.vgpr_blocks * vgpr_block, vgprs_used)
  groups_by_sgprs: host_waves

  wave_slots: host_waves / host_simds
  group_waves: ceil(dispatch.workgroup_size / $wave_size / wave_scale)
  grid_groups: ceil(dispatch.grid_size / dispatch.workgroup_size)
  groups_by_vgprs: floor(host_simds * occupancy.vgpr_limit / group_waves)
  # The wavefronts that a SIMD must hold for one more workgroup to fit.
  next_simd_waves: ceil((occupancy.workgroups + 1) * group_waves / host_simds)

metrics:
  occupancy.waves_per_simd:
    title: Theoretical Occupancy
    value: occupancy.workgroups * group_waves / host_simds
    unit: waves_per_simd
    peak: wave_slots
    better: higher
    about: Wavefronts that fit on a SIMD at once, given the kernel's registers, LDS and workgroup size.
  occupancy.workgroups:
    title: Workgroups That Fit
    value: max(1, min(groups_by_vgprs, groups_by_sgprs, occupancy.lds_limit, occupancy.slot_limit))
    unit: workgroups_per_cu
    about: Workgroups that fit on a compute unit at once. All wavefronts of a workgroup are on one CU.
  occupancy.vgprs:
    title: Vector Registers Taken
    value: vgpr_granule / wave_scale * ceil(wave_scale * max(vgprs_allocated, 1) / vgpr_granule)
    unit: registers
    about: What a work-item takes of the vector register file, AGPRs and rounding included.
  occupancy.vgpr_limit:
    title: Limit by VGPRs
    value: min(wave_slots, floor(vgpr_file / wave_scale / occupancy.vgprs))
    unit: waves_per_simd
    about: Wavefronts whose vector registers fit on a SIMD.
  occupancy.lds_limit:
    title: Limit by LDS
    value: min(host_waves, floor(lds_size / lds_granule / ceil(max(dispatch.lds_bytes, 1) / lds_granule)))
    unit: workgroups_per_cu
    about: Workgroups whose LDS fits on a compute unit.
  occupancy.slot_limit:
    title: Limit by Workgroup Size
    value: min(floor(host_waves / group_waves), if(group_waves > 1, host_barriers, host_waves))
    unit: workgroups_per_cu
    about: Workgroups for which a compute unit has wavefront slots and barriers.
  occupancy.next_vgprs:
    title: VGPRs for the Next Step
    value: vgpr_granule / wave_scale * floor(vgpr_file / vgpr_granule / next_simd_waves)
    unit: registers
    about: The most vector registers with which one more workgroup fits on a compute unit.
  occupancy.next_lds_bytes:
    title: LDS for the Next Step
    value: lds_granule * floor(lds_size / lds_granule / (occupancy.workgroups + 1))
    unit: bytes_per_workgroup
    about: The most LDS with which one more workgroup fits on a compute unit.
  occupancy.rounds:
    title: Rounds of Workgroups
    value: grid_groups / (occupancy.workgroups * group_hosts)
    unit: rounds
    about: The grid's workgroups over those that the whole GPU holds at once.

units:
  waves_per_simd: {label: Wavefronts per SIMD, kind: ratio}
  rounds: {label: Rounds, kind: ratio}
