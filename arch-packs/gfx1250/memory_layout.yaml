# The memory chart's blocks and arrows. Data that is read flows backward, towards the workgroup processors.
memory_chart:
  blocks:
    cu:
      title: WGPs
      column: 0
      row_span: 4
      values:
        Occupancy: wave.occupancy_share
        VGPRs: launch.vgprs
        SGPRs: launch.sgprs
        Scratch KB/wave: launch.scratch_per_wave
        LDS bytes/group: launch.lds_bytes
        Groups per WGP: launch.workgroups_per_cu
    lds: {title: LDS, column: 1, row: 0, values: {Load: load.lds, Conflicts: lds.bank_conflict_stall}}
    vl1d: {title: GL0, column: 1, row: 1, values: {Load: load.l1, Hits: vl1d.hit_rate, Busy: vl1d.utilization}}
    sl1d: {title: Scalar, column: 1, row: 2, values: {Hits: sl1d.hit_rate}}
    l1i: {title: Instr., column: 1, row: 3, values: {Hits: l1i.hit_rate}}
    gl1: {title: GL1, column: 2, row_span: 4, values: {Busy: gl1.utilization, Full: gl1.buffer_stall}}
    glarb: {title: GLARB, column: 3, row_span: 4, values: {Busy: glarb.utilization, Full: glarb.buffer_stall}}
    l2: {title: GL2, column: 4, row_span: 4, values: {Load: load.l2, Hits: l2.hit_rate, Busy: l2.utilization}}
    ea: {title: EA, column: 5, row_span: 4, values: {Busy: ea.utilization, Stalled: ea.stall}}
    hbm: {title: HBM, column: 6, row: 0, values: {Load: load.hbm}}
    io: {title: IO, column: 6, row: 1}
    hdm: {title: HDM, column: 6, row: 2}
    xgmi: {title: GMI, column: 6, row: 3}
  links:
    to_lds: {from: cu, to: lds, backward: {Read: lds.loads}, forward: {Write: lds.stores}, both: {Atomic: lds.atomics}}
    to_vl1d:
      from: cu
      to: vl1d
      backward: {Read: vl1d.reads}
      forward: {Write: vl1d.writes}
      both: {Atomic: vl1d.atomics}
      note: Arrows from the workgroup processors count the requests of an average dispatch.
    to_sl1d: {from: cu, to: sl1d, backward: {Read: sl1d.requests}}
    to_l1i: {from: cu, to: l1i, backward: {Fetch: l1i.requests}}
    from_lds:
      from: lds
      to: gl1
      backward: {Async in: vmem.async_load_bandwidth, TDM in: tdm.load_bandwidth}
      forward: {Async out: vmem.async_store_bandwidth, TDM out: tdm.store_bandwidth}
    from_vl1d:
      from: vl1d
      to: gl1
      backward: {Read: vl1d.gl1_read_bandwidth}
      forward: {Write: vl1d.gl1_write_bandwidth}
      both: {Atomic: vl1d.gl1_atomic_bandwidth}
    from_sl1d: {from: sl1d, to: gl1, backward: {Read: sl1d.l2_read_bandwidth}}
    from_l1i: {from: l1i, to: gl1, backward: {Read: l1i.l2_bandwidth}}
    to_glarb:
      {from: gl1, to: glarb, backward: {Read: vl1d.l2_read_bandwidth}, forward: {Write: vl1d.l2_write_bandwidth}}
    to_l2:
      from: glarb
      to: l2
      backward: {Read: glarb.read_bandwidth}
      forward: {Write: glarb.write_bandwidth}
      both: {Atomic: glarb.atomic_bandwidth}
    to_fabric: {from: l2, to: ea, backward: {Read: fabric.read_bandwidth}, forward: {Write: fabric.write_bandwidth}}
    to_memory: {from: ea, to: hbm, backward: {Read: hbm.read_bandwidth}, forward: {Write: hbm.write_bandwidth}}
    to_io: {from: ea, to: io, backward: {Read: io.read_bandwidth}, forward: {Write: io.write_bandwidth}}
    to_hdm: {from: ea, to: hdm, backward: {Read: hdm.read_bandwidth}, forward: {Write: hdm.write_bandwidth}}
    to_xgmi:
      from: ea
      to: xgmi
      backward: {Read: xgmi.read_bandwidth}
      forward: {Write: xgmi.write_bandwidth}
      note: HDM is memory that the host manages, and GMI the links to other GPUs.
