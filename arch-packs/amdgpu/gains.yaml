# The model behind every gain, in percent of the kernel's time. docs/guide/advisor.md explains it.
let:
  # No recorded kernel takes less than about 1.5 µs, and no unit works during that time.
  launch_share: 100 * 1500 / duration
  working_share: max(0, 100 - launch_share)
  # Loads are averages over all CUs. Those that a small grid reaches are this many times as busy.
  grid_crowding: either(max(1, group_hosts / grid_groups), 1)
  # The work of the ALUs that stays when addresses and loops change.
  arithmetic_load: compute_load
  write_load: 100 * fabric.write_bandwidth / hbm.peak_bandwidth

  # Bounds: what is left beside the launch and the busiest unit, if all work stays, or if memory traffic goes.
  idle_time: max(0, working_share - load.busiest)
  memory_time: max(0, working_share - grid_crowding * max(arithmetic_load, either(load.lds, 0)))
  # With perfect reuse, only the arithmetic and the results' way to memory stay.
  reuse_time: max(0, working_share - max(grid_crowding * either(arithmetic_load, 0), either(write_load, 0)))

  # Likely gains: the chance that a unit is idle at a given moment. Units are taken to be busy independently.
  hbm_idle: max(0, 1 - either(load.hbm, 0) / attainable_hbm / 100)
  l2_idle: max(0, 1 - either(load.l2, 0) / 100)
  l1_idle: max(0, 1 - grid_crowding * either(load.l1, 0) / 100)
  lds_idle: max(0, 1 - grid_crowding * either(load.lds, 0) / 100)
  valu_idle: max(0, 1 - grid_crowding * load.valu / 100)
  matrix_idle: max(0, 1 - grid_crowding * either(matrix_load, 0) / 100)
  salu_idle: max(0, 1 - grid_crowding * either(load.salu, 0) / 100)
  memory_idle: hbm_idle * l2_idle * l1_idle
  compute_idle: valu_idle * matrix_idle * salu_idle
  only_memory_busy: 100 * (1 - memory_idle) * compute_idle * lds_idle
  nothing_busy: working_share * memory_idle * compute_idle * lds_idle
