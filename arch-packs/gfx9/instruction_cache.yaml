# Panel 13: the instruction cache, which neighbouring compute units share.
let:
  # The instruction and scalar caches sit in one block, the SQC. Each looks up one line in a cycle.
  sqc_line_bytes: 64
  sqc_peak_bandwidth: peak_ghz * sqc_line_bytes * $sqc_per_gpu
  sqc_l2_peak_bandwidth: 2 * sqc_peak_bandwidth

metrics:
  l1i.bandwidth:
    title: L1I BW
    value: sqc_line_bytes * SQC_ICACHE_REQ / duration
    unit: gb_per_s
    peak: sqc_peak_bandwidth
    about: Bytes per second looked up in the instruction cache, at a whole line for each request.
  l1i.bandwidth_utilization:
    title: L1I Bandwidth Utilization
    value: 100 * l1i.bandwidth / sqc_peak_bandwidth
    unit: percent
    about: The instruction cache's bandwidth as a share of its peak.
  l1i.hit_rate:
    # The three add up to the requests. rocprof-compute's profile of panel 2 alone lacks the duplicates.
    value: 100 * l1i.hits / either(l1i.hits + l1i.misses + l1i.duplicate_misses, l1i.requests)
  l1i.requests:
    value: SQC_ICACHE_REQ
  l1i.hits:
    title: L1I Hits
    value: SQC_ICACHE_HITS
    unit: hits
    normalized: true
    about: Instruction fetches that found their line in the cache.
  l1i.misses:
    value: SQC_ICACHE_MISSES
  l1i.duplicate_misses:
    title: L1I Duplicate Misses
    value: SQC_ICACHE_MISSES_DUPLICATE
    unit: misses
    normalized: true
    better: lower
    about: Instruction fetches that waited for a line which another fetch had asked for.
  l1i.fetch_latency:
    title: L1I Fetch Latency
    value: SQ_IFETCH_LEVEL_ACCUM / SQ_IFETCH
    unit: cycles
    better: lower
    about: Average time that a CU waited for an instruction fetch.
  l1i.l2_reads:
    title: L1I-L2 Reads
    value: SQC_TC_INST_REQ
    unit: requests
    normalized: true
    about: Requests for code from the instruction cache to the L2.
  l1i.l2_bandwidth:
    title: L1I-L2 Bandwidth
    value: sqc_line_bytes * SQC_TC_INST_REQ / duration
    unit: gb_per_s
    peak: sqc_l2_peak_bandwidth
    about: Bytes of code per second that the instruction cache read from the L2.
  l1i.l2_bandwidth_utilization:
    title: L1I-L2 Bandwidth Utilization
    value: 100 * l1i.l2_bandwidth / sqc_l2_peak_bandwidth
    unit: percent
    about: The instruction cache's reads from the L2 as a share of what that link can carry.

tables:
  13.1:
    title: L1I Speed-of-Light
    columns: [avg]
    rows:
      - {metric: l1i.bandwidth_utilization, title: Bandwidth Utilization}
      - {metric: l1i.hit_rate, title: Cache Hit Rate}
      - l1i.l2_bandwidth_utilization
  13.2:
    title: L1I cache accesses
    columns: [avg, min, max]
    rows:
      - {metric: l1i.requests, title: Req}
      - {metric: l1i.hits, title: Hits}
      - {metric: l1i.misses, title: Misses - Non Duplicated}
      - {metric: l1i.duplicate_misses, title: Misses - Duplicated}
      - {metric: l1i.hit_rate, title: Cache Hit Rate}
      - {metric: l1i.fetch_latency, title: Instruction Fetch Latency}
  13.3:
    title: L1I <-> L2 interface
    columns: [avg, min, max]
    rows:
      - l1i.l2_bandwidth
