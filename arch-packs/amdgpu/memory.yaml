# The LDS, the caches and memory. Each family of GPUs gives the formulas that name its counters.
let:
  lds_useful_cycles: lds.active_cycles - lds.bank_conflict_cycles
  lds_bytes_per_cycle: 4 * $lds_banks_per_cu
  lds_peak_bandwidth: peak_cu_ghz * lds_bytes_per_cycle

metrics:
  lds.instructions:
    title: LDS Instructions
    required: true
    unit: instructions
    normalized: true
    about: LDS loads, stores, atomics and lane shuffles.
  lds.utilization:
    title: LDS Utilization
    required: true
    unit: percent
    about: Share of CU time in which the LDS was working, on conflicts too.
  lds.active_cycles:
    title: LDS Active Cycles
    required: true
    unit: cycles
    normalized: true
    about: Cycles that the LDS spent on accesses, conflicts included.
  lds.bank_conflict_cycles:
    title: LDS Bank Conflict Cycles
    required: true
    unit: cycles
    normalized: true
    better: lower
    about: Cycles lost because lanes used different addresses in the same bank.
  lds.bandwidth:
    title: Theoretical LDS Bandwidth
    value: lds_useful_cycles * lds_bytes_per_cycle / duration
    unit: gb_per_s
    better: higher
    peak: lds_peak_bandwidth
    about: >-
      Bytes per second that the LDS would have moved if every conflict-free cycle used all its banks. An upper bound
      on the real traffic.
  lds.conflicts_per_access:
    title: LDS Bank Conflicts/Access
    value: lds.bank_conflict_cycles / lds_useful_cycles
    unit: conflicts_per_access
    better: lower
    peak: $lds_banks_per_cu
    about: >-
      Extra cycles caused by bank conflicts for each cycle that the accesses needed anyway. 0 is ideal; 31 means that
      all lanes used one bank.

  l1i.requests:
    title: L1I Requests
    required: true
    unit: requests
    normalized: true
    about: Fetches from the instruction cache.
  l1i.misses:
    title: L1I Misses
    required: true
    unit: misses
    normalized: true
    better: lower
    about: Instruction fetches that were the first to ask for an absent line.
  l1i.hit_rate:
    title: L1I Hit Rate
    required: true
    unit: percent
    better: higher
    peak: 100
    about: >-
      Share of instruction fetches that found their line in the cache. Waiting for a line already on its way is a miss.
  sl1d.requests:
    title: sL1D Requests
    required: true
    unit: requests
    normalized: true
    about: Requests of every size and kind to the scalar cache.
  sl1d.hit_rate:
    title: sL1D Cache Hit Rate
    required: true
    unit: percent
    better: higher
    peak: 100
    about: Share of scalar requests that found their line in the cache. Waiting for a line already on its way is a miss.
  vl1d.hit_rate:
    title: vL1D Cache Hit Rate
    required: true
    unit: percent
    better: higher
    peak: 100
    about: >-
      Share of lookups in the vector L1 that sent no request to the L2. One instruction can look up a line several
      times, so even a pure stream scores 25% or more.
  vl1d.l2_reads:
    title: L1-L2 Read
    required: true
    unit: requests
    normalized: true
    about: Lines that the vector L1 read from the L2.
  vl1d.l2_writes:
    title: L1-L2 Write
    required: true
    unit: requests
    normalized: true
    about: Writes that the vector L1 passed to the L2. It is write-through, so all of them go there.
  vl1d.l2_read_bytes:
    title: L1-L2 Read Bytes
    required: true
    unit: bytes
    normalized: true
    better: lower
    about: Bytes that the vector L1 read from the L2, in whole lines.
  vl1d.l2_write_bytes:
    title: L1-L2 Write Bytes
    required: true
    unit: bytes
    normalized: true
    better: lower
    about: Bytes that the vector L1 wrote to the L2, counting each request as full.

  l2.utilization:
    title: L2 Utilization
    required: true
    unit: percent
    about: Share of the time that an L2 channel had a request in hand, averaged over the channels.
  l2.requests:
    title: L2 Requests
    required: true
    unit: requests
    normalized: true
    about: Requests of every kind, from the vector, scalar and instruction caches and the command processor.
  l2.reads:
    title: L2 Reads
    required: true
    unit: requests
    normalized: true
    about: Read requests to the L2, from all its clients.
  l2.writes:
    title: L2 Writes
    required: true
    unit: requests
    normalized: true
    about: Write requests to the L2, from all its clients.
  l2.atomics:
    title: L2 Atomics
    required: true
    unit: requests
    normalized: true
    about: Atomic requests to the L2, with or without a result.
  l2.hits:
    title: L2 Hits
    required: true
    unit: hits
    normalized: true
    about: Requests whose line was in the L2 or already on its way.
  l2.misses:
    title: L2 Misses
    required: true
    unit: misses
    normalized: true
    better: lower
    about: Requests whose line was not in the L2. Uncached reads are always misses.
  l2.hit_rate:
    title: L2 Cache Hit Rate
    value: either(100 * l2.hits / (l2.hits + l2.misses), L2CacheHit)
    unit: percent
    better: higher
    peak: 100
    about: >-
      Share of L2 requests whose line was there or already on its way. Writes count too, so a stream that fills each
      line with two writes scores hits without any reuse.

  fabric.read_bytes:
    title: L2-Fabric Read Bytes
    required: true
    unit: bytes
    normalized: true
    better: lower
    about: Bytes that the L2 read from HBM, other GPUs and the host.
  fabric.write_bytes:
    title: L2-Fabric Write and Atomic Bytes
    required: true
    unit: bytes
    normalized: true
    better: lower
    about: >-
      Bytes of writes and atomics that the L2 sent to HBM, other GPUs and the host. Dirty lines still in the L2 when
      the counters stop are not included.
  fabric.read_bandwidth:
    title: L2-Fabric Read BW
    value: fabric.read_bytes / duration
    unit: gb_per_s
    better: higher
    peak: hbm.peak_bandwidth
    about: Bytes per second that the L2 read from HBM, other GPUs and the host. Reads and writes share the peak.
  fabric.write_bandwidth:
    title: L2-Fabric Write and Atomic BW
    value: fabric.write_bytes / duration
    unit: gb_per_s
    better: higher
    peak: hbm.peak_bandwidth
    about: >-
      Bytes per second of writes and atomics that the L2 sent to HBM, other GPUs and the host. Reads and writes share
      the peak.
  hbm.peak_bandwidth:
    title: HBM Peak Bandwidth
    value: $max_mclk / 1000 * 32 * $num_memory_channels
    unit: gb_per_s
    about: The most that the GPU's own memory can move, reads and writes together. A limit, not a measurement.
  roofline.hbm_bytes:
    title: HBM Traffic
    value: fabric.read_bytes + fabric.write_bytes
    unit: bytes
    normalized: true
    about: Bytes that the L2 read from and wrote to the fabric, which leads to HBM.
  roofline.hbm_bandwidth:
    title: HBM Bandwidth
    value: roofline.hbm_bytes / duration
    unit: gb_per_s
    peak: hbm.peak_bandwidth
    better: higher
    about: Bytes per second between the L2 and the fabric. The ceiling is that of reads alone; a mix gets less.
  roofline.lds_bytes:
    title: LDS Traffic
    value: lds_useful_cycles * lds_bytes_per_cycle
    unit: bytes
    normalized: true
    about: Bytes that the LDS would have moved if every conflict-free cycle used all its banks.
