# The register file of a SIMD, and the barriers of a workgroup processor.
let:
  vgpr_file: 1024
  vgpr_granule: 16
  host_barriers: 16
