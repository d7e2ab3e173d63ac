# Panels 5, 6 and 17: what starts a kernel, and how busy the GPU's large blocks were.
metrics:
  cpc.utilization:
    value: 100 * CPC_STAT_BUSY / CPC_ALWAYS_COUNT
  cpc.idle:
    title: CPC Idle Time
    value: 100 * CPC_STAT_IDLE / CPC_ALWAYS_COUNT
    unit: percent
    about: Share of its cycles in which the packet processor had nothing to do.
  cpc.stalled_time:
    title: CPC Stalled Time
    value: 100 * CPC_STAT_STALL / CPC_ALWAYS_COUNT
    unit: percent
    better: lower
    about: Share of all its cycles in which the packet processor had work and could not go on.
  cpc.l2_utilization:
    title: CPC-GL2 Utilization
    value: 100 * CPC_TCIU_BUSY / CPC_ALWAYS_COUNT
    unit: percent
    about: Share of its cycles in which the packet processor was reading or writing through the GL2.
  cpc.utcl2_utilization:
    title: CPC-UTCL2 Utilization
    value: 100 * CPC_UTCL2IU_BUSY / CPC_ALWAYS_COUNT
    unit: percent
    about: Share of its cycles in which the packet processor had an address translation under way.
  cpc.flush_utilization:
    title: CPC Cache Flush Utilization
    value: 100 * CPC_GCRIU_BUSY / CPC_ALWAYS_COUNT
    unit: percent
    about: Share of its cycles in which the packet processor had caches flushed or invalidated.
  cpc.register_stall_cycles:
    title: ME1 Stall on RCIU Ready
    value: CPC_ME1_STALL_WAIT_ON_RCIU_READY
    unit: cycles
    normalized: true
    better: lower
    about: Cycles in which the packet processor's microengine waited for the register bus.
  cpc.read_stall_cycles:
    title: ME1 Stall on Memory Read
    value: CPC_ME1_STALL_WAIT_ON_MEM_READ
    unit: cycles
    normalized: true
    better: lower
    about: Cycles in which the packet processor's microengine waited for a read from memory.
  cpc.write_stall_cycles:
    title: ME1 Stall on Memory Write
    value: CPC_ME1_STALL_WAIT_ON_MEM_WRITE
    unit: cycles
    normalized: true
    better: lower
    about: Cycles in which the packet processor's microengine waited for a write to memory.
  cpc.queue_stall_cycles:
    title: ME1 Stall on ROQ Data
    value: CPC_ME1_STALL_ON_DATA_FROM_ROQ
    unit: cycles
    normalized: true
    better: lower
    about: Cycles in which the packet processor's microengine waited for the next words of its command queue.
  cpc.l2_reads:
    title: TCIU Read Requests
    value: CPC_TCIU_READ_REQUEST_SENT
    unit: requests
    normalized: true
    about: Reads that the packet processor sent through the GL2.
  cpc.l2_writes:
    title: TCIU Write Requests
    value: CPC_TCIU_WRITE_REQUEST_SENT
    unit: requests
    normalized: true
    about: Writes that the packet processor sent through the GL2.
  cpc.firmware_hits:
    title: Firmware Cache Hits
    value: CPC_MEC_INSTR_CACHE_HIT
    unit: hits
    normalized: true
    about: Fetches of the microengine's own firmware that its cache served. Kernel code does not pass here.
  cpc.firmware_misses:
    title: Firmware Cache Misses
    value: CPC_MEC_INSTR_CACHE_MISS
    unit: misses
    normalized: true
    about: Fetches of the microengine's own firmware that went to memory.
  cpc.firmware_hit_rate:
    title: Firmware Cache Hit Rate
    value: 100 * cpc.firmware_hits / (cpc.firmware_hits + cpc.firmware_misses)
    unit: percent
    better: higher
    about: Share of the microengine's firmware fetches that its cache served.
  # The workgroup manager's own count, SPI_CSN_WAVE, reads 0 on real GPUs.
  spi.waves:
    title: Compute Wave Dispatches
    value: launch.waves
    unit: wavefronts
    normalized: true
    about: Wavefronts that the workgroup manager started.
  spi.waves_per_gpu_cycle:
    title: Wave Dispatch Rate
    value: launch.waves / cycles
    unit: waves_per_cycle
    about: Wavefronts started in each cycle, on the whole GPU.
  gpu.any_l2_busy:
    title: Any GL2 Channel Busy
    value: 100 * GRBM_GL2C_BUSY / GRBM_GUI_ACTIVE
    unit: percent
    about: Share of the GPU's active cycles in which at least one GL2 channel had work.
  gpu.any_ta_busy:
    title: Any Address Unit Busy
    value: 100 * GRBM_TA_BUSY / GRBM_GUI_ACTIVE
    unit: percent
    about: Share of the GPU's active cycles in which at least one address unit had a memory instruction.

tables:
  5.1:
    title: CPC Utilization
    columns: [avg, min, max]
    rows:
      - {metric: cpc.utilization, title: CPC Busy}
      - {metric: cpc.idle, title: CPC Idle}
      - {metric: cpc.stalled_time, title: CPC Stalled}
  5.2:
    title: CPC Interface Utilization
    columns: [avg, min, max]
    rows:
      - {metric: cpc.l2_utilization, title: TCIU Busy}
      - {metric: cpc.utcl2_utilization, title: UTCL2 Busy}
      - {metric: cpc.flush_utilization, title: GCRIU Busy}
  5.3:
    title: MEC Stall Cycles
    columns: [avg, min, max]
    rows:
      - cpc.register_stall_cycles
      - cpc.read_stall_cycles
      - cpc.write_stall_cycles
      - cpc.queue_stall_cycles
  5.4:
    title: CPC Memory Requests
    columns: [avg, min, max]
    rows:
      - cpc.l2_reads
      - cpc.l2_writes
  5.5:
    title: MEC Instruction Cache
    columns: [avg, min, max]
    rows:
      - {metric: cpc.firmware_hits, title: Instruction Cache Hits}
      - {metric: cpc.firmware_misses, title: Instruction Cache Misses}
      - {metric: cpc.firmware_hit_rate, title: Instruction Cache Hit Rate}
  6.1:
    title: SPI Utilization
    columns: [avg, min, max]
    rows:
      - {metric: spi.utilization, title: SPI Busy}
  6.2:
    title: Wave Dispatch Statistics
    columns: [avg, min, max]
    rows:
      - spi.waves
      - spi.waves_per_gpu_cycle
  17.1:
    title: GPU Utilization
    columns: [avg, min, max]
    rows:
      - {metric: gpu.utilization, title: GPU Busy}
      - {metric: cp.utilization, title: CP Busy}
      - {metric: gpu.any_l2_busy, title: GL2C Busy}
  17.2:
    title: Shader Engine Utilization
    columns: [avg, min, max]
    rows:
      - {metric: gpu.any_ta_busy, title: TA Busy}
