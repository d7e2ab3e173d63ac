# At the wrong power level, most counters of these GPUs read 0 while wavefronts are still counted.
dispatch_checks:
  waves_without_instructions:
    when: started_waves > 0 and SQ_INSTS_ALL <= 0
    title: wavefronts ran, but no instruction was counted
    detail: &power_level >-
      The GPU's power level is the usual cause. Set it with `amd-smi set -g N -l stable_std`, and profile again.
    reason: &wrong_level the counters read 0, as they do at the wrong power level
  no_vector_instructions:
    # An empty kernel has none either, so this takes a whole recording without a trace of one.
    when: either(0 * SQ_INSTS_ALL, started_waves > 0 and SQ_INSTS_VALU <= 0)
    unless_any: SQ_INSTS_VALU + either(SQ_INSTS_SALU, 0) + either(SQ_INSTS_SMEM, 0) > 0
    title: wavefronts ran, but no kernel has any vector instruction
    detail: *power_level
    reason: *wrong_level
