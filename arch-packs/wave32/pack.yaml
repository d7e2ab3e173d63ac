# What the GPUs that are made of workgroup processors (WGPs) share. A WGP has four SIMDs of 32 lanes.
format: 3
name: wave32
version: 1.1.0
about: What gfx115x and gfx1250 share, with their workgroup processors and wavefronts of 32. A base for other packs.
extends: amdgpu

# At any other level, these GPUs may stop their counters' clock to save power.
power_levels: [profile_standard]

required:
  wave_cycles: The cycles for which wavefronts were resident, added up.
  started_items: The work-items that were started.
  gl0_bytes_per_cycle: The most bytes that the GL0 of a compute unit moves in a cycle.
  gl1_read_bytes: The bytes that the GL1 read from the GL2.
  gl1_write_bytes: The bytes that the GL1 wrote to the GL2.
  l2_peak_bandwidth: The most that the GL2 can deliver, in GB/s.
  roofline.l0_bytes: A metric of the bytes that the GL0 moved.
  vl1d.requests: A metric of the requests to the GL0.
  vl1d.misses: A metric of the requests that missed the GL0.

units:
  events: {label: Events, kind: count}
  sectors: {label: Sectors, kind: count}
  wgps: {label: WGPs, kind: count}
  waves_per_cycle: {label: Wavefronts per Cycle, kind: ratio}
  work_items_per_cycle: {label: Work-items per Cycle, kind: ratio}
  workgroups_per_cu: {label: Workgroups per WGP, kind: ratio}

fact_rules:
  - {fact: wave_size, value: 32, why: HIP compiles for wavefronts of 32 work-items.}

panels:
  5: {title: Command Processor Compute (CPC), alias: cpc}
  6: {title: Workgroup Manager (SPI), alias: spi}
  7: {title: Workgroup Processor (WGP), alias: wgp}
  11: {title: GL1 Cache, alias: gl1}
  13: {title: GL2 Cache, alias: gl2}
  17: {title: Graphics Register Bus Manager (GRBM), alias: grbm}
