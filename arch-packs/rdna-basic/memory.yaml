# Panels 3 and 13: the memory chart and the GL2. The GL0 and the GL1 between them have no counters.
let:
  l2_peak_bandwidth: 128 * peak_ghz * $total_l2_chan

metrics:
  l2.requests:
    value: l2_lookups
  fabric.reads:
    value: GL2C_MC_RDREQ
  fabric.write_stall_cycles:
    title: GL2-Fabric Write Stall
    value: GL2C_MC_WRREQ_STALL
    unit: cycles
    normalized: true
    better: lower
    about: Cycles in which a GL2 channel had a write to send and the fabric would not take it.
  roofline.l2_bytes:
    title: GL2 Traffic (Estimated)
    value: 128 * l2.requests
    about: "An estimate from above: 128 bytes for each request to the GL2. A write has at most 64."
  roofline.l2_bandwidth:
    title: GL2 Bandwidth (Estimated)
    about: "An estimate from above: 128 bytes for each request to the GL2, per second. A write has at most 64."

roofline:
  L2Bw: {title: L2, row: GL2 Cache BW (Estimated), amount: roofline.l2_bytes, rate: roofline.l2_bandwidth}
  L1Bw: {title: L1, before: L0Bw}

tables:
  3.8:
    title: GL2 Cache (L2)
    columns: [value]
    rows:
      - l2.requests
      - l2.hit_rate
      - fabric.read_bandwidth
      - fabric.write_bandwidth
  "3.10":
    add: [vmem.instructions, smem.instructions, ta.utilization]
  13.4:
    title: Traffic Beyond the GL2
    columns: [avg, min, max]
    rows:
      - fabric.reads
      - fabric.writes
      - {metric: fabric.read_bytes, title: GL2-Fabric Read Bytes}
      - {metric: fabric.write_bytes, title: GL2-Fabric Write Bytes}
      - fabric.write_stall_cycles

memory_chart:
  blocks:
    cu:
      title: WGPs
      column: 0
      row_span: 3
      values:
        Occupancy: wave.busy_cu_occupancy
        VGPRs: launch.vgprs
        SGPRs: launch.sgprs
        Scratch KB/wave: launch.scratch_per_wave
        LDS bytes/group: launch.lds_bytes
        Groups per WGP: launch.workgroups_per_cu
    lds: {title: LDS, column: 1, row: 0, values: {Load: load.lds, Conflicts: lds.conflict_share}}
    vl1d: {title: GL0, column: 1, row: 1, values: {TA busy: ta.utilization}}
    sl1d: {title: Scalar, column: 1, row: 2}
    gl1: {title: GL1, column: 2, row: 1, row_span: 2}
    l2: {title: GL2, column: 3, row: 1, row_span: 2, values: {Load: load.l2, Hits: l2.hit_rate}}
    hbm: {title: DRAM, column: 4, row: 1, row_span: 2, values: {Load: load.hbm}}
  links:
    to_lds: {from: cu, to: lds, both: {Access: lds.instructions}}
    to_vl1d:
      from: cu
      to: vl1d
      both: {Access: vmem.instructions}
      note: >-
        Arrows up to the GL2 count the instructions or requests of an average dispatch. The SDK has no counters for the
        GL0, the GL1 or the scalar cache.
    to_sl1d: {from: cu, to: sl1d, backward: {Read: smem.instructions}}
    to_l2: {from: gl1, to: l2, both: {Access: l2.requests}}
    to_memory:
      from: l2
      to: hbm
      backward: {Read: fabric.read_bandwidth}
      forward: {Write: fabric.write_bandwidth}
      note: A card has an Infinity Cache before its DRAM. No counter tells how much of the traffic it serves.
