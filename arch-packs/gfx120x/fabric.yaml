# Table 13.4 and panel 14: the way from the GL2 to the Infinity Cache and the GDDR6. Most requests have 256 bytes.
let:
  fabric_read_requests: either(GL2C_EA_RDREQ, small_reads + GL2C_EA_RDREQ_256B)
  fabric_write_requests: either(GL2C_EA_WRREQ, small_writes + GL2C_EA_WRREQ_256B)
  small_reads: GL2C_EA_RDREQ_32B + GL2C_EA_RDREQ_64B + GL2C_EA_RDREQ_128B
  small_writes: GL2C_EA_WRREQ_32B + GL2C_EA_WRREQ_64B + GL2C_EA_WRREQ_128B
  # Not every SDK counts the largest requests, and all count the total.
  sized_read_bytes: >-
    32 * GL2C_EA_RDREQ_32B + 64 * GL2C_EA_RDREQ_64B + 128 * GL2C_EA_RDREQ_128B
    + 256 * non_negative(fabric_read_requests - small_reads)
  sized_write_bytes: >-
    32 * GL2C_EA_WRREQ_32B + 64 * GL2C_EA_WRREQ_64B + 128 * GL2C_EA_WRREQ_128B
    + 256 * non_negative(fabric_write_requests - small_writes)
  exact_write_bytes: either(sized_write_bytes, 32 * GL2C_EA_WRREQ_DRAM_32B)
  unsized_writes: non_negative(GL2C_EA_WRREQ - GL2C_EA_WRREQ_64B)

metrics:
  fabric.read_bytes:
    value: either(sized_read_bytes, 32 * GL2C_EA_RDREQ_DRAM_32B)
  fabric.write_bytes:
    value: either(exact_write_bytes, 64 * GL2C_EA_WRREQ_64B + 256 * unsized_writes)
    about: >-
      Bytes that the GL2 wrote out. Dirty lines still in the GL2 when the counters stop are not included. With only the
      SDK's own counters, every write that does not have 64 bytes counts as 256.
  fabric.write_stall_cycles:
    title: GL2-Fabric Write Stall
    value: GL2C_EA_WRREQ_STALL
    unit: cycles
    normalized: true
    better: lower
    about: Cycles in which a GL2 channel had a write to send and the fabric would not take it.
  hbm.read_bandwidth:
    title: DRAM Read Bandwidth
    value: 32 * ea.read_sectors / duration
    unit: gb_per_s
    about: Bytes per second that the arbiters asked of DRAM. The Infinity Cache may serve some.
  hbm.write_bandwidth:
    title: DRAM Write Bandwidth
    value: 32 * ea.write_sectors / duration
    unit: gb_per_s
    about: Bytes per second that the arbiters sent towards DRAM.
  ea.requests:
    title: Total Requests
    value: GC_EA_SE_CMD_POP
    unit: requests
    normalized: true
    about: Requests of every kind that the arbiters passed to the fabric.
  ea.dram_reads:
    title: DRAM Read Requests
    value: GC_EA_SE_DRAM_RD_CMD_POP
    unit: requests
    normalized: true
    about: Reads that the arbiters passed on towards DRAM.
  ea.dram_writes:
    title: DRAM Write Requests
    value: GC_EA_SE_DRAM_WR_CMD_POP
    unit: requests
    normalized: true
    about: Writes that the arbiters passed on towards DRAM.
  ea.read_sectors:
    title: DRAM Read Size (32B increments)
    value: GC_EA_SE_SARB_DRAM_RD_SIZE_REQ
    unit: sectors
    normalized: true
    about: Data read from DRAM, in pieces of 32 bytes.
  ea.write_sectors:
    title: DRAM Write Size (32B increments)
    value: GC_EA_SE_SARB_DRAM_WR_SIZE_REQ
    unit: sectors
    normalized: true
    about: Data written to DRAM, in pieces of 32 bytes.
  ea.read_returns:
    title: Read Returns
    value: GC_EA_SE_RRET_VLD
    unit: events
    normalized: true
    about: Cycles in which read data came back from the fabric.
  ea.write_returns:
    title: Write Returns
    value: GC_EA_SE_WRET_VLD
    unit: events
    normalized: true
    about: Writes that the fabric confirmed.
  ea.stall_cycles:
    title: SARB Stalled
    value: GC_EA_SE_SARB_STALLED
    unit: cycles
    normalized: true
    better: lower
    about: Cycles in which an arbiter had a request and the fabric would not take it.
  ea.starved_cycles:
    title: SARB Starving
    value: GC_EA_SE_SARB_STARVING
    unit: cycles
    normalized: true
    about: Cycles in which the fabric would have taken a request and an arbiter had none.
  ea.dram_stall_cycles:
    title: DRAM Stall
    value: GC_EA_SE_STALL_DRAM
    unit: cycles
    normalized: true
    better: lower
    about: Cycles in which a request for DRAM waited in an arbiter.
  ea.io_read_stall_cycles:
    title: IO Read Stall
    value: GC_EA_SE_STALL_IO_RD
    unit: cycles
    normalized: true
    better: lower
    about: Cycles in which a read from the host or another device waited in an arbiter.
  ea.io_write_stall_cycles:
    title: IO Write Stall
    value: GC_EA_SE_STALL_IO_WR
    unit: cycles
    normalized: true
    better: lower
    about: Cycles in which a write to the host or another device waited in an arbiter.

data_checks:
  write-sizes-assumed:
    when: either(0 * exact_write_bytes, 256 * unsized_writes >= 1e6)
    title: Its writes beyond the GL2 were taken to have 256 bytes each
    detail: >-
      The recording has no count of the writes of 32 or 128 bytes. Contiguous stores make none, but with scattered ones
      the bytes written are up to eight times too high.
    advice: Profile with rpc, which counts every size.
    evidence: [fabric.writes, fabric.write_bytes]
    blocks: [13.4]
  fetch-size-too-low:
    when: either(fabric.read_bytes >= 1e6 and 1024 * FETCH_SIZE < fabric.read_bytes / 2, FETCH_SIZE == 0)
    title: Do not believe its FETCH_SIZE
    detail: An older SDK's formula leaves out the reads of 256 bytes, which are nearly all that this GPU makes.
    advice: Use fabric.read_bytes. It needs GL2C_EA_RDREQ and its _32B, _64B and _128B, which rpc profile collects.
    evidence: [fabric.read_bytes]
    blocks: [13.4]

tables:
  3.9:
    title: Efficiency Arbiter (EA) to DRAM
    columns: [value]
    rows: [hbm.read_bandwidth, hbm.write_bandwidth]
  13.4:
    title: Traffic Beyond the GL2
    columns: [avg, min, max]
    rows:
      - fabric.reads
      - fabric.writes
      - {metric: fabric.read_bytes, title: GL2-Fabric Read Bytes}
      - {metric: fabric.write_bytes, title: GL2-Fabric Write Bytes}
      - fabric.write_stall_cycles
  14.1:
    title: EA Utilization
    columns: [avg, min, max]
    rows: [ea.stall_cycles, ea.starved_cycles, ea.requests]
  14.2:
    title: EA Traffic
    columns: [avg, min, max]
    rows: [ea.dram_reads, ea.read_sectors, ea.dram_writes, ea.write_sectors]
  14.3:
    title: EA Returns
    columns: [avg, min, max]
    rows: [ea.read_returns, ea.write_returns]
  14.4:
    title: EA Stalls
    columns: [avg, min, max]
    rows: [ea.dram_stall_cycles, ea.io_read_stall_cycles, ea.io_write_stall_cycles]

memory_chart:
  blocks:
    mall: {title: MALL, column: 4, row: 1, row_span: 3}
    hbm: {title: GDDR6, column: 5, row: 1, row_span: 3, values: {Load: load.hbm}}
  links:
    to_fabric:
      from: l2
      to: mall
      backward: {Read: fabric.read_bandwidth}
      forward: {Write: fabric.write_bandwidth}
      note: The Infinity Cache (MALL) stands before the GDDR6. No counter tells how much of the traffic it serves.
