# What every CDNA GPU shares: panels and sets.
format: 3
name: gfx9
version: 1.1.0
about: What every AMD Instinct (CDNA) GPU can measure. A base for other packs.
extends: amdgpu

dimensions:
  channel: {label: Channel, size: $total_l2_chan}

panels:
  5: {title: Command Processor (CPC/CPF), alias: cpc}
  6: {title: Workgroup Manager (SPI), alias: spi}
  7: {title: Wavefront, alias: wavefront}
  10: {title: Compute Units - Instruction Mix, alias: cu_ins}
  11: {title: Compute Units - Compute Pipeline, alias: cu_pipe}
  12: {title: Local Data Share (LDS), alias: lds}
  13: {title: Instruction Cache, alias: ins_cache}
  14: {title: Scalar L1 Data Cache, alias: sl1d}
  15: {title: Address Processing Unit and Data Return Path (TA/TD), alias: tatd}
  16: {title: Vector L1 Data Cache, alias: vl1d}
  17: {title: L2 Cache, alias: l2}
  18: {title: L2 Cache (per Channel), alias: l2_per_channel}

sets:
  compute_thruput_util:
    about: How busy the scalar, vector, memory and branch pipelines are.
    metrics: [salu.utilization, valu.utilization, vmem.utilization, branch.utilization]
  mem_thruput:
    about: LDS bandwidth and conflicts, and how busy the vector L1 and the L2 are.
    metrics: [lds.bandwidth, lds.conflicts_per_access, vl1d.utilization, l2.utilization]
  launch_stats:
    about: Launch sizes, registers, LDS and scratch.
    metrics:
      - launch.grid_size
      - launch.workgroup_size
      - launch.waves
      - launch.vgprs
      - launch.agprs
      - launch.sgprs
      - launch.lds_bytes
      - launch.scratch_bytes
