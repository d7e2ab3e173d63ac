# What other GPUs measure and these cannot.
without:
  [cu.internal_instructions, cu.ipc, gl1.l2_reads_128b, gl1.reads, gl1.requests, gl1.utilization, gl1.writes,
   l1i.l2_bandwidth, launch.work_items, sl1d.l2_read_bandwidth, valu.trans_instructions, vl1d.bandwidth,
   vl1d.l2_read_bandwidth, vl1d.l2_write_bandwidth, rule.slow_fp64, rule.low_l1_reuse, rule.low_l2_reuse,
   rule.instruction_cache_miss, rule.bound_by_bandwidth_l1, rule.cache_counts_disagree_l2,
   dispatch_check.waves_without_instructions, gl0_bytes_per_cycle, gl1_read_bytes, gl1_write_bytes, roofline.l0_bytes,
   started_items, vl1d.misses, vl1d.requests]

metrics:
  valu.f64_instructions: {unavailable: The SDK has no counter of this GPU's double-precision instructions.}
  vmem.flat_reads: {unavailable: &flat The SDK's counter of these instructions does not tell loads from stores.}
  vmem.flat_writes: {unavailable: *flat}
  l1i.requests: {unavailable: &instruction_cache The SDK has no counter of this GPU's instruction cache.}
  l1i.misses: {unavailable: *instruction_cache}
  l1i.hit_rate: {unavailable: *instruction_cache}
  sl1d.requests: {unavailable: &scalar_cache The SDK has no counter of this GPU's scalar cache.}
  sl1d.hit_rate: {unavailable: *scalar_cache}
  vl1d.hit_rate: {unavailable: &gl0 The SDK has no counter of this GPU's GL0.}
  load.l1: {unavailable: *gl0}
  vl1d.l2_reads: {unavailable: &gl1 The SDK has no counter of this GPU's GL1.}
  vl1d.l2_writes: {unavailable: *gl1}
  vl1d.l2_read_bytes: {unavailable: *gl1}
  vl1d.l2_write_bytes: {unavailable: *gl1}
  l2.utilization: {unavailable: &gl2 The SDK counts only the hits and misses of this GPU's GL2.}
  l2.reads: {unavailable: *gl2}
  l2.writes: {unavailable: *gl2}
  l2.atomics: {unavailable: *gl2}
  cp.utilization: {unavailable: &front_end The SDK has no counter of this part of the GPU's front end.}
  cpc.utilization: {unavailable: *front_end}
  spi.utilization: {unavailable: *front_end}
