# MI300: CDNA 3 as it is, which has no latency counters in the vector L1.
name: gfx942
version: 1.0.0
about: AMD Instinct MI300A, MI300X, MI308X and MI325X (CDNA 3).
extends: cdna3
architectures: [gfx942]

without:
  [vl1d.latency, vl1d.l2_read_latency, vl1d.l2_write_latency, TCP_TCP_LATENCY, TCP_TCC_READ_REQ_LATENCY,
   TCP_TCC_WRITE_REQ_LATENCY]
