# What the compiler says of a kernel, where its code object is at hand.
let:
  # Over several kernels, `compiled.known` is the share of the launches that have their code.
  by_compiler: compiled.known > 0.999999
  compiled_arch_vgprs: compiled.vgprs
  # A wavefront of twice the usual width takes twice the room in the register file.
  wave_scale: if(by_compiler, compiled.wave_size / $wave_size, 1)
  # The kernel descriptor counts vector registers in blocks of so many.
  vgpr_block: vgpr_granule
  waves_by_sgprs: wave_slots

metrics:
  code.vgpr_spills:
    title: Spilled VGPRs
    value: if(by_compiler, compiled.vgpr_spills, code.absent)
    unit: registers
    better: lower
    about: Vector registers that the compiler had to save elsewhere, in scratch memory or in AGPRs.
  code.sgpr_spills:
    title: Spilled SGPRs
    value: if(by_compiler, compiled.sgpr_spills, code.absent)
    unit: registers
    better: lower
    about: Scalar registers that the compiler had to save in the lanes of vector registers.
  code.waves_per_simd:
    title: Occupancy Allowed
    value: min(occupancy.vgpr_limit, waves_by_sgprs, code.lds_limit)
    unit: waves_per_simd
    peak: wave_slots
    better: higher
    about: >-
      Wavefronts on a SIMD that the kernel's registers and LDS allow, as the compiler reports it. It does not round
      down to whole workgroups, which occupancy.waves_per_simd does.
  code.lds_limit:
    title: Occupancy Allowed by LDS
    value: min(wave_slots, ceil(occupancy.lds_limit * group_waves / host_simds))
    unit: waves_per_simd
    about: Wavefronts on the fullest SIMD when the LDS holds as many workgroups as it can.
  code.next_vgprs:
    title: VGPRs for One More Wavefront
    value: vgpr_granule / wave_scale * floor(vgpr_file / vgpr_granule / (occupancy.vgpr_limit + 1))
    unit: registers
    about: The most vector registers with which the register file holds one more wavefront.
  code.absent:
    title: Counts Without the Code
    unavailable: Only the kernel's code object tells. Pass it, or the program that holds it, with --code.
    unit: registers
    about: What stands for the compiler's counts where a kernel's code object is not at hand.
