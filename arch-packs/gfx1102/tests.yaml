tests:
  an RX 7600 has 288 GB/s:
    facts: {gpu_model: AMD Radeon RX 7600}
    expect: {hbm.peak_bandwidth: 288}
  97 registers take 112 of 1,024:
    facts: {cu_per_gpu: 12}
    dispatch: {grid_size: 256, workgroup_size: 256, arch_vgprs: 97, lds_bytes: 0}
    expect: {occupancy.vgprs: 112, occupancy.vgpr_limit: 9}
