# What RDNA 2 to 4 share. The driver's "compute unit" is half of a workgroup processor.
format: 3
name: rdna
version: 1.1.0
about: What all Radeon GPUs share, from RDNA 2 to RDNA 4. A base for other packs.
extends: wave32

without: [launch.agprs]

facts:
  cu_per_gpu: {title: CU per GPU, kind: count, example: 64}
  max_sclk: {title: Max SCLK, kind: frequency, unit: MHz, example: 2460}
  max_mclk: {title: Max MCLK, kind: frequency, unit: MHz, example: 1250}

fact_rules:
  - {fact: num_xcd, value: 1, why: The GPU is on one die.}
  - {fact: simd_per_cu, value: 2, why: A compute unit is half of a workgroup processor.}
  - {fact: max_waves_per_cu, value: 32, why: Each of a compute unit's two SIMDs holds 16 wavefronts.}
  - {fact: lds_banks_per_cu, value: 32, why: Each half of the LDS has 32 banks.}
  - {fact: pipes_per_gpu, value: 2, why: The command processor has two compute pipes.}
  - {fact: sqc_per_gpu, value: $cu_per_gpu / 2, why: Each workgroup processor has a scalar and an instruction cache.}

let:
  # Kernels run in WGP mode unless compiled with -mcumode.
  group_hosts: $cu_per_gpu / 2
  host_simds: 2 * $simd_per_cu
  host_waves: 2 * $max_waves_per_cu
  host_barriers: 32
  vgpr_block: 8 / wave_scale
  lds_size: 131072
  lds_granule: 1024

counters:
  blocks:
    SQ:
      counters:
        [SQC_LDS_BANK_CONFLICT, SQC_LDS_IDX_ACTIVE, SQ_INSTS_FLAT, SQ_INSTS_TEX_LOAD, SQ_INSTS_TEX_STORE, SQ_WAIT_ANY,
         SQ_WAIT_INST_ANY, SQ_WAVE_CYCLES]
    GL2C:
      counters:
        [GL2C_EA_RDREQ_128B, GL2C_EA_RDREQ_32B, GL2C_EA_RDREQ_64B, GL2C_EA_RDREQ_96B, GL2C_EA_WRREQ_64B, GL2C_MC_WRREQ]
    TA: {slots: 2, counters: [TA_TA_BUSY]}

sets:
  launch_stats:
    about: Launch sizes, registers, LDS and scratch.
    metrics:
      - launch.grid_size
      - launch.workgroup_size
      - launch.waves
      - launch.vgprs
      - launch.sgprs
      - launch.lds_bytes
      - launch.scratch_bytes
