# What a kernel's name says of it. For each trait, the first class that matches and gives it decides.
kernel_names:
  runtime: {match: '(^| )__amd_rocclr_', family: runtime, owner: the runtime}
  rccl: {match: 'ncclDevKernel|ncclKernel|rcclGenericKernel', owner: RCCL}
  collective: {match: '(?i)nccl|rccl', family: communication}
