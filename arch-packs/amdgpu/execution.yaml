# What the compute units did. Each family of GPUs gives the formulas.
metrics:
  wave.lifetime:
    title: Wavefront Lifetime
    required: true
    unit: cycles
    about: Cycles for which the average wavefront was resident.
  wave.occupancy:
    title: Wavefront Occupancy
    required: true
    unit: wavefronts
    peak: $max_waves_per_cu * $cu_per_gpu
    better: higher
    about: Wavefronts resident on the whole GPU, averaged over time. It reads low for kernels under a millisecond.
  wave.busy_cu_occupancy:
    title: Occupancy of Busy CUs
    required: true
    unit: percent
    better: higher
    about: Share of a CU's wavefront slots in use, averaged over the time that the CU had work.
  cu.utilization:
    title: CU Utilization
    required: true
    unit: percent
    better: higher
    peak: 100
    about: Share of the time that a CU had a wavefront, averaged over all CUs. A small grid or an uneven load lowers it.
  gpu.utilization:
    title: Accelerator Utilization
    required: true
    unit: percent
    better: higher
    about: Share of the counted cycles in which any part of the GPU had work.
  spi.utilization:
    title: Workgroup Manager Utilization
    required: true
    unit: percent
    about: Share of cycles in which the workgroup manager had work.
  cpc.utilization:
    title: CPC Utilization
    required: true
    unit: percent
    about: Share of its cycles in which the packet processor had work.
  valu.instructions:
    title: VALU Instructions
    required: true
    unit: instructions
    normalized: true
    about: Vector ALU instructions of every type, without the matrix instructions.
  salu.instructions:
    title: SALU Instructions
    required: true
    unit: instructions
    normalized: true
    about: Scalar ALU instructions, which compute one value for the whole wavefront.
  smem.instructions:
    title: SMEM Instructions
    required: true
    unit: instructions
    normalized: true
    about: Scalar memory instructions, mostly loads of kernel arguments and constants.
  vmem.instructions:
    title: VMEM Instructions
    required: true
    unit: instructions
    normalized: true
    about: Vector memory instructions, which load, store or update global, generic or scratch memory.
  vmem.flat_instructions:
    title: Global/Generic Instructions
    required: true
    unit: instructions
    normalized: true
    about: Memory instructions that take a full address (global, flat and scratch opcodes).
  vmem.flat_reads:
    title: Global/Generic Read Instructions
    required: true
    unit: instructions
    normalized: true
    about: Loads that take a full address.
  vmem.flat_writes:
    title: Global/Generic Write Instructions
    required: true
    unit: instructions
    normalized: true
    about: Stores that take a full address.
