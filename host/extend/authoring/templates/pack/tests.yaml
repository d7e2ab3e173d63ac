# yaml-language-server: $schema=pack.schema.json
# `rpc pack check` runs these. Each is one dispatch, with values worked out by hand.
tests:
  a grid of 96 work-items fills two wavefronts by three quarters:
    facts: {wave_size: 64}
    dispatch: {grid_size: 96}
    counters: {SQ_WAVES: 2}
    expect:
      example.work_items_per_wave: {value: 96 / 2, percent_of_peak: 75}
