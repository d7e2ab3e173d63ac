# One counter takes every WMMA, whatever its type. SQ_INSTS_VALU includes them, and the instructions on doubles.
let:
  wave_cycles: either(SQ_WAVE_CYCLES, SQG_WAVE_CYCLES)
  # The SDK's own counters have neither kind.
  other_instructions: non_negative(valu.instructions - either(valu.f64_instructions, 0) - either(mfma.instructions, 0))
  valu_cycles: other_instructions + either(f64_cycles, 0)
  # 16 x 16 x 16 multiply-adds, and what a compute unit does in a cycle, with inputs of 16 bits.
  wmma_ops: 8192
  wmma_ops_per_cycle: 1024

metrics:
  mfma.instructions:
    title: WMMA Instructions
    value: SQ_WMMA_VALU_INSTS
    unit: instructions
    normalized: true
    about: Matrix instructions of every type and shape.
  mfma.estimated_ops:
    title: WMMA OPs (Estimated)
    value: wmma_ops * mfma.instructions
    unit: flops
    normalized: true
    about: >-
      An estimate: 8,192 operations for each WMMA, whatever its type. That is exact for the shape 16 x 16 x 16, and too
      low for the sparse and the longer 4-bit ones.
  mfma.estimated_rate:
    title: WMMA FLOPs (Estimated)
    value: mfma.estimated_ops / duration
    unit: gflop_per_s
    better: higher
    peak: peak_cu_ghz * wmma_ops_per_cycle
    excess: &narrow Inputs of 8 or 4 bits run twice as fast, and no counter tells them from those of 16.
    about: "An estimate: 8,192 operations for each WMMA, per second. The peak is that of FP16 and BF16."
  load.mfma:
    title: Matrix Core Load (Estimated)
    value: 100 * mfma.estimated_ops / (wmma_ops_per_cycle * run_cu_cycles)
    unit: percent
    excess: *narrow
    about: >-
      An estimate: the share of the kernel's cycles that its WMMA instructions need if their inputs have 16 bits. With 8
      or 4 bits the load is half of this.
  load.valu:
    about: >-
      Share of the kernel's cycles that the vector ALUs need, at one for an instruction and 32 for one on doubles. WMMA
      instructions are left out.
  valu.busy_cycles:
    title: VALU Cycles
    value: SQ_INST_CYCLES_VALU
    unit: cycles
    normalized: true
    about: Cycles of work that the SIMDs' vector ALUs were given. Instructions that overlap each count.
  mfma.busy_cycles:
    title: WMMA Cycles
    value: SQ_INST_CYCLES_VALU_WMMA
    unit: cycles
    normalized: true
    about: Cycles of work that WMMA instructions gave the SIMDs. The counter's unit has not been checked.

tables:
  7.8:
    title: Vector and Matrix Work
    columns: [avg, min, max]
    rows: [valu.busy_cycles, mfma.instructions, mfma.busy_cycles, mfma.estimated_ops]
