# Panel 3: the values of the memory chart.
tables:
  3.1:
    title: Instruction Cache
    columns: [value]
    rows:
      - {metric: l1i.requests, title: ICache Requests}
      - {metric: l1i.hit_rate, title: ICache Hit Rate}
      - {metric: l1i.l2_bandwidth, title: ICache-GL1 Read Bandwidth}
  3.2:
    title: Scalar Data Cache
    columns: [value]
    rows:
      - {metric: sl1d.requests, title: DCache Requests}
      - {metric: sl1d.hit_rate, title: DCache Hit Rate}
      - {metric: sl1d.l2_read_bandwidth, title: DCache-GL1 Read Bandwidth}
  3.3:
    title: TCP Cache (GL0 Vector Cache)
    columns: [value]
    rows:
      - {metric: vl1d.reads, title: TCP Read Requests}
      - {metric: vl1d.writes, title: TCP Write Requests}
      - {metric: vl1d.hit_rate, title: GL0 Cache Hit Rate (TCP Cache)}
      - {metric: vl1d.bandwidth, title: GL0 Cache BW (TCP Cache)}
  3.5:
    title: TCP-GL1 Interface
    columns: [value]
    rows:
      - {metric: gl1.read_bandwidth, title: TCP-GL1 Read Bandwidth}
      - {metric: gl1.write_bandwidth, title: TCP-GL1 Write Bandwidth}
  3.6:
    title: GL1 Cache (L1)
    columns: [value]
    rows:
      - {metric: gl1.utilization, title: GL1 Cache Utilization}
      - {metric: gl1.l2_stall, title: GL1 Cache Stall GL2 Backpressure}
  3.7:
    title: GL1-GL2 Interface
    columns: [value]
    rows:
      - vl1d.l2_read_bandwidth
      - vl1d.l2_write_bandwidth
  3.8:
    title: GL2 Cache (L2)
    columns: [value]
    rows:
      - {metric: l2.utilization, title: GL2 Cache Utilization}
      - l2.hit_rate
      - fabric.read_bandwidth
      - fabric.write_bandwidth
