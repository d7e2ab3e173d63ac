# Panel 7: the shape of a launch, and how its wavefronts spent their time.
let:
  # The SQ counts a wavefront's time in units of four cycles.
  wave_cycles: 4 * SQ_WAVE_CYCLES
  # Resident wavefronts summed over every cycle, which is also the sum of their lifetimes.
  resident_wave_cycles: either(SQ_LEVEL_WAVES_ACCUM, wave_cycles)

metrics:
  launch.waves:
    value: either(spi_waves, SQ_WAVES)
  launch.workgroups:
    title: Dispatched Workgroups
    value: spi_workgroups
    unit: workgroups
    about: Workgroups that the hardware started for the launch.
  launch.workgroups_per_cu:
    title: Workgroups per CU
    value: launch.workgroups / min(launch.workgroups, $cu_per_gpu)
    unit: workgroups_per_cu
    about: Workgroups that each CU in use runs over the whole launch, if they spread evenly.
  wave.saved:
    title: Saved Wavefronts
    value: SQ_WAVES_SAVED
    unit: wavefronts
    better: lower
    about: Wavefronts whose state was written out because the queue was preempted.
  wave.restored:
    title: Restored Wavefronts
    value: SQ_WAVES_RESTORED
    unit: wavefronts
    better: lower
    about: Wavefronts brought back after a preemption.
  wave.instructions:
    title: Instructions per wavefront
    value: SQ_INSTS / SQ_WAVES
    unit: instructions_per_wave
    about: Instructions of every kind that the average wavefront ran.
  wave.lifetime:
    value: wave_cycles / SQ_WAVES
  wave.cycles:
    title: Wave Cycles
    value: wave_cycles
    unit: cycles
    normalized: true
    about: Cycles that wavefronts were resident, summed over them. It is the sum of the waits and the active time.
  wave.dependency_wait_cycles:
    title: Dependency Wait Cycles
    value: 4 * SQ_WAIT_ANY
    unit: cycles
    normalized: true
    better: lower
    about: Cycles that wavefronts waited for memory results or at barriers. Other wavefronts can run meanwhile.
  wave.issue_wait_cycles:
    title: Issue Wait Cycles
    value: 4 * SQ_WAIT_INST_ANY
    unit: cycles
    normalized: true
    better: lower
    about: Cycles that wavefronts had an instruction ready, but its pipeline was full or another wavefront went first.
  wave.active_cycles:
    title: Active Cycles
    value: 4 * SQ_ACTIVE_INST_ANY
    unit: cycles
    normalized: true
    about: Cycles that wavefronts spent executing instructions.
  wave.occupancy:
    value: >-
      either(resident_wave_cycles / cycles, MeanOccupancyPerCU * $cu_per_gpu, OccupancyPercent / 100 * 32 * $cu_per_gpu)
  wave.busy_cu_occupancy:
    value: 100 * resident_wave_cycles / (SQ_BUSY_CU_CYCLES * $max_waves_per_cu)

tables:
  7.1:
    title: Wavefront Launch Stats
    columns: [avg, min, max]
    rows:
      - launch.grid_size
      - launch.workgroup_size
      - launch.waves
      - wave.saved
      - wave.restored
      - launch.vgprs
      - launch.agprs
      - launch.sgprs
      - launch.lds_bytes
      - launch.scratch_bytes
  7.2:
    title: Wavefront Runtime Stats
    columns: [avg, min, max]
    rows:
      - kernel.duration
      - kernel.cycles
      - wave.instructions
      - wave.cycles
      - wave.dependency_wait_cycles
      - wave.issue_wait_cycles
      - wave.active_cycles
      - wave.occupancy
      - kernel.clock
