# Panel 11: how busy the pipelines of a compute unit were.
let:
  issued_instructions: >-
    SQ_INSTS_VALU + SQ_INSTS_VMEM + SQ_INSTS_SALU + SQ_INSTS_SMEM + SQ_INSTS_BRANCH + SQ_INSTS_SENDMSG
    + SQ_INSTS_VSKIPPED + SQ_INSTS_LDS

# SQ_ACTIVE_INST_* count in units of four cycles, for each of four SIMDs, so they compare with CU cycles as they are.
metrics:
  cu.utilization:
    value: 100 * SQ_BUSY_CU_CYCLES / cu_cycles
  cu.ipc:
    title: IPC
    value: SQ_INSTS / SQ_BUSY_CU_CYCLES
    unit: instructions_per_cycle
    better: higher
    peak: 5
    about: >-
      Instructions that a CU ran in each cycle in which it had work. It can issue up to five, each of a different kind.
  cu.issued_ipc:
    title: IPC (Issued)
    value: issued_instructions / SQ_ACTIVE_INST_ANY
    unit: instructions_per_cycle
    better: higher
    about: >-
      Instructions sent to a pipeline for each issue slot that wavefronts spent executing. Instructions that take
      several slots lower it; waits and no-ops are left out.
  salu.utilization:
    title: SALU Utilization
    value: 100 * SQ_ACTIVE_INST_SCA / cu_cycles
    unit: percent
    peak: 100
    about: Share of CU time spent issuing scalar ALU and scalar memory instructions.
  valu.utilization:
    title: VALU Utilization
    value: either(100 * SQ_ACTIVE_INST_VALU / cu_cycles, VALUBusy)
    unit: percent
    better: higher
    peak: 100
    about: Share of CU time spent issuing vector ALU instructions, matrix instructions included.
    excess: A SIMD can have two vector instructions under way at once, and each counts.
  vmem.utilization:
    title: VMEM Utilization
    value: 100 * (SQ_ACTIVE_INST_FLAT + SQ_ACTIVE_INST_VMEM) / cu_cycles
    unit: percent
    peak: 100
    about: Share of CU time spent issuing vector memory instructions. The wait for their data is not included.
  branch.utilization:
    title: Branch Utilization
    value: 100 * SQ_ACTIVE_INST_MISC / cu_cycles
    unit: percent
    peak: 100
    about: Share of CU time spent issuing branches and messages.
  valu.active_threads:
    title: VALU Active Threads
    value: either(SQ_THREAD_CYCLES_VALU / SQ_ACTIVE_INST_VALU, VALUUtilization / 100 * $wave_size)
    unit: work_items
    better: higher
    peak: $wave_size
    about: >-
      Lanes that were switched on in the average vector ALU instruction. Divergent branches and partly filled
      wavefronts lower it.
  vmem.latency:
    title: VMEM Latency
    value: SQ_INST_LEVEL_VMEM_ACCUM / SQ_INSTS_VMEM
    unit: cycles
    better: lower
    about: Average time from the issue of a vector memory instruction to its data or acknowledgement.
  # In flight, a scalar load or store counts twice and a cache flush four times, as they do in SQ_INSTS_SMEM_NORM.
  smem.latency:
    title: SMEM Latency
    value: SQ_INST_LEVEL_SMEM_ACCUM / either(SQ_INSTS_SMEM_NORM, 2 * SQ_INSTS_SMEM)
    unit: cycles
    better: lower
    about: Average time from the issue of a scalar memory instruction to its data or acknowledgement.

tables:
  11.2:
    title: Pipeline Statistics
    columns: [avg, min, max]
    rows:
      - cu.ipc
      - cu.issued_ipc
      - salu.utilization
      - valu.utilization
      - vmem.utilization
      - branch.utilization
      - valu.active_threads
      - vmem.latency
      - smem.latency
