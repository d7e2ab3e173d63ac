# What CDNA 2 adds, apart from arithmetic.
name: cdna2
version: 1.1.0
about: What the MI200 and later GPUs can measure. A base for other packs.
extends: gfx9

fact_rules:
  - {fact: max_waves_per_cu, value: 32, why: Each of a CU's four SIMDs holds eight wavefronts.}
  - fact: sqc_per_gpu
    value: ceil($cu_per_gpu / $se_per_gpu / 2) * $se_per_gpu
    why: Two CUs of a shader engine share a scalar and instruction cache.

let:
  lds_size: 65536
  lds_granule: 512
  vl1d_line_bytes: 64
  l2_line_bytes: 128

metrics:
  td.launch_stall:
    value: 100 * TD_SPI_STALL / cu_cycles
  ta.address_queue_full_cycles:
    title: Sequencer → TA Address Stall
    value: SQ_VMEM_TA_ADDR_FIFO_FULL
    unit: cycles
    normalized: true
    better: lower
    about: Cycles in which a memory instruction could not issue because the address unit's queue of addresses was full.
  ta.command_queue_full_cycles:
    title: Sequencer → TA Command Stall
    value: SQ_VMEM_TA_CMD_FIFO_FULL
    unit: cycles
    normalized: true
    better: lower
    about: Cycles in which a memory instruction could not issue because the address unit's queue of commands was full.
  ta.data_queue_full_cycles:
    title: Sequencer → TA Data Stall
    value: SQ_VMEM_WR_TA_DATA_FIFO_FULL
    unit: cycles
    normalized: true
    better: lower
    about: Cycles in which a store could not issue because the address unit's queue of data was full.

tables:
  15.1:
    add:
      - {metric: ta.address_queue_full_cycles}
      - {metric: ta.command_queue_full_cycles}
      - {metric: ta.data_queue_full_cycles}
