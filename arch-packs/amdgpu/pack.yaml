# What every AMD GPU shares: units, normalizers and the first panels.
format: 3
name: amdgpu
version: 1.1.0
about: The stable names, occupancy model and advice that all AMD GPUs share. A base for other packs.

units:
  percent: {label: Percent, kind: percent}
  ns: {label: ns, kind: time}
  mhz: {label: MHz, kind: frequency}
  cycles: {label: Cycles, kind: cycles}
  bytes: {label: Bytes, kind: bytes}
  bytes_per_workgroup: {label: Bytes per Workgroup, kind: bytes}
  bytes_per_work_item: {label: Bytes per Work-item, kind: bytes}
  kb_per_wave: {label: KB per Wave, kind: ratio}
  gb_per_s: {label: GB/s, kind: bandwidth}
  gflop_per_s: {label: GFLOP/s, kind: rate}
  giop_per_s: {label: GIOP/s, kind: rate}
  flops: {label: FLOPs, kind: count}
  iops: {label: IOPs, kind: count}
  instructions: {label: Instructions, kind: count}
  requests: {label: Requests, kind: count}
  accesses: {label: Accesses, kind: count}
  hits: {label: Hits, kind: count}
  misses: {label: Misses, kind: count}
  cachelines: {label: Cachelines, kind: count}
  registers: {label: Registers, kind: count}
  work_items: {label: Work-items, kind: count}
  wavefronts: {label: Wavefronts, kind: count}
  workgroups: {label: Workgroups, kind: count}
  workgroups_per_cu: {label: Workgroups per CU, kind: ratio}
  instructions_per_cycle: {label: Instructions per Cycle, kind: ratio}
  instructions_per_wave: {label: Instructions per Wavefront, kind: ratio}
  cycles_per_wave: {label: Cycles per Wavefront, kind: cycles}
  cycles_per_instruction: {label: Cycles per Instruction, kind: cycles}
  conflicts_per_access: {label: Conflicts per Access, kind: ratio}

let:
  # Bytes or operations over nanoseconds are GB/s or GOP/s.
  duration: dispatch.duration_ns
  # Each XCD counts its own cycles, and the counter is their sum.
  cycles: GRBM_GUI_ACTIVE / $num_xcd
  cu_cycles: cycles * $cu_per_gpu
  peak_ghz: $max_sclk / 1000
  # Times what one CU can do in a cycle, this is the GPU's peak in GB/s or GOP/s.
  peak_cu_ghz: peak_ghz * $cu_per_gpu

normalizers:
  per_wave: SQ_WAVES
  per_cycle: cycles
  per_second: duration / 1e9

panels:
  2: {title: System Speed-of-Light, alias: sol}
  3: {title: Memory Chart, alias: memchart}

counters:
  cycle_counter: GRBM_GUI_ACTIVE
  blocks:
    GRBM: {slots: 2, counters: [GRBM_GUI_ACTIVE]}
    SQ: {slots: 8, counters: [SQ_WAVES]}
