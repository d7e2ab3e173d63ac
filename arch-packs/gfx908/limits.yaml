# The resources of an MI100's compute unit, what it can finish in a cycle, and the lines of its caches.
let:
  vgpr_file: 256
  vgpr_granule: 4
  lds_size: 65536
  lds_granule: 512
  valu_f32_per_cycle: 128
  valu_f64_per_cycle: 64
  mfma_f16_per_cycle: 1024
  mfma_bf16_per_cycle: 512
  mfma_i8_per_cycle: 1024
  vl1d_line_bytes: 64
  l2_line_bytes: 64
