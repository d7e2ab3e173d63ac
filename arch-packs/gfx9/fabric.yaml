# Tables 17.2, 17.5 and 17.6: traffic from the L2 into Infinity Fabric, which leads to HBM, other GPUs and the host.
let:
  # These counters are spelled TCC_EA0_ or TCC_EA_, by GPU and by ROCm release.
  ea_reads: either(TCC_EA0_RDREQ, TCC_EA_RDREQ)
  ea_reads_32b: either(TCC_EA0_RDREQ_32B, TCC_EA_RDREQ_32B)
  ea_reads_dram: either(TCC_EA0_RDREQ_DRAM, TCC_EA_RDREQ_DRAM)
  ea_reads_uncached: either(TCC_EA0_RD_UNCACHED_32B, TCC_EA_RD_UNCACHED_32B)
  ea_read_cycles: either(TCC_EA0_RDREQ_LEVEL, TCC_EA_RDREQ_LEVEL)
  ea_writes: either(TCC_EA0_WRREQ, TCC_EA_WRREQ)
  ea_writes_64b: either(TCC_EA0_WRREQ_64B, TCC_EA_WRREQ_64B)
  ea_writes_dram: either(TCC_EA0_WRREQ_DRAM, TCC_EA_WRREQ_DRAM)
  ea_writes_uncached: either(TCC_EA0_WR_UNCACHED_32B, TCC_EA_WR_UNCACHED_32B)
  ea_write_cycles: either(TCC_EA0_WRREQ_LEVEL, TCC_EA_WRREQ_LEVEL)
  ea_atomics: either(TCC_EA0_ATOMIC, TCC_EA_ATOMIC)
  ea_atomic_cycles: either(TCC_EA0_ATOMIC_LEVEL, TCC_EA_ATOMIC_LEVEL)
  ea_reads_64b: ea_reads - ea_reads_32b
  ea_read_bytes: 32 * ea_reads_32b + 64 * ea_reads_64b
  ea_writes_32b: ea_writes - ea_writes_64b

metrics:
  hbm.read_bandwidth:
    title: Estimated HBM Read BW
    value: fabric.read_bandwidth * ea_reads_dram / max(ea_reads, 1)
    unit: gb_per_s
    better: higher
    peak: hbm.peak_bandwidth
    about: >-
      Bytes per second read from the GPU's own memory or its Infinity Cache, taking those requests to be of average
      size.
  hbm.write_bandwidth:
    title: Estimated HBM Write and Atomic BW
    value: fabric.write_bandwidth * ea_writes_dram / max(ea_writes, 1)
    unit: gb_per_s
    better: higher
    peak: hbm.peak_bandwidth
    about: >-
      Bytes per second of writes and atomics to the GPU's own memory or its Infinity Cache, taking those requests to
      be of average size.
  fabric.reads:
    title: L2-Fabric Reads
    value: ea_reads
    unit: requests
    normalized: true
    about: Read requests of any size from the L2 to the fabric.
  fabric.writes:
    title: L2-Fabric Writes and Atomics
    value: ea_writes
    unit: requests
    normalized: true
    about: Write and atomic requests of any size from the L2 to the fabric.
  hbm.reads:
    title: HBM Reads
    value: ea_reads_dram
    unit: requests
    normalized: true
    about: Read requests of any size from the L2 to the GPU's own memory.
  hbm.writes:
    title: HBM Writes and Atomics
    value: ea_writes_dram
    unit: requests
    normalized: true
    about: Write and atomic requests of any size from the L2 to the GPU's own memory.
  hbm.read_share:
    title: HBM Read Traffic
    value: 100 * ea_reads_dram / ea_reads
    unit: percent
    better: higher
    about: Share of the L2's read requests that went to the GPU's own memory, whatever their size.
    excess: The two counts come from different runs of the kernel.
  hbm.write_share:
    title: HBM Write and Atomic Traffic
    value: 100 * ea_writes_dram / ea_writes
    unit: percent
    better: higher
    about: Share of the L2's write and atomic requests that went to the GPU's own memory, whatever their size.
    excess: The two counts come from different runs of the kernel.
  fabric.read_bytes:
    value: either(ea_read_bytes, 1024 * FETCH_SIZE, 1024 * FetchSize)
  fabric.write_bytes:
    value: either(32 * ea_writes_32b + 64 * ea_writes_64b, 1024 * WRITE_SIZE, 1024 * WriteSize)
  fabric.remote_read_share:
    title: Remote Read Traffic
    value: 100 * fabric.remote_reads / ea_reads
    unit: percent
    better: lower
    about: Share of the L2's read requests that went to another GPU or the host, whatever their size.
  fabric.remote_write_share:
    title: Remote Write and Atomic Traffic
    value: 100 * fabric.remote_writes / ea_writes
    unit: percent
    better: lower
    about: Share of the L2's write and atomic requests that went to another GPU or the host, whatever their size.
  fabric.uncached_read_share:
    title: Uncached Read Traffic
    value: 100 * ea_reads_uncached / ea_reads
    unit: percent
    better: lower
    about: Uncached reads, in pieces of 32 bytes, as a share of the L2's read requests.
    excess: &counted_in_pieces An uncached request counts once for every 32 bytes.
  fabric.uncached_write_share:
    title: Uncached Write and Atomic Traffic
    value: 100 * ea_writes_uncached / ea_writes
    unit: percent
    better: lower
    about: Uncached writes and atomics, in pieces of 32 bytes, as a share of the L2's write and atomic requests.
    excess: *counted_in_pieces
  fabric.atomic_share:
    title: Atomic Traffic
    value: 100 * ea_atomics / ea_writes
    unit: percent
    about: Share of the L2's write and atomic requests that were atomics.
  fabric.read_latency:
    title: L2-Fabric Read Latency
    value: ea_read_cycles / ea_reads
    unit: cycles
    better: lower
    about: Average time from a read leaving the L2 to its data arriving.
  fabric.write_latency:
    title: L2-Fabric Write Latency
    value: ea_write_cycles / ea_writes
    unit: cycles
    better: lower
    about: Average time from a write or atomic leaving the L2 to its acknowledgement.
  fabric.atomic_latency:
    title: L2-Fabric Atomic Latency
    value: ea_atomic_cycles / ea_atomics
    unit: cycles
    better: lower
    about: Average time from an atomic leaving the L2 to its result or acknowledgement.
  fabric.write_starvation:
    title: Write - Credit Starvation
    value: 100 * TCC_TOO_MANY_EA_WRREQS_STALL / TCC_BUSY
    unit: percent
    better: lower
    about: Share of the L2's busy cycles in which it held back a write because too many were under way.
  fabric.reads_32b:
    title: L2-Fabric Reads (32B)
    value: ea_reads_32b
    unit: requests
    normalized: true
    about: Requests from the L2 to read 32 bytes.
  fabric.reads_64b:
    title: L2-Fabric Reads (64B)
    value: non_negative(ea_reads_64b)
    unit: requests
    normalized: true
    about: Requests from the L2 to read 64 bytes.
  fabric.uncached_reads:
    title: L2-Fabric Reads (Uncached)
    value: ea_reads_uncached
    unit: requests
    normalized: true
    about: Reads of uncached memory, in pieces of 32 bytes.
  fabric.remote_reads:
    title: L2-Fabric Remote Reads
    value: non_negative(ea_reads - ea_reads_dram)
    unit: requests
    normalized: true
    better: lower
    about: Read requests from the L2 to another GPU or the host, found as all reads less those to HBM.
  fabric.writes_32b:
    title: L2-Fabric Writes and Atomics (32B)
    value: non_negative(ea_writes_32b)
    unit: requests
    normalized: true
    about: Requests from the L2 to write or update 32 bytes. Many of them mean that lines are only partly written.
  fabric.writes_64b:
    title: L2-Fabric Writes and Atomics (64B)
    value: ea_writes_64b
    unit: requests
    normalized: true
    about: Requests from the L2 to write or update 64 bytes.
  fabric.uncached_writes:
    title: L2-Fabric Writes and Atomics (Uncached)
    value: ea_writes_uncached
    unit: requests
    normalized: true
    about: Writes and atomics to uncached memory, in pieces of 32 bytes.
  fabric.remote_writes:
    title: L2-Fabric Remote Writes and Atomics
    value: non_negative(ea_writes - ea_writes_dram)
    unit: requests
    normalized: true
    better: lower
    about: Write and atomic requests from the L2 to another GPU or the host, found as all of them less those to HBM.
  fabric.atomics:
    title: L2-Fabric Atomics
    value: ea_atomics
    unit: requests
    normalized: true
    about: Atomics that the L2 passed on to the fabric. Those that it carries out itself are not included.

tables:
  17.2:
    title: L2-Fabric interface metrics
    columns: [avg, min, max]
    rows:
      - {metric: fabric.read_bandwidth, title: Read BW}
      - hbm.read_share
      - fabric.remote_read_share
      - fabric.uncached_read_share
      - {metric: fabric.write_bandwidth, title: Write and Atomic BW}
      - hbm.write_share
      - fabric.remote_write_share
      - fabric.atomic_share
      - fabric.uncached_write_share
      - {metric: fabric.read_latency, title: Read Latency}
      - {metric: fabric.write_latency, title: Write and Atomic Latency}
      - {metric: fabric.atomic_latency, title: Atomic Latency}
      - {metric: fabric.read_bytes, title: Read Bytes}
      - {metric: fabric.write_bytes, title: Write and Atomic Bytes}
  17.5:
    title: L2 - Fabric Interface stalls
    columns: [avg, min, max]
    rows:
      - {metric: fabric.write_starvation, labels: {Type: Credit Starvation, Transaction: Write}}
  17.6:
    title: L2 - Fabric interface detailed metrics
    columns: [avg, min, max]
    rows:
      - {metric: fabric.reads_32b, title: Read (32B)}
      - {metric: fabric.reads_64b, title: Read (64B)}
      - {metric: fabric.uncached_reads, title: Read (Uncached)}
      - {metric: hbm.reads, title: HBM Read}
      - {metric: fabric.remote_reads, title: Remote Read}
      - {metric: fabric.writes_32b, title: Write and Atomic (32B)}
      - {metric: fabric.uncached_writes, title: Write and Atomic (Uncached)}
      - {metric: fabric.writes_64b, title: Write and Atomic (64B)}
      - {metric: hbm.writes, title: HBM Write and Atomic}
      - {metric: fabric.remote_writes, title: Remote Write and Atomic}
      - {metric: fabric.atomics, title: Atomic}
