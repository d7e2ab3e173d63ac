# Where a kernel comes from, which decides the advice that its author can use.
kernel_names:
  # A `library` chooses its kernels' launches and registers itself.
  pytorch-library: {match: 'at::native::|^_ZN2at6native', properties: {library: PyTorch}}
  blas-library: {match: '^(Custom_)?Cijk_|^(void )?rocblas_', properties: {library: the BLAS library}}
  miopen-library: {match: '^(?i:miopen)|^igemm_(fwd|bwd|wrw)_|^naive_conv_', properties: {library: MIOpen}}
  rocrand-library: {match: 'rocrand_(impl|host)', properties: {library: rocRAND}}
  # A `language` selects the part of a rule's advice that has this label. `$ck_L` marks the loops of Cray's compilers.
  openmp-language: {match: '^__omp_offloading_|\$ck_L[0-9]', properties: {language: OpenMP}}
  triton-language: {match: '^triton_', properties: {language: Triton}}
  hip-language: {match: '^_Z|\(', properties: {language: HIP}}
