# The peaks are held against the published ones.
tests:
  an RX 6800 XT has 512 GB/s:
    facts: {gpu_model: AMD Radeon RX 6800 XT}
    expect: {hbm.peak_bandwidth: 512}
  an RX 6950 XT has 576 GB/s:
    facts: {gpu_model: 6950_XT}
    expect: {hbm.peak_bandwidth: 576}
  a PRO W6800 has 512 GB/s:
    facts: {gpu_model: AMD Radeon PRO W6800}
    expect: {hbm.peak_bandwidth: 512}
  an RX 6900 XT has 23.04 TFLOP/s:
    facts: {cu_per_gpu: 80, max_sclk: 2250}
    dispatch: {duration_ns: 1000}
    counters: {SQ_INSTS_VALU: 0}
    expect: {valu.other_rate: {peak: 23040}}
  buffer instructions are what the other kinds leave:
    counters: {SQ_INSTS_FLAT: 100, SQ_INSTS_WAVE32: 1000, SQ_INSTS_WAVE32_VALU: 600, SQ_INSTS_WAVE32_LDS: 250}
    expect: {vmem.instructions: 150}
  72 registers take 80 of 1,024:
    facts: {cu_per_gpu: 80}
    dispatch: {grid_size: 256, workgroup_size: 256, arch_vgprs: 72, lds_bytes: 0}
    expect: {occupancy.vgprs: 80, occupancy.vgpr_limit: 12}
