# The memory chart's blocks and arrows, up to the GL2.
# Data that is read flows backward, towards the workgroup processors.
memory_chart:
  blocks:
    cu:
      title: WGPs
      column: 0
      row_span: 4
      values:
        Occupancy: wave.busy_cu_occupancy
        VGPRs: launch.vgprs
        SGPRs: launch.sgprs
        Scratch KB/wave: launch.scratch_per_wave
        LDS bytes/group: launch.lds_bytes
        Groups per WGP: launch.workgroups_per_cu
    lds: {title: LDS, column: 1, row: 0, values: {Load: load.lds, Conflicts: lds.conflict_share}}
    vl1d: {title: GL0, column: 1, row: 1, values: {Load: load.l1, Hits: vl1d.hit_rate}}
    sl1d: {title: Scalar, column: 1, row: 2, values: {Hits: sl1d.hit_rate}}
    l1i: {title: Instr., column: 1, row: 3, values: {Hits: l1i.hit_rate}}
    gl1:
      title: GL1
      column: 2
      row: 1
      row_span: 3
      values: {Busy: gl1.utilization, Stalled: gl1.l2_stall}
    l2: {title: GL2, column: 3, row: 1, row_span: 3, values: {Load: load.l2, Hits: l2.hit_rate, Busy: l2.utilization}}
  links:
    to_lds: {from: cu, to: lds, both: {Access: lds.instructions}}
    to_vl1d:
      from: cu
      to: vl1d
      backward: {Read: vl1d.reads}
      forward: {Write: vl1d.writes}
      note: Arrows from the workgroup processors count the requests of an average dispatch.
    to_sl1d: {from: cu, to: sl1d, backward: {Read: sl1d.requests}}
    to_l1i: {from: cu, to: l1i, backward: {Fetch: l1i.requests}}
    from_vl1d: {from: vl1d, to: gl1, backward: {Read: gl1.read_bandwidth}, forward: {Write: gl1.write_bandwidth}}
    from_sl1d: {from: sl1d, to: gl1, backward: {Read: sl1d.l2_read_bandwidth}}
    from_l1i: {from: l1i, to: gl1, backward: {Read: l1i.l2_bandwidth}}
    to_l2: {from: gl1, to: l2, backward: {Read: vl1d.l2_read_bandwidth}, forward: {Write: vl1d.l2_write_bandwidth}}
