# MI200: its machine facts. Each die of an MI250 or MI250X is a GPU of its own.
name: gfx90a
version: 1.1.0
about: AMD Instinct MI210, MI250 and MI250X (CDNA 2).
extends: cdna2
architectures: [gfx90a]

fact_rules:
  - {fact: num_xcd, value: 1, why: An MI200 GPU is a single die.}
  - {fact: l2_banks, value: 32, why: An MI200 die's L2 has 32 channels.}
  - {fact: total_l2_chan, value: $l2_banks, why: An MI200 die has one L2.}
  - {fact: num_memory_channels, value: 32, why: An MI200 die has four HBM stacks of eight channels.}

let:
  # Generic instructions that reached only the LDS are in SQ_INSTS_VMEM too.
  vmem_instructions: SQ_INSTS_VMEM - SQ_INSTS_FLAT_LDS_ONLY
