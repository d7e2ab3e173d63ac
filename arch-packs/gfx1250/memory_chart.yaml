# Panel 3: the values of the memory chart.
tables:
  3.1:
    title: Instruction Cache
    columns: [value]
    rows:
      - {metric: l1i.requests, title: ICache Requests}
      - {metric: l1i.utilization, title: ICache Utilization}
      - {metric: l1i.hit_rate, title: ICache Hit Rate}
      - {metric: l1i.latency, title: ICache Latency}
      - {metric: l1i.request_stall, title: ICache Request Stall Rate}
      - {metric: l1i.l2_bandwidth, title: ICache-GL1 Read Bandwidth}
      - {metric: l1i.fill_latency, title: ICache-GL1 Request Latency}
  3.2:
    title: Scalar Data Cache
    columns: [value]
    rows:
      - {metric: sl1d.requests, title: DCache Requests}
      - {metric: sl1d.utilization, title: DCache Utilization}
      - {metric: sl1d.hit_rate, title: DCache Hit Rate}
      - {metric: sl1d.latency, title: DCache Latency}
      - {metric: sl1d.request_stall, title: DCache Request Stall Rate}
      - {metric: sl1d.load_bandwidth, title: DCache Request Bandwidth}
      - {metric: sl1d.l2_read_bandwidth, title: DCache-GL1 Read Bandwidth}
      - {metric: sl1d.fill_latency, title: DCache-GL1 Request Latency}
  3.3:
    title: GL0 Cache (Vector L0)
    columns: [value]
    rows:
      - vl1d.utilization
      - {metric: vl1d.requests, title: GL0 Total Requests}
      - {metric: vl1d.reads, title: GL0 Read Requests}
      - {metric: vl1d.writes, title: GL0 Write Requests}
      - {metric: vl1d.atomics, title: GL0 Atomic Requests}
      - vl1d.hit_rate
      - vl1d.latency
  3.4:
    title: LDS (Local Data Share)
    columns: [value]
    rows:
      - {metric: lds.loads, title: LDS Load Requests}
      - {metric: lds.stores, title: LDS Store Requests}
      - {metric: lds.atomics, title: LDS Atomic Requests}
      - {metric: vmem.async_loads, title: Async Load Requests}
      - {metric: vmem.async_stores, title: Async Store Requests}
      - {metric: lds.busy_share, title: LDS Utilization}
      - lds.load_share
      - lds.store_share
      - lds.bank_conflict_stall
      - lds.address_conflict_stall
      - {metric: lds.load_bandwidth, title: LDS Load Bandwidth}
      - {metric: lds.store_bandwidth, title: LDS Store Bandwidth}
      - {metric: lds.atomic_bandwidth, title: LDS Atomic Bandwidth}
      - vmem.async_load_bandwidth
      - vmem.async_store_bandwidth
      - tdm.load_bandwidth
      - tdm.store_bandwidth
      - {metric: tdm.loads, title: TDM Load Requests}
      - {metric: tdm.stores, title: TDM Store Requests}
  3.5:
    title: GL0-GL1 Interface
    columns: [value]
    rows:
      - vl1d.gl1_reads
      - vl1d.gl1_writes
      - vl1d.gl1_read_bandwidth
      - vl1d.gl1_write_bandwidth
      - vl1d.gl1_atomic_bandwidth
      - vl1d.l2_read_latency
      - vl1d.l2_write_latency
      - {metric: vl1d.l2_request_stall, title: GL0-GL1 Request Stall Rate}
      - gl1.arbiter_utilization
      - {metric: gl1.utilization, title: GL1C Utilization}
      - gl1.buffer_stall
  3.6:
    title: GLARB (GL1-GL2 Arbiter)
    columns: [value]
    rows:
      - glarb.arbiter_utilization
      - {metric: glarb.request_bus_utilization, title: GLARBA Request Path Utilization}
      - {metric: glarb.return_bus_utilization, title: GLARBA Return Path Utilization}
      - glarb.arbiter_latency
      - glarb.utilization
      - glarb.buffer_stall
      - {metric: vl1d.l2_read_bandwidth, title: GL1-GLARB Read Bandwidth}
      - {metric: vl1d.l2_write_bandwidth, title: GL1-GLARB Write Bandwidth}
      - {metric: glarb.read_bandwidth, title: GLARB-GL2 Read Bandwidth}
      - {metric: glarb.write_bandwidth, title: GLARB-GL2 Write Bandwidth}
      - glarb.atomic_bandwidth
  3.7:
    title: GL2 Cache (L2)
    columns: [value]
    rows:
      - l2.arbiter_utilization
      - {metric: l2.hit_rate, title: GL2C Hit Rate}
      - {metric: l2.hbm_read_bandwidth, title: GL2-EA Read Bandwidth}
      - {metric: l2.hbm_write_bandwidth, title: GL2-EA Write Bandwidth}
      - {metric: l2.hbm_atomic_bandwidth, title: GL2-EA Atomic Bandwidth}
      - fabric.read_latency
      - fabric.write_latency
  3.8:
    title: EA to HBM
    columns: [value]
    rows:
      - ea.utilization
      - {metric: hbm.read_bandwidth, title: DRAM Read Bandwidth}
      - {metric: hbm.write_bandwidth, title: DRAM Write Bandwidth}
      - {metric: io.read_bandwidth, title: IO Read Bandwidth}
      - {metric: io.write_bandwidth, title: IO Write Bandwidth}
      - {metric: hdm.read_bandwidth, title: HDM Read Bandwidth}
      - {metric: hdm.write_bandwidth, title: HDM Write Bandwidth}
      - {metric: xgmi.read_bandwidth, title: GMI Read Bandwidth}
      - {metric: xgmi.write_bandwidth, title: GMI Write Bandwidth}
      - {metric: ea.stall, title: EA Stall Rate}
  3.9:
    title: Workgroup Processors
    columns: [value]
    rows:
      - wave.occupancy_share
      - launch.vgprs
      - launch.sgprs
      - launch.lds_bytes
      - launch.scratch_per_wave
      - launch.workgroups_per_cu
