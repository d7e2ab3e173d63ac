# Panel 2: the headline metric of each unit, beside its peak.
tables:
  2.1:
    title: System Speed-of-Light
    columns: [avg, peak, percent_of_peak]
    rows:
      - valu.flop_rate
      - valu.f64_rate
      - cu.ipc
      - wave.occupancy
      - l2.hit_rate
      - fabric.read_bandwidth
      - fabric.write_bandwidth
      - {metric: lds.bank_conflict_cycles, title: LDS Bank Conflicts}
      - {metric: wave.waiting_share, title: Wave Dependency Wait}
      - wave.issue_wait_share
      - {metric: vl1d.hit_rate, title: GL0 Cache Hit Rate (TCP Cache)}
      - {metric: vl1d.bandwidth, title: GL0 Cache BW (TCP Cache)}
      - {metric: vl1d.l2_read_bandwidth, title: GL1 Cache Read BW}
      - {metric: l2.read_bandwidth, title: GL2 Cache BW}
      - {metric: sl1d.hit_rate, title: Scalar Data Cache Hit Rate}
      - {metric: sl1d.l2_read_bandwidth, title: Scalar Data Cache BW}
      - {metric: l1i.hit_rate, title: Instruction Cache Hit Rate}
      - {metric: l1i.l2_bandwidth, title: Instruction Cache BW}
