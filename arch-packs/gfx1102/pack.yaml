# Navi 33: RDNA 3 with the smaller register files.
format: 3
name: gfx1102
version: 1.1.0
about: AMD Radeon RX 7600 and RX 7600 XT, and Radeon PRO W7500 and W7600 (RDNA 3). Not verified on hardware.
extends: gfx110x
architectures: [gfx1102]

let:
  vgpr_file: 1024
  vgpr_granule: 16

fact_rules:
  - {fact: memory_bus_width, value: 128, why: Every card with this chip has a bus of 128 bits.}
  - {fact: max_mclk, where: {gpu_model: "7600(.XT)?$"}, value: 18000 / 16, why: The card is sold with 18 Gbit/s.}
  - {fact: l2_banks, value: 8, why: The GL2 has eight channels.}
  - {fact: total_l2_chan, value: $l2_banks, why: There is one GL2.}
