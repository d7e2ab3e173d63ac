# Navi 21. It has no matrix or dual instructions.
format: 3
name: gfx1030
version: 1.1.0
about: AMD Radeon RX 6800 to RX 6950 XT, and Radeon PRO W6800 and V620 (RDNA 2). Not verified on hardware.
extends: rdna-basic
architectures: [gfx1030]

# The SDK asks for a fixed level only from RDNA 3 on.
power_levels: []

without: [vmem.buffer_reads, vmem.buffer_writes]

let:
  vgpr_file: 1024
  vgpr_granule: 16
  fp32_per_cycle: 128

counters:
  blocks:
    GRBM:
      counters: [GRBM_CP_BUSY, GRBM_SPI_BUSY]
    SQ:
      counters: [SQ_INSTS_WAVE32, SQ_INSTS_WAVE32_LDS, SQ_INSTS_WAVE32_VALU]
    TA:
      counters: [TA_FLAT_LOAD_WAVEFRONTS, TA_FLAT_STORE_WAVEFRONTS]
  recorded_only: [SQ_INSTS_TEX_LOAD, SQ_INSTS_TEX_STORE]

metrics:
  # No counter has the buffer instructions alone. SQ_INSTS_WAVE32 is the sum of the vector ALU's, the LDS's and these.
  vmem.instructions:
    value: max(SQ_INSTS_FLAT, SQ_INSTS_WAVE32 - SQ_INSTS_WAVE32_VALU - SQ_INSTS_WAVE32_LDS)
  vmem.flat_reads:
    value: TA_FLAT_LOAD_WAVEFRONTS
  vmem.flat_writes:
    value: TA_FLAT_STORE_WAVEFRONTS
  cp.utilization:
    value: 100 * GRBM_CP_BUSY / GRBM_GUI_ACTIVE
  spi.utilization:
    value: 100 * GRBM_SPI_BUSY / GRBM_GUI_ACTIVE

tables:
  7.6:
    add:
      - {metric: vmem.flat_reads, title: Instructions - Flat Load}
      - {metric: vmem.flat_writes, title: Instructions - Flat Store}
  17.1:
    add:
      - {metric: cp.utilization, title: CP Busy}
      - {metric: spi.utilization, title: SPI Busy}
