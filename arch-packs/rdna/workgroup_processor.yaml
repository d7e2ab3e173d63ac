# Panel 7, as far as every Radeon counts it.
let:
  wave_cycles: SQ_WAVE_CYCLES

metrics:
  vmem.instructions:
    value: SQ_INSTS_FLAT + SQ_INSTS_TEX_LOAD + SQ_INSTS_TEX_STORE
  vmem.flat_instructions:
    value: SQ_INSTS_FLAT
  vmem.buffer_reads:
    title: Buffer and Image Loads
    value: SQ_INSTS_TEX_LOAD
    unit: instructions
    normalized: true
    about: Loads that find their address through a buffer or image descriptor.
  vmem.buffer_writes:
    title: Buffer and Image Stores
    value: SQ_INSTS_TEX_STORE
    unit: instructions
    normalized: true
    about: Stores that find their address through a buffer or image descriptor.
  wave.waiting_share:
    value: 100 * SQ_WAIT_ANY / wave_cycles
  wave.issue_wait_share:
    title: Wave Issue Wait
    value: 100 * SQ_WAIT_INST_ANY / wave_cycles
    unit: percent
    better: lower
    about: Share of the wavefronts' time in which an instruction was ready but its unit was taken.
  lds.active_cycles:
    value: SQC_LDS_IDX_ACTIVE
  lds.bank_conflict_cycles:
    value: SQC_LDS_BANK_CONFLICT
  lds.utilization:
    value: 100 * lds.active_cycles / cu_cycles
  lds.conflict_share:
    title: LDS Bank Conflict Share
    value: either(100 * lds.bank_conflict_cycles / lds.active_cycles, LDSBankConflict)
    unit: percent
    better: lower
    about: Share of the LDS's working cycles that bank conflicts took.
  ta.utilization:
    title: Address Unit Utilization
    value: 100 * TA_TA_BUSY / cu_cycles
    unit: percent
    about: >-
      Share of the time that a compute unit's address unit had a memory instruction, waits included. Other work on the
      GPU, such as a desktop's, counts too.

tables:
  7.1:
    title: Utilization
    columns: [avg, min, max]
    rows:
      - cu.utilization
  7.2:
    title: Wavefront Launch Stats
    columns: [avg, min, max]
    rows:
      - launch.grid_size
      - launch.workgroup_size
      - launch.vgprs
      - launch.sgprs
      - launch.lds_bytes
      - launch.scratch_bytes
  7.4:
    title: Wave Life
    columns: [avg, min, max]
    rows:
      - {metric: wave.lifetime, title: Wave Life}
