# Tables 17.1 and 17.3: the L2 cache (TCC).
let:
  # A channel can deliver one line in a cycle.
  l2_peak_bandwidth: peak_ghz * l2_line_bytes * $total_l2_chan

metrics:
  l2.utilization:
    value: 100 * TCC_BUSY / (cycles * $total_l2_chan)
  l2.bandwidth:
    title: L2 Cache BW
    value: l2_line_bytes * l2.requests / duration
    unit: gb_per_s
    better: higher
    peak: l2_peak_bandwidth
    about: Bytes per second looked up in the L2, at a whole line for each request however little of it was used.
  l2.bandwidth_utilization:
    title: L2 Bandwidth Utilization
    value: 100 * l2.bandwidth / l2_peak_bandwidth
    unit: percent
    better: higher
    about: The L2's bandwidth as a share of its peak.
  l2.requests:
    value: TCC_REQ
  l2.reads:
    value: TCC_READ
  l2.writes:
    value: TCC_WRITE
  l2.atomics:
    value: TCC_ATOMIC
  l2.streaming_requests:
    title: L2 Streaming Requests
    value: TCC_STREAMING_REQ
    unit: requests
    normalized: true
    about: Requests marked as streaming (non-temporal), whose lines the L2 evicts first.
  l2.probes:
    title: L2 Probes
    value: TCC_PROBE
    unit: requests
    normalized: true
    about: Coherence probes that reached the L2 from outside the GPU.
  l2.hits:
    value: TCC_HIT
  l2.misses:
    value: TCC_MISS
  l2.writebacks:
    title: L2 Writebacks
    value: TCC_WRITEBACK
    unit: cachelines
    normalized: true
    about: Lines written to memory for any reason, uncached writes and atomics included.
  l2.capacity_writebacks:
    title: L2 Writebacks (Internal)
    value: TCC_NORMAL_WRITEBACK
    unit: cachelines
    normalized: true
    about: Dirty lines that the L2 wrote to memory of its own accord, mostly to make room.
  l2.requested_writebacks:
    title: L2 Writebacks (Requested)
    value: TCC_ALL_TC_OP_WB_WRITEBACK
    unit: cachelines
    normalized: true
    about: Dirty lines written to memory because a fence or the end of the kernel asked for it.
  l2.capacity_evictions:
    title: L2 Evictions (Internal)
    value: TCC_NORMAL_EVICT
    unit: cachelines
    normalized: true
    better: lower
    about: Lines that the L2 dropped to make room.
  l2.requested_evictions:
    title: L2 Evictions (Requested)
    value: TCC_ALL_TC_OP_INV_EVICT
    unit: cachelines
    normalized: true
    about: Lines dropped because an invalidation asked for it.
  l2.nc_requests:
    title: L2 NC Requests
    value: TCC_NC_REQ
    unit: requests
    normalized: true
    about: L2 requests for non-coherent cached memory.
  l2.uc_requests:
    title: L2 UC Requests
    value: TCC_UC_REQ
    unit: requests
    normalized: true
    about: L2 requests for uncached memory.
  l2.cc_requests:
    title: L2 CC Requests
    value: TCC_CC_REQ
    unit: requests
    normalized: true
    about: L2 requests for coherently cached memory.
  l2.rw_requests:
    title: L2 RW Requests
    value: TCC_RW_REQ
    unit: requests
    normalized: true
    about: L2 requests for read-write cached (ordinary device) memory.

tables:
  17.1:
    title: L2 Speed-of-Light
    columns: [avg]
    rows:
      - {metric: l2.utilization, title: Utilization}
      - {metric: l2.bandwidth_utilization, title: Peak Bandwidth}
      - {metric: l2.hit_rate, title: Hit Rate}
      - fabric.read_bandwidth
      - fabric.write_bandwidth
      - {metric: hbm.peak_bandwidth, title: HBM Bandwidth}
  17.3:
    title: L2 Cache Accesses
    columns: [avg, min, max]
    rows:
      - {metric: l2.bandwidth, title: Bandwidth}
      - {metric: l2.requests, title: Req}
      - {metric: l2.reads, title: Read Req}
      - {metric: l2.writes, title: Write Req}
      - {metric: l2.atomics, title: Atomic Req}
      - {metric: l2.streaming_requests, title: Streaming Req}
      - {metric: l2.probes, title: Probe Req}
      - {metric: l2.hit_rate, title: Cache Hit}
      - {metric: l2.hits, title: Hits}
      - {metric: l2.misses, title: Misses}
      - {metric: l2.writebacks, title: Writeback}
      - {metric: l2.capacity_writebacks, title: Writeback (Internal)}
      - {metric: l2.requested_writebacks, title: Writeback (vL1D Req)}
      - {metric: l2.capacity_evictions, title: Evict (Internal)}
      - {metric: l2.requested_evictions, title: Evict (vL1D Req)}
      - {metric: l2.nc_requests, title: NC Req}
      - {metric: l2.uc_requests, title: UC Req}
      - {metric: l2.cc_requests, title: CC Req}
      - {metric: l2.rw_requests, title: RW Req}
