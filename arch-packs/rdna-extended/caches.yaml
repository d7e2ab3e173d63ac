# Panels 9, 11 and 13: the GL0, the GL1 and the GL2.
let:
  gl0_bytes_per_cycle: 128

metrics:
  vl1d.utilization:
    title: GL0 Utilization
    value: 100 * TCP_GATE_EN2 / (cycles * group_hosts)
    unit: percent
    about: Share of the time that a workgroup processor's GL0 had its clock on, which it has while it works.
  vl1d.requests:
    title: GL0 Requests
    value: TCP_REQ
    unit: requests
    normalized: true
    about: Requests of every kind to the GL0.
  vl1d.reads:
    title: GL0 Reads
    value: TCP_REQ_READ
    unit: requests
    normalized: true
    about: Read requests to the GL0.
  vl1d.writes:
    title: GL0 Writes
    value: TCP_REQ_WRITE
    unit: requests
    normalized: true
    about: Write requests to the GL0.
  vl1d.misses:
    title: GL0 Misses
    value: TCP_REQ_MISS
    unit: requests
    normalized: true
    better: lower
    about: Requests whose line was not in the GL0.
  vl1d.gl1_reads:
    title: GL0-GL1 Reads
    value: TCP_GL1_REQ_READ
    unit: requests
    normalized: true
    about: Reads that the GL0 sent to the GL1.
  vl1d.gl1_reads_128b:
    title: GL0-GL1 Reads (128B)
    value: TCP_GL1_REQ_READ_128B
    unit: requests
    normalized: true
    about: Reads of a whole line that the GL0 sent to the GL1.
  vl1d.gl1_writes:
    title: GL0-GL1 Writes
    value: TCP_GL1_REQ_WRITE
    unit: requests
    normalized: true
    about: Writes that the GL0 passed to the GL1.
  vl1d.request_stall_cycles:
    title: TA Req Stall
    value: TCP_TCP_TA_REQ_STALL
    unit: cycles
    normalized: true
    better: lower
    about: Cycles in which the GL0 would not take a request from the address unit.
  vl1d.gl1_stall_cycles:
    title: GL1 Back Pressure
    value: TCP_GL1_TCP_BACK_PRESSURE
    unit: cycles
    normalized: true
    better: lower
    about: Cycles in which the GL1 would not take a request from the GL0.
  vl1d.data_queue_stall_cycles:
    title: Data FIFO Stall
    value: TCP_DATA_FIFO_STALL
    unit: cycles
    normalized: true
    better: lower
    about: Cycles in which the GL0's queue of store data was full.
  gl1.starvation:
    title: GL1 Cache Starve
    value: 100 * GL1C_STARVE / GL1C_CYCLE
    unit: percent
    about: Share of the time that a GL1 channel could have taken a request and was offered none.
  gl1.l2_stall_cycles:
    title: GL2 Stall
    value: gl1_stall_cycles
    unit: cycles
    normalized: true
    better: lower
    about: Cycles in which the GL2 would not take a request from the GL1.
  gl1.l2_stall:
    title: GL1 Stalled on the GL2
    value: 100 * gl1.l2_stall_cycles / GL1C_BUSY
    unit: percent
    better: lower
    about: Share of the GL1's busy cycles in which the GL2 would not take its request.
  # Counted at the GL1, whose counts match a real copy's bytes; those of the GL0 do not.
  gl1.read_bandwidth:
    title: GL1 Read Bandwidth
    value: 128 * gl1.reads / duration
    unit: gb_per_s
    about: Bytes per second read from the GL1, counting a whole line for each request.
  gl1.write_bandwidth:
    title: GL1 Write Bandwidth
    value: 64 * gl1.writes / duration
    unit: gb_per_s
    about: Bytes per second written to the GL1, counting each request as full.
  l2.reads:
    value: GL2C_READ
  l2.writes:
    value: GL2C_WRITE
  l2.atomics:
    value: GL2C_ATOMIC
  hbm.reads:
    title: DRAM Reads
    value: GL2C_EA_RDREQ_DRAM
    unit: requests
    normalized: true
    about: Reads of any size that the GL2 sent towards DRAM.
  hbm.writes:
    title: DRAM Writes
    value: GL2C_EA_WRREQ_DRAM
    unit: requests
    normalized: true
    about: Writes of any size that the GL2 sent towards DRAM.
  l2.read_bandwidth:
    title: GL2 Cache Read BW
    value: (32 * GL2C_READ_32_REQ + 64 * GL2C_READ_64_REQ + 128 * GL2C_READ_128_REQ + other_l2_read_bytes) / duration
    unit: gb_per_s
    better: higher
    peak: l2_peak_bandwidth
    about: Bytes per second that all its clients read from the GL2.
  l2.write_bandwidth:
    title: GL2 Cache Write BW
    value: 64 * l2.writes / duration
    unit: gb_per_s
    about: Bytes per second written to the GL2, counting each request as 64 bytes.

tables:
  9.1:
    title: GL0 Utilization
    columns: [avg, min, max]
    rows:
      - {metric: vl1d.utilization, title: GL0 Busy (TCP)}
  9.2:
    title: GL0 Request Statistics
    columns: [avg, min, max]
    rows:
      - {metric: vl1d.requests, title: Total Requests}
      - {metric: vl1d.reads, title: Read Requests}
      - {metric: vl1d.writes, title: Write Requests}
      - {metric: vl1d.misses, title: Miss Requests}
  9.3:
    title: GL0 Cache Performance
    columns: [avg, min, max]
    rows:
      - {metric: vl1d.hit_rate, title: Hit Rate}
  9.4:
    title: GL0-GL1 Interface
    columns: [avg, min, max]
    rows:
      - {metric: vl1d.gl1_reads, title: GL1 Read Requests}
      - {metric: vl1d.gl1_reads_128b, title: GL1 Read 128B Requests}
      - {metric: vl1d.gl1_writes, title: GL1 Write Requests}
  9.5:
    title: GL0 Stalls
    columns: [avg, min, max]
    rows:
      - vl1d.request_stall_cycles
      - vl1d.gl1_stall_cycles
      - vl1d.data_queue_stall_cycles
  11.1:
    title: GL1 Cache Utilization
    columns: [avg, min, max]
    rows:
      - {metric: gl1.utilization, title: GL1 Cache Busy}
      - gl1.starvation
  11.2:
    title: GL1 Cache Request Statistics
    columns: [avg, min, max]
    rows:
      - {metric: gl1.requests, title: Total Requests}
      - {metric: gl1.reads, title: Read Requests}
      - {metric: gl1.writes, title: Write Requests}
  11.4:
    title: GL1-GL2 Interface
    columns: [avg, min, max]
    rows:
      - {metric: vl1d.l2_reads, title: GL2 Read Requests}
      - {metric: gl1.l2_reads_128b, title: GL2 Read 128B Requests}
      - {metric: vl1d.l2_writes, title: GL2 Write Requests}
  11.5:
    title: GL1 Cache Stalls
    columns: [avg, min, max]
    rows:
      - gl1.l2_stall_cycles
  13.2:
    title: GL2 Cache Request Statistics
    columns: [avg, min, max]
    rows:
      - {metric: l2.requests, title: Total Requests}
      - {metric: l2.reads, title: Read Requests}
      - {metric: l2.writes, title: Write Requests}
      - {metric: l2.atomics, title: Atomic Requests}
      - {metric: hbm.reads, title: EA Read Requests (DRAM)}
      - {metric: hbm.writes, title: EA Write Requests (DRAM)}
  13.3:
    title: GL2 Cache Bandwidth
    columns: [avg, min, max]
    rows:
      - l2.read_bandwidth
      - l2.write_bandwidth
