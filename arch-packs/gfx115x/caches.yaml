# What RDNA 3.5's caches have of their own: a GL1 that keeps data, and requests of up to 128 bytes.
let:
  gl1_peak_bandwidth: 128 * peak_ghz * $num_gl1c
  l2_peak_bandwidth: 128 * peak_ghz * $total_l2_chan
  gl1_read_bytes: 32 * GL1C_GL2_REQ_READ_32B + 64 * GL1C_GL2_REQ_READ_64B + 128 * GL1C_GL2_REQ_READ_128B
  gl1_write_bytes: 32 * GL1C_GL2_REQ_WRITE_32B + 64 * GL1C_GL2_REQ_WRITE_64B
  gl1_stall_cycles: GL1C_STALL_GL2_GL1
  other_l2_read_bytes: 96 * GL2C_COMPRESSED_READ_96_REQ

metrics:
  # Global loads and stores count as FLAT, and not as TEX.
  vmem.instructions:
    value: SQ_INSTS_FLAT + SQ_INSTS_TEX
  gl1.misses:
    title: GL1 Misses
    value: GL1C_REQ_MISS
    unit: requests
    normalized: true
    better: lower
    about: Requests that the GL1 could not serve. Every write is one.
  gl1.hit_rate:
    title: GL1 Cache Hit Rate
    value: 100 * (gl1.requests - gl1.misses) / gl1.requests
    unit: percent
    better: higher
    peak: 100
    about: Share of the requests that the GL1 served. It keeps only what was read, so writes lower this.
  gl1.latency_queue_stall_cycles:
    title: LFIFO Full Stall
    value: GL1C_STALL_LFIFO_FULL
    unit: cycles
    normalized: true
    better: lower
    about: Cycles in which the GL1 had no room to track one more request.
  vl1d.l2_read_bandwidth:
    peak: gl1_peak_bandwidth
  roofline.gl1_bytes:
    title: GL1 Traffic
    value: 128 * gl1.reads + 64 * gl1.writes
    unit: bytes
    normalized: true
    about: Bytes asked of the GL1, counting each request as full.
  roofline.gl1_bandwidth:
    title: GL1 Bandwidth
    value: roofline.gl1_bytes / duration
    unit: gb_per_s
    better: higher
    peak: gl1_peak_bandwidth
    about: Bytes per second asked of the GL1, counting each request as full.
  cpc.uncached_reads:
    title: GUS Read Requests
    value: CPC_GUS_READ_REQUEST_SENT
    unit: requests
    normalized: true
    about: Reads that the packet processor sent past the GL2.
  cpc.uncached_writes:
    title: GUS Write Requests
    value: CPC_GUS_WRITE_REQUEST_SENT
    unit: requests
    normalized: true
    about: Writes that the packet processor sent past the GL2.

tables:
  2.1:
    add: [{metric: gl1.hit_rate, after: vl1d.bandwidth}]
  3.6:
    add: [{metric: gl1.hit_rate, after: gl1.utilization}]
  5.4:
    add: [cpc.uncached_reads, cpc.uncached_writes]
  11.2:
    add: [{metric: gl1.misses, title: Miss Requests}]
  11.3:
    title: GL1 Cache Performance
    columns: [avg, min, max]
    rows:
      - {metric: gl1.hit_rate, title: Hit Rate}
  11.5:
    add: [gl1.latency_queue_stall_cycles]
