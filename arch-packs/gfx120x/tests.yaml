# The peaks are held against the published ones.
tests:
  an RX 9070 XT has 640 GB/s:
    arch: gfx1201
    facts: {gpu_model: AMD Radeon RX 9070 XT, cu_per_gpu: 64}
    expect: {hbm.peak_bandwidth: 640}
  an RX 9070 GRE has 432 GB/s:
    arch: gfx1201
    facts: {gpu_model: 9070_GRE, cu_per_gpu: 48}
    expect: {hbm.peak_bandwidth: 432}
  an RX 9060 XT has 320 GB/s:
    arch: gfx1200
    facts: {gpu_model: 9060_XT, cu_per_gpu: 32}
    expect: {hbm.peak_bandwidth: 320}
  an unknown card has no peak:
    facts: {gpu_model: AMD Radeon Graphics, cu_per_gpu: 48}
    expect: {hbm.peak_bandwidth: N/A}
  an RX 9070 XT has 48.7 TFLOP/s, 195 with WMMA, and 32 channels in its GL2:
    arch: gfx1201
    facts: {cu_per_gpu: 64, max_sclk: 2970}
    dispatch: {duration_ns: 1000}
    counters: {SQ_INSTS_VALU: 0, SQ_WMMA_VALU_INSTS: 0}
    tolerance: 0.3
    expect: {valu.other_rate: {peak: 48700}, mfma.estimated_rate: {peak: 195e3}, $total_l2_chan: 32}
  the reads that have no smaller size have 256 bytes:
    counters: {GL2C_EA_RDREQ: 1111, GL2C_EA_RDREQ_32B: 1, GL2C_EA_RDREQ_64B: 10, GL2C_EA_RDREQ_128B: 100}
    expect: &reads {fabric.read_bytes: 32 + 640 + 12800 + 256000, fabric.reads: 1111}
  an SDK that counts those gives the same:
    counters: {GL2C_EA_RDREQ_256B: 1000, GL2C_EA_RDREQ_32B: 1, GL2C_EA_RDREQ_64B: 10, GL2C_EA_RDREQ_128B: 100}
    expect: *reads
  the total alone says nothing of the sizes:
    counters: {GL2C_EA_RDREQ: 1111}
    expect: {fabric.read_bytes: N/A, fabric.reads: 1111}
  writes are counted by size:
    counters: {GL2C_EA_WRREQ: 11110, GL2C_EA_WRREQ_32B: 10, GL2C_EA_WRREQ_64B: 100, GL2C_EA_WRREQ_128B: 1000}
    expect: {fabric.write_bytes: 320 + 6400 + 128000 + 2560000, rule.write_sizes_assumed: 0}
  without their sizes, the report says what was assumed:
    counters: {GL2C_EA_WRREQ: 10100, GL2C_EA_WRREQ_64B: 100}
    expect: {fabric.write_bytes: 6400 + 2560000, rule.write_sizes_assumed: 1}
  a FETCH_SIZE that leaves out the largest reads is reported:
    counters: {FETCH_SIZE: 0, GL2C_EA_RDREQ: 4096, GL2C_EA_RDREQ_32B: 0, GL2C_EA_RDREQ_64B: 0, GL2C_EA_RDREQ_128B: 0}
    expect: {rule.fetch_size_too_low: 1}
  one that has them is not:
    counters: {FETCH_SIZE: 1024, GL2C_EA_RDREQ: 4096, GL2C_EA_RDREQ_32B: 0, GL2C_EA_RDREQ_64B: 0, GL2C_EA_RDREQ_128B: 0}
    expect: {rule.fetch_size_too_low: 0}
  a million misses cannot leave no traffic:
    counters: {GL2C_MISS: 1e6, GL2C_EA_RDREQ: 0, GL2C_EA_WRREQ: 0}
    expect: {fabric.reads: N/A}
  writes that fit in the GL2 can:
    counters: {GL2C_MISS: 32768, GL2C_EA_RDREQ: 0, GL2C_EA_WRREQ: 0}
    expect: {fabric.reads: 0}
  no traffic at all shows the wrong power level:
    counters: {GL2C_EA_RDREQ: 0}
    expect: {fabric.reads: N/A}
  a kernel that only reads has no writes:
    counters: {GL2C_EA_WRREQ: 0, GL2C_EA_WRREQ_64B: 0, GRBM_GUI_ACTIVE: 1000}
    expect: {fabric.write_bytes: 0}
  a WMMA takes 16 cycles of a SIMD, a double 32, and each counts under one roof only:
    facts: &machine {cu_per_gpu: 64, max_sclk: 1000, max_mclk: 1250}
    dispatch: {duration_ns: 1000}
    counters: {GRBM_GUI_ACTIVE: 1000, SQ_INSTS_VALU: 6000 + 1000 + 3200, SQ_WMMA_VALU_INSTS: 6000, SQ_INSTS_VALU_DP: 1000}
    expect:
      {load.mfma: 75, load.f64: 25, load.valu: 27.5, valu.other_ops: 32 * 3200, mfma.estimated_ops: 8192 * 6000,
       rule.bound_by_compute_matrix: 1}
  an FP8 product near its peak is no fault of the recording:
    facts: *machine
    dispatch: {duration_ns: 1000}
    counters: {GRBM_GUI_ACTIVE: 1000, SQ_INSTS_VALU: 14400, SQ_WMMA_VALU_INSTS: 14400, SQ_INSTS_VALU_DP: 0}
    expect: {load.mfma: 180, rule.rate_above_peak: 0}
  a loop of vector arithmetic over loads leaves the matrix cores idle:
    facts: *machine
    dispatch: {duration_ns: 1000, grid_size: 256, workgroup_size: 256}
    counters:
      {GRBM_GUI_ACTIVE: 1000, SQ_INSTS_VALU: 96000, SQ_WMMA_VALU_INSTS: 0, SQ_INSTS_VALU_DP: 0, SQ_INSTS_LDS: 0,
       SQ_INSTS_FLAT: 0, SQ_INSTS_TEX_LOAD: 800, SQ_INSTS_TEX_STORE: 8}
    expect: {load.valu: 75, rule.matrix_cores_idle: 1}
  latency is not blamed where WMMA instructions were not counted:
    facts: *machine
    dispatch: {duration_ns: 100000}
    counters:
      {GRBM_GUI_ACTIVE: 100000, SQ_INSTS_VALU: 1000, TCP_REQ: 10, GL2C_EA_RDREQ: 10, GL2C_EA_RDREQ_32B: 0,
       GL2C_EA_RDREQ_64B: 0, GL2C_EA_RDREQ_128B: 0, GL2C_EA_WRREQ: 0, GL2C_EA_WRREQ_64B: 0}
    expect: {rule.bound_by_latency: N/A}
