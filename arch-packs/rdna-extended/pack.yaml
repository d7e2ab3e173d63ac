format: 3
name: rdna-extended
version: 1.1.0
about: What RDNA 3.5 and RDNA 4 share, with counters for every cache and the front end. A base for other packs.
extends: rdna

required:
  gl1_stall_cycles: The cycles in which the GL2 would not take a request from the GL1.
  other_l2_read_bytes: The bytes read from the GL2 by requests of other sizes than 32, 64 and 128.

panels:
  9: {title: GL0 Cache (TCP Cache), alias: gl0}

sets:
  compute_thruput_flops:
    about: The rates of the vector ALU.
    metrics: [valu.flop_rate, valu.f64_rate]
  mem_thruput:
    about: LDS bandwidth and conflicts, and how busy the GL1 and the GL2 are.
    metrics: [lds.bandwidth, lds.conflict_share, gl1.utilization, l2.utilization]

causes:
  valu.f64_instructions: {slower_on: increase}
