# What the workgroup processors ran.
let:
  simd_run_cycles: run_cu_cycles * $simd_per_cu
  # A SIMD has one double-precision lane, so such an instruction takes 32 cycles where others take one.
  f64_cycles: 32 * valu.f64_instructions
  valu_cycles: valu.instructions - valu.f64_instructions + f64_cycles

metrics:
  cu.instructions:
    title: Total Instructions
    value: SQ_INSTS_ALL
    unit: instructions
    normalized: true
    about: Instructions of every kind, each counted once for its whole wavefront.
  cu.internal_instructions:
    title: Internal Instructions
    value: SQ_INSTS_INTERNAL
    unit: instructions
    normalized: true
    about: Instructions that need no execution unit, such as waits and scheduling hints.
  cu.ipc:
    title: IPC
    value: (cu.instructions - cu.internal_instructions) / SQ_BUSY_CYCLES
    unit: instructions_per_cycle
    peak: 5
    excess: Each of the four SIMDs can issue to several units in one cycle.
    about: Instructions that a workgroup processor sent to its execution units in each cycle in which it had work.
  cu.utilization:
    value: 100 * SQ_BUSY_CYCLES / (cycles * group_hosts)
    title: WGP Utilization
    about: >-
      Share of the time that a workgroup processor had a wavefront, averaged over all of them. A small grid or an uneven
      load lowers it.
  valu.instructions:
    value: SQ_INSTS_VALU
    about: Vector ALU instructions of every type. WMMA instructions are not set apart from them.
  valu.trans_instructions:
    title: Transcendental Instructions
    value: SQ_INSTS_VALU_TRANS
    unit: instructions
    normalized: true
    about: Vector reciprocals, roots, logarithms, exponentials, sines and cosines.
  valu.f64_instructions:
    title: Double-Precision Instructions
    value: SQ_INSTS_VALU_DP
    unit: instructions
    normalized: true
    about: Vector instructions on doubles, each of which holds a SIMD for 32 cycles.
  salu.instructions:
    value: SQ_INSTS_SALU
  smem.instructions:
    value: SQ_INSTS_SMEM
  lds.instructions:
    value: SQ_INSTS_LDS
  launch.work_items:
    title: Dispatched Threads
    value: started_items
    unit: work_items
    about: Work-items that the hardware started for the launch.
  launch.waves:
    value: started_waves
  wave.lifetime:
    value: wave_cycles / started_waves
  wave.occupancy:
    value: wave_cycles / cycles
  wave.busy_cu_occupancy:
    value: 100 * wave_cycles / (SQ_BUSY_CYCLES * host_waves)
    title: Occupancy of Busy WGPs
    about: Share of a workgroup processor's wavefront slots in use, averaged over the time that it had work.
  launch.workgroups_per_cu:
    title: Workgroups per WGP
    value: grid_groups / min(grid_groups, group_hosts)
    unit: workgroups_per_cu
    about: Workgroups that each workgroup processor in use runs over the whole launch, if they spread evenly.
  gpu.utilization:
    value: 100 * GRBM_GUI_ACTIVE / GRBM_COUNT
  spi.utilization:
    value: 100 * GRBM_SPI_BUSY / GRBM_GUI_ACTIVE
  cp.utilization:
    title: Command Processor Utilization
    value: 100 * GRBM_CP_BUSY / GRBM_GUI_ACTIVE
    unit: percent
    about: Share of the GPU's active cycles in which any part of the command processor had work.
