# The causes of a change in time that only CDNA's counters show.
causes:
  valu.active_threads: {slower_on: decrease, at_least: 2}
  mfma.instructions: {slower_on: both}
  vl1d.accesses: {slower_on: increase, at_least: 100, time: vl1d.accesses / peak_cu_ghz}
