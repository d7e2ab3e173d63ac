# Impossible dispatches that CDNA's counters show.
let:
  started_waves: SQ_WAVES - either(SQ_WAVES_RESTORED, 0)

dispatch_checks:
  waves_without_instructions:
    when: SQ_WAVES > 0 and SQ_INSTS <= 0
    title: wavefronts ran, but no instruction was counted
    detail: >-
      The counters were not running: the GPU's power level or another profiler is the likely cause. Run `rpc doctor`,
      and profile again.
