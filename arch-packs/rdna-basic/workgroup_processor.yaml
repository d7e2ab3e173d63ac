# Panels 7, 8 and 17: the wavefronts' instructions and waits, the address units, and the GPU as a whole.
metrics:
  cu.instructions:
    value: SQ_WAVE32_INSTS + SQ_WAVE64_INSTS
  cu.wave64_share:
    title: Instructions of Wavefronts of 64
    value: 100 * SQ_WAVE64_INSTS / cu.instructions
    unit: percent
    about: >-
      Share of the instructions that wavefronts of 64 work-items issued. If it is near 100, pass --specs-correction
      wave_size:64.
  wave.lds_wait_share:
    title: Wait for the LDS
    value: 100 * SQ_WAIT_INST_LDS / wave_cycles
    unit: percent
    better: lower
    about: Share of the wavefronts' time in which an LDS instruction was ready but the LDS was taken.

tables:
  7.3:
    title: Wave Dispatch
    columns: [avg, min, max]
    rows:
      - {metric: launch.waves, title: Dispatched Waves}
  7.5:
    title: Wave Instruction Mix
    columns: [avg, min, max]
    rows:
      - cu.instructions
      - {metric: valu.instructions, title: Instructions - VALU}
      - {metric: salu.instructions, title: Instructions - SALU}
      - {metric: smem.instructions, title: Instructions - SMEM}
      - {metric: vmem.instructions, title: Instructions - VMEM}
      - {metric: lds.instructions, title: Instructions - LDS}
      - cu.wave64_share
  7.6:
    title: VMEM Instruction Mix
    columns: [avg, min, max]
    rows:
      - {metric: vmem.flat_instructions, title: Instructions - VMEM Flat}
  7.9:
    title: Wait State Analysis
    columns: [avg, min, max]
    rows:
      - {metric: wave.waiting_share, title: Wait for Any}
      - wave.issue_wait_share
      - wave.lds_wait_share
  8.1:
    title: Address Unit Utilization
    columns: [avg, min, max]
    rows:
      - ta.utilization
  17.1:
    title: GPU Utilization
    columns: [avg, min, max]
    rows:
      - {metric: gpu.utilization, title: GPU Busy}
