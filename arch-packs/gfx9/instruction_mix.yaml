# Panel 10: instructions by kind. Each counts once for the whole wavefront.
let:
  vmem_instructions: SQ_INSTS_VMEM

metrics:
  valu.instructions:
    value: SQ_INSTS_VALU - SQ_INSTS_MFMA
  vmem.instructions:
    value: vmem_instructions
  mfma.instructions:
    title: MFMA Instructions
    value: SQ_INSTS_MFMA
    unit: instructions
    normalized: true
    about: Matrix multiply-add instructions of every type.
  salu.instructions:
    value: either(SQ_INSTS_SALU, SALUInsts * launch.waves)
  smem.instructions:
    value: either(SQ_INSTS_SMEM, SFetchInsts * launch.waves)
  branch.instructions:
    title: Branch Instructions
    value: SQ_INSTS_BRANCH
    unit: instructions
    normalized: true
    about: Jumps and conditional branches, taken or not.
  vmem.flat_instructions:
    value: TA_FLAT_WAVEFRONTS
  vmem.flat_reads:
    value: TA_FLAT_READ_WAVEFRONTS
  vmem.flat_writes:
    value: TA_FLAT_WRITE_WAVEFRONTS
  vmem.flat_atomics:
    title: Global/Generic Atomic Instructions
    value: TA_FLAT_ATOMIC_WAVEFRONTS
    unit: instructions
    normalized: true
    about: Atomics that take a full address, with or without a result.
  vmem.buffer_instructions:
    title: Spill/Stack Instructions
    value: TA_BUFFER_WAVEFRONTS
    unit: instructions
    normalized: true
    about: >-
      Memory instructions that go through a buffer descriptor. Tuned libraries use them for ordinary data, so they
      mean spills only in a kernel that has scratch memory.
  vmem.buffer_reads:
    title: Spill/Stack Read Instructions
    value: TA_BUFFER_READ_WAVEFRONTS
    unit: instructions
    normalized: true
    about: Loads through a buffer descriptor, of spilled registers or of ordinary data.
  vmem.buffer_writes:
    title: Spill/Stack Write Instructions
    value: TA_BUFFER_WRITE_WAVEFRONTS
    unit: instructions
    normalized: true
    about: Stores through a buffer descriptor, of spilled registers or of ordinary data.
  vmem.buffer_atomics:
    title: Spill/Stack Atomic Instructions
    value: TA_BUFFER_ATOMIC_WAVEFRONTS
    unit: instructions
    normalized: true
    about: Atomics through a buffer descriptor, with or without a result.

tables:
  10.1:
    title: Overall Instruction Mix
    columns: [avg, min, max]
    rows:
      - {metric: valu.instructions, title: VALU}
      - {metric: vmem.instructions, title: VMEM}
      - {metric: lds.instructions, title: LDS}
      - {metric: mfma.instructions, title: MFMA}
      - {metric: salu.instructions, title: SALU}
      - {metric: smem.instructions, title: SMEM}
      - {metric: branch.instructions, title: Branch}
  10.3:
    title: VMEM Instruction Mix
    columns: [avg, min, max]
    rows:
      - {metric: vmem.flat_instructions, title: Global/Generic Instr}
      - {metric: vmem.flat_reads, title: Global/Generic Read}
      - {metric: vmem.flat_writes, title: Global/Generic Write}
      - {metric: vmem.flat_atomics, title: Global/Generic Atomic}
      - {metric: vmem.buffer_instructions, title: Spill/Stack Instr}
      - {metric: vmem.buffer_reads, title: Spill/Stack Read}
      - {metric: vmem.buffer_writes, title: Spill/Stack Write}
      - {metric: vmem.buffer_atomics, title: Spill/Stack Atomic}
