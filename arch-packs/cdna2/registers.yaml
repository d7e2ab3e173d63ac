# The SDK and rocprof read 5 of the 6 bits of a kernel's ACCUM_OFFSET, so 132 VGPRs and 4 AGPRs are recorded as 4 and 132.
# One kernel with 132 VGPRs or more shows a profiler that reads all 6.
let:
  may_be_wrapped: recording.most_arch_vgprs < 130 and dispatch.recorded_accum_vgprs >= 128
  recorded_vgprs: if(may_be_wrapped, launch.wrapped_registers, dispatch.arch_vgprs)
  recorded_agprs: if(may_be_wrapped, launch.wrapped_registers, dispatch.accum_vgprs)
  # A code object's metadata has the sum, in which the VGPRs are rounded up to four.
  compiled_arch_vgprs: if(compiled.knows_arch_vgprs > 0.999999, compiled.arch_vgprs, compiled.vgprs - compiled.agprs)

metrics:
  launch.wrapped_registers:
    title: VGPRs Recorded as AGPRs
    unavailable: ROCm may have recorded 128 of the VGPRs as AGPRs, so only their sum is known (occupancy.vgprs).
    unit: registers
    about: What the recorded AGPRs include of the VGPRs, which is 128 or none.
