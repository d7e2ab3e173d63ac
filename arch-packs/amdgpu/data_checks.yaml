# Signs that a recording cannot be taken at face value.
let:
  # The most that the fabric can carry, in percent of HBM's peak.
  highest_hbm_load: 110
  highest_l1_load: 150
  highest_matrix_load: 150

units:
  times: {label: Times, kind: ratio}

metrics:
  kernel.cycle_excess:
    title: Cycles over Those Possible
    value: cycles / (duration * peak_ghz)
    unit: times
    about: Counted cycles over those that fit in the kernel's duration at the top clock.
  launch.counted_waves:
    title: Counted Wavefronts
    value: started_waves
    unit: wavefronts
    about: Wavefronts that the compute units started, without those that were resumed.
  launch.expected_waves:
    title: Wavefronts in the Grid
    value: grid_groups * group_waves
    unit: wavefronts
    about: Wavefronts that the grid's and the workgroup's sizes call for.

data_checks:
  rate-above-peak:
    when: >-
      max(either(load.hbm, 0) / highest_hbm_load, either(load.l2, 0) / 150,
      either(load.l1, 0) / highest_l1_load, either(load.lds, 0) / 150, either(matrix_load, 0) / highest_matrix_load,
      either(load.valu, 0) / 250) > 1
    title: The counters show more work than the GPU can do in that time
    detail: They also counted other work, or the duration or the machine's facts are wrong.
    advice: Profile again with nothing else on the GPU, and check the clocks and counts in System Info.
    evidence: [load.hbm, load.l2, load.l1, load.lds, load.valu]
    weakens: [counters]
    blocks: [1, 2]
  waves-mismatch:
    when: max(launch.counted_waves - 2 * launch.expected_waves, launch.expected_waves - 2 * launch.counted_waves) > 0
    title: "{launch.counted_waves} wavefronts were counted, but the grid has {launch.expected_waves}"
    detail: The counters are not those of this kernel alone, or cover only a part of the GPU.
    advice: Profile again with nothing else on the GPU.
    evidence: [launch.counted_waves, launch.expected_waves]
    rests_on: [resources, counters]
    weakens: [counters]
    blocks: [7]
  cache-counts-disagree/l2:
    # The runtime's own few thousand requests differ from pass to pass.
    when: abs(l2.hits + l2.misses - l2.requests) > 0.25 * l2.requests + 10000
    title: L2 hits and misses do not add up to its requests
    detail: The counts come from runs that did different work, or include another program's.
    advice: Make the program do the same work in every run, and keep others off the GPU.
    evidence: [l2.hits, l2.misses, l2.requests]
    rests_on: [counters]
    weakens: [cache_counts]
  excess-cycles:
    # Every recording counts a few microseconds around the kernel.
    when: cycles > 1.5 * (duration + 5000) * peak_ghz
    title: "{kernel.cycle_excess} times more cycles were counted than its duration and the clock allow"
    detail: The cycle counter also ran outside the kernel, or the passes took different times.
    advice: Profile a longer run of the kernel, on an idle GPU.
    evidence: [kernel.clock, kernel.cycles, kernel.microseconds]
    weakens: [cycles]
  low-clock:
    # The cycles of a shorter kernel say little of the clock.
    when: kernel.clock_share < 75 and duration >= 10 * short_kernel_ns
    title: "It ran at {kernel.clock} MHz, {kernel.clock_share}% of the peak clock"
    detail: >-
      A GPU lowers its clock at its power or temperature limit. Peak rates assume the peak clock, so the kernel could
      reach at most that share of them. Keeping the units busier may lower the clock further.
    advice: Watch the power and the clock with amd-smi while it runs, and compare only runs with the same power cap.
    evidence: [kernel.clock, kernel.clock_share]
    rests_on: [counters, durations, cycles]
  counters-differ-between-passes/work:
    across_passes: {counters: [SQ_WAVES], ratio: 1.5}
    title: It did different work in different passes
    detail: A metric that combines counters of two passes compares different runs.
    advice: Fix the program's seeds and inputs, and turn off autotuning while profiling.
    weakens: [counters]
  counters-differ-between-passes/cycles:
    across_passes: {counters: [GRBM_GUI_ACTIVE], ratio: 3}
    title: Its cycle counts differ widely between passes
    detail: The GPU was also busy with something else in some of them.
    advice: Profile again with nothing else on the GPU.
    rests_on: [cycles]
    weakens: [cycles]
