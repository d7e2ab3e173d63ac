# Strix Halo: RDNA 3.5 with larger register files, twice the memory bus, and a cache (MALL) before the DRAM.
# Wavefronts, occupancy, and the GL1's and GL2's hits and bytes are checked on one kernel of a real Radeon 8050S.
format: 3
name: gfx1151
version: 1.1.0
about: AMD Radeon 8040S to 8060S graphics of the Ryzen AI Max series (RDNA 3.5).
extends: gfx115x
architectures: [gfx1151]

let:
  vgpr_file: 1536
  vgpr_granule: 24
  memory_channels: 8
  # The MALL serves the GL2 several times as fast as the DRAM can.
  highest_hbm_load: 500

metrics:
  roofline.hbm_bandwidth: {excess: &mall "The MALL, a cache before the DRAM, served some of it."}
  fabric.read_bandwidth: {excess: *mall}
  fabric.write_bandwidth: {excess: *mall}

verdicts:
  bound-by-bandwidth/hbm:
    title: "Bound by bandwidth: traffic beyond the GL2 at {load.hbm}% of the DRAM's peak"
    detail: >-
      The DRAM gives about 80% of its peak, and data that stays in the MALL (32 MiB) comes faster. Only moving fewer
      bytes, or keeping them there, makes the kernel faster.

roofline:
  HBMBw:
    title: DRAM
    row: DRAM BW
    amount: roofline.hbm_bytes
    rate: roofline.hbm_bandwidth
    caveat: >-
      The DRAM figures are all the traffic between the GL2 and the fabric. The MALL serves part of it, which no counter
      tells, so a kernel can rise above the DRAM roof, up to the MALL's.
  MALLBw: {title: MALL, before: HBMBw}

benchmarks:
  MALLBw:
    source: memory.hip
    kernel: read_cache
    instruction: global_load_b128
    steps: 8
    work: 16
    resident_bytes: 0x1000000  # half of the MALL, and eight times the GL2

memory_chart:
  links:
    to_memory:
      from: ea
      to: hbm
      backward: {Read: hbm.read_bandwidth}
      forward: {Write: hbm.write_bandwidth}
      note: A cache of 32 MiB (MALL) stands before the DRAM. No counter tells how much of the traffic it serves.
