# The GL1's hits, and the memory chart beyond the GL2.
memory_chart:
  blocks:
    gl1:
      title: GL1
      column: 2
      row: 1
      row_span: 3
      values: {Hits: gl1.hit_rate, Busy: gl1.utilization, Stalled: gl1.l2_stall}
    ea: {title: GCEA, column: 4, row: 1, row_span: 3, values: {Busy: ea.utilization, Stalled: ea.stalled_time}}
    hbm: {title: DRAM, column: 5, row: 1, row_span: 3, values: {Load: load.hbm}}
  links:
    to_fabric: {from: l2, to: ea, backward: {Read: fabric.read_bandwidth}, forward: {Write: fabric.write_bandwidth}}
    to_memory: {from: ea, to: hbm, backward: {Read: hbm.read_bandwidth}, forward: {Write: hbm.write_bandwidth}}
