# MI100: its machine facts, and the rows that it orders differently.
name: gfx908
version: 1.1.0
about: AMD Instinct MI100 (CDNA 1).
extends: gfx9
architectures: [gfx908]

fact_rules:
  - {fact: num_xcd, value: 1, why: An MI100 is a single die.}
  - {fact: max_waves_per_cu, value: 40, why: Each of an MI100 CU's four SIMDs holds ten wavefronts.}
  - {fact: l2_banks, value: 32, why: An MI100's L2 has 32 channels.}
  - {fact: total_l2_chan, value: $l2_banks, why: An MI100 has one L2.}
  - {fact: num_memory_channels, value: 32, why: An MI100 has four HBM stacks of eight channels.}
  - fact: sqc_per_gpu
    value: 6 * $se_per_gpu
    repair: true
    why: On an MI100 up to three CUs share a scalar and instruction cache, which makes six in each shader engine.

# Rows that only later GPUs have in the middle of a table stand at its end, so that row ids keep their meaning.
tables:
  10.1:
    remove: [valu.instructions, vmem.instructions, mfma.instructions]
    add:
      - {metric: valu.instructions, title: VALU}
      - {metric: vmem.instructions, title: VMEM}
      - {metric: mfma.instructions, title: MFMA}
  11.2:
    remove: [valu.active_threads]
    add:
      - {metric: valu.active_threads, after: valu.utilization}
