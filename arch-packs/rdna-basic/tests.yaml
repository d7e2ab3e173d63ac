# No recording checks these formulas.
tests:
  traffic beyond the GL2 is counted by size:
    counters:
      {GL2C_EA_RDREQ_32B: 1, GL2C_EA_RDREQ_64B: 10, GL2C_EA_RDREQ_96B: 100, GL2C_EA_RDREQ_128B: 1000, GL2C_MC_WRREQ: 30,
       GL2C_EA_WRREQ_64B: 20}
    expect: {fabric.read_bytes: 32 + 640 + 9600 + 128000, fabric.write_bytes: 20 * 64 + 10 * 32}
  a recording of the SDK's derived sizes gives the same bytes:
    counters: {FETCH_SIZE: 3, WRITE_SIZE: 0}
    expect: {fabric.read_bytes: 3072, fabric.write_bytes: 0}
  sizes that are all 0 show the wrong power level:
    counters: {FETCH_SIZE: 0, WRITE_SIZE: 0}
    expect: {fabric.read_bytes: N/A, fabric.write_bytes: N/A}
  an instruction is one operation in each lane:
    facts: {cu_per_gpu: 10, max_sclk: 1000}
    dispatch: {duration_ns: 1000}
    counters: {GRBM_GUI_ACTIVE: 1000, SQ_INSTS_VALU: 15000}
    expect: {valu.flop_rate: {value: 480, peak: 1280}, load.valu: 75, rule.bound_by_compute_vector: 1}
  an unknown memory has no peak:
    facts: {gpu_model: AMD Radeon Graphics, cu_per_gpu: 10}
    expect: {hbm.peak_bandwidth: N/A}
  idle units and few waits for them mean latency:
    facts: &machine {cu_per_gpu: 10, max_sclk: 1000, max_mclk: 1000, memory_bus_width: 128}
    dispatch: &launch {duration_ns: 100000}
    counters:
      {GRBM_GUI_ACTIVE: 100000, SQ_INSTS_VALU: 1000, GL2C_EA_RDREQ_32B: 0, GL2C_EA_RDREQ_64B: 0, GL2C_EA_RDREQ_96B: 0,
       GL2C_EA_RDREQ_128B: 10, GL2C_MC_WRREQ: 0, GL2C_EA_WRREQ_64B: 0, SQ_WAVE_CYCLES: 1000, SQ_WAIT_INST_ANY: 100,
       SQ_WAIT_INST_LDS: 0, TA_TA_BUSY: 0.2 * 10 * 100000}
    expect:
      {rule.bound_by_latency: 1, rule.bound_by_latency_vector_memory: 0, rule.bound_by_compute_slow_instructions: 0}
  busy address units point at vector memory:
    facts: *machine
    dispatch: *launch
    counters:
      {GRBM_GUI_ACTIVE: 100000, SQ_INSTS_VALU: 1000, GL2C_EA_RDREQ_32B: 0, GL2C_EA_RDREQ_64B: 0, GL2C_EA_RDREQ_96B: 0,
       GL2C_EA_RDREQ_128B: 10, GL2C_MC_WRREQ: 0, GL2C_EA_WRREQ_64B: 0, SQ_WAVE_CYCLES: 1000, SQ_WAIT_INST_ANY: 600,
       SQ_WAIT_INST_LDS: 0, TA_TA_BUSY: 0.9 * 10 * 100000}
    expect:
      {rule.bound_by_latency: 0, rule.bound_by_latency_vector_memory: 1, rule.bound_by_compute_slow_instructions: 0}
  long waits for a unit that no counter shows point at slow instructions:
    facts: *machine
    dispatch: *launch
    counters:
      {GRBM_GUI_ACTIVE: 100000, SQ_INSTS_VALU: 1000, GL2C_EA_RDREQ_32B: 0, GL2C_EA_RDREQ_64B: 0, GL2C_EA_RDREQ_96B: 0,
       GL2C_EA_RDREQ_128B: 10, GL2C_MC_WRREQ: 0, GL2C_EA_WRREQ_64B: 0, SQ_WAVE_CYCLES: 1000, SQ_WAIT_INST_ANY: 600,
       SQ_WAIT_INST_LDS: 0, TA_TA_BUSY: 0.2 * 10 * 100000}
    expect:
      {rule.bound_by_latency: 0, rule.bound_by_latency_vector_memory: 0, rule.bound_by_compute_slow_instructions: 1}
  waits for the LDS do not:
    facts: *machine
    dispatch: *launch
    counters:
      {GRBM_GUI_ACTIVE: 100000, SQ_INSTS_VALU: 1000, GL2C_EA_RDREQ_32B: 0, GL2C_EA_RDREQ_64B: 0, GL2C_EA_RDREQ_96B: 0,
       GL2C_EA_RDREQ_128B: 10, GL2C_MC_WRREQ: 0, GL2C_EA_WRREQ_64B: 0, SQ_WAVE_CYCLES: 1000, SQ_WAIT_INST_ANY: 600,
       SQ_WAIT_INST_LDS: 500, TA_TA_BUSY: 0.2 * 10 * 100000}
    expect:
      {rule.bound_by_latency: 1, rule.bound_by_latency_vector_memory: 0, rule.bound_by_compute_slow_instructions: 0}
  a request for each lane is a scattered access:
    arch: gfx1100
    counters:
      {SQ_INSTS_FLAT: 4000, SQ_INSTS_TEX_LOAD: 0, SQ_INSTS_TEX_STORE: 0, SQ_INSTS_SMEM: 0, GL2C_HIT: 0, GL2C_MISS: 128000}
    expect: {vmem.l2_requests_per_instruction: 32, rule.uncoalesced_access: 1}
  the widest contiguous store is not:
    arch: gfx1100
    counters:
      {SQ_INSTS_FLAT: 0, SQ_INSTS_TEX_LOAD: 0, SQ_INSTS_TEX_STORE: 16000, SQ_INSTS_SMEM: 0, GL2C_HIT: 0,
       GL2C_MISS: 128000}
    expect: {vmem.l2_requests_per_instruction: 8, rule.uncoalesced_access: 0}
