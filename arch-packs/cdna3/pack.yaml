# The machine facts of GPUs that are made of several dies (XCDs).
name: cdna3
version: 1.1.0
about: What the MI300 and later GPUs can measure. A base for other packs.
extends: cdna2

fact_rules:
  - fact: num_xcd
    where: {gpu_arch: "^gfx94"}
    when: mod($se_per_gpu, 4) == 0
    value: $se_per_gpu / 4
    repair: true
    why: Every XCD of an MI300 has four shader engines.
  - fact: num_xcd
    when: mod($se_per_gpu, 4) == 0
    value: $se_per_gpu / 4
    why: An XCD has four shader engines.
  - {fact: l2_banks, value: 16, why: An XCD's L2 has 16 channels.}
  - fact: total_l2_chan
    value: $l2_banks * $num_xcd
    repair: true
    why: Every XCD has an L2 of its own.
  - fact: num_memory_channels
    where: {memory_partition: "(?i)^NPS1$"}
    value: 128
    repair: true
    why: Without memory partitions, the GPU reaches all eight HBM stacks of 16 channels.
  - fact: num_memory_channels
    where: {memory_partition: "(?i)^NPS2$"}
    value: 64
    why: An NPS2 partition has half of the 128 channels.
  - fact: num_memory_channels
    where: {memory_partition: "(?i)^NPS4$"}
    value: 32
    why: An NPS4 partition has a quarter of the 128 channels.
  - fact: num_memory_channels
    where: {memory_partition: "(?i)^NPS8$"}
    value: 16
    why: An NPS8 partition has an eighth of the 128 channels.
  - {fact: num_memory_channels, value: 128, why: The package has eight HBM stacks of 16 channels.}
