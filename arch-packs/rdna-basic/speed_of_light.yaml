# Panel 2: the headline metric of each unit, beside its peak.
tables:
  2.1:
    title: System Speed-of-Light
    columns: [avg, peak, percent_of_peak]
    rows:
      - valu.flop_rate
      - cu.utilization
      - wave.occupancy
      - {metric: wave.waiting_share, title: Wave Dependency Wait}
      - wave.issue_wait_share
      - {metric: lds.bandwidth, title: LDS Estimated Bandwidth}
      - lds.conflicts_per_access
      - l2.hit_rate
      - roofline.l2_bandwidth
      - fabric.read_bandwidth
      - fabric.write_bandwidth
