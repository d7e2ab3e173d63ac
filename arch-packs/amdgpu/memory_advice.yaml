# Advice on how a kernel uses the LDS, the caches and memory.
let:
  store_instructions: vmem.flat_writes
  load_instructions: vmem.instructions - store_instructions
  store_share: store_instructions / max(vmem.instructions, 1)
  # A lane moves at most 16 bytes, so a contiguous instruction never needs more than this.
  widest_access: 16 * $wave_size
  scattered_loads: vmem.bytes_per_load >= 1.9 * widest_access
  scattered_stores: vmem.bytes_per_store >= 1.9 * widest_access
  scattered_lookups: 0
  scattered_share: >-
    if(scattered_lookups, 1, (scattered_loads * vl1d.l2_reads + scattered_stores * vl1d.l2_writes)
    / max(vl1d.l2_reads + vl1d.l2_writes, 1))
  # The least share of a scattered access's traffic that a contiguous one would not need.
  scattered_waste: 1 - widest_access / max(vmem.bytes_per_load, vmem.bytes_per_store, 2 * widest_access)
  scattered_likely_gain: only_memory_busy * scattered_share * scattered_waste
  l2_read_bytes: vl1d.l2_read_bytes
  # A kernel that loops, or a stencil, which asks for several inputs for each output and fetches some of them again.
  rereads: >-
    either(vmem.loads_per_wave >= 64, 0)
    or l2_read_bytes >= 4 * fabric.write_bytes and fabric.read_bytes >= 1.5 * fabric.write_bytes
    and fabric.write_bytes >= 0.1 * fabric.read_bytes
  conflict_time: grid_crowding * load.lds_conflicts
  conflict_likely_gain: conflict_time * memory_idle * compute_idle

metrics:
  load.lds_conflicts:
    title: LDS Load of Conflicts
    value: 100 * lds.bank_conflict_cycles / run_cu_cycles
    unit: percent
    better: lower
    about: Share of the kernel's cycles that the LDS lost to bank conflicts.
  vmem.bytes_per_load:
    title: L2 Bytes per Load
    value: vl1d.l2_read_bytes / max(load_instructions, 1)
    unit: bytes
    about: >-
      Bytes of whole lines that a wavefront's load fetches from the L2. A contiguous one needs at most 16 for each lane.
  vmem.bytes_per_store:
    title: L2 Bytes per Store
    value: vl1d.l2_write_bytes / max(store_instructions, 1)
    unit: bytes
    about: >-
      Bytes of whole requests that a wavefront's store sends to the L2. A contiguous one needs at most 16 for each lane.
  vmem.fabric_bytes_per_load:
    title: HBM Bytes per Load
    value: fabric.read_bytes / max(load_instructions, 1)
    unit: bytes
    about: Bytes read from beyond the L2 for a wavefront's load, which can use at most 16 for each lane.
  vmem.loads_per_wave:
    title: Loads per Wavefront
    value: load_instructions / launch.expected_waves
    unit: instructions
    about: Vector loads of the average wavefront.
  l2.read_reuse:
    title: Reads Served by the L2
    value: 100 * max(0, 1 - fabric.read_bytes / max(l2_read_bytes, 1))
    unit: percent
    about: Share of the bytes asked for by the vector L1 caches that the L2 did not have to fetch.

advice:
  lds-bank-conflict:
    when: lds.bank_conflict_cycles > 0.1 * lds_useful_cycles
    gain: min(conflict_time, working_share - max(grid_crowding * either(compute_load, 0), memory_load))
    likely: conflict_likely_gain
    title: "LDS bank conflicts add {lds.conflicts_per_access} cycles to each useful one"
    detail: Lanes that use different words of one bank take turns. Words that are 128 bytes apart share a bank.
    model: The cycles that the LDS spends on conflicts are saved, until another unit is full.
    advice: >-
      HIP: pad each row of the __shared__ array by one access (tile[32][33] for floats), or swizzle the column with the
      row (col ^ row). Triton: try other BLOCK_K and matrix_instr_nonkdim values, and avoid transposes. OpenMP: pad the
      contiguous dimension of the arrays that a team shares.
    evidence: [lds.conflicts_per_access, load.lds]
    rests_on: [counters]
    sources:
      - &memory_access "AMD, HIP performance guidelines: Device memory access"
      - "AMD, ROCm Compute Profiler performance model: Local data share (LDS)"
  uncoalesced-access:
    when: scattered_share > 0
    gain: memory_time * scattered_share
    likely: scattered_likely_gain
    title: Neighbouring lanes access memory far apart
    detail: >-
      A wavefront's load fetches {vmem.bytes_per_load} bytes and its store sends {vmem.bytes_per_store}. Contiguous ones
      need at most 16 bytes a lane.
    model: The time outside the ALUs and the LDS shrinks by the share of the requests that scattered accesses make.
    advice: >-
      HIP: let threadIdx.x run along the contiguous dimension, use a struct of arrays, or transpose through LDS.
      Triton: give a block's last axis stride 1, and say so with tl.max_contiguous and tl.multiple_of.
      OpenMP: let the innermost parallel loop run over the contiguous index, which in Fortran is the first.
    evidence: [vmem.bytes_per_load, vmem.bytes_per_store]
    rests_on: &cache_counts [counters, cache_counts]
    sources: [*memory_access]
  low-l1-reuse:
    when: vl1d.hit_rate < 50 and l2.read_reuse >= 70 and load.l2 >= 40
    gain: reuse_time
    title: Data is read again and again from the L2, and the L1 hits only {vl1d.hit_rate}%
    detail: The L2 serves {l2.read_reuse}% of the reads, so the data is reused, but not within a CU.
    model: &reuse_model With perfect reuse, only the launch, the arithmetic and the writing of the results remain.
    advice: >-
      Compute several outputs in each work-item. HIP: stage what a workgroup shares in __shared__ memory.
      Triton: larger BLOCK_M and BLOCK_N.
    evidence: [vl1d.hit_rate, l2.read_reuse, load.l2]
    rests_on: *cache_counts
    sources: [*memory_access]
  low-l2-reuse/unused-lines:
    when: l2.hit_rate < 50 and vmem.fabric_bytes_per_load >= 1.9 * widest_access and fabric.read_bytes >= 1e6
    gain: memory_time
    likely: only_memory_busy * max(0, 1 - widest_access / vmem.fabric_bytes_per_load) * load.hbm_reads / load.hbm
    title: The L2 hits only {l2.hit_rate}%, and most of each line that it fetches is never used
    detail: A wavefront's load brings {vmem.fabric_bytes_per_load} bytes from memory, and can use at most 16 a lane.
    model: All time outside the ALUs and the LDS is taken to be spent on this traffic.
    advice: >-
      Put data that is used together side by side: a struct of arrays, sorted indices, or a packed copy of a strided
      array.
    evidence: [l2.hit_rate, vmem.fabric_bytes_per_load, load.hbm]
    rests_on: *cache_counts
    sources: [*memory_access]
  low-l2-reuse:
    # A stream has no reuse to find. Some hits show that there is reuse, and the misses that much of it is lost.
    when: l2.read_reuse >= 15 and l2.read_reuse < 75 and load.hbm >= 40 and rereads
    gain: reuse_time
    title: The L2 serves only {l2.read_reuse}% of the reads, and the rest keep HBM {load.hbm}% busy
    detail: Some data is reused. If the kernel reads far more than its inputs' size, it is evicted between its uses.
    model: *reuse_model
    advice: >-
      Tile the loops, so that work on the same data runs together. HIP: a GPU of several dies deals workgroups out in
      turn, each die with its own L2, so remap the ids to keep neighbours on one. Triton: GROUP_SIZE_M, and the same
      remapping of program ids across dies. OpenMP: collapse the loops, so that a team covers neighbouring points.
    evidence: [l2.read_reuse, l2.hit_rate, load.hbm, fabric.read_bytes]
    rests_on: *cache_counts
    sources: [*memory_access]
  instruction-cache-miss:
    # Every cache misses once on each line of the code. Only misses far beyond that show code that does not fit.
    when: l1i.hit_rate < 95 and l1i.misses > 2048 * $sqc_per_gpu
    gain: max(0, working_share - max(grid_crowding * compute_load, memory_load))
    title: The instruction cache hits only {l1i.hit_rate}%
    detail: The code that the kernel keeps running does not fit in the cache, and wavefronts wait for the L2.
    model: All time in which no unit is full is taken to be spent waiting for instructions.
    advice: >-
      Unroll less, or split the kernel. HIP: #pragma unroll 4, and __noinline__ on large or rare functions. Triton:
      range instead of tl.static_range, and smaller BLOCK sizes.
    evidence: [l1i.hit_rate, l1i.misses]
    rests_on: [counters, durations, durations]
    sources: ["AMD, ROCm Compute Profiler performance model: L1 Instruction Cache (L1I)"]
