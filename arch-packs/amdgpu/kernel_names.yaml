# What a kernel's name says of it. For each trait, the first class that matches and gives it decides.
kernel_names:
  runtime: {match: '(^| )__amd_rocclr_', family: runtime, owner: the runtime}
  rccl: {match: 'ncclDevKernel|ncclKernel|rcclGenericKernel', owner: RCCL}
  collective: {match: '(?i)nccl|rccl', family: communication}
  peer_reduce: {match: '(?i)cross_device_reduce', family: communication}
  copy: {match: '^(__amd_rocclr_copyBuffer|MEMORY_COPY_)', properties: {activity: copy}}
  # The timeline also looks up the names of operators here. The more particular families come first, since an attention
  # or a convolution often has `gemm` in its name, and a template's arguments can hold any word.
  torch_kernel_elementwise: {match: '^[^<]*(elementwise_kernel|multi_tensor_apply)', family: elementwise}
  attention: {match: '^[^<]*([Aa]ttention|[Aa]ttn|mla_|^bwd_(kernel|preprocess))|[Ff]mha', family: attention}
  convolution: {match: '^[^<]*([Cc]onv(olution|[123][dD]|_|[A-Z])|igemm_|[Ii]m2[cC]ol|[Ww]inograd)', family: convolution}
  gemm:
    match: '^[^<]*(Cijk_|[Gg]em[mv]|GEMM|mat_?mul|mul_mat|nvjet|wvSplitK)|^aten::(linear|_?([a-z]+_|add|b|badd|baddb)?mm)$'
    family: gemm
  normalization: {match: '^[^<]*([Nn]orm([^a]|$)|[Ss]oft_?[Mm]ax|GradGammaBeta)|ck_tile.*[Nn]orm2d', family: normalization}
  pooling: {match: '^[^<]*(max|avg)_pool', family: pooling}
  reduction:
    match: '^[^<]*([Rr]educ|[Tt]op[Kk]|argmax|_red_fused|_per_fused)|^aten::(sum|mean|var|std|prod|a?max|a?min|all|any)$'
    family: reduction
  layout: {match: '^[^<]*([Tt]ranspose|CatArray|concat|[Gg]ather|[Ss]catter|index|[Ee]mbedding_?[Bb]ag|get_rows|kv_?cache|_and_cache)', family: layout}
  elementwise:
    match: '^[^<]*([Ee]lementwise|_poi_fused|[Dd]ropout|[gr]elu|silu|act_and_mul|rope_|rotary|unary_|bin_bcast|quantize)'
    family: elementwise
