# The fabric, whose traffic and stalls are now counted by size and by destination.
let:
  # TCC_BUBBLE no longer counts 128-byte reads: it stays 0.
  ea_reads_64b: TCC_EA0_RDREQ_64B
  ea_reads_128b: TCC_EA0_RDREQ_128B

metrics:
  # FETCH_SIZE relies on TCC_BUBBLE, so here it is up to half too low.
  fabric.read_bytes: {value: ea_read_bytes}
  hbm.read_bandwidth:
    title: HBM Read BW
    value: 32 * TCC_EA0_RDREQ_DRAM_32B / duration
    about: Bytes per second read from the GPU's own memory or its Infinity Cache.
  hbm.write_bandwidth:
    title: HBM Write and Atomic BW
    value: hbm.store_bandwidth + hbm.atomic_bandwidth
    about: Bytes per second of writes and atomics to the GPU's own memory or its Infinity Cache.
  pcie.read_bandwidth:
    title: PCIe Read BW
    value: 32 * TCC_EA0_RDREQ_IO_32B / duration
    unit: gb_per_s
    about: Bytes per second read from the host, or a GPU reached over PCIe.
  pcie.store_bandwidth:
    title: PCIe Write BW
    value: 32 * TCC_EA0_WRREQ_WRITE_IO_32B / duration
    unit: gb_per_s
    about: Bytes per second of writes, without atomics, to the host, or a GPU reached over PCIe.
  pcie.atomic_bandwidth:
    title: PCIe Atomic BW
    value: 32 * TCC_EA0_WRREQ_ATOMIC_IO_32B / duration
    unit: gb_per_s
    about: Bytes per second of atomics to the host, or a GPU reached over PCIe.
  pcie.read_stall:
    title: Read - PCIe Stall
    value: 100 * TCC_EA0_RDREQ_IO_CREDIT_STALL / TCC_BUSY
    unit: percent
    better: lower
    about: >-
      Share of the L2's busy cycles in which it had no credit left to read from the host, or a GPU reached over PCIe.
  pcie.write_stall:
    title: Write - PCIe Stall
    value: 100 * TCC_EA0_WRREQ_IO_CREDIT_STALL / TCC_BUSY
    unit: percent
    better: lower
    about: >-
      Share of the L2's busy cycles in which it had no credit left to write to the host, or a GPU reached over PCIe.
  xgmi.read_bandwidth:
    title: xGMI Read BW
    value: 32 * TCC_EA0_RDREQ_GMI_32B / duration
    unit: gb_per_s
    about: Bytes per second read from other GPUs reached over Infinity Fabric links.
  xgmi.store_bandwidth:
    title: xGMI Write BW
    value: 32 * TCC_EA0_WRREQ_WRITE_GMI_32B / duration
    unit: gb_per_s
    about: Bytes per second of writes, without atomics, to other GPUs reached over Infinity Fabric links.
  xgmi.atomic_bandwidth:
    title: xGMI Atomic BW
    value: 32 * TCC_EA0_WRREQ_ATOMIC_GMI_32B / duration
    unit: gb_per_s
    about: Bytes per second of atomics to other GPUs reached over Infinity Fabric links.
  xgmi.read_stall:
    title: Read - Infinity Fabric Stall
    value: 100 * TCC_EA0_RDREQ_GMI_CREDIT_STALL / TCC_BUSY
    unit: percent
    better: lower
    about: >-
      Share of the L2's busy cycles in which it had no credit left to read from other GPUs reached over Infinity
      Fabric links.
  xgmi.write_stall:
    title: Write - Infinity Fabric Stall
    value: 100 * TCC_EA0_WRREQ_GMI_CREDIT_STALL / TCC_BUSY
    unit: percent
    better: lower
    about: >-
      Share of the L2's busy cycles in which it had no credit left to write to other GPUs reached over Infinity Fabric
      links.
  hbm.store_bandwidth:
    title: HBM Write BW
    value: 32 * TCC_EA0_WRREQ_WRITE_DRAM_32B / duration
    unit: gb_per_s
    about: Bytes per second of writes, without atomics, to the GPU's own memory or its Infinity Cache.
  hbm.atomic_bandwidth:
    title: HBM Atomic BW
    value: 32 * TCC_EA0_WRREQ_ATOMIC_DRAM_32B / duration
    unit: gb_per_s
    about: Bytes per second of atomics to the GPU's own memory or its Infinity Cache.
  hbm.read_stall:
    title: Read - HBM Stall
    value: 100 * TCC_EA0_RDREQ_DRAM_CREDIT_STALL / TCC_BUSY
    unit: percent
    better: lower
    about: >-
      Share of the L2's busy cycles in which it had no credit left to read from the GPU's own memory or its Infinity
      Cache.
  hbm.write_stall:
    title: Write - HBM Stall
    value: 100 * TCC_EA0_WRREQ_DRAM_CREDIT_STALL / TCC_BUSY
    unit: percent
    better: lower
    about: >-
      Share of the L2's busy cycles in which it had no credit left to write to the GPU's own memory or its Infinity
      Cache.
  hbm.atomics:
    title: HBM Atomics
    value: TCC_EA0_WRREQ_ATOMIC_DRAM
    unit: requests
    normalized: true
    about: Atomic requests of any size from the L2 to the GPU's own memory.
  fabric.read_stall:
    title: L2-Fabric Read Stall
    value: pcie.read_stall + xgmi.read_stall + hbm.read_stall
    unit: percent
    better: lower
    about: Share of the L2's busy cycles in which it had no credit left to read, summed over the three destinations.
  fabric.write_stall:
    title: L2-Fabric Write Stall
    value: 100 * TCC_EA0_WRREQ_STALL / TCC_BUSY
    unit: percent
    better: lower
    about: Share of the L2's busy cycles in which a write or atomic to the fabric was held up for any reason.
  l2_channel.fabric_reads_128b:
    value: TCC_EA0_RDREQ_128B[channel]
  l2_channel.pcie_read_stall_cycles:
    value: TCC_EA0_RDREQ_IO_CREDIT_STALL[channel]
  l2_channel.xgmi_read_stall_cycles:
    value: TCC_EA0_RDREQ_GMI_CREDIT_STALL[channel]
  l2_channel.hbm_read_stall_cycles:
    value: TCC_EA0_RDREQ_DRAM_CREDIT_STALL[channel]
  l2_channel.pcie_write_stall_cycles:
    value: TCC_EA0_WRREQ_IO_CREDIT_STALL[channel]
  l2_channel.xgmi_write_stall_cycles:
    value: TCC_EA0_WRREQ_GMI_CREDIT_STALL[channel]
  l2_channel.hbm_write_stall_cycles:
    value: TCC_EA0_WRREQ_DRAM_CREDIT_STALL[channel]

tables:
  17.2:
    add:
      - {metric: fabric.read_stall, title: Read Stall, before: fabric.read_bytes}
      - {metric: fabric.write_stall, title: Write Stall, before: fabric.read_bytes}
  17.5:
    add:
      - metric: pcie.read_stall
        labels: {Type: PCIe Stall, Transaction: Read}
        before: fabric.write_starvation
      - metric: xgmi.read_stall
        labels: {Type: Infinity Fabric™ Stall, Transaction: Read}
        before: fabric.write_starvation
      - metric: hbm.read_stall
        labels: {Type: HBM Stall, Transaction: Read}
        before: fabric.write_starvation
      - metric: pcie.write_stall
        labels: {Type: PCIe Stall, Transaction: Write}
        before: fabric.write_starvation
      - metric: xgmi.write_stall
        labels: {Type: Infinity Fabric™ Stall, Transaction: Write}
        before: fabric.write_starvation
      - metric: hbm.write_stall
        labels: {Type: HBM Stall, Transaction: Write}
        before: fabric.write_starvation
  17.6:
    add:
      - {metric: pcie.read_bandwidth, title: Read Bandwidth - PCIe, before: fabric.writes_32b}
      - {metric: xgmi.read_bandwidth, title: Read Bandwidth - Infinity Fabric™, before: fabric.writes_32b}
      - {metric: hbm.read_bandwidth, title: Read Bandwidth - HBM, before: fabric.writes_32b}
      - {metric: pcie.store_bandwidth, title: Write Bandwidth - PCIe, before: fabric.atomics}
      - {metric: xgmi.store_bandwidth, title: Write Bandwidth - Infinity Fabric™, before: fabric.atomics}
      - {metric: hbm.store_bandwidth, title: Write Bandwidth - HBM, before: fabric.atomics}
      - {metric: hbm.atomics, title: Atomic - HBM}
      - {metric: pcie.atomic_bandwidth, title: Atomic Bandwidth - PCIe}
      - {metric: xgmi.atomic_bandwidth, title: Atomic Bandwidth - Infinity Fabric™}
      - {metric: hbm.atomic_bandwidth, title: Atomic Bandwidth - HBM}
