# The rest of panel 7: the wavefronts' instructions, and what they waited for.
let:
  started_items: SQ_ITEMS
  store_instructions: vmem.flat_writes + vmem.buffer_writes

metrics:
  valu.dual_instructions:
    title: Dual VALU Instructions
    value: SQ_INSTS_DUAL_VALU_WAVE32
    unit: instructions
    normalized: true
    about: Instructions that carry two vector operations for one cycle (VOPD). Only these reach the FP32 peak.
  vmem.flat_reads:
    value: SQ_INSTS_FLAT_LOAD
  vmem.flat_writes:
    value: SQ_INSTS_FLAT_STORE
  lds.direct_loads:
    title: LDS Direct Load Instructions
    value: SQ_INSTS_LDS_DIRECT_LOAD
    unit: instructions
    normalized: true
    about: Loads of one LDS word into all lanes. They serve graphics, so a compute kernel has none.
  lds.parameter_loads:
    title: LDS Parameter Load Instructions
    value: SQ_INSTS_LDS_PARAM_LOAD
    unit: instructions
    normalized: true
    about: Loads of vertex attributes from the LDS. They serve graphics, so a compute kernel has none.
  lds.wave32_parameter_loads:
    title: WAVE32 LDS Parameter Load Instructions
    value: SQ_INSTS_WAVE32_LDS_PARAM_LOAD
    unit: instructions
    normalized: true
    about: The loads of vertex attributes that wavefronts of 32 made.
  wave.fetch_wait_share:
    title: Wait for Instruction Fetch
    value: 100 * SQ_WAIT_IFETCH / wave_cycles
    unit: percent
    better: lower
    about: Share of the wavefronts' time spent waiting for their next instruction to arrive.
  wave.barrier_wait_share:
    title: Wait for Barrier
    value: 100 * SQ_WAIT_BARRIER / wave_cycles
    unit: percent
    better: lower
    about: Share of the wavefronts' time spent waiting at a barrier.
  wave.memory_wait_share:
    title: Wait for Counter
    value: 100 * SQ_WAIT_CNT_ANY / wave_cycles
    unit: percent
    better: lower
    about: Share of the wavefronts' time spent waiting at an s_waitcnt until a load or store was done.

tables:
  7.3:
    title: Wave Dispatch
    columns: [avg, min, max]
    rows:
      - {metric: launch.waves, title: Dispatched Waves}
      - launch.work_items
  7.5:
    title: Wave Instruction Mix
    columns: [avg, min, max]
    rows:
      - cu.instructions
      - {metric: cu.internal_instructions, title: Instructions - Internal}
      - {metric: valu.instructions, title: Instructions - VALU}
      - {metric: salu.instructions, title: Instructions - SALU}
      - {metric: smem.instructions, title: Instructions - SMEM}
      - {metric: valu.trans_instructions, title: Instructions - Transcendental}
      - {metric: valu.dual_instructions, title: Instructions - Dual VALU (VOPD)}
      - {metric: vmem.instructions, title: Instructions - VMEM}
      - {metric: lds.instructions, title: Instructions - LDS}
  7.6:
    title: VMEM Instruction Mix
    columns: [avg, min, max]
    rows:
      - {metric: vmem.flat_instructions, title: Instructions - VMEM Flat}
      - {metric: vmem.buffer_reads, title: Instructions - TEX Load}
      - {metric: vmem.buffer_writes, title: Instructions - TEX Store}
      - {metric: vmem.flat_reads, title: Instructions - Flat Load}
      - {metric: vmem.flat_writes, title: Instructions - Flat Store}
  7.7:
    title: LDS Instruction Mix
    columns: [avg, min, max]
    rows:
      - lds.direct_loads
      - lds.parameter_loads
      - lds.wave32_parameter_loads
  7.9:
    title: Wait State Analysis
    columns: [avg, min, max]
    rows:
      - {metric: wave.waiting_share, title: Wait for Any}
      - wave.fetch_wait_share
      - wave.barrier_wait_share
      - wave.memory_wait_share
  "7.10":
    title: Instruction Cache
    columns: [avg, min, max]
    rows:
      - {metric: l1i.hit_rate, title: Icache Hit Rate}
  7.11:
    title: Scalar Data Cache
    columns: [avg, min, max]
    rows:
      - {metric: sl1d.hit_rate, title: DCache Hit Rate}
