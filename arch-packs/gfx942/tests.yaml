# Run by `rpc pack check`. Each expected value is worked out from the counts beside it.
tests:
  reads of 32, 64 and 128 bytes each count at their size:
    dispatch: {duration_ns: 1000}
    counters: {TCC_EA0_RDREQ: 1000, TCC_EA0_RDREQ_32B: 100, TCC_BUBBLE: 600}
    expect:
      fabric.read_bandwidth: (100 * 32 + 300 * 64 + 600 * 128) / 1000

  an MI300X that was recorded as one XCD has eight, which each count their cycles:
    facts: {se_per_gpu: 32, cu_per_gpu: 304, num_xcd: 1}
    counters: {GRBM_GUI_ACTIVE: 8 * 2000, TCC_BUSY: 128 * 500}
    expect:
      $num_xcd: 8
      $total_l2_chan: 128
      l2.utilization: 100 * 500 / 2000

  a line on every channel in every cycle is the peak of the L2:
    facts: {se_per_gpu: 32, max_sclk: 2100}
    dispatch: {duration_ns: 1000}
    counters: {TCC_REQ: 128 * 2100}
    expect:
      l2.bandwidth: {value: 128 * 128 * 2.1, percent_of_peak: 100}

  an idle L2 has no hit rate:
    counters: {TCC_HIT: 0, TCC_MISS: 0}
    expect:
      l2.hit_rate: N/A

  4 VGPRs and 132 AGPRs may be 132 and 4, so only their sum is known:
    dispatch: {arch_vgprs: 4, accum_vgprs: 132}
    expect: {launch.vgprs: N/A, launch.agprs: N/A, occupancy.vgprs: 136}

  fewer than 128 AGPRs cannot hide any VGPRs:
    dispatch: {arch_vgprs: 128, accum_vgprs: 120}
    expect: {launch.vgprs: 128, launch.agprs: 120}
  without the F8 counters, busy cycles beyond those of the counted types give their rate:
    dispatch: {duration_ns: 1000}
    counters:
      {SQ_INSTS_MFMA: 300, SQ_INSTS_VALU_MFMA_F16: 100, SQ_INSTS_VALU_MFMA_BF16: 0, SQ_INSTS_VALU_MFMA_F32: 0,
       SQ_INSTS_VALU_MFMA_F64: 0, SQ_INSTS_VALU_MFMA_I8: 0, SQ_VALU_MFMA_BUSY_CYCLES: 300 * 16,
       SQ_INSTS_VALU_MFMA_MOPS_F16: 100 * 2 * 16 * 16 * 16 / 512, SQ_INSTS_VALU_MFMA_MOPS_BF16: 0,
       SQ_INSTS_VALU_MFMA_MOPS_F32: 0, SQ_INSTS_VALU_MFMA_MOPS_F64: 0, SQ_INSTS_VALU_MFMA_MOPS_I8: 0}
    expect: {mfma.estimated_f8_rate: 200 * 2 * 16 * 16 * 32 / 1000, mfma.f8_rate: N/A, rule.f8_not_counted: 1}
  rocprof's derived counters stand in for those that they were made of:
    facts: {cu_per_gpu: 304}
    dispatch: {duration_ns: 1024}
    counters:
      {FETCH_SIZE: 300, WRITE_SIZE: 100, L2CacheHit: 40, VALUBusy: 70, VALUUtilization: 50, OccupancyPercent: 25}
    expect:
      {roofline.hbm_bandwidth: 400, l2.hit_rate: 40, load.valu: 70, valu.active_threads: 32, wave.occupancy: 8 * 304}
  a recorded counter comes before a derived one:
    counters: {TCC_HIT: 1, TCC_MISS: 3, L2CacheHit: 40}
    expect: {l2.hit_rate: 25}
  room for one more workgroup gains nothing if the grid has none to add:
    facts: {cu_per_gpu: 80, max_sclk: 1000, num_xcd: 1}
    dispatch:
      {duration_ns: 1000000, grid_size: 20480, workgroup_size: 256, lds_bytes: 40000, arch_vgprs: 8,
       accum_vgprs: 0, sgprs: 16}
    counters: {SQ_ACTIVE_INST_VALU: 1e6}
    expect: {rule.occupancy_lds: 0, rule.occupancy_lds_gain: 0}
  a second workgroup on each CU can halve all but the launch:
    facts: {cu_per_gpu: 80, max_sclk: 1000, num_xcd: 1}
    dispatch:
      {duration_ns: 1000000, grid_size: 40960, workgroup_size: 256, lds_bytes: 40000, arch_vgprs: 8,
       accum_vgprs: 0, sgprs: 16}
    counters: {SQ_ACTIVE_INST_VALU: 0.2 * 80e6}
    expect: {rule.occupancy_lds: 1, rule.occupancy_lds_gain: 99.85 / 2, rule.occupancy_lds_gain_likely: 99.85 * 0.8 / 2}
