# Panel 14: the scalar data cache, which serves kernel arguments, constants and other uniform loads.
metrics:
  sl1d.bandwidth:
    title: sL1D Cache BW
    value: sqc_line_bytes * SQC_DCACHE_REQ / duration
    unit: gb_per_s
    peak: sqc_peak_bandwidth
    about: Bytes per second looked up in the scalar cache, at a whole line for each request.
  sl1d.bandwidth_utilization:
    title: sL1D Bandwidth Utilization
    value: 100 * sl1d.bandwidth / sqc_peak_bandwidth
    unit: percent
    about: The scalar cache's bandwidth as a share of its peak.
  sl1d.hit_rate:
    # The three add up to the requests. rocprof-compute's profile of panel 2 alone lacks the duplicates.
    value: 100 * sl1d.hits / either(sl1d.hits + sl1d.misses + sl1d.duplicate_misses, sl1d.requests)
  sl1d.requests:
    value: SQC_DCACHE_REQ
  sl1d.hits:
    title: sL1D Hits
    value: SQC_DCACHE_HITS
    unit: requests
    normalized: true
    about: Scalar requests that found their line in the cache.
  sl1d.misses:
    title: sL1D Misses
    value: SQC_DCACHE_MISSES
    unit: requests
    normalized: true
    better: lower
    about: Scalar requests that were the first to ask for an absent line, or were for uncached memory.
  sl1d.duplicate_misses:
    title: sL1D Duplicate Misses
    value: SQC_DCACHE_MISSES_DUPLICATE
    unit: requests
    normalized: true
    better: lower
    about: Scalar requests that waited for a line which another request had asked for.
  sl1d.reads:
    title: sL1D Reads
    value: sl1d.reads_4b + sl1d.reads_8b + sl1d.reads_16b + sl1d.reads_32b + sl1d.reads_64b
    unit: requests
    normalized: true
    about: Scalar loads of every size.
  sl1d.atomics:
    title: sL1D Atomics
    value: SQC_DCACHE_ATOMIC
    unit: requests
    normalized: true
    about: Scalar atomics. Compilers rarely emit them.
  sl1d.reads_4b:
    title: sL1D Reads (1 DWord)
    value: SQC_DCACHE_REQ_READ_1
    unit: requests
    normalized: true
    about: Scalar loads of 4 bytes.
  sl1d.reads_8b:
    title: sL1D Reads (2 DWord)
    value: SQC_DCACHE_REQ_READ_2
    unit: requests
    normalized: true
    about: Scalar loads of 8 bytes.
  sl1d.reads_16b:
    title: sL1D Reads (4 DWord)
    value: SQC_DCACHE_REQ_READ_4
    unit: requests
    normalized: true
    about: Scalar loads of 16 bytes.
  sl1d.reads_32b:
    title: sL1D Reads (8 DWord)
    value: SQC_DCACHE_REQ_READ_8
    unit: requests
    normalized: true
    about: Scalar loads of 32 bytes.
  sl1d.reads_64b:
    title: sL1D Reads (16 DWord)
    value: SQC_DCACHE_REQ_READ_16
    unit: requests
    normalized: true
    about: Scalar loads of 64 bytes.
  sl1d.l2_bandwidth:
    title: sL1D-L2 BW
    value: sqc_line_bytes * (sl1d.l2_reads + sl1d.l2_writes + sl1d.l2_atomics) / duration
    unit: gb_per_s
    peak: sqc_l2_peak_bandwidth
    about: Bytes per second that passed between the scalar cache and the L2, in both directions.
  sl1d.l2_bandwidth_utilization:
    title: sL1D-L2 BW Utilization
    value: 100 * sl1d.l2_bandwidth / sqc_l2_peak_bandwidth
    unit: percent
    about: The scalar cache's traffic with the L2 as a share of what that link can carry.
  sl1d.l2_read_bandwidth:
    title: sL1D-L2 Read BW
    value: sqc_line_bytes * sl1d.l2_reads / duration
    unit: gb_per_s
    about: Bytes per second that the scalar cache read from the L2.
  sl1d.l2_reads:
    title: sL1D-L2 Reads
    value: SQC_TC_DATA_READ_REQ
    unit: requests
    normalized: true
    about: Lines that the scalar cache read from the L2.
  sl1d.l2_writes:
    title: sL1D-L2 Writes
    value: SQC_TC_DATA_WRITE_REQ
    unit: requests
    normalized: true
    about: Writes that the scalar cache sent to the L2.
  sl1d.l2_atomics:
    title: sL1D-L2 Atomics
    value: SQC_TC_DATA_ATOMIC_REQ
    unit: requests
    normalized: true
    about: Atomics that the scalar cache sent to the L2.
  sl1d.l2_stall_cycles:
    title: sL1D-L2 Stall Cycles
    value: SQC_TC_STALL
    unit: cycles
    normalized: true
    better: lower
    about: Cycles in which the link that the scalar and instruction caches share could take no request to the L2.

tables:
  14.1:
    title: Scalar L1D Speed-of-Light
    columns: [avg]
    rows:
      - {metric: sl1d.bandwidth_utilization, title: Bandwidth Utilization}
      - {metric: sl1d.hit_rate, title: Cache Hit Rate}
      - sl1d.l2_bandwidth_utilization
  14.2:
    title: Scalar L1D cache accesses
    columns: [avg, min, max]
    rows:
      - {metric: sl1d.requests, title: Req}
      - {metric: sl1d.hits, title: Hits}
      - {metric: sl1d.misses, title: Misses - Non Duplicated}
      - {metric: sl1d.duplicate_misses, title: Misses- Duplicated}
      - {metric: sl1d.hit_rate, title: Cache Hit Rate}
      - {metric: sl1d.reads, title: Read Req (Total)}
      - {metric: sl1d.atomics, title: Atomic Req}
      - {metric: sl1d.reads_4b, title: Read Req (1 DWord)}
      - {metric: sl1d.reads_8b, title: Read Req (2 DWord)}
      - {metric: sl1d.reads_16b, title: Read Req (4 DWord)}
      - {metric: sl1d.reads_32b, title: Read Req (8 DWord)}
      - {metric: sl1d.reads_64b, title: Read Req (16 DWord)}
  14.3:
    title: Scalar L1D Cache - L2 Interface
    columns: [avg, min, max]
    rows:
      - sl1d.l2_bandwidth
      - {metric: sl1d.l2_reads, title: Read Req}
      - {metric: sl1d.l2_writes, title: Write Req}
      - {metric: sl1d.l2_atomics, title: Atomic Req}
      - {metric: sl1d.l2_stall_cycles, title: Stall Cycles}
