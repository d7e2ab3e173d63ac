# What `rpc check` guards unless told otherwise, and what a comparison looks at first.

let:
  attainable_hbm_rate: attainable_hbm * hbm.peak_bandwidth

thresholds:
  - {metric: kernel.duration, relative: 5}
  - {metric: launch.scratch_bytes, absolute: 0}
  - {metric: fabric.read_bytes, relative: 10, absolute: 1048576}
  - {metric: fabric.write_bytes, relative: 10, absolute: 1048576}
  - {metric: lds.conflicts_per_access, relative: 10, absolute: 0.5}

# Rates, utilisations and the implied clock are left out: they follow from a kernel's time, and so cannot explain it.
# A `time` is what the unit needs for that amount, in nanoseconds, when the whole GPU works at its peak clock.
causes:
  launch.waves: {slower_on: both}
  launch.scratch_bytes: {slower_on: increase}
  launch.vgprs: {slower_on: increase}
  occupancy.vgprs: {slower_on: increase}
  launch.lds_bytes: {slower_on: increase}
  wave.occupancy: {slower_on: decrease}
  valu.instructions: {slower_on: increase, time: valu.instructions * $wave_size / 64 / peak_cu_ghz}
  vmem.instructions: {slower_on: increase, time: vmem.instructions * $wave_size / 16 / peak_cu_ghz}
  lds.instructions: {slower_on: increase, time: lds.instructions * $wave_size / 32 / peak_cu_ghz}
  lds.conflicts_per_access: {slower_on: increase, at_least: 0.1, time: lds.bank_conflict_cycles / peak_cu_ghz}
  vl1d.hit_rate: {slower_on: decrease}
  l2.hit_rate: {slower_on: decrease}
  l2.requests: {slower_on: increase, at_least: 100, time: l2.requests / $total_l2_chan / peak_ghz}
  fabric.read_bytes: {slower_on: increase, at_least: 65536, time: fabric.read_bytes / attainable_hbm_rate}
  fabric.write_bytes: {slower_on: increase, at_least: 65536, time: fabric.write_bytes / attainable_hbm_rate}
