# Signs of a bad recording that need CDNA's counters.
data_checks:
  cache-counts-disagree/l1:
    when: vl1d.hits < 0 - 0.1 * vl1d.accesses - 1000
    title: The vector L1 has more misses than accesses
    detail: The counts come from runs that did different work, or include another program's.
    advice: Make the program do the same work in every run, and keep others off the GPU.
    evidence: [vl1d.hit_rate, vl1d.accesses, vl1d.l2_reads, vl1d.l2_writes]
    rests_on: [counters]
    weakens: [cache_counts]
    blocks: [16]
  accumulator-equals-level:
    when: >-
      either(SQ_LEVEL_WAVES_ACCUM == SQ_LEVEL_WAVES and SQ_LEVEL_WAVES > 0, 0)
      or either(SQ_INST_LEVEL_VMEM_ACCUM == SQ_INST_LEVEL_VMEM and SQ_INST_LEVEL_VMEM > 0, 0)
      or either(SQ_INST_LEVEL_SMEM_ACCUM == SQ_INST_LEVEL_SMEM and SQ_INST_LEVEL_SMEM > 0, 0)
      or either(SQ_INST_LEVEL_LDS_ACCUM == SQ_INST_LEVEL_LDS and SQ_INST_LEVEL_LDS > 0, 0)
      or either(SQ_IFETCH_LEVEL_ACCUM == SQ_IFETCH_LEVEL and SQ_IFETCH_LEVEL > 0, 0)
    title: An accumulator equals the level counter that it should sum
    detail: The profiler returned one counter's value for both.
    advice: Profile again with `rpc profile`, which never puts the two in one pass.
    evidence: [wave.occupancy, vmem.latency, lds.latency]
    weakens: [accumulators]
    blocks: [2]
  counters-differ-between-passes/work:
    across_passes:
      counters: [SQ_WAVES, SQ_INSTS, SQ_INSTS_VALU, SQ_INSTS_VMEM, SQ_INSTS_SMEM, SQ_INSTS_LDS]
      ratio: 1.5
  cache-counts-disagree/l2: {blocks: [17]}
  excess-cycles: {blocks: [7.2]}
