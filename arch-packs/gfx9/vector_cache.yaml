# Panel 16: the vector L1 data cache (TCP) of each compute unit.
let:
  # Writes and atomics go to the L2 in pieces of at most 64 bytes, whatever the line size.
  vl1d_write_request_bytes: 64
  vl1d_peak_bandwidth: peak_cu_ghz * vl1d_line_bytes
  vl1d_clocked_cycles: TCP_GATE_EN1

metrics:
  vl1d.hit_rate:
    value: 100 * vl1d.hits / vl1d.accesses
  vl1d.bandwidth:
    title: vL1D Cache BW
    value: vl1d_line_bytes * vl1d.accesses / duration
    unit: gb_per_s
    better: higher
    peak: vl1d_peak_bandwidth
    about: Bytes per second looked up in the vector L1, at a whole line for each lookup however little of it was used.
  vl1d.bandwidth_utilization:
    title: vL1D Bandwidth Utilization
    value: 100 * vl1d.bandwidth / vl1d_peak_bandwidth
    unit: percent
    better: higher
    about: The vector L1's bandwidth as a share of its peak.
  vl1d.utilization:
    title: vL1D Utilization
    value: 100 * TCP_GATE_EN2 / vl1d_clocked_cycles
    unit: percent
    about: Share of the vector L1's clocked cycles in which it had a request in hand.
  vl1d.coalescing:
    title: vL1D Coalescing
    value: 100 * 64 * TA_TOTAL_WAVEFRONTS / (4 * vl1d.requests)
    unit: percent
    about: >-
      How far the address unit merged groups of four lanes into one request, from 25% (never) to 100% (always). It
      merges only accesses of up to 4 bytes a lane, so wider ones read 25% even when they are contiguous.
    excess: Instructions with most lanes switched off make fewer requests than a full, merged wavefront.
  vl1d.l2_data_stall:
    title: Stalled on L2 Data
    value: 100 * TCP_PENDING_STALL_CYCLES / vl1d_clocked_cycles
    unit: percent
    better: lower
    about: Share of the vector L1's clocked cycles spent waiting for data from the L2.
  vl1d.l2_request_stall:
    title: Stalled on L2 Req
    value: 100 * TCP_TCR_TCP_STALL_CYCLES / vl1d_clocked_cycles
    unit: percent
    better: lower
    about: Share of the vector L1's clocked cycles in which the path to the L2 could take no request.
  vl1d.read_tag_stall:
    title: Tag RAM Stall (Read)
    value: 100 * TCP_READ_TAGCONFLICT_STALL_CYCLES / vl1d_clocked_cycles
    unit: percent
    better: lower
    about: Share of the vector L1's clocked cycles lost because loads needed the same tag bank at once.
  vl1d.write_tag_stall:
    title: Tag RAM Stall (Write)
    value: 100 * TCP_WRITE_TAGCONFLICT_STALL_CYCLES / vl1d_clocked_cycles
    unit: percent
    better: lower
    about: Share of the vector L1's clocked cycles lost because stores needed the same tag bank at once.
  vl1d.atomic_tag_stall:
    title: Tag RAM Stall (Atomic)
    value: 100 * TCP_ATOMIC_TAGCONFLICT_STALL_CYCLES / vl1d_clocked_cycles
    unit: percent
    better: lower
    about: Share of the vector L1's clocked cycles lost because atomics needed the same tag bank at once.
  vl1d.requests:
    title: vL1D Requests
    value: TCP_TOTAL_ACCESSES
    unit: requests
    normalized: true
    about: Requests from the address unit, one for each lane or merged group of lanes.
  vl1d.reads:
    title: vL1D Reads
    value: TCP_TOTAL_READ
    unit: requests
    normalized: true
    about: Read requests from the address unit, one for each lane or merged group of lanes.
  vl1d.writes:
    title: vL1D Writes
    value: TCP_TOTAL_WRITE
    unit: requests
    normalized: true
    about: Write requests from the address unit, one for each lane or merged group of lanes.
  vl1d.atomics:
    title: vL1D Atomics
    value: TCP_TOTAL_ATOMIC_WITH_RET + TCP_TOTAL_ATOMIC_WITHOUT_RET
    unit: requests
    normalized: true
    about: Atomic requests from the address unit, with or without a result.
  vl1d.accesses:
    title: vL1D Cache Accesses
    value: TCP_TOTAL_CACHE_ACCESSES
    unit: requests
    normalized: true
    about: Lookups of a line in the vector L1, hits and misses together.
  vl1d.hits:
    title: vL1D Cache Hits
    value: vl1d.accesses - (vl1d.l2_reads + vl1d.l2_writes + vl1d.l2_atomics)
    unit: requests
    normalized: true
    about: Lookups in the vector L1, less the requests that it sent on to the L2.
  vl1d.invalidations:
    title: vL1D Invalidations
    value: TCP_TOTAL_WRITEBACK_INVALIDATES
    unit: requests
    normalized: true
    better: lower
    about: Times that a vector L1 was told to drop its contents, as at a kernel launch or a memory fence.
  vl1d.l2_reads:
    value: TCP_TCC_READ_REQ
  vl1d.l2_writes:
    value: TCP_TCC_WRITE_REQ
  vl1d.l2_atomics:
    title: L1-L2 Atomic
    value: TCP_TCC_ATOMIC_WITH_RET_REQ + TCP_TCC_ATOMIC_WITHOUT_RET_REQ
    unit: requests
    normalized: true
    about: Atomics that the vector L1 passed to the L2, with or without a result.
  vl1d.l2_read_bytes:
    value: vl1d_line_bytes * vl1d.l2_reads
  vl1d.l2_write_bytes:
    value: vl1d_write_request_bytes * vl1d.l2_writes
  vl1d.l2_read_bandwidth:
    title: L1-L2 Read BW
    value: vl1d.l2_read_bytes / duration
    unit: gb_per_s
    about: Bytes per second that the vector L1 read from the L2, in whole lines.
  vl1d.l2_write_bandwidth:
    title: L1-L2 Write BW
    value: vl1d.l2_write_bytes / duration
    unit: gb_per_s
    about: Bytes per second that the vector L1 wrote to the L2, counting each request as full.
  vl1d.l2_atomic_bandwidth:
    title: L1-L2 Atomic BW
    value: vl1d_write_request_bytes * vl1d.l2_atomics / duration
    unit: gb_per_s
    about: Bytes per second of atomics that the vector L1 passed to the L2, counting each request as full.
  vl1d.l2_bandwidth:
    title: L1-L2 BW
    value: vl1d.l2_read_bandwidth + vl1d.l2_write_bandwidth + vl1d.l2_atomic_bandwidth
    unit: gb_per_s
    about: Bytes per second that passed between the vector L1 and the L2, in both directions.
  vl1d.latency:
    title: L1 Access Latency
    value: TCP_TCP_LATENCY / TCP_TA_TCP_STATE_READ
    unit: cycles
    better: lower
    about: Average time that a memory instruction spent in the vector L1, any wait for the L2 included.
  vl1d.l2_read_latency:
    title: L1-L2 Read Latency
    value: TCP_TCC_READ_REQ_LATENCY / (TCP_TCC_READ_REQ + TCP_TCC_ATOMIC_WITH_RET_REQ)
    unit: cycles
    better: lower
    about: Average time that the L2 took to answer a read, or an atomic with a result.
  vl1d.l2_write_latency:
    title: L1-L2 Write Latency
    value: TCP_TCC_WRITE_REQ_LATENCY / (TCP_TCC_WRITE_REQ + TCP_TCC_ATOMIC_WITHOUT_RET_REQ)
    unit: cycles
    better: lower
    about: Average time that the L2 took to acknowledge a write, or an atomic without a result.

tables:
  16.1:
    title: vL1D Speed-of-Light
    columns: [avg]
    rows:
      - {metric: vl1d.hit_rate, title: Hit rate}
      - {metric: vl1d.bandwidth_utilization, title: Bandwidth Utilization}
      - {metric: vl1d.utilization, title: Utilization}
      - {metric: vl1d.coalescing, title: Coalescing}
  16.2:
    title: vL1D cache stall metrics
    columns: [min, q1, median, q3, max]
    rows:
      - vl1d.l2_data_stall
      - vl1d.l2_request_stall
      - vl1d.read_tag_stall
      - vl1d.write_tag_stall
      - vl1d.atomic_tag_stall
  16.3:
    title: vL1D cache access metrics
    columns: [avg, min, max]
    rows:
      - {metric: vl1d.requests, title: Total Req}
      - {metric: vl1d.reads, title: Read Req}
      - {metric: vl1d.writes, title: Write Req}
      - {metric: vl1d.atomics, title: Atomic Req}
      - {metric: vl1d.bandwidth, title: Cache BW}
      - {metric: vl1d.hit_rate, title: Cache Hit Rate}
      - {metric: vl1d.accesses, title: Cache Accesses}
      - {metric: vl1d.hits, title: Cache Hits}
      - {metric: vl1d.invalidations, title: Invalidations}
      - vl1d.l2_bandwidth
      - vl1d.l2_reads
      - vl1d.l2_writes
      - vl1d.l2_atomics
      - vl1d.latency
      - vl1d.l2_read_latency
      - vl1d.l2_write_latency
      - vl1d.l2_read_bytes
      - vl1d.l2_write_bytes
