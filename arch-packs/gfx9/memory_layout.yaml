# The memory chart's blocks and arrows. Data that is read flows backward, towards the compute units.
metrics:
  fabric.remote_read_bandwidth:
    title: Estimated Remote Read BW
    value: fabric.read_bandwidth * fabric.remote_reads / max(ea_reads, 1)
    unit: gb_per_s
    better: lower
    about: Bytes read from other GPUs and the host, taking their requests to be of the average size.
  fabric.remote_write_bandwidth:
    title: Estimated Remote Write and Atomic BW
    value: fabric.write_bandwidth * fabric.remote_writes / max(ea_writes, 1)
    unit: gb_per_s
    better: lower
    about: Bytes written to other GPUs and the host, taking their requests to be of the average size.

memory_chart:
  blocks:
    cu:
      title: Compute Units
      column: 0
      row_span: 4
      values:
        Occupancy: wave.busy_cu_occupancy
        VGPRs: launch.vgprs
        SGPRs: launch.sgprs
        Scratch KB/wave: launch.scratch_per_wave
        LDS bytes/group: launch.lds_bytes
        Groups per CU: launch.workgroups_per_cu
    vl1d:
      title: Vector L1
      column: 1
      row: 0
      values: {Load: load.l1, Hits: vl1d.hit_rate, Coalescing: vl1d.coalescing}
    lds: {title: LDS, column: 1, row: 1, values: {Load: load.lds}}
    sl1d: {title: Scalar L1, column: 1, row: 2, values: {Hits: sl1d.hit_rate}}
    l1i: {title: Instr. L1, column: 1, row: 3, values: {Hits: l1i.hit_rate}}
    l2: {title: L2, column: 2, row_span: 4, values: {Load: load.l2, Hits: l2.hit_rate}}
    fabric: {title: Fabric, column: 3, row_span: 4}
    hbm: {title: HBM, column: 4, row_span: 2, values: {Load: load.hbm}}
    xgmi: {title: "xGMI, PCIe", column: 4, row: 2, row_span: 2}
  links:
    to_vl1d:
      from: cu
      to: vl1d
      backward: {Read: vmem.flat_reads, Buffer read: vmem.buffer_reads}
      forward: {Write: vmem.flat_writes, Buffer write: vmem.buffer_writes}
      both: {Atomic: vmem.flat_atomics, Buffer atomic: vmem.buffer_atomics}
      note: Arrows from the compute units count the requests of an average dispatch.
    to_lds: {from: cu, to: lds, both: {Access: lds.instructions}}
    to_sl1d: {from: cu, to: sl1d, backward: {Read: sl1d.requests}}
    to_l1i: {from: cu, to: l1i, backward: {Fetch: l1i.requests}}
    from_vl1d:
      from: vl1d
      to: l2
      backward: {Read: vl1d.l2_read_bandwidth}
      forward: {Write: vl1d.l2_write_bandwidth}
      both: {Atomic: vl1d.l2_atomic_bandwidth}
    from_sl1d: {from: sl1d, to: l2, backward: {Read: sl1d.l2_read_bandwidth}}
    from_l1i: {from: l1i, to: l2, backward: {Read: l1i.l2_bandwidth}}
    to_fabric: {from: l2, to: fabric, backward: {Read: fabric.read_bandwidth}, forward: {Write: fabric.write_bandwidth}}
    to_memory: {from: fabric, to: hbm, backward: {Read: hbm.read_bandwidth}, forward: {Write: hbm.write_bandwidth}}
    to_xgmi:
      from: fabric
      to: xgmi
      backward: {Read: fabric.remote_read_bandwidth}
      forward: {Write: fabric.remote_write_bandwidth}
      note: Past the L2, writes include atomics, and the split between HBM and remote memory is an estimate.
