# Navi 31 and Navi 32.
format: 3
name: gfx110x
version: 1.1.0
about: AMD Radeon RX 7700 XT to RX 7900 XTX, and Radeon PRO W7700 to W7900 (RDNA 3). Not verified on hardware.
extends: rdna3
architectures: [gfx1100, gfx1101]

let:
  vgpr_file: 1536
  vgpr_granule: 24

roofline:
  MALLBw: {title: MALL, before: HBMBw}

benchmarks:
  MALLBw:
    source: memory.hip
    kernel: read_cache
    instruction: global_load_b128
    steps: 8
    work: 16
    resident_bytes: 0x1000000  # at most half of the Infinity Cache, and over twice the GL2
