# How loaded CDNA's units were, and the evidence and tables that the shared rules point to.
metrics:
  load.l1:
    value: 100 * max(vl1d.accesses, vl1d.requests / 4) / run_cu_cycles
    about: Work of the vector L1 caches, as a share of one lookup or four requests for each CU and cycle of the kernel.
  load.valu:
    value: either(100 * SQ_ACTIVE_INST_VALU / run_cu_cycles, VALUBusy)
  load.salu:
    value: either(100 * SQ_ACTIVE_INST_SCA / run_cu_cycles, SALUBusy)
  load.lds_conflicts:
    value: either(100 * lds.bank_conflict_cycles / run_cu_cycles, LDSBankConflict)
  wave.waiting_share:
    value: 100 * wave.dependency_wait_cycles / wave_cycles

verdicts:
  bound-by-bandwidth/hbm: {blocks: [3, 17]}
  bound-by-bandwidth/l2:
    evidence: [load.l2, l2.bandwidth, vl1d.hit_rate]
    blocks: [3, 17]
  bound-by-bandwidth/l1:
    evidence: [load.l1, vl1d.bandwidth, ta.utilization]
    blocks: [15, 16]
  bound-by-bandwidth/lds: {blocks: [12]}
  bound-by-compute/vector:
    evidence: [load.valu, valu.active_threads]
    blocks: [10, 11]
  bound-by-compute/scalar: {blocks: [10, 11]}
  bound-by-latency: {blocks: [7, 11]}
  bound-by-latency/bank-conflicts: {blocks: [12]}
  bound-by-latency/scattered-access: {blocks: [15, 16]}

advice:
  scratch-spill:
    evidence: [launch.scratch_bytes, launch.vgprs, launch.agprs, occupancy.vgprs, load.l1]
    blocks: [7.1, 10]
  occupancy-vgpr: {blocks: [6.2, 7]}
  occupancy-lds: {blocks: [6.2, 7]}
  occupancy-workgroup-size:
    advice: >-
      Use 256 work-items, or another power of two from 64 on. A wavefront has 64 lanes, not a CUDA warp's 32.
      Triton: num_warps=4.
    blocks: [6.2, 7]
  lds-bank-conflict: {blocks: [12]}
  lds-bank-conflict/derived:
    # For recordings that do not tell the useful cycles.
    when: either(0 * lds_useful_cycles, load.lds_conflicts >= 5)
    gain: min(conflict_time, working_share - max(grid_crowding * either(compute_load, 0), memory_load))
    title: LDS bank conflicts take {load.lds_conflicts}% of its cycles
    detail: Lanes that use different words of one bank take turns. Words that are 128 bytes apart share a bank.
    model: The cycles that the LDS spends on conflicts are saved, until another unit is full.
    advice: Pad each row of the array in LDS by one access, or swizzle the column with the row (col ^ row).
    evidence: [load.lds_conflicts]
    rests_on: [counters]
    sources: ["AMD, ROCm Compute Profiler performance model: Local data share (LDS)"]
  uncoalesced-access:
    detail: >-
      A wavefront's load fetches {vmem.bytes_per_load} bytes and its store sends {vmem.bytes_per_store}, with
      {vmem.lookups_per_instruction} cache lookups each. Contiguous ones need at most 1024 bytes and 16 lookups.
    evidence: [vmem.bytes_per_load, vmem.bytes_per_store, vmem.lookups_per_instruction]
    blocks: [15, 16]
  low-l1-reuse: {blocks: [16, 17]}
  low-l2-reuse/unused-lines: {blocks: [17]}
  low-l2-reuse: {blocks: [17]}
  instruction-cache-miss: {blocks: [13]}
