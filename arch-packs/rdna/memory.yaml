# The traffic beyond the GL2. Here `hbm` is a card's GDDR6, or the DRAM that an integrated GPU shares with the CPU.
let:
  # GDDR6 moves 16 bits on each pin in a cycle of the clock that the driver reports.
  transfers_per_memory_cycle: 16
  # LPDDR5X makes eight transfers in a cycle of a clock near 1 GHz; DDR5 makes two, at 2.4 GHz or more.
  system_memory_transfers: if($max_mclk < 1600, 8, 2)
  memory_bus_bytes: $memory_bus_width / 8
  l2_lookups: GL2C_HIT + GL2C_MISS
  fabric_read_requests: GL2C_EA_RDREQ_32B + GL2C_EA_RDREQ_64B + GL2C_EA_RDREQ_96B + GL2C_EA_RDREQ_128B
  fabric_write_requests: GL2C_MC_WRREQ
  sized_read_bytes: 32 * GL2C_EA_RDREQ_32B + 64 * GL2C_EA_RDREQ_64B + 96 * GL2C_EA_RDREQ_96B + 128 * GL2C_EA_RDREQ_128B
  sized_write_bytes: 64 * GL2C_EA_WRREQ_64B + 32 * non_negative(GL2C_MC_WRREQ - GL2C_EA_WRREQ_64B)
  # The Infinity Cache serves the GL2 several times as fast as the DRAM can.
  highest_hbm_load: 600

metrics:
  hbm.peak_bandwidth:
    value: $max_mclk / 1000 * transfers_per_memory_cycle * memory_bus_bytes
    title: DRAM Peak Bandwidth
    about: The most that the GPU's memory can move, reads and writes together. A limit, not a measurement.
  roofline.hbm_bytes:
    title: DRAM Traffic
    about: Bytes that the GL2 read from and wrote to the fabric, which leads to DRAM.
  roofline.hbm_bandwidth:
    title: DRAM Bandwidth
    excess: &cache The Infinity Cache served some of it, if the GPU has one. If not, other work was counted too.
  fabric.reads:
    title: GL2-Fabric Reads
    value: fabric_read_requests
    unit: requests
    normalized: true
    about: Reads of any size that the GL2 sent beyond itself.
  fabric.writes:
    title: GL2-Fabric Writes
    value: fabric_write_requests
    unit: requests
    normalized: true
    about: Writes and atomics of any size that the GL2 sent beyond itself.
  fabric.read_bytes:
    value: either(sized_read_bytes, 1024 * FETCH_SIZE)
    about: Bytes that the GL2 read from beyond itself.
  fabric.write_bytes:
    value: either(sized_write_bytes, 1024 * WRITE_SIZE)
    about: Bytes that the GL2 wrote out. Dirty lines still in the GL2 when the counters stop are not included.
  fabric.read_bandwidth:
    title: GL2-Fabric Read BW
    about: Bytes per second that the GL2 read from beyond itself. Reads and writes share the peak.
    excess: *cache
  fabric.write_bandwidth:
    title: GL2-Fabric Write BW
    about: Bytes per second that the GL2 wrote out. Reads and writes share the peak.
    excess: *cache

tables:
  3.4:
    title: LDS (Local Data Share)
    columns: [value]
    rows:
      - {metric: lds.instructions, title: LDS Req}
      - lds.utilization
      - {metric: lds.conflict_share, title: LDS Bank Conflict Rate}
      - {metric: lds.bandwidth, title: LDS Estimated Bandwidth}
  "3.10":
    title: Workgroup Processors
    columns: [value]
    rows:
      - wave.busy_cu_occupancy
      - launch.vgprs
      - launch.sgprs
      - launch.lds_bytes
      - launch.scratch_per_wave
      - launch.workgroups_per_cu
  13.1:
    title: GL2 Cache Performance
    columns: [avg, min, max]
    rows:
      - l2.hit_rate
      - {metric: l2.hits, title: GL2 Cache Hits}
      - {metric: l2.misses, title: GL2 Cache Misses}
