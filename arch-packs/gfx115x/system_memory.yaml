# Panel 14: the way from the GL2 to the DRAM that the GPU shares with the CPU. Here `hbm` is that DRAM.
let:
  transfers_per_memory_cycle: system_memory_transfers
  memory_bus_bytes: 4 * $num_memory_channels
  highest_hbm_load: 110

metrics:
  hbm.peak_bandwidth:
    about: >-
      The most that the system's memory can move, for reads, writes and the CPU together. A limit, not a measurement.
  hbm.read_bandwidth:
    title: DRAM Read Bandwidth
    value: 32 * ea.read_sectors / duration
    unit: gb_per_s
    about: Bytes per second that the arbiter asked of DRAM. A cache before the DRAM may serve some.
  hbm.write_bandwidth:
    title: DRAM Write Bandwidth
    value: 32 * ea.write_sectors / duration
    unit: gb_per_s
    about: Bytes per second that the arbiter sent towards DRAM.
  ea.queued_reads:
    title: DRAM Read Requests
    value: GCEA_RDRAM_REQ_PER_CLIGRP
    unit: requests
    normalized: true
    about: The arbiter's count of reads by client group. It is several times the number of requests that the GL2 sent.
  ea.chained_reads:
    title: DRAM Read Chained Requests
    value: GCEA_RDRAM_CHAINED_REQ_PER_CLIGRP
    unit: requests
    normalized: true
    about: The part of that count that the arbiter linked to a read of neighbouring addresses.
  ea.read_banks:
    title: DRAM Read Banks Active
    value: GCEA_RDRAM_NUM_BANKS_VLD
    unit: events
    normalized: true
    about: DRAM banks with a read waiting, added up over the cycles.
  ea.read_sectors:
    title: DRAM Read Size (32B increments)
    value: GCEA_RDRAM_SIZE_REQ
    unit: sectors
    normalized: true
    about: Data read from DRAM, in pieces of 32 bytes.
  ea.queued_writes:
    title: DRAM Write Requests
    value: GCEA_WDRAM_REQ_PER_CLIGRP
    unit: requests
    normalized: true
    about: The arbiter's count of writes by client group. It is several times the number of requests that the GL2 sent.
  ea.chained_writes:
    title: DRAM Write Chained Requests
    value: GCEA_WDRAM_CHAINED_REQ_PER_CLIGRP
    unit: requests
    normalized: true
    about: The part of that count that the arbiter linked to a write of neighbouring addresses.
  ea.write_banks:
    title: DRAM Write Banks Active
    value: GCEA_WDRAM_NUM_BANKS_VLD
    unit: events
    normalized: true
    about: DRAM banks with a write waiting, added up over the cycles.
  ea.write_sectors:
    title: DRAM Write Size (32B increments)
    value: GCEA_WDRAM_SIZE_REQ
    unit: sectors
    normalized: true
    about: Data written to DRAM, in pieces of 32 bytes.
  ea.utilization:
    title: SARB Busy
    value: 100 * GCEA_SARB_BUSY / GCEA_ALWAYS_COUNT
    unit: percent
    about: Share of the time that the arbiter was passing a request to the fabric.
  ea.stalled_time:
    title: SARB Stalled
    value: 100 * GCEA_SARB_STALLED / GCEA_ALWAYS_COUNT
    unit: percent
    better: lower
    about: Share of the time that the arbiter had a request and the fabric would not take it.
  ea.starvation:
    title: SARB Starving
    value: 100 * GCEA_SARB_STARVING / GCEA_ALWAYS_COUNT
    unit: percent
    about: Share of the time that the arbiter had no request to pass on.
  ea.channel_requests:
    title: SARB Total Requests
    value: GCEA_SARB_REQ_PER_VC
    unit: requests
    normalized: true
    about: The arbiter's count of requests by virtual channel. It is several times the number that the GL2 sent.
  ea.channel_dram_requests:
    title: SARB DRAM Requests
    value: GCEA_SARB_DRAM_REQ_PER_VC
    unit: requests
    normalized: true
    about: The part of that count that was bound for DRAM.
  ea.read_returns:
    title: Read Returns
    value: GCEA_RRET_VLD
    unit: events
    normalized: true
    about: Cycles in which read data came back from the fabric, up to 64 bytes in each.
  ea.write_returns:
    title: Write Returns
    value: GCEA_WRET_VLD
    unit: events
    normalized: true
    about: Writes that the fabric confirmed.
  ea.probes:
    title: Probe Requests
    value: GCEA_PRB_REQ
    unit: requests
    normalized: true
    about: Coherence probes that the fabric sent to the GPU.

tables:
  3.9:
    title: Graphics Core Efficiency Arbiter (GCEA) to System Memory
    columns: [value]
    rows:
      - {metric: ea.utilization, title: SARB Utilization}
      - {metric: ea.stalled_time, title: SARB Stall Rate}
      - hbm.read_bandwidth
      - hbm.write_bandwidth
  14.1:
    title: DRAM Read Interface
    columns: [avg, min, max]
    rows:
      - ea.queued_reads
      - ea.chained_reads
      - ea.read_banks
      - ea.read_sectors
  14.2:
    title: DRAM Write Interface
    columns: [avg, min, max]
    rows:
      - ea.queued_writes
      - ea.chained_writes
      - ea.write_banks
      - ea.write_sectors
  14.4:
    title: System Arbiter (SARB)
    columns: [avg, min, max]
    rows:
      - ea.utilization
      - ea.stalled_time
      - ea.starvation
      - ea.channel_requests
      - ea.channel_dram_requests
  14.5:
    title: Return Interface
    columns: [avg, min, max]
    rows:
      - ea.read_returns
      - ea.write_returns
      - ea.probes
