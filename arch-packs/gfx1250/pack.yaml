# CDNA 5. The driver's "compute unit" is a whole workgroup processor.
name: gfx1250
version: 1.1.0
about: AMD Instinct MI455X (CDNA 5). Not verified on hardware.
extends: wave32
architectures: [gfx1250]
caveat: Not verified on hardware. No formula has met the counters of a real gfx1250, so check a value before you rely on it.

# Nothing in this pack feeds them.
without: [l2.reads, l2.writes, l2.atomics]

facts:
  cu_per_gpu: {title: CU per GPU, kind: count, example: 256}
  max_sclk: {title: Max SCLK, kind: frequency, unit: MHz, example: 2400}
  max_mclk: {title: Max MCLK, kind: frequency, unit: MHz, example: 1900}
  vgpr_scale: {title: VGPRs per Recorded VGPR, kind: count, example: 2}

fact_rules:
  - {fact: simd_per_cu, value: 4, why: A compute unit is a whole workgroup processor.}
  - {fact: max_waves_per_cu, value: 64, why: Each of a compute unit's four SIMDs holds 16 wavefronts.}
  - {fact: pipes_per_gpu, value: 4, why: The command processor has four compute pipes.}
  - {fact: num_xcd, when: "mod($se_per_gpu, 2) == 0", value: $se_per_gpu / 2, why: An XCD has two shader engines.}
  - fact: sqc_per_gpu
    value: $cu_per_gpu
    repair: true
    why: Each workgroup processor has a scalar and an instruction cache.
  - {fact: l2_banks, value: 24, why: The GL2 has 24 channels for each XCD.}
  - {fact: total_l2_chan, value: $l2_banks * $num_xcd, why: The GL2 has as many channels for each XCD.}
  - fact: num_memory_channels
    where: {memory_partition: "(?i)^NPS1$"}
    value: 192
    repair: true
    why: Without memory partitions, the GPU reaches all 12 HBM stacks, which are 192 channels of 128 bits.
  - fact: num_memory_channels
    where: {memory_partition: "(?i)^NPS2$"}
    value: 96
    repair: true
    why: An NPS2 partition has half of the 192 channels.
  - {fact: num_memory_channels, value: 192, why: The 12 HBM stacks are 192 channels of 128 bits.}
  - {fact: vgpr_scale, value: 2, why: rocprofiler-sdk takes this GPU's blocks of 16 registers for blocks of 8.}

let:
  recorded_vgprs: $vgpr_scale * dispatch.arch_vgprs
  vgprs_used: recorded_vgprs
  lds_size: 327680
  lds_granule: 2048

metrics:
  # This GPU has none, so its code objects do not count them.
  launch.agprs:
    value: if(by_compiler, 0, recorded_agprs)
  launch.vgprs:
    about: >-
      Vector registers of each work-item. The SDK rounds them up to 16 and records half; with one that does not, pass
      --specs-correction vgpr_scale:1.

panels:
  8: {title: GL0 Texture Addresser (TXA), alias: txa}
  9: {title: GL0 Cache and LDS, alias: gl0}
  10: {title: GL0 Texture Data (TXD), alias: txd}
  12: {title: Graphics Level Arbiter (GLARB), alias: glarb}
  14: {title: Efficiency Arbiter (EA), alias: ea}
  15: {title: Central Hub (CH), alias: ch}
  16: {title: Translation Cache (UTCL1), alias: utcl1}

sets:
  gl1_cache_util:
    about: How busy the GL1's arbiter and buffers are.
    metrics: [gl1.arbiter_utilization, gl1.request_bus_utilization, gl1.utilization]
  compute_thruput_flops:
    about: The rates of the matrix cores.
    metrics: [mfma.f16_rate, mfma.bf16_rate, mfma.f8_rate, mfma.mxf8_rate, mfma.f6_rate, mfma.f4_rate, mfma.i8_rate]
  mem_thruput:
    about: LDS bandwidth, translation hits and active cycles.
    metrics: [lds.load_bandwidth, lds.store_bandwidth, utcl1.second_level_hit_rate, kernel.cycles]
  launch_stats:
    about: How busy the shader engines are, and for how long.
    metrics: [gpu.engine_utilization, kernel.reference_cycles]
