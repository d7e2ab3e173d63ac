name: rdna-extended
version: 1.0.0
about: What RDNA 3.5 and RDNA 4 share, with counters for every cache and the front end. A base for other packs.
extends: rdna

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
