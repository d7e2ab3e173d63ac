# Counters of single dispatches that cannot be true.
let:
  started_waves: SQ_WAVES

dispatch_checks:
  wild_cycles:
    # Every recording counts a few microseconds around the kernel. No AMD GPU's clock is much above 3 GHz.
    when: cycles > 1.5 * (duration + 5000) * either(peak_ghz, 3)
    outlier: cycles / duration
    title: far more cycles were counted than the duration allows, unlike in the kernel's other launches
    detail: >-
      The cycle counter probably ran on outside the kernel, or the launch waited for something only in the run that
      counted. Profile again with nothing else on the GPU.
  wild_waves:
    when: started_waves > 5 * grid_groups * group_waves
    # Where most launches have too many, no single one is at fault, and `waves-mismatch` says so.
    outlier: if(started_waves > 2 * grid_groups * group_waves, 5, 1)
    title: far more wavefronts were counted than the grid has, unlike in the kernel's other launches
    detail: Another program probably used the GPU at that time. Profile again with nothing else on the GPU.
  waves_without_cycles:
    when: started_waves > 0 and GRBM_GUI_ACTIVE <= 0
    title: wavefronts ran, but no cycle was counted
    detail: The GPU's power level is the usual cause. Run `rpc doctor`, and profile again.
