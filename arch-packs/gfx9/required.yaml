# What differs between the generations of CDNA. A multiply-add is two operations.
required:
  valu_f32_per_cycle: {about: The FP32 vector operations that a CU can finish in a cycle., formerly: 128}
  valu_f64_per_cycle: {about: The FP64 vector operations that a CU can finish in a cycle., formerly: 64}
  mfma_f16_per_cycle: {about: The FP16 matrix operations that a CU can finish in a cycle., formerly: 1024}
  mfma_bf16_per_cycle: {about: The BF16 matrix operations that a CU can finish in a cycle., formerly: 512}
  mfma_i8_per_cycle: {about: The INT8 matrix operations that a CU can finish in a cycle., formerly: 1024}
  vl1d_line_bytes: {about: The bytes of a line of the vector L1., formerly: 64}
  l2_line_bytes: {about: The bytes of a line of the L2., formerly: 64}
  TCP_TCP_LATENCY: &latency A counter of latency. List it in the block TCP if the GPU has it.
  TCP_TCC_READ_REQ_LATENCY: *latency
  TCP_TCC_WRITE_REQ_LATENCY: *latency
