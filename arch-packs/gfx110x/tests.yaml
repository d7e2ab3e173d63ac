# The peaks are held against the published ones.
tests:
  an RX 7900 XTX has 960 GB/s:
    arch: gfx1100
    facts: {gpu_model: AMD Radeon RX 7900 XTX}
    expect: {hbm.peak_bandwidth: 960}
  an RX 7900 XT has 800 GB/s:
    arch: gfx1100
    facts: {gpu_model: 7900_XT}
    expect: {hbm.peak_bandwidth: 800}
  an RX 7900 GRE has 576 GB/s:
    arch: gfx1100
    facts: {gpu_model: 7900_GRE}
    expect: {hbm.peak_bandwidth: 576}
  a PRO W7900 has 864 GB/s:
    arch: gfx1100
    facts: {gpu_model: AMD Radeon PRO W7900 Dual Slot}
    expect: {hbm.peak_bandwidth: 864}
  a PRO W7800 has 576 GB/s:
    arch: gfx1100
    facts: {gpu_model: W7800}
    expect: {hbm.peak_bandwidth: 576}
  one with 48 GB has 864 GB/s:
    arch: gfx1100
    facts: {gpu_model: AMD Radeon PRO W7800 48GB}
    expect: {hbm.peak_bandwidth: 864}
  an RX 7800 XT has 624 GB/s:
    arch: gfx1101
    facts: {gpu_model: 7800_XT}
    expect: {hbm.peak_bandwidth: 624}
  an RX 7700 XT has 432 GB/s:
    arch: gfx1101
    facts: {gpu_model: AMD Radeon RX 7700 XT}
    expect: {hbm.peak_bandwidth: 432}
  what the driver reports comes before the table:
    facts: {gpu_model: AMD Radeon RX 7900 XTX, max_mclk: 1300, memory_bus_width: 384}
    expect: {hbm.peak_bandwidth: 1.3 * 16 * 48}
  an RX 7900 XTX has 61.4 TFLOP/s, and 24 channels in its GL2:
    arch: gfx1100
    facts: {gpu_model: 7900_XTX, cu_per_gpu: 96, max_sclk: 2500}
    dispatch: {duration_ns: 1000}
    counters: {SQ_INSTS_VALU: 0}
    expect: {valu.other_rate: {peak: 61440}, $total_l2_chan: 24}
  97 registers take 120 of 1,536:
    arch: gfx1100
    facts: {cu_per_gpu: 96}
    dispatch: {grid_size: 256, workgroup_size: 256, arch_vgprs: 97, lds_bytes: 0}
    expect: {occupancy.vgprs: 120, occupancy.vgpr_limit: 12}
