# RDNA 3.5. No recording of these three chips is known: the formulas have met only a gfx1151.
format: 3
name: gfx115x
version: 1.1.0
about: AMD Radeon 800M graphics of the Ryzen AI 300 series (RDNA 3.5).
extends: rdna-extended
architectures: [gfx1150, gfx1152, gfx1153]

facts:
  cu_per_gpu: {title: CU per GPU, kind: count, example: 16}
  max_sclk: {title: Max SCLK, kind: frequency, unit: MHz, example: 2900}
  max_mclk: {title: Max MCLK, kind: frequency, unit: MHz, example: 1000}
  num_gl1c: {title: GL1 Caches, kind: count, example: 4}

fact_rules:
  - {fact: num_gl1c, value: ceil($cu_per_gpu / 4), why: The peak allows 128 bytes a cycle for every four compute units.}
  - {fact: l2_banks, value: 8, why: The GL2 has eight channels.}
  - {fact: total_l2_chan, value: $l2_banks, why: There is one GL2.}
  - fact: num_memory_channels
    value: memory_channels
    repair: true
    why: The memory bus is counted in channels of 32 bits.

let:
  memory_channels: 4
  vgpr_file: 1024
  vgpr_granule: 16

panels:
  14: {title: Graphics Core Efficiency Arbiter (GCEA), alias: gcea}
