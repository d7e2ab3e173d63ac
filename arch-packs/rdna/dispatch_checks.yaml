# More signs of the wrong power level, for recordings that count no instructions.
let:
  fabric_reads: either(fabric_read_requests, fabric.read_bytes)
  fabric_writes: either(fabric_write_requests, fabric.write_bytes)
  fabric_traffic: either(fabric_reads + fabric_writes, fabric_reads, fabric_writes)
  # The check of instructions has already said it.
  lacks_instructions: either(SQ_WAVES > 0 and either(SQ_INSTS_ALL, SQ_INSTS_VALU) <= 0, 0)

dispatch_checks:
  no_l2_lookups:
    when: l2_lookups <= 0 and lacks_instructions == 0
    unless_any: l2_lookups > 0
    title: kernels ran, but the GL2 counted no lookup for any of them
    detail: &power_level >-
      The GPU's power level is the usual cause. Set it with `amd-smi set -g N -l stable_std`, and profile again.
    reason: &wrong_level the counters read 0, as they do at the wrong power level
  misses_without_traffic:
    # No GL2 has so many lines, so they cannot all be writes that it still holds.
    when: GL2C_MISS > 100000 and fabric_reads + fabric_writes <= 0
    title: the GL2 missed, but no request beyond it was counted
    detail: *power_level
    reason: *wrong_level
  no_memory_traffic:
    # A kernel may well move nothing, so any other count shows that the counters ran.
    when: either(0 * l2_lookups, fabric_traffic <= 0 and lacks_instructions == 0)
    unless_any: fabric_traffic + either(GL2C_MISS, 0) + either(SQ_INSTS_VALU, 0) + either(GRBM_GUI_ACTIVE, 0) > 0
    title: no kernel has a request beyond the GL2, and no other counter shows that the counters ran
    detail: >-
      The GPU's power level is the usual cause. Set it with `amd-smi set -g N -l stable_std`, and profile again. If the
      kernels do move nothing, also record SQ_INSTS_VALU.
    reason: *wrong_level
