# On these GPUs the SDK counts wavefronts, the main kinds of instruction, the LDS, and the GL2's hits and traffic.
format: 3
name: rdna-basic
version: 1.1.0
about: What RDNA 2 and RDNA 3 share, with the few counters that the SDK has for them. A base for other packs.
extends: rdna
caveat: >-
  Not verified on hardware. No formula has met the counters of a real RDNA 2 or RDNA 3 GPU, so check a value before you
  rely on it. Operations are estimated from instructions.

panels:
  8: {title: Vector Memory Address Unit (TA), alias: ta}

sets:
  compute_thruput_flops:
    about: The estimated rate of the vector ALU.
    metrics: [valu.flop_rate]
  mem_thruput:
    about: LDS bandwidth and conflicts, and the GL2's hit rate.
    metrics: [lds.bandwidth, lds.conflict_share, l2.hit_rate]
