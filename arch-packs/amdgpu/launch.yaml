# The shape of a launch, and its time.
let:
  # A pack whose profiler records these wrongly corrects them here.
  recorded_vgprs: dispatch.arch_vgprs
  recorded_agprs: dispatch.accum_vgprs

metrics:
  launch.grid_size:
    title: Grid Size
    value: dispatch.grid_size
    unit: work_items
    about: Work-items in the launch. In HIP terms, blocks times threads per block.
  launch.workgroup_size:
    title: Workgroup Size
    value: dispatch.workgroup_size
    unit: work_items
    about: Work-items in each workgroup. In HIP terms, threads per block.
  launch.waves:
    title: Total Wavefronts
    value: either(SQ_WAVES, Wavefronts)
    unit: wavefronts
    about: Wavefronts that the hardware started for the launch.
  launch.vgprs:
    title: VGPRs
    value: if(by_compiler, compiled_arch_vgprs, recorded_vgprs)
    unit: registers
    about: Vector registers of each work-item. A profiler rounds them up to the allocation unit.
  launch.agprs:
    title: AGPRs
    value: if(by_compiler, compiled.agprs, recorded_agprs)
    unit: registers
    about: Accumulation registers of each work-item. A profiler adds any padding up to the allocation unit.
  launch.sgprs:
    title: SGPRs
    value: if(by_compiler, compiled.sgprs, dispatch.sgprs)
    unit: registers
    about: Scalar registers of each wavefront. A profiler rounds them up to the allocation unit.
  launch.lds_bytes:
    title: LDS Allocation
    value: dispatch.lds_bytes
    unit: bytes_per_workgroup
    about: LDS (shared memory) held by each workgroup, static and dynamic together.
  launch.scratch_bytes:
    title: Scratch Allocation
    value: dispatch.scratch_bytes
    unit: bytes_per_work_item
    better: lower
    about: Private memory of each work-item, for its stack and spilled registers.
  launch.scratch_per_wave:
    title: Scratch per Wavefront
    value: launch.scratch_bytes * $wave_size * wave_scale / 1024
    unit: kb_per_wave
    better: lower
    about: Private memory of a whole wavefront, in units of 1,024 bytes.
  kernel.duration:
    title: Kernel Time
    value: duration
    unit: ns
    better: lower
    about: Time from the start of the dispatch to its end.
  kernel.cycles:
    title: Kernel Time (Cycles)
    value: cycles
    unit: cycles
    better: lower
    about: Shader clock cycles for which the GPU was active while the counters ran. Utilizations divide by this.
  kernel.clock:
    title: Implied Clock
    value: 1000 * cycles / duration
    unit: mhz
    peak: $max_sclk
    excess: >-
      The cycle counter also ran before and after the kernel, so utilizations and occupancy read too low by about
      this ratio. Longer kernels are less affected.
    about: >-
      Counted cycles over the kernel's time. Well below the top clock, the GPU was throttled; above it, the cycle
      count includes time outside the kernel.
