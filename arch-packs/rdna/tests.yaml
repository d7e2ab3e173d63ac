# Each runs on every Radeon.
tests:
  a GL2 that counted no lookup shows the wrong power level:
    counters: {GL2C_HIT: 0, GL2C_MISS: 0}
    expect: {l2.hits: N/A}
  one that only missed does not:
    counters: {GL2C_HIT: 0, GL2C_MISS: 3}
    expect: {l2.hits: 0}
  wavefronts without instructions show it too:
    counters: {SQ_WAVES: 8, SQ_INSTS_VALU: 0}
    expect: {valu.instructions: N/A}
  a workgroup processor is two compute units with 128 KiB of LDS:
    facts: {cu_per_gpu: 12}
    dispatch: {grid_size: 256, workgroup_size: 256, arch_vgprs: 8, lds_bytes: 32768}
    expect: {gpu.workgroup_processors: 6, occupancy.workgroups: 4, occupancy.waves_per_simd: 8}
  26,000 bytes of LDS take 26 KiB:
    facts: {cu_per_gpu: 12}
    dispatch: {grid_size: 256, workgroup_size: 256, arch_vgprs: 8, lds_bytes: 26000}
    expect: {occupancy.lds_limit: 4, occupancy.next_lds_bytes: 25 * 1024}
  a quarter of the LDS's cycles are conflicts:
    counters: {SQC_LDS_IDX_ACTIVE: 400, SQC_LDS_BANK_CONFLICT: 100}
    expect: {lds.conflict_share: 25, lds.conflicts_per_access: 1 / 3}
