# How loaded each unit of the GPU was, and which of them bounds a kernel.
let:
  # The cycle counter also runs around a kernel, and the clock can be below its maximum, so each bounds the other.
  run_cycles: either(min(cycles, duration * peak_ghz), cycles, duration * peak_ghz)
  run_cu_cycles: run_cycles * $cu_per_gpu
  matrix_load: 0
  compute_load: max(load.valu, either(matrix_load, 0), either(load.salu, 0))
  memory_load: max(either(load.hbm, 0), either(load.l2, 0), either(load.l1, 0))
  # From this load on, a unit is taken to bound the kernel.
  bounding_load: 50
  # N/A where nothing tells how much the ALUs did.
  zero_if_alus_counted: 0 * load.valu
  # Where the ALUs were not counted, HBM must be so full that they are unlikely to be fuller.
  bounding_hbm_load: either(zero_if_alus_counted + bounding_load, 75)
  # The share of HBM's peak that a benchmark reaches.
  attainable_hbm: 0.8
  short_kernel_ns: 10000
  # From this likely gain on, a fault names the verdict of a short kernel.
  clear_gain: 10

units:
  microseconds: {label: µs, kind: ratio}
  compute_units: {label: CUs, kind: count}

metrics:
  load.hbm:
    title: HBM Load
    value: 100 * roofline.hbm_bandwidth / hbm.peak_bandwidth
    unit: percent
    excess: A cache beyond the L2 served some of it, or the counters also counted other work.
    about: Traffic between the L2 and the fabric, as a share of HBM's peak bandwidth.
  load.hbm_reads:
    title: HBM Load of Reads
    value: 100 * fabric.read_bandwidth / hbm.peak_bandwidth
    unit: percent
    excess: A cache beyond the L2 served some of it, or the counters also counted other work.
    about: What the L2 read from the fabric, as a share of the memory's peak bandwidth.
  load.l2:
    title: L2 Load
    value: 100 * l2.requests / (run_cycles * $total_l2_chan)
    unit: percent
    about: L2 requests, as a share of one for each channel and cycle of the kernel.
  load.l1:
    title: Vector L1 Load
    required: true
    unit: percent
    about: Work of the vector L1 caches, as a share of the most that they can do in the kernel's cycles.
  load.lds:
    title: LDS Load
    value: 100 * lds.active_cycles / run_cu_cycles
    unit: percent
    about: Share of the kernel's cycles in which the LDS worked, conflicts included.
  load.valu:
    title: Vector ALU Load
    required: true
    unit: percent
    excess: A SIMD can have two vector instructions under way at once, and each counts.
    about: Share of the kernel's cycles in which the vector ALUs worked.
  load.salu:
    title: Scalar Unit Load
    required: true
    unit: percent
    about: Share of the kernel's cycles in which the scalar units worked.
  load.busiest:
    title: Load of the Busiest Unit
    value: max(compute_load, memory_load, either(load.lds, 0))
    unit: percent
    excess: A SIMD can have two vector instructions under way at once, and a cache can serve more than HBM.
    about: The greatest of the known loads. With the same work, the kernel cannot run in less than this share of its time.
  wave.waiting_share:
    title: Time Waiting
    required: true
    unit: percent
    about: Share of the wavefronts' time spent waiting for memory or at a barrier.
  kernel.clock_share:
    title: Share of the Peak Clock
    value: 100 * min(1, cycles / (duration * peak_ghz))
    unit: percent
    about: The clock that the counted cycles imply, as a share of the peak clock. It is 100% if they imply more.
  kernel.microseconds:
    title: Mean Duration
    value: duration / 1000
    unit: microseconds
    about: The time of one launch.
  launch.grid_workgroups:
    title: Workgroups in the Grid
    value: grid_groups
    unit: workgroups
    about: The grid's size over the workgroup's.
  gpu.compute_units:
    title: Compute Units
    value: $cu_per_gpu
    unit: compute_units
    about: The GPU's compute units.

verdicts:
  bound-by-bandwidth/hbm:
    when: load.hbm / attainable_hbm >= bounding_hbm_load
    weight: load.hbm / attainable_hbm
    title: "Bound by bandwidth: HBM at {load.hbm}% of its peak"
    detail: Benchmarks reach about 80% of the peak. Beyond that, only moving fewer bytes makes the kernel faster.
    evidence: [load.hbm, fabric.read_bandwidth, fabric.write_bandwidth, l2.hit_rate]
    rests_on: &measurements [counters, durations]
  bound-by-bandwidth/hbm-reads:
    # Where the writes were counted too, the verdict on all traffic weighs more.
    when: load.hbm_reads / attainable_hbm >= bounding_hbm_load
    weight: load.hbm_reads / attainable_hbm - 1
    title: "Bound by bandwidth: reads alone at {load.hbm_reads}% of the memory's peak"
    detail: Benchmarks reach about 80% of the peak. Beyond that, only moving fewer bytes makes the kernel faster.
    evidence: [load.hbm_reads, fabric.read_bandwidth, l2.hit_rate]
    rests_on: *measurements
  bound-by-bandwidth/l2:
    when: load.l2 >= bounding_load
    weight: load.l2
    title: "Bound by bandwidth: L2 {load.l2}% busy"
    detail: Fewer requests to the L2 make it faster, as when data is reused from LDS or registers.
    evidence: [load.l2, l2.requests, vl1d.hit_rate]
    rests_on: *measurements
  bound-by-bandwidth/l1:
    when: load.l1 >= bounding_load
    weight: load.l1
    title: "Bound by bandwidth: vector L1 {load.l1}% busy"
    detail: Fewer or wider loads and stores make it faster.
    evidence: [load.l1]
    rests_on: *measurements
  bound-by-bandwidth/lds:
    when: load.lds >= bounding_load
    weight: load.lds
    title: "Bound by bandwidth: LDS {load.lds}% busy"
    detail: Fewer LDS accesses or bank conflicts make it faster.
    evidence: [load.lds, lds.bandwidth, lds.conflicts_per_access]
    rests_on: *measurements
  bound-by-compute/vector:
    when: load.valu >= bounding_load
    weight: load.valu
    title: "Bound by compute: vector ALUs {load.valu}% busy"
    detail: Fewer or cheaper vector instructions make it faster. Integer work and conversions count too.
    evidence: [load.valu]
    rests_on: *measurements
  bound-by-compute/scalar:
    when: load.salu >= bounding_load
    weight: load.salu
    title: "Bound by compute: scalar units {load.salu}% busy"
    detail: Loop control, branches and uniform address arithmetic take its time. Unrolling makes them fewer.
    evidence: [load.salu, load.valu]
    rests_on: *measurements
  bound-by-launch:
    when: duration < short_kernel_ns
    weight: 3
    title: "Bound by launch: it runs for only {kernel.microseconds} µs"
    detail: Starting and draining the GPU takes much of so short a kernel. Give each launch more work.
    evidence: [kernel.microseconds, launch.grid_workgroups]
    rests_on: [durations]
    blocks: [7]
  bound-by-latency/bank-conflicts:
    when: duration < short_kernel_ns and conflict_likely_gain >= clear_gain
    weight: 4 + conflict_likely_gain / 100
    title: "Held back by LDS bank conflicts, in a launch of only {kernel.microseconds} µs"
    detail: &short_and_faulty Starting and draining the GPU takes much of its time, but the fault takes a clear part.
    evidence: [load.lds_conflicts, kernel.microseconds]
    rests_on: *measurements
  bound-by-latency/scattered-access:
    when: duration < short_kernel_ns and scattered_likely_gain >= clear_gain
    weight: 4 + scattered_likely_gain / 100
    title: "Held back by scattered accesses, in a launch of only {kernel.microseconds} µs"
    detail: *short_and_faulty
    evidence: [load.hbm, load.l2, kernel.microseconds]
    rests_on: [counters, durations, cache_counts]
  bound-by-latency/few-workgroups:
    when: 2 * grid_groups <= group_hosts
    weight: 2
    title: "Bound by latency: its grid reaches {launch.grid_workgroups} of {gpu.compute_units} CUs"
    detail: Its time is that of one workgroup, from start to end.
    evidence: [launch.grid_workgroups, gpu.compute_units]
    rests_on: [grid]
    blocks: [7]
  bound-by-latency:
    # It follows from what is not busy, so the main loads must be known.
    when: max(load.hbm / attainable_hbm, load.l1, load.busiest) < bounding_load
    weight: 1
    title: "Bound by latency: no unit over {load.busiest}% busy"
    detail: More wavefronts, or more independent loads in each, would fill the time that it spends waiting.
    evidence: [load.busiest, load.hbm, wave.waiting_share, occupancy.waves_per_simd]
    rests_on: [counters, durations, cycles]
