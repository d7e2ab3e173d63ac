# Phoenix: RDNA 3 on the CPU's memory, with no cache before it.
format: 3
name: gfx1103
version: 1.1.0
about: AMD Radeon 740M to 780M graphics of the Ryzen 7040 and 8040 series (RDNA 3). Not verified on hardware.
extends: rdna3
architectures: [gfx1103]

facts:
  cu_per_gpu: {title: CU per GPU, kind: count, example: 12}
  max_mclk: {title: Max MCLK, kind: frequency, unit: MHz, example: 2800}
  memory_bus_width: {title: Memory Bus Width, kind: count, unit: bits, example: 128}
  total_l2_chan: {title: Total L2 Channels, kind: count, example: 4}

let:
  vgpr_file: 1024
  vgpr_granule: 16
  transfers_per_memory_cycle: system_memory_transfers
  highest_hbm_load: 110

verdicts:
  bound-by-bandwidth/hbm:
    title: "Bound by bandwidth: DRAM at {load.hbm}% of its peak"
    detail: Benchmarks reach about 80% of the peak. Beyond that, only moving fewer bytes makes the kernel faster.

roofline:
  HBMBw: {title: DRAM, row: DRAM BW, amount: roofline.hbm_bytes, rate: roofline.hbm_bandwidth}

memory_chart:
  links:
    to_memory: {from: l2, to: hbm, backward: {Read: fabric.read_bandwidth}, forward: {Write: fabric.write_bandwidth}}
