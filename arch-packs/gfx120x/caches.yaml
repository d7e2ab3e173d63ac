# What RDNA 4's caches have of their own: a GL1 that only combines writes, and requests of up to 256 bytes.
let:
  gl1_read_bytes: >-
    32 * GL1C_GL2_REQ_READ_32B + 64 * GL1C_GL2_REQ_READ_64B + 128 * GL1C_GL2_REQ_READ_128B + 256 * GL1C_GL2_REQ_READ_256B
  gl1_write_bytes: 32 * GL1C_GL2_REQ_WRITE_32B_DATA_BEATS
  gl1_stall_cycles: GL1C_STALL_GL1_GL2_REQ_CREDITS
  other_l2_read_bytes: 256 * GL2C_READ_256_REQ
  l2_peak_bandwidth: l2.peak_bandwidth

metrics:
  vl1d.utilization:
    value: 100 * TCP_GATE_EN2 / cu_cycles
    about: Share of the time that a compute unit's GL0 had its clock on, which it has while it works.
  roofline.l0_bytes:
    title: GL0 Traffic (Estimated)
    value: 128 * vl1d.requests
    about: "An estimate from above: a whole line of 128 bytes for each request to the GL0."
  vl1d.bandwidth:
    title: GL0 Cache BW (Estimated)
    excess: &partial_lines Scattered accesses use only a part of each line that they ask for.
    about: "An estimate from above: a whole line of 128 bytes for each request to the GL0, per second."
  load.l1: {excess: *partial_lines}
  gl1.read_bandwidth:
    value: >-
      (32 * GL1C_REQ_READ_32B + 64 * GL1C_REQ_READ_64B + 128 * GL1C_REQ_READ_128B + 256 * GL1C_REQ_READ_256B)
      / duration
    about: Bytes per second read through the GL1.
  gl1.write_bandwidth:
    value: >-
      (32 * GL1C_REQ_WRITE_32B + 64 * GL1C_REQ_WRITE_64B + 128 * GL1C_REQ_WRITE_128B + 256 * GL1C_REQ_WRITE_256B)
      / duration
    about: Bytes per second written to the GL1, counting each request as full.
  gl1.l2_data_stall_cycles:
    title: GL2 Data Stall
    value: GL1C_STALL_GL1_GL2_DATA_CREDITS
    unit: cycles
    normalized: true
    better: lower
    about: Cycles in which the GL2 would not take a write's data from the GL1.
  l2.requests:
    value: either(GL2C_REQ, l2_lookups)
  l2.hit_rate:
    about: >-
      Share of GL2 requests whose line was there or already on its way. A line of 256 bytes takes two reads or up to four
      writes, so a stream scores 50% or 75% without any reuse.
  l2.write_bandwidth:
    value: >-
      (32 * GL2C_WRITE_32_REQ + 64 * GL2C_WRITE_64_REQ + 128 * GL2C_WRITE_128_REQ + 256 * GL2C_WRITE_256_REQ)
      / duration
    about: Bytes per second that all its clients wrote to the GL2.
  l2.peak_bandwidth:
    title: GL2 Peak Bandwidth
    unavailable: The pack does not know what this GL2 moves in a cycle. The roofline's benchmark measures its peak.
    unit: gb_per_s
    about: The most that the GL2 can move. A limit, not a measurement.
  ta.buffer_reads:
    title: Buffer Loads
    value: TA_BUFFER_LOAD_WAVEFRONTS
    unit: instructions
    normalized: true
    about: Loads through a buffer descriptor that the address units took in.
  ta.buffer_writes:
    title: Buffer Stores
    value: TA_BUFFER_STORE_WAVEFRONTS
    unit: instructions
    normalized: true
    about: Stores through a buffer descriptor that the address units took in.
  td.utilization:
    title: Data-Return Busy
    value: 100 * TD_TD_BUSY / cu_cycles
    unit: percent
    about: Share of CU time in which the data-return unit was delivering data or waiting for it.
  glarb.utilization:
    title: GLARBC Utilization
    unavailable: This GPU has no GLARB among its counter blocks. Panel 11 has the traffic from the GL1 to the GL2.
    unit: percent
    about: Share of the time that a GLARB buffer had a request in hand.
  gpu.any_hub_busy:
    title: Any CH Busy
    value: 100 * GRBM_CH_BUSY / GRBM_GUI_ACTIVE
    unit: percent
    about: Share of the GPU's active cycles in which at least one part of the central hub had work.
  gpu.any_utcl1_busy:
    title: Any UTCL1 Busy
    value: 100 * GRBM_UTCL1_BUSY / GRBM_GUI_ACTIVE
    unit: percent
    about: Share of the GPU's active cycles in which at least one first-level translation cache had work.
  gpu.any_utcl2_busy:
    title: Any UTCL2 Busy
    value: 100 * GRBM_UTCL2_BUSY / GRBM_GUI_ACTIVE
    unit: percent
    about: Share of the GPU's active cycles in which at least one second-level translation cache had work.

tables:
  2.1:
    remove: [vl1d.bandwidth]
    add: [{metric: vl1d.bandwidth, after: vl1d.hit_rate}, {metric: mfma.estimated_rate, after: valu.flop_rate}]
  3.3:
    remove: [vl1d.bandwidth]
    add: [vl1d.bandwidth]
  8.1:
    title: TXA Utilization
    columns: [avg, min, max]
    rows: [ta.utilization, ta.buffer_reads, ta.buffer_writes]
  10.1:
    title: TXD Utilization
    columns: [avg, min, max]
    rows: [td.utilization]
  11.5:
    add: [gl1.l2_data_stall_cycles]
  12.1:
    title: GLARB Utilization
    columns: [avg, min, max]
    rows: [glarb.utilization]
  15.1:
    title: Central Hub Utilization
    columns: [avg, min, max]
    rows: [gpu.any_hub_busy]
  16.1:
    title: Translation Cache Utilization
    columns: [avg, min, max]
    rows: [gpu.any_utcl1_busy, gpu.any_utcl2_busy]
