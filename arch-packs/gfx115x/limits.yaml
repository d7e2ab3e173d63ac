# The register file of a SIMD, and how the LDS is allocated.
let:
  vgpr_file: 1024
  vgpr_granule: 16
  lds_granule: 512
