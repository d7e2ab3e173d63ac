# A coarse model of an MI300X: from what a wavefront does to every counter of the gfx942 pack.
# Request sizes, counts per instruction and idle latencies follow recordings of real MI300X and MI325X GPUs.
machine:
  gpu_series: MI300
  gpu_model: MI300X (simulated)
  gpu_arch: gfx942
  gpu_l1: 32
  gpu_l2: 4096
  cu_per_gpu: 304
  simd_per_cu: 4
  se_per_gpu: 32
  wave_size: 64
  workgroup_max_size: 1024
  max_waves_per_cu: 32
  max_sclk: 2100
  max_mclk: 1300
  l2_banks: 16
  total_l2_chan: 128
  lds_banks_per_cu: 32
  sqc_per_gpu: 160
  pipes_per_gpu: 4
  num_memory_channels: 128
  compute_partition: SPX
  memory_partition: NPS1
  num_xcd: 8

# Instruction counts are for one wavefront.
parameters:
  loads: 0
  stores: 0                             # always contiguous
  bytes_per_lane: 4
  lines_per_load: bytes_per_lane / 2    # 128-byte lines; this many when it is contiguous, at most 64
  loads_in_flight: 1                    # issued before the wavefront waits for one
  l1_reuse: 0                           # share of lines found in the vector L1
  l2_reuse: 0                           # share of the rest found in the L2
  channel_skew: 0                       # extra load on every 16th L2 channel, in multiples of the others'
  tlb_miss: 0.0005
  lds_instructions: 0
  lds_bytes_per_lane: 4
  lds_conflicts: 0                      # extra cycles for each needed one, at most 31
  mfma_f16: 0                           # of shape 16 x 16 x 16
  valu_fma_f32: 0
  valu_fma_f64: 0
  valu_int: 6
  active_lanes: 64
  salu: 3
  smem: 3
  branches: 1
  efficiency: 0.8                       # share of its tightest limit that the kernel reaches

let:
  # The launch, and how much of it a CU can hold.
  waves_per_group: ceil(dispatch.workgroup_size / 64)
  groups: ceil(dispatch.grid_size / dispatch.workgroup_size)
  waves: groups * waves_per_group
  groups_by_slots: floor($max_waves_per_cu / waves_per_group)
  vgprs: 8 * ceil(max(dispatch.arch_vgprs + dispatch.accum_vgprs, 1) / 8)
  groups_by_vgprs: floor(4 * floor(512 / vgprs) / waves_per_group)
  groups_by_lds: floor(65536 / max(dispatch.lds_bytes, 1))
  groups_per_cu: min(groups_by_slots, groups_by_vgprs, groups_by_lds)
  cus: min(groups, $cu_per_gpu)
  engines: min(groups, $se_per_gpu)
  sqcs: min(groups, $sqc_per_gpu)
  resident_waves: min(groups, cus * groups_per_cu) * waves_per_group

  # Instructions.
  load_count: round(waves * loads)
  store_count: round(waves * stores)
  vmem_count: load_count + store_count
  lds_count: round(waves * lds_instructions)
  mfma_count: round(waves * mfma_f16)
  valu_count: round(waves * (valu_int + valu_fma_f32 + valu_fma_f64)) + mfma_count
  salu_count: round(waves * salu)
  smem_count: round(waves * smem)
  branch_count: round(waves * branches)
  issued: vmem_count + lds_count + valu_count + salu_count + smem_count + branch_count + waves
  fetches: ceil(issued / 4)
  code_misses: min(sqcs * 2, floor(fetches / 4))
  scalar_misses: min(sqcs, floor(smem_count / 4))

  # Requests. Four lanes merge into one only when each moves at most 4 bytes and they are neighbours.
  stores_merge: bytes_per_lane <= 4
  loads_merge: stores_merge and lines_per_load <= bytes_per_lane / 2
  l1_reads: load_count * if(loads_merge, 16, 64)
  l1_writes: store_count * if(stores_merge, 16, 64)
  l1_lookups: round(load_count * if(loads_merge, 4, max(16, lines_per_load))) + store_count * if(stores_merge, 4, 16)
  l1_l2_reads: round(load_count * lines_per_load * (1 - l1_reuse))
  l1_l2_writes: round(store_count * bytes_per_lane)
  l2_read_misses: round(l1_l2_reads * (1 - l2_reuse * (1 + 0.02 * noise * (1 - l2_reuse))))
  l2_read_hits: l1_l2_reads - l2_read_misses + code_misses + scalar_misses
  # Of the two 64-byte writes that fill a line, the first misses and the second hits.
  l2_write_misses: ceil(l1_l2_writes / 2)
  l2_write_hits: l1_l2_writes - l2_write_misses
  l2_requests: l2_read_misses + l2_read_hits + l1_l2_writes
  l2_lines: $num_xcd * $gpu_l2 * 1024 / 128
  lds_useful_cycles: round(lds_count * lds_bytes_per_lane / 2)
  lds_conflict_cycles: round(lds_useful_cycles * lds_conflicts)

  # The cycles that each unit needs at its peak. The longest decides the kernel's time.
  clock_ghz: 0.97 * $max_sclk / 1000
  hbm_need: (128 * l2_read_misses + 64 * l1_l2_writes) * clock_ghz / ($max_mclk / 1000 * 32 * $num_memory_channels)
  l2_need: l2_requests / $total_l2_chan * (1 + channel_skew) / (1 + channel_skew / 16)
  l1_need: l1_lookups / cus
  lds_need: (lds_useful_cycles + lds_conflict_cycles) / cus
  alu_need: max(valu_count, 16 * mfma_count / 4, salu_count + smem_count) / cus
  idle_load_latency: 120 + (1 - l1_reuse) * (180 + (1 - l2_reuse) * 600)
  wave_time: 4 * issued / waves + 12 * mfma_f16 + loads / loads_in_flight * idle_load_latency + 400
  latency_need: wave_time * waves / resident_waves
  busy: max(hbm_need, l2_need, l1_need, lds_need, alu_need, latency_need) / efficiency * (1.02 + 0.02 * noise)
  # The GPU is active a little longer, to start the kernel and to flush after it.
  cycles: round(busy + 3000)
  cu_busy: busy * cus
  hbm_load: hbm_need / busy
  lds_load: lds_need / busy
  memory_load: max(hbm_need, l2_need, l1_need) / busy
  # Share of the time that a CU has a memory instruction under way.
  memory_busy: min(0.95, max(memory_load, vmem_count * idle_load_latency / loads_in_flight / cu_busy))

  # Where the wavefronts' time goes, in the SQ's units of four cycles.
  wave_quads: ceil(busy * resident_waves / 4)
  issue_wait_quads: round((wave_quads - issued) * (0.02 + 0.9 * alu_need / busy))
  dependency_quads: wave_quads - issued - issue_wait_quads
  # Queues lengthen the trip to memory as its load rises.
  read_latency: (600 + 900 * hbm_load * hbm_load) * (1 + 0.03 * noise)
  write_latency: 380 + 300 * hbm_load * hbm_load
  # Share of the time that a workgroup is waiting for room on a CU.
  backlog: 0.95 * max(0, 1 - cus * groups_per_cu / groups)

duration_ns: cycles / clock_ghz

counters:
  GRBM_COUNT: cycles * $num_xcd
  GRBM_GUI_ACTIVE: cycles * $num_xcd
  GRBM_SPI_BUSY: (busy + 1000) * $num_xcd

  CPF_CPF_STAT_BUSY: GRBM_COUNT
  CPF_CPF_STAT_STALL: 80
  CPF_CMP_UTCL1_STALL_ON_TRANSLATION: 78
  CPF_CPF_TCIU_BUSY: 2000
  CPF_CPF_TCIU_IDLE: GRBM_COUNT - CPF_CPF_TCIU_BUSY
  CPC_CPC_STAT_BUSY: GRBM_COUNT
  CPC_CPC_STAT_STALL: 8000 + 0.05 * GRBM_COUNT
  CPC_ME1_BUSY_FOR_PACKET_DECODE: 14000 + 0.2 * GRBM_COUNT
  CPC_ME1_DC0_SPI_BUSY: max(backlog * busy * $num_xcd, min(4 * groups, busy))
  CPC_CPC_TCIU_BUSY: 1186
  CPC_CPC_TCIU_IDLE: GRBM_COUNT - CPC_CPC_TCIU_BUSY
  CPC_UTCL1_STALL_ON_TRANSLATION: 704
  CPC_CPC_UTCL2IU_BUSY: 680
  CPC_CPC_UTCL2IU_IDLE: GRBM_COUNT - CPC_CPC_UTCL2IU_BUSY

  SPI_CSN_WAVE: waves
  SPI_CSN_NUM_THREADGROUPS: groups
  SPI_CSN_BUSY: busy * engines
  SPI_VWC_CSC_WR: waves
  SPI_SWC_CSC_WR: 2 * waves
  SPI_RA_RES_STALL_CSN: backlog * busy * $se_per_gpu / 4
  SPI_RA_REQ_NO_ALLOC: SPI_RA_RES_STALL_CSN
  SPI_RA_REQ_NO_ALLOC_CSN: min(waves, busy * $se_per_gpu / 4)
  SPI_RA_WAVE_SIMD_FULL_CSN: backlog * cu_busy * (groups_per_cu == groups_by_slots)
  SPI_RA_VGPR_SIMD_FULL_CSN: backlog * cu_busy * (groups_per_cu == groups_by_vgprs)
  SPI_RA_LDS_CU_FULL_CSN: backlog * cu_busy * (groups_per_cu == groups_by_lds) / 4

  SQ_WAVES: waves
  SQ_BUSY_CYCLES: busy * engines
  SQ_BUSY_CU_CYCLES: ceil(4 * wave_quads * cus / resident_waves)
  SQ_WAVE_CYCLES: wave_quads
  SQ_LEVEL_WAVES_ACCUM: 4 * wave_quads
  SQ_WAIT_ANY: dependency_quads
  SQ_WAIT_INST_ANY: issue_wait_quads
  SQ_ACTIVE_INST_ANY: issued
  SQ_ACTIVE_INST_VALU: valu_count
  SQ_ACTIVE_INST_SCA: salu_count + smem_count
  SQ_ACTIVE_INST_FLAT: vmem_count
  SQ_ACTIVE_INST_LDS: lds_count
  SQ_ACTIVE_INST_MISC: branch_count + waves
  SQ_THREAD_CYCLES_VALU: valu_count * active_lanes
  # Waits count as instructions too.
  SQ_INSTS: issued + waves * (1 + ceil(loads / loads_in_flight))
  SQ_INSTS_VALU: valu_count
  SQ_INSTS_VALU_INT32: waves * valu_int
  SQ_INSTS_VALU_FMA_F32: waves * valu_fma_f32
  SQ_INSTS_VALU_FMA_F64: waves * valu_fma_f64
  SQ_INSTS_MFMA: mfma_count
  SQ_INSTS_VALU_MFMA_F16: mfma_count
  SQ_INSTS_VALU_MFMA_MOPS_F16: 16 * mfma_count
  SQ_VALU_MFMA_BUSY_CYCLES: 16 * mfma_count
  SQ_INSTS_VMEM: vmem_count
  SQ_INSTS_LDS: lds_count
  SQ_INSTS_SALU: salu_count
  SQ_INSTS_SMEM: smem_count
  SQ_INSTS_SMEM_NORM: 2 * smem_count
  SQ_INSTS_BRANCH: branch_count
  SQ_INSTS_SENDMSG: waves
  SQ_INST_LEVEL_VMEM_ACCUM: >-
    max(load_count * idle_load_latency + store_count * 300, 4 * dependency_quads * (1 - lds_load) * (vmem_count > 0))
  SQ_INST_LEVEL_LDS_ACCUM: max(52 * lds_count + lds_need * cus, 4 * dependency_quads * lds_load)
  SQ_INST_LEVEL_SMEM_ACCUM: 2 * (60 * smem_count + 600 * scalar_misses)
  SQ_LDS_IDX_ACTIVE: lds_useful_cycles + lds_conflict_cycles
  SQ_LDS_BANK_CONFLICT: lds_conflict_cycles
  SQ_VMEM_TA_ADDR_FIFO_FULL: 0.2 * cu_busy * memory_load * (1 - loads_merge)
  SQ_IFETCH: fetches
  SQ_IFETCH_LEVEL_ACCUM: 16 * fetches + 600 * code_misses

  SQC_ICACHE_REQ: fetches
  SQC_ICACHE_MISSES: code_misses
  SQC_ICACHE_MISSES_DUPLICATE: code_misses
  SQC_ICACHE_HITS: fetches - 2 * code_misses
  SQC_TC_INST_REQ: code_misses
  SQC_DCACHE_REQ: smem_count
  SQC_DCACHE_REQ_READ_2: smem_count
  SQC_DCACHE_MISSES: scalar_misses
  SQC_DCACHE_MISSES_DUPLICATE: 2 * scalar_misses
  SQC_DCACHE_HITS: smem_count - 3 * scalar_misses
  SQC_TC_DATA_READ_REQ: scalar_misses

  TA_TOTAL_WAVEFRONTS: vmem_count
  TA_FLAT_WAVEFRONTS: vmem_count
  TA_FLAT_READ_WAVEFRONTS: load_count
  TA_FLAT_WRITE_WAVEFRONTS: store_count
  TA_ADDR_STALLED_BY_TC_CYCLES: 0.3 * (memory_load * cu_busy - l1_lookups)
  TA_DATA_STALLED_BY_TC_CYCLES: 0.2 * TA_ADDR_STALLED_BY_TC_CYCLES * store_count / max(vmem_count, 1)
  TA_TA_BUSY: l1_lookups + TA_ADDR_STALLED_BY_TC_CYCLES + TA_DATA_STALLED_BY_TC_CYCLES
  TD_TD_BUSY: memory_busy * cu_busy
  TD_TC_STALL: 0.95 * max(0, TD_TD_BUSY - l1_lookups)
  TD_LOAD_WAVEFRONT: vmem_count
  TD_STORE_WAVEFRONT: store_count
  TD_COALESCABLE_WAVEFRONT: load_count * loads_merge + store_count * stores_merge

  TCP_GATE_EN1: cu_busy
  TCP_GATE_EN2: TD_TD_BUSY
  TCP_PENDING_STALL_CYCLES: 0.85 * TD_TC_STALL
  TCP_TCR_TCP_STALL_CYCLES: 0.5 * TA_ADDR_STALLED_BY_TC_CYCLES
  TCP_READ_TAGCONFLICT_STALL_CYCLES: 0.75 * load_count * max(0, lines_per_load - 16) * (1 - l1_need / busy)
  TCP_TOTAL_ACCESSES: l1_reads + l1_writes
  TCP_TOTAL_READ: l1_reads
  TCP_TOTAL_WRITE: l1_writes
  TCP_TOTAL_CACHE_ACCESSES: l1_lookups
  TCP_TOTAL_WRITEBACK_INVALIDATES: cus
  TCP_TCC_READ_REQ: l1_l2_reads
  TCP_TCC_RW_READ_REQ: l1_l2_reads
  TCP_TCC_WRITE_REQ: l1_l2_writes
  TCP_TCC_RW_WRITE_REQ: l1_l2_writes
  TCP_UTCL1_REQUEST: l1_lookups
  TCP_UTCL1_TRANSLATION_MISS: min(l1_lookups, cus + tlb_miss * l1_lookups)
  TCP_UTCL1_TRANSLATION_HIT: l1_lookups - TCP_UTCL1_TRANSLATION_MISS

  TCC_BUSY: $total_l2_chan * min(0.95 * busy, (4 * l2_requests + 40 * l2_read_misses) / $total_l2_chan)
  TCC_RW_REQ: l2_requests
  TCC_WRITEBACK: l2_write_misses
  TCC_NORMAL_EVICT: max(0, l2_read_misses + l2_write_misses - l2_lines)
  TCC_NORMAL_WRITEBACK: TCC_NORMAL_EVICT * l2_write_misses / max(l2_read_misses + l2_write_misses, 1)
  TCC_ALL_TC_OP_WB_WRITEBACK: TCC_WRITEBACK - TCC_NORMAL_WRITEBACK
  TCC_EA0_RDREQ_DRAM: l2_read_misses
  TCC_EA0_WRREQ_DRAM: l1_l2_writes
  TCC_EA0_WRREQ_64B: l1_l2_writes

instances:
  count: $total_l2_chan
  weight: 1 + channel_skew * (mod(instance, 16) == 0) + 0.02 * noise
  shared_out: [l2_read_hits, l2_read_misses, l2_write_hits, l2_write_misses]
  counters:
    TCC_HIT: l2_read_hits + l2_write_hits
    TCC_MISS: l2_read_misses + l2_write_misses
    TCC_REQ: TCC_HIT + TCC_MISS
    TCC_READ: l2_read_hits + l2_read_misses
    TCC_WRITE: l2_write_hits + l2_write_misses
    TCC_EA0_RDREQ: l2_read_misses
    TCC_BUBBLE: l2_read_misses
    TCC_EA0_WRREQ: TCC_WRITE
    TCC_EA0_RDREQ_LEVEL: TCC_EA0_RDREQ * read_latency * (1 + 0.05 * noise)
    TCC_EA0_WRREQ_LEVEL: TCC_EA0_WRREQ * write_latency * (1 + 0.05 * noise)
    TCC_ATOMIC: 0
    TCC_EA0_ATOMIC: 0
    TCC_EA0_ATOMIC_LEVEL: 0
    TCC_TOO_MANY_EA_WRREQS_STALL: 0

# What no simulated kernel does.
zero:
  - CPC_CPC_STAT_IDLE
  - CPF_CPF_STAT_IDLE
  - CPF_CPF_TCIU_STALL
  - SPI_RA_BAR_CU_FULL_CSN
  - SPI_RA_SGPR_SIMD_FULL_CSN
  - SPI_RA_TGLIM_CU_FULL_CSN
  - SPI_RA_TMP_STALL_CSN
  - SPI_RA_WVLIM_STALL_CSN
  - SQC_DCACHE_ATOMIC
  - SQC_DCACHE_REQ_READ_1
  - SQC_DCACHE_REQ_READ_16
  - SQC_DCACHE_REQ_READ_4
  - SQC_DCACHE_REQ_READ_8
  - SQC_TC_DATA_ATOMIC_REQ
  - SQC_TC_DATA_WRITE_REQ
  - SQC_TC_STALL
  - SQ_ACTIVE_INST_VMEM
  - SQ_INSTS_VALU_ADD_F16
  - SQ_INSTS_VALU_ADD_F32
  - SQ_INSTS_VALU_ADD_F64
  - SQ_INSTS_VALU_CVT
  - SQ_INSTS_VALU_FMA_F16
  - SQ_INSTS_VALU_INT64
  - SQ_INSTS_VALU_MFMA_BF16
  - SQ_INSTS_VALU_MFMA_F32
  - SQ_INSTS_VALU_MFMA_F64
  - SQ_INSTS_VALU_MFMA_F8
  - SQ_INSTS_VALU_MFMA_I8
  - SQ_INSTS_VALU_MFMA_MOPS_BF16
  - SQ_INSTS_VALU_MFMA_MOPS_F32
  - SQ_INSTS_VALU_MFMA_MOPS_F64
  - SQ_INSTS_VALU_MFMA_MOPS_F8
  - SQ_INSTS_VALU_MFMA_MOPS_I8
  - SQ_INSTS_VALU_MUL_F16
  - SQ_INSTS_VALU_MUL_F32
  - SQ_INSTS_VALU_MUL_F64
  - SQ_INSTS_VALU_TRANS_F16
  - SQ_INSTS_VALU_TRANS_F32
  - SQ_INSTS_VALU_TRANS_F64
  - SQ_INSTS_VSKIPPED
  - SQ_LDS_ADDR_CONFLICT
  - SQ_LDS_ATOMIC_RETURN
  - SQ_LDS_MEM_VIOLATIONS
  - SQ_LDS_UNALIGNED_STALL
  - SQ_VMEM_TA_CMD_FIFO_FULL
  - SQ_VMEM_WR_TA_DATA_FIFO_FULL
  - SQ_WAVES_RESTORED
  - SQ_WAVES_SAVED
  - TA_ADDR_STALLED_BY_TD_CYCLES
  - TA_BUFFER_ATOMIC_WAVEFRONTS
  - TA_BUFFER_COALESCED_READ_CYCLES
  - TA_BUFFER_COALESCED_WRITE_CYCLES
  - TA_BUFFER_READ_WAVEFRONTS
  - TA_BUFFER_TOTAL_CYCLES
  - TA_BUFFER_WAVEFRONTS
  - TA_BUFFER_WRITE_WAVEFRONTS
  - TA_FLAT_ATOMIC_WAVEFRONTS
  - TCC_ALL_TC_OP_INV_EVICT
  - TCC_CC_REQ
  - TCC_EA0_RDREQ_32B
  - TCC_EA0_RD_UNCACHED_32B
  - TCC_EA0_WR_UNCACHED_32B
  - TCC_NC_REQ
  - TCC_PROBE
  - TCC_STREAMING_REQ
  - TCC_UC_REQ
  - TCP_ATOMIC_TAGCONFLICT_STALL_CYCLES
  - TCP_TCC_ATOMIC_WITHOUT_RET_REQ
  - TCP_TCC_ATOMIC_WITH_RET_REQ
  - TCP_TCC_CC_ATOMIC_REQ
  - TCP_TCC_CC_READ_REQ
  - TCP_TCC_CC_WRITE_REQ
  - TCP_TCC_NC_ATOMIC_REQ
  - TCP_TCC_NC_READ_REQ
  - TCP_TCC_NC_WRITE_REQ
  - TCP_TCC_RW_ATOMIC_REQ
  - TCP_TCC_UC_ATOMIC_REQ
  - TCP_TCC_UC_READ_REQ
  - TCP_TCC_UC_WRITE_REQ
  - TCP_TOTAL_ATOMIC_WITHOUT_RET
  - TCP_TOTAL_ATOMIC_WITH_RET
  - TCP_UTCL1_PERMISSION_MISS
  - TCP_WRITE_TAGCONFLICT_STALL_CYCLES
  - TD_ATOMIC_WAVEFRONT
  - TD_SPI_STALL
