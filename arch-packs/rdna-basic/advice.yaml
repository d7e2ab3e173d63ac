# Verdicts and advice without counters of the GL0, of doubles or of the matrix cores.
let:
  valu_cycles: valu.instructions
  load_instructions: vmem.instructions
  store_share: 1
  # A contiguous instruction makes at most 4 reads of the GL2, or 8 writes.
  scattered_share: vmem.l2_requests_per_instruction >= 15 and l2.requests >= 100000
  no_unit_is_full: max(load.hbm / attainable_hbm, load.busiest) < bounding_load

units:
  requests_per_instruction: {label: Requests per Instruction, kind: ratio}

metrics:
  load.valu:
    about: >-
      Share of the kernel's cycles that the vector ALUs need, at one for an instruction. A WMMA or an instruction on
      doubles takes many more, so this is the least that the load can be.
  vmem.l2_requests_per_instruction:
    title: GL2 Requests per Memory Instruction
    value: l2.requests / max(vmem.instructions + smem.instructions, 1)
    unit: requests_per_instruction
    better: lower
    about: Requests that reach the GL2 for a wavefront's load or store. A contiguous one needs at most 8.
  vmem.fabric_bytes_per_load:
    about: Bytes read from beyond the GL2 for a wavefront's vector memory instruction. Stores count as loads here.
  vmem.loads_per_wave:
    about: Vector memory instructions of the average wavefront. Stores count as loads here.

data_checks:
  rate-above-peak: {evidence: [load.hbm, load.l2, load.lds, load.valu]}
  counters-differ-between-passes/work:
    across_passes: {counters: [SQ_WAVES, SQ_INSTS_VALU, SQ_INSTS_SMEM, SQ_INSTS_LDS], ratio: 1.5}

verdicts:
  bound-by-bandwidth/l2: {evidence: [load.l2, l2.requests, l2.hit_rate]}
  bound-by-compute/vector: {evidence: [load.valu]}
  bound-by-latency/vector-memory:
    when: no_unit_is_full and ta.utilization >= bounding_load
    weight: 1 + ta.utilization / 200
    title: "Bound by the latency of vector memory, or by the GL0: address units {ta.utilization}% busy"
    detail: >-
      An address unit is also busy while it waits, and no counter shows the GL0 or the GL1. Fewer, wider and contiguous
      loads help in either case.
    evidence: [ta.utilization, load.hbm, load.l2, vmem.l2_requests_per_instruction, occupancy.waves_per_simd]
    rests_on: &cycles [counters, durations, cycles]
    blocks: [8, 13]
  bound-by-compute/slow-instructions:
    when: no_unit_is_full and wave.issue_wait_share - wave.lds_wait_share >= 40 and ta.utilization < bounding_load
    weight: 1.5
    title: "Probably bound by compute: wavefronts wait for a unit for {wave.issue_wait_share}% of their time"
    detail: >-
      No counted unit is full, so instructions of many cycles are the likely cause: WMMA, doubles or transcendentals. No
      counter tells them from the others.
    evidence: [wave.issue_wait_share, load.valu, ta.utilization]
    rests_on: *cycles
    blocks: [7]
  bound-by-latency:
    when: no_unit_is_full and ta.utilization < bounding_load and wave.issue_wait_share - wave.lds_wait_share < 40
    detail: >-
      More wavefronts, or more independent loads in each, would fill the time that it spends waiting. No counter shows
      WMMA or doubles, so a kernel with few wavefronts that those bound also ends up here.

advice:
  scratch-spill:
    model: >-
      Counters do not tell scratch from other traffic, so all the time outside the ALUs and the LDS is taken to be spent
      on it.
    evidence: [launch.scratch_bytes, launch.vgprs, occupancy.vgprs]
  uncoalesced-access:
    detail: >-
      A wavefront's load or store makes {vmem.l2_requests_per_instruction} requests to the GL2. A contiguous one needs at
      most 8.
    model: The time outside the ALUs and the LDS is saved.
    evidence: [vmem.l2_requests_per_instruction, l2.requests]
    blocks: [8, 13]
