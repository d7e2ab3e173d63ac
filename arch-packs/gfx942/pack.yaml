# MI300: CDNA 3 as it is, which has no latency counters in the vector L1.
name: gfx942
version: 1.1.0
about: AMD Instinct MI300A, MI300X, MI308X and MI325X (CDNA 3).
extends: cdna3
architectures: [gfx942]

without:
  [vl1d.latency, vl1d.l2_read_latency, vl1d.l2_write_latency, TCP_TCP_LATENCY, TCP_TCC_READ_REQ_LATENCY,
   TCP_TCC_WRITE_REQ_LATENCY]

# Known products, for recordings that name one and give no clocks, as PyTorch's traces do.
fact_rules:
  - fact: max_sclk
    where: {gpu_model: "^MI(300[AX]|325X)( VF)?$"}
    value: 2100
    why: &product This is how the product is specified.
  - {fact: max_mclk, where: {gpu_model: "^MI300[AX]( VF)?$"}, value: 1300, why: *product}
  - {fact: max_mclk, where: {gpu_model: "^MI325X( VF)?$"}, value: 1500, why: *product}
  - fact: num_memory_channels
    where: {gpu_model: "^MI(300[AX]|325X)( VF)?$"}
    when: $cu_per_gpu >= 228
    value: 128
    why: A GPU that is not partitioned reaches all eight HBM stacks of 16 channels.
