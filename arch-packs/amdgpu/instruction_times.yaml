# How long instructions take, for the analysis of thread traces. The first class that matches and gives a property
# decides.
instructions:
  # `matrix_cycles` is how long an instruction keeps the matrix core busy: four cycles for each of its passes. The
  # passes are those of LLVM's scheduling model. RDNA's WMMA instructions have none here.
  fp64_matrix_16_of_cdna4: {match: '^v_mfma_f64_16x16', arch: '^gfx950', properties: {matrix_cycles: '64'}}
  fp64_matrix_16: {match: '^v_mfma_f64_16x16', arch: '^gfx9[04]', properties: {matrix_cycles: '32'}}
  fp64_matrix_4: {match: '^v_mfma_f64_4x4', properties: {matrix_cycles: '16'}}
  # With a format of 2 or more on both sides, the inputs have 6 or 4 bits, and take half as long as those of 8.
  narrow_matrix_32: {match: '^v_mfma\w+_32x32x64_f8f6f4.*cbsz:[234].*blgp:[234]', properties: {matrix_cycles: '32'}}
  narrow_matrix_16: {match: '^v_mfma\w+_16x16x128_f8f6f4.*cbsz:[234].*blgp:[234]', properties: {matrix_cycles: '16'}}
  # Before CDNA 3, no underscore stood between the shape and the type.
  slow_matrix_32: {match: '^v_mfma\w+_32x32x\d+([a-z]|_2b_|_f32|_f8f6f4)', properties: {matrix_cycles: '64'}}
  slow_matrix_16: {match: '^v_mfma_\w*[fi]32_16x16x\d+([a-z]|_4b_|_f32|_f8f6f4)', properties: {matrix_cycles: '32'}}
  matrix_32: {match: '^v_s?mfmac?_[fi]32_32x32', properties: {matrix_cycles: '32'}}
  matrix_16: {match: '^v_s?mfmac?_[fi]32_16x16', properties: {matrix_cycles: '16'}}
  matrix_4: {match: '^v_mfma_[fi]32_4x4', properties: {matrix_cycles: '8'}}

  # Where a wait is for the LDS and for memory at once, the LDS shares only the cycles within this bound. It is a rough
  # one: in traces of gfx950, waits for the LDS alone last for up to about 200 cycles.
  lds_time: {match: '^ds_', properties: {done_within_cycles: '300'}}
