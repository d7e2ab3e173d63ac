tests:
  DDR5-5600 on 128 bits gives 89.6 GB/s:
    facts: {max_mclk: 2800, memory_bus_width: 128}
    expect: {hbm.peak_bandwidth: 89.6}
  LPDDR5-6400 gives 102.4:
    facts: {max_mclk: 800, memory_bus_width: 128}
    expect: {hbm.peak_bandwidth: 102.4}
  a machine may have one module or two, so the bus is not guessed:
    facts: {gpu_model: AMD Radeon 780M, max_mclk: 2800}
    expect: {hbm.peak_bandwidth: N/A}
  97 registers take 112 of 1,024:
    facts: {cu_per_gpu: 12}
    dispatch: {grid_size: 256, workgroup_size: 256, arch_vgprs: 97, lds_bytes: 0}
    expect: {occupancy.vgprs: 112, occupancy.vgpr_limit: 9}
