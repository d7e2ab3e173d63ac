# Run by `rpc pack check`. Each expected value is worked out from the counts beside it.
tests:
  reads are counted by their size:
    dispatch: {duration_ns: 1000}
    counters: {TCC_EA0_RDREQ_32B: 100, TCC_EA0_RDREQ_64B: 300, TCC_EA0_RDREQ_128B: 600}
    expect:
      fabric.read_bandwidth: (100 * 32 + 300 * 64 + 600 * 128) / 1000

  a 32 x 32 x 64 multiply-add on every matrix core in 32 cycles is the F6F4 peak:
    facts: {cu_per_gpu: 256, max_sclk: 2200}
    dispatch: {duration_ns: 1000}
    # The counter's unit is 512 operations.
    counters: {SQ_INSTS_VALU_MFMA_MOPS_F6F4: 256 * 4 * 2200 / 32 * (2 * 32 * 32 * 64 / 512)}
    expect:
      mfma.f6f4_rate: {percent_of_peak: 100}

  116 VGPRs without AGPRs are half of 232, since registers come in eights:
    dispatch: {arch_vgprs: 116, accum_vgprs: 0}
    expect: {launch.vgprs: N/A, launch.agprs: N/A, occupancy.vgprs: 2 * 116}

  AGPRs show that the counts are whole:
    dispatch: {arch_vgprs: 116, accum_vgprs: 4}
    expect: {launch.vgprs: 116, occupancy.vgprs: 120}

  the user can say that the counts are halved:
    facts: {vgpr_scale: 2}
    dispatch: {arch_vgprs: 120, accum_vgprs: 0}
    expect: {occupancy.vgprs: 240}
  FETCH_SIZE misses half of each 128-byte read, so it gives no bytes:
    counters: {FETCH_SIZE: 300, WRITE_SIZE: 100}
    expect: {fabric.read_bytes: N/A, fabric.write_bytes: 102400}
