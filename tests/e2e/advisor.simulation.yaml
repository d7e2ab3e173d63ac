# For each rule, a kernel `with RULE`, and one `without RULE` that differs in little else.
parameters:
  atomics: 0
  atomic_stall: 0
  remote: 0
  code_miss: 0
  conversions: 0
  # Faults of the recording.
  cycle_factor: 1
  time_factor: 1
  wave_factor: 1
  lookup_factor: 1
  level_bug: 0

let:
  code_misses: max(min(sqcs * 2, floor(fetches / 4)), floor(code_miss * fetches))

duration_ns: time_factor * cycles / clock_ghz

counters:
  GRBM_GUI_ACTIVE: cycle_factor * cycles * $num_xcd
  SQ_WAVES: wave_factor * waves
  SQ_LEVEL_WAVES: if(level_bug, SQ_LEVEL_WAVES_ACCUM, 0)
  TCP_TOTAL_CACHE_ACCESSES: lookup_factor * l1_lookups
  TCP_TCC_ATOMIC_WITHOUT_RET_REQ: waves * atomics
  TCP_ATOMIC_TAGCONFLICT_STALL_CYCLES: atomic_stall * cu_busy
  TCC_EA0_RDREQ_DRAM: (1 - remote) * l2_read_misses
  SQ_INSTS_VALU_CVT: waves * conversions

kernels:
  - name: with bound-by-bandwidth
    shape: {grid_size: 16777216, workgroup_size: 256, arch_vgprs: 16, sgprs: 32}
    parameters: {loads: 1, stores: 1}
  - name: without bound-by-bandwidth
    shape: {grid_size: 16777216, workgroup_size: 256, arch_vgprs: 16, sgprs: 32}
    parameters: {loads: 1, stores: 1, valu_fma_f32: 2000}
  - name: with bound-by-compute
    shape: {grid_size: 16777216, workgroup_size: 256, arch_vgprs: 16, sgprs: 32}
    parameters: {loads: 1, stores: 1, valu_fma_f32: 2000}
  - name: without bound-by-compute
    shape: {grid_size: 16777216, workgroup_size: 256, arch_vgprs: 16, sgprs: 32}
    parameters: {loads: 1, stores: 1}
  - name: with bound-by-latency
    shape: {grid_size: 16777216, workgroup_size: 256, arch_vgprs: 16, sgprs: 32}
    parameters: {loads: 8, stores: 1, efficiency: 0.3}
  - name: without bound-by-latency
    shape: {grid_size: 16777216, workgroup_size: 256, arch_vgprs: 16, sgprs: 32}
    parameters: {loads: 8, stores: 1}
  - name: with bound-by-launch
    shape: {grid_size: 131072, workgroup_size: 256, arch_vgprs: 16, sgprs: 32}
    parameters: {loads: 1, stores: 1}
  - name: without bound-by-launch
    shape: {grid_size: 16777216, workgroup_size: 256, arch_vgprs: 16, sgprs: 32}
    parameters: {loads: 1, stores: 1}
  - name: with scratch-spill
    shape: {grid_size: 16777216, workgroup_size: 256, arch_vgprs: 16, sgprs: 32, scratch_bytes: 64}
    parameters: {loads: 1, stores: 1}
  - name: without scratch-spill
    shape: {grid_size: 16777216, workgroup_size: 256, arch_vgprs: 16, sgprs: 32}
    parameters: {loads: 1, stores: 1}
  - name: with small-grid
    shape: {grid_size: 8192, workgroup_size: 256, arch_vgprs: 16, sgprs: 32}
    parameters: {loads: 200}
  - name: without small-grid
    shape: {grid_size: 1245184, workgroup_size: 256, arch_vgprs: 16, sgprs: 32}
    parameters: {loads: 200}
  - name: with partial-last-wave
    shape: {grid_size: 684800, workgroup_size: 256, arch_vgprs: 16, sgprs: 32}
    parameters: {loads: 200, efficiency: 0.4}
  - name: without partial-last-wave
    shape: {grid_size: 1245184, workgroup_size: 256, arch_vgprs: 16, sgprs: 32}
    parameters: {loads: 200, efficiency: 0.4}
  - name: with occupancy-vgpr
    shape: {grid_size: 16777216, workgroup_size: 256, arch_vgprs: 176, sgprs: 32}
    parameters: {loads: 1, stores: 1}
  - name: without occupancy-vgpr
    shape: {grid_size: 16777216, workgroup_size: 256, arch_vgprs: 64, sgprs: 32}
    parameters: {loads: 1, stores: 1}
  - name: with occupancy-lds
    shape: {grid_size: 16777216, workgroup_size: 256, arch_vgprs: 16, sgprs: 32, lds_bytes: 40960}
    parameters: {loads: 1, stores: 1}
  - name: without occupancy-lds
    shape: {grid_size: 16777216, workgroup_size: 256, arch_vgprs: 16, sgprs: 32, lds_bytes: 8192}
    parameters: {loads: 1, stores: 1}
  - name: with occupancy-sgpr
    shape: {grid_size: 16777216, workgroup_size: 1024, arch_vgprs: 16, sgprs: 112}
    parameters: {loads: 8, stores: 1, efficiency: 0.3}
  - name: without occupancy-sgpr
    shape: {grid_size: 16777216, workgroup_size: 1024, arch_vgprs: 16, sgprs: 96}
    parameters: {loads: 8, stores: 1, efficiency: 0.3}
  - name: with occupancy-workgroup-size
    shape: {grid_size: 16777216, workgroup_size: 32, arch_vgprs: 16, sgprs: 32}
    parameters: {loads: 8, stores: 1, efficiency: 0.3}
  - name: without occupancy-workgroup-size
    shape: {grid_size: 16777216, workgroup_size: 64, arch_vgprs: 16, sgprs: 32}
    parameters: {loads: 8, stores: 1, efficiency: 0.3}
  - name: with lds-bank-conflict
    shape: {grid_size: 16777216, workgroup_size: 256, arch_vgprs: 16, sgprs: 32}
    parameters: {loads: 1, stores: 1, lds_instructions: 32, lds_conflicts: 7}
  - name: without lds-bank-conflict
    shape: {grid_size: 16777216, workgroup_size: 256, arch_vgprs: 16, sgprs: 32}
    parameters: {loads: 1, stores: 1, lds_instructions: 32}
  - name: with uncoalesced-access
    shape: {grid_size: 16777216, workgroup_size: 256, arch_vgprs: 16, sgprs: 32}
    parameters: {loads: 1, stores: 1, lines_per_load: 64}
  - name: without uncoalesced-access
    shape: {grid_size: 16777216, workgroup_size: 256, arch_vgprs: 16, sgprs: 32}
    parameters: {loads: 1, stores: 1, bytes_per_lane: 16}
  - name: with narrow-access
    shape: {grid_size: 16777216, workgroup_size: 256, arch_vgprs: 16, sgprs: 32}
    parameters: {loads: 64, loads_in_flight: 16, l1_reuse: 0.99}
  - name: without narrow-access
    shape: {grid_size: 16777216, workgroup_size: 256, arch_vgprs: 16, sgprs: 32}
    parameters: {loads: 16, loads_in_flight: 16, l1_reuse: 0.99, bytes_per_lane: 16}
  - name: with low-l1-reuse
    shape: {grid_size: 16777216, workgroup_size: 256, arch_vgprs: 16, sgprs: 32}
    parameters: {loads: 64, loads_in_flight: 8, bytes_per_lane: 16, lines_per_load: 12, l2_reuse: 0.95}
  - name: without low-l1-reuse
    shape: {grid_size: 16777216, workgroup_size: 256, arch_vgprs: 16, sgprs: 32}
    parameters: {loads: 64, loads_in_flight: 8, bytes_per_lane: 16, l1_reuse: 0.9, l2_reuse: 0.5}
  - name: with low-l2-reuse
    shape: {grid_size: 16777216, workgroup_size: 256, arch_vgprs: 16, sgprs: 32}
    parameters: {loads: 128, l2_reuse: 0.4}
  - name: without low-l2-reuse
    shape: {grid_size: 16777216, workgroup_size: 256, arch_vgprs: 16, sgprs: 32}
    parameters: {loads: 128}
  - name: with l2-channel-imbalance
    shape: {grid_size: 16777216, workgroup_size: 256, arch_vgprs: 16, sgprs: 32}
    parameters: {loads: 1, stores: 1, channel_skew: 7}
  - name: without l2-channel-imbalance
    shape: {grid_size: 16777216, workgroup_size: 256, arch_vgprs: 16, sgprs: 32}
    parameters: {loads: 1, stores: 1}
  - name: with atomic-contention
    shape: {grid_size: 16777216, workgroup_size: 256, arch_vgprs: 16, sgprs: 32}
    parameters: {loads: 1, atomics: 1, atomic_stall: 0.4}
  - name: without atomic-contention
    shape: {grid_size: 16777216, workgroup_size: 256, arch_vgprs: 16, sgprs: 32}
    parameters: {loads: 1, atomics: 1}
  - name: with remote-memory
    shape: {grid_size: 16777216, workgroup_size: 256, arch_vgprs: 16, sgprs: 32}
    parameters: {loads: 8, stores: 1, efficiency: 0.3, remote: 0.5}
  - name: without remote-memory
    shape: {grid_size: 16777216, workgroup_size: 256, arch_vgprs: 16, sgprs: 32}
    parameters: {loads: 8, stores: 1, efficiency: 0.3, remote: 0.03}
  - name: with divergence
    shape: {grid_size: 16777216, workgroup_size: 256, arch_vgprs: 16, sgprs: 32}
    parameters: {valu_fma_f32: 500, active_lanes: 20}
  - name: without divergence
    shape: {grid_size: 16777216, workgroup_size: 256, arch_vgprs: 16, sgprs: 32}
    parameters: {valu_fma_f32: 500}
  - name: with instruction-cache-miss
    shape: {grid_size: 16777216, workgroup_size: 256, arch_vgprs: 16, sgprs: 32}
    parameters: {valu_int: 500, efficiency: 0.3, code_miss: 0.1}
  - name: without instruction-cache-miss
    shape: {grid_size: 16777216, workgroup_size: 256, arch_vgprs: 16, sgprs: 32}
    parameters: {valu_int: 500, efficiency: 0.3}
  - name: with matrix-cores-idle
    shape: {grid_size: 16777216, workgroup_size: 256, arch_vgprs: 16, sgprs: 32}
    parameters: {valu_fma_f32: 2048, lds_instructions: 256}
  - name: without matrix-cores-idle
    shape: {grid_size: 16777216, workgroup_size: 256, arch_vgprs: 16, sgprs: 32}
    parameters: {mfma_f16: 64, lds_instructions: 256}
  - name: with fp64-in-fp32
    shape: {grid_size: 16777216, workgroup_size: 256, arch_vgprs: 16, sgprs: 32}
    parameters: {valu_fma_f32: 400, valu_fma_f64: 40, conversions: 80}
  - name: without fp64-in-fp32
    shape: {grid_size: 16777216, workgroup_size: 256, arch_vgprs: 16, sgprs: 32}
    parameters: {valu_fma_f64: 440}
  - name: with rate-above-peak
    shape: {grid_size: 16777216, workgroup_size: 256, arch_vgprs: 16, sgprs: 32}
    parameters: {loads: 1, stores: 1, time_factor: 0.1}
  - name: without rate-above-peak
    shape: {grid_size: 16777216, workgroup_size: 256, arch_vgprs: 16, sgprs: 32}
    parameters: {loads: 1, stores: 1}
  - name: with waves-mismatch
    shape: {grid_size: 16777216, workgroup_size: 256, arch_vgprs: 16, sgprs: 32}
    parameters: {loads: 1, stores: 1, wave_factor: 3}
  - name: without waves-mismatch
    shape: {grid_size: 16777216, workgroup_size: 256, arch_vgprs: 16, sgprs: 32}
    parameters: {loads: 1, stores: 1}
  - name: with cache-counts-disagree
    shape: {grid_size: 16777216, workgroup_size: 256, arch_vgprs: 16, sgprs: 32}
    parameters: {loads: 1, stores: 1, lookup_factor: 0.5}
  - name: without cache-counts-disagree
    shape: {grid_size: 16777216, workgroup_size: 256, arch_vgprs: 16, sgprs: 32}
    parameters: {loads: 1, stores: 1}
  - name: with accumulator-equals-level
    shape: {grid_size: 16777216, workgroup_size: 256, arch_vgprs: 16, sgprs: 32}
    parameters: {loads: 1, stores: 1, level_bug: 1}
  - name: without accumulator-equals-level
    shape: {grid_size: 16777216, workgroup_size: 256, arch_vgprs: 16, sgprs: 32}
    parameters: {loads: 1, stores: 1}
  - name: with excess-cycles
    shape: {grid_size: 16777216, workgroup_size: 256, arch_vgprs: 16, sgprs: 32}
    parameters: {loads: 8, stores: 1, efficiency: 0.3, cycle_factor: 9}
  - name: without excess-cycles
    shape: {grid_size: 16777216, workgroup_size: 256, arch_vgprs: 16, sgprs: 32}
    parameters: {loads: 8, stores: 1, efficiency: 0.3}
  - name: with low-clock
    shape: {grid_size: 16777216, workgroup_size: 256, arch_vgprs: 16, sgprs: 32}
    parameters: {loads: 8, stores: 1, time_factor: 2}
  - name: without low-clock
    shape: {grid_size: 16777216, workgroup_size: 256, arch_vgprs: 16, sgprs: 32}
    parameters: {loads: 8, stores: 1}
