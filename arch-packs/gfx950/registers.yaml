# Early SDKs record half of the sum of a kernel's VGPRs and AGPRs as its VGPRs, and no AGPRs. That sum is a multiple of
# 8, so a count such as 12 without AGPRs gives the fault away. One kernel with AGPRs shows an SDK that is right.
facts:
  vgpr_scale: {title: VGPRs per Recorded VGPR, kind: count, example: 2}

let:
  lacks_agprs: recording.most_arch_vgprs > 0 and recording.most_accum_vgprs == 0
  is_seen_halved: lacks_agprs and recording.vgpr_step < 7.9
  is_halved: either($vgpr_scale > 1, is_seen_halved)
  shows_no_sign: either(0 * $vgpr_scale, lacks_agprs and is_seen_halved == 0)
  # SDK 1.3 and ROCm 10.0 are the last that may have the fault.
  states_version: recording.sdk_version + recording.rocm_version > 0
  is_early_version: if(recording.sdk_version > 0, recording.sdk_version < 103.5, recording.rocm_version < 1000.5)
  is_distrusted: shows_no_sign and states_version and is_early_version
  vgprs_used: >-
    if(is_distrusted, launch.distrusted_registers, if(is_halved, 2, 1) * (dispatch.arch_vgprs + dispatch.accum_vgprs))
  recorded_vgprs: >-
    if(is_halved, launch.halved_registers, if(is_distrusted, launch.distrusted_registers,
    if(may_be_wrapped, launch.wrapped_registers, dispatch.arch_vgprs)))
  recorded_agprs: >-
    if(is_halved, launch.halved_registers, if(is_distrusted, launch.distrusted_registers,
    if(may_be_wrapped, launch.wrapped_registers, dispatch.accum_vgprs)))

metrics:
  launch.halved_registers:
    title: AGPRs Recorded as VGPRs
    unavailable: ROCm recorded half of the sum of VGPRs and AGPRs, so only that sum is known (occupancy.vgprs).
    unit: registers
    about: What the recorded VGPRs include of the AGPRs, where ROCm records half of their sum.
  launch.distrusted_registers:
    title: VGPRs Left Out by ROCm
    unavailable: This ROCm may have recorded half of the VGPRs.
    unit: registers
    about: What the recorded VGPRs lack, which is none or as many again.

dispatch_checks:
  halved_registers:
    when: if(by_compiler, 0, either(0 * $vgpr_scale, is_seen_halved))
    title: ROCm recorded half of the VGPRs
    detail: >-
      This GPU allots them in eights, which some of the counts are not. Occupancy uses twice the recorded count, and
      how many of those are AGPRs is unknown.
  distrusted_registers:
    when: if(by_compiler, 0, is_distrusted)
    title: this version of ROCm may have recorded half of the VGPRs, so register counts and occupancy are N/A
    detail: >-
      Compare the compiler's count (-Rpass-analysis=kernel-resource-usage) with the recorded one, and pass
      --specs-correction vgpr_scale:2 or vgpr_scale:1.
  unproven_registers:
    when: if(by_compiler, 0, shows_no_sign and states_version == 0)
    title: nothing shows whether ROCm recorded all of the VGPRs or, as up to ROCm 10.0, perhaps half
    detail: >-
      They are taken as recorded, so occupancy may be twice too high. If the compiler's count is twice as large
      (-Rpass-analysis=kernel-resource-usage), pass --specs-correction vgpr_scale:2.
