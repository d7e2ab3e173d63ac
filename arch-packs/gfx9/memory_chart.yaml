# Panel 3: the values of the memory chart, from the compute units outwards.
tables:
  3.1:
    title: Memory Chart
    columns: [value]
    rows:
      - wave.busy_cu_occupancy
      - {metric: launch.vgprs, title: VGPR}
      - {metric: launch.sgprs, title: SGPR}
      - launch.lds_bytes
      - {metric: launch.scratch_per_wave, title: Scratch Allocation}
      - {metric: launch.workgroups_per_cu, title: Workgroups}
      - {metric: vmem.flat_reads, title: Flat Read}
      - {metric: vmem.flat_writes, title: Flat Write}
      - {metric: vmem.flat_atomics, title: Flat Atomic}
      - {metric: vmem.buffer_reads, title: Buffer Read}
      - {metric: vmem.buffer_writes, title: Buffer Write}
      - {metric: vmem.buffer_atomics, title: Buffer Atomic}
      - {metric: lds.instructions, title: LDS Req}
      - {metric: lds.utilization, title: LDS Util}
      - {metric: vl1d.hit_rate, title: VL1 Hit}
      - {metric: vl1d.coalescing, title: VL1 Coalesce}
      - {metric: vl1d.l2_read_bandwidth, title: VL1_L2 Read BW}
      - {metric: vl1d.l2_write_bandwidth, title: VL1_L2 Write BW}
      - {metric: vl1d.l2_atomic_bandwidth, title: VL1_L2 Atomic BW}
      - {metric: sl1d.requests, title: sL1D Rd}
      - {metric: sl1d.hit_rate, title: sL1D Hit}
      - {metric: sl1d.l2_read_bandwidth, title: sL1D_L2 Read BW}
      - {metric: l1i.requests, title: IL1 Fetch}
      - {metric: l1i.hit_rate, title: IL1 Hit}
      - {metric: l1i.l2_bandwidth, title: IL1_L2 Read BW}
      - {metric: l2.hit_rate, title: L2 Hit}
      - fabric.read_bandwidth
      - fabric.write_bandwidth
      - hbm.read_bandwidth
      - hbm.write_bandwidth
      - fabric.remote_read_bandwidth
      - fabric.remote_write_bandwidth
