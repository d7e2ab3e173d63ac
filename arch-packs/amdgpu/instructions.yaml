# The instructions of GCN, CDNA and RDNA, in LLVM's syntax. For each trait, the first class that matches and gives it
# decides. The kinds are the SDK's instruction types.
#
# A wavefront counts its memory operations that are under way:
#   vector          vmcnt, later loadcnt
#   store           vscnt, later storecnt. Before RDNA, stores count as `vector`
#   lds_and_scalar  lgkmcnt, which RDNA 4 splits into the next two
#   lds             dscnt
#   scalar          kmcnt
instructions:
  matrix: {match: '^v_(mfma|smfmac|wmma|swmmac)', kind: MATRIX}
  vector: {match: '^v_', kind: VALU}

  lds: {match: '^ds_', kind: LDS, raises: [lds_and_scalar, lds]}
  scalar_memory:
    match: '^s_((load|buffer|store|scratch|atomic|dcache)_|memtime|memrealtime|sendmsg)'
    raises: [lds_and_scalar, scalar]
  uncounted: {match: '^\w*(prefetch|async|_gl0_|_gl1_)', raises: []}
  # A flat address may lie in the LDS. An atomic that returns a value counts as a load.
  returning_flat_atomic:
    match: '^flat_atomic.*(\sglc(\s|$)|RETURN)'
    raises: &flat_load [vector, lds_and_scalar, lds]
  returning_atomic: {match: '^(global|buffer|image)_atomic.*(\sglc(\s|$)|RETURN)', raises: [vector]}
  flat_write: {match: '^flat_(store|atomic)', arch: &from_rdna '^gfx1', raises: [store, lds_and_scalar, lds]}
  write: {match: '^(global|scratch|t?buffer|image)\w*_(store|atomic|wb)', arch: *from_rdna, raises: [store]}
  flat: {match: '^flat_', kind: FLAT, raises: *flat_load}
  global: {match: '^(global|scratch)_', kind: FLAT, raises: [vector]}
  buffer: {match: '^(t?buffer|image)_', kind: TEX, raises: [vector]}

  vmcnt: {match: '^s_waitcnt\s.*\bvmcnt\((\d+)\)', waits: [vector]}
  lgkmcnt: {match: '^s_waitcnt\s.*\blgkmcnt\((\d+)\)', waits: [lds_and_scalar]}
  wait_for_loads: {match: '^s_wait(?:cnt_vmcnt|_loadcnt)\b.*[\s,](\w+)$', waits: [{counter: vector, bits: 6}]}
  wait_for_stores: {match: '^s_wait(?:cnt_vscnt|_storecnt)\b.*[\s,](\w+)$', waits: [{counter: store, bits: 6}]}
  wait_for_lds_and_scalar: {match: '^s_waitcnt_lgkmcnt\b.*[\s,](\w+)$', waits: [{counter: lds_and_scalar, bits: 6}]}
  wait_for_lds: {match: '^s_wait_dscnt\s+(\w+)', waits: [{counter: lds, bits: 6}]}
  wait_for_scalar: {match: '^s_wait_kmcnt\s+(\w+)', waits: [{counter: scalar, bits: 6}]}
  wait_for_loads_and_lds:
    match: '^s_wait_loadcnt_dscnt\s+(\w+)'
    waits: [{counter: vector, shift: 8, bits: 6}, {counter: lds, bits: 6}]
  wait_for_stores_and_lds:
    match: '^s_wait_storecnt_dscnt\s+(\w+)'
    waits: [{counter: store, shift: 8, bits: 6}, {counter: lds, bits: 6}]

  # The operand counts words from the next instruction.
  jump: {match: '^s_branch\s*(\S*)', kind: BRANCH, flow: jump, target: &words {bits: 16, unit_bytes: 4, from_bytes: 4}}
  branch: {match: '^s_cbranch\w*\s*(\S*)', kind: BRANCH, flow: branch, target: *words}
  call: {match: '^s_(swap_?pc|call)', kind: JUMP, flow: call}
  return: {match: '^s_set_?pc', kind: JUMP, flow: exit}
  end: {match: '^s_endpgm', kind: OTHER, flow: exit}
  barrier: {match: '^s_barrier', kind: BARRIER}
  message: {match: '^s_sendmsg', kind: MESSAGE}
  sequencing: {match: '^s_(wait|nop|sleep|delay_alu|clause|setprio)', kind: OTHER}
  scalar: {match: '^s_', kind: SCALAR}
