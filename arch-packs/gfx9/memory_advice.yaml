# Advice on the caches and memory that needs CDNA's counters.
let:
  store_instructions: vmem.flat_writes + vmem.buffer_writes
  load_instructions: ta.instructions - store_instructions - either(vmem.flat_atomics + vmem.buffer_atomics, 0)
  store_share: store_instructions / max(ta.instructions, 1)
  # A contiguous instruction makes at most 16 lookups.
  scattered_lookups: vmem.lookups_per_instruction >= 30
  # Recordings by rocprof 1 and 2 have only one die's 16 channels, each the sum of its namesakes on all dies.
  most_requests_of_16: >-
    max(TCC_REQ[0], TCC_REQ[1], TCC_REQ[2], TCC_REQ[3], TCC_REQ[4], TCC_REQ[5], TCC_REQ[6], TCC_REQ[7],
    TCC_REQ[8], TCC_REQ[9], TCC_REQ[10], TCC_REQ[11], TCC_REQ[12], TCC_REQ[13], TCC_REQ[14], TCC_REQ[15])
  most_atomics_of_16: >-
    max(TCC_ATOMIC[0], TCC_ATOMIC[1], TCC_ATOMIC[2], TCC_ATOMIC[3], TCC_ATOMIC[4], TCC_ATOMIC[5],
    TCC_ATOMIC[6], TCC_ATOMIC[7], TCC_ATOMIC[8], TCC_ATOMIC[9], TCC_ATOMIC[10], TCC_ATOMIC[11],
    TCC_ATOMIC[12], TCC_ATOMIC[13], TCC_ATOMIC[14], TCC_ATOMIC[15])

metrics:
  vmem.lookups_per_instruction:
    title: L1 Lookups per Instruction
    value: vl1d.accesses / max(ta.instructions, 1)
    unit: accesses
    about: Lookups in the vector L1 for a wavefront's memory instruction. A contiguous one needs at most 16.
  l2.channel_imbalance:
    title: Busiest L2 Channel over the Mean
    value: either($total_l2_chan * max_over(channel, l2_channel.requests), 16 * most_requests_of_16) / max(l2.requests, 1)
    unit: times
    about: Requests of the busiest L2 channel over those of the average one.
  l2.atomic_imbalance:
    title: Busiest Channel's Atomics over the Mean
    value: either($total_l2_chan * max_over(channel, l2_channel.atomics), 16 * most_atomics_of_16) / max(l2.atomics, 1)
    unit: times
    about: Atomics of the busiest L2 channel over those of the average one. All atomics to one address use one channel.
  fabric.remote_share:
    title: Remote Traffic
    value: 100 * (fabric.remote_reads + fabric.remote_writes) / max(ea_reads + ea_writes, 1)
    unit: percent
    about: Share of the requests beyond the L2 that went to the host's memory or another GPU's.

advice:
  narrow-access:
    # Only accesses of up to 4 bytes a lane are merged.
    when: vl1d.coalescing >= 75 and load.l1 >= bounding_load and vmem.loads_per_wave >= 16
    gain: max(0, working_share - max(grid_crowding * max(arithmetic_load, load.l1 / 4), either(load.hbm, 0)))
    likely: 75 * (1 - l1_idle) * hbm_idle * l2_idle * lds_idle * compute_idle
    title: Loads of at most 4 bytes a lane keep the vector L1 {load.l1}% busy
    detail: Each wavefront issues {vmem.loads_per_wave} loads. One load can move 16 bytes a lane.
    model: A quarter of the loads remain, and the kernel runs until the L1, the arithmetic or HBM is full.
    advice: >-
      HIP: load aligned vectors such as float4, and look for global_load_dwordx4 in the ISA. Triton: give each lane 16
      contiguous bytes, and mark alignment with tl.multiple_of. OpenMP: let each iteration handle several neighbouring
      elements.
    evidence: [load.l1, vl1d.coalescing, vmem.loads_per_wave]
    rests_on: &cache_counts [counters, cache_counts]
    blocks: [10, 16]
    sources: ["AMD, Instinct MI300X workload optimization: ISA assembly analysis"]
  l2-channel-imbalance:
    when: l2.channel_imbalance >= max(2, 10 / max(load.l2, 0.01)) and grid_groups >= $cu_per_gpu
    gain: memory_time * (1 - 1 / l2.channel_imbalance)
    likely: min(100 - load.l2, load.l2 * (l2.channel_imbalance - 1)) * compute_idle * lds_idle * l1_idle * hbm_idle
    title: One L2 channel gets {l2.channel_imbalance} times the average traffic
    detail: Addresses are dealt out to the channels in small blocks, so a large power-of-two stride can hit only a few.
    model: The time outside the ALUs and the LDS is set by the busiest channel, and falls to that of the average one.
    advice: Pad the leading dimension so that it is no large power of two, or start each workgroup at another offset.
    evidence: [l2.channel_imbalance, load.l2]
    rests_on: *cache_counts
    blocks: [18]
    sources: [&l2 "AMD, ROCm Compute Profiler performance model: L2 cache (TCC)"]
  atomic-contention:
    when: >-
      vl1d.l2_atomics >= max(10000, 0.1 * (vl1d.l2_reads + vl1d.l2_writes))
      and (either(l2.atomic_imbalance, 0) >= 4 or either(vl1d.atomic_tag_stall, 0) >= 10)
    gain: memory_time
    title: Atomics queue up for the same few addresses
    detail: Atomics to one line are carried out one after another.
    model: All time outside the ALUs and the LDS is taken to be spent waiting for atomics.
    advice: >-
      HIP: reduce within the wavefront (__shfl_down) and in LDS first, then issue one atomic for each workgroup, or
      spread them over several copies. Triton: tl.sum before tl.atomic_add. OpenMP: use a reduction clause.
    evidence: [vl1d.l2_atomics, l2.atomic_imbalance, vl1d.atomic_tag_stall]
    rests_on: [counters, durations]
    blocks: [16, 17]
    sources: [*l2]
  remote-memory:
    # Its two counts come from different passes, which alone makes a few percent.
    when: fabric.remote_share >= 15 and fabric.remote_reads + fabric.remote_writes >= 10000
    gain: max(0, working_share - max(grid_crowding * compute_load, either(load.hbm, 0)))
    title: "{fabric.remote_share}% of its memory traffic goes to the host or another GPU"
    detail: Those links carry a small part of what HBM does, and take longer.
    model: With local data, the kernel runs until the ALUs or HBM are full.
    advice: >-
      Keep the data in the memory of the GPU that uses it. HIP: move managed memory there with hipMemPrefetchAsync,
      and copy hipHostMalloc buffers that are read more than once. OpenMP: map it once, with target enter data.
    evidence: [fabric.remote_share, fabric.remote_read_share, fabric.remote_write_share]
    rests_on: *cache_counts
    blocks: [17.2]
    sources: ["AMD, HIP performance guidelines: Data transfer optimization", *l2]
