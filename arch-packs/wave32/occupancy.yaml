# The resources of a workgroup processor. Every wavefront gets all its scalar registers, so those never limit.
required:
  vgpr_file: {about: The vector registers of one lane of a SIMD., formerly: 1024}
  vgpr_granule: {about: Vector registers are allocated in blocks of so many., formerly: 16}

metrics:
  occupancy.workgroups:
    about: Workgroups that fit on a workgroup processor at once. All wavefronts of a workgroup are on one.
  occupancy.vgprs: {about: "What a work-item takes of the vector register file, rounding included."}
  occupancy.lds_limit: {about: Workgroups whose LDS fits on a workgroup processor.}
  occupancy.slot_limit: {about: Workgroups for which a workgroup processor has wavefront slots and barriers.}
  occupancy.next_vgprs: {about: The most vector registers with which one more workgroup fits on a workgroup processor.}
  occupancy.next_lds_bytes: {about: The most LDS with which one more workgroup fits on a workgroup processor.}
  gpu.workgroup_processors:
    title: Workgroup Processors
    value: group_hosts
    unit: wgps
    about: The GPU's workgroup processors. A workgroup runs whole on one.

tables:
  "7.20":
    title: Occupancy Limits
    columns: [avg, min, max]
    rows:
      - occupancy.waves_per_simd
      - occupancy.workgroups
      - occupancy.vgpr_limit
      - occupancy.lds_limit
      - occupancy.slot_limit
      - occupancy.next_vgprs
      - occupancy.next_lds_bytes
      - occupancy.rounds
