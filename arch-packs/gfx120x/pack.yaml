# Navi 44 and Navi 48.
format: 3
name: gfx120x
version: 1.1.0
about: AMD Radeon RX 9060 to RX 9070 XT, and Radeon AI PRO R9700 (RDNA 4). Partly verified on hardware.
extends: rdna-extended
architectures: [gfx1200, gfx1201]
caveat: >-
  Partly verified on hardware. Only wavefronts, the GL2's hit rate and the bytes beyond the GL2 have been checked on a
  real GPU, an RX 9070 XT. Operations are estimated from instructions.

# An RX 9070 XT counts at both, and not at auto, low or high.
power_levels: [profile_standard, profile_peak]

let:
  vgpr_file: 1536
  vgpr_granule: 24

panels:
  8: {title: GL0 Texture Addresser (TXA), alias: txa}
  10: {title: GL0 Texture Data (TXD), alias: txd}
  12: {title: Graphics Level Arbiter (GLARB), alias: glarb, optional: true}
  14: {title: Efficiency Arbiter (EA), alias: ea}
  15: {title: Central Hub (CH), alias: ch}
  16: {title: Translation Cache (UTCL1), alias: utcl1}

sets:
  compute_thruput_flops:
    about: The estimated rates of the vector ALU and the matrix cores.
    metrics: [valu.flop_rate, valu.f64_rate, mfma.estimated_rate]
