format: 3
name: rdna3
version: 1.1.0
about: What the cards and the integrated GPUs of RDNA 3 share. A base for other packs.
extends: rdna-basic

tables:
  7.6:
    add:
      - {metric: vmem.buffer_reads, title: Instructions - TEX Load}
      - {metric: vmem.buffer_writes, title: Instructions - TEX Store}

roofline:
  WMMAF16Flops: {title: FP16 matrix, data_type: FP16, pipe: matrix}
  WMMABF16Flops: {title: BF16 matrix, data_type: BF16, pipe: matrix}
  WMMAI8Ops: {title: INT8 matrix, data_type: INT8, pipe: matrix, integer: true}

# A matrix instruction's 2 x M x N x K operations are shared by 32 work-items.
benchmarks:
  FP32Flops: {source: dual.hip, kernel: fma_f32_dual, instruction: v_dual_fmac_f32, steps: 256, work: 4}
  WMMAF16Flops: {source: matrix.hip, kernel: wmma_f16, instruction: v_wmma_f32_16x16x16_f16, steps: 16, work: 256}
  WMMABF16Flops: {source: matrix.hip, kernel: wmma_bf16, instruction: v_wmma_f32_16x16x16_bf16, steps: 16, work: 256}
  WMMAI8Ops: {source: matrix.hip, kernel: wmma_i8, instruction: v_wmma_i32_16x16x16_iu8, steps: 16, work: 256}
  L1Bw:
    source: memory.hip
    kernel: read_cache
    instruction: global_load_b128
    steps: 8
    work: 16
    resident_bytes: 0x20000  # four times a GL0, and half of a GL1
