# What instructions do with vector registers and with memory. docs/extending/packs.md explains the properties.
# The first class that matches decides, so the exceptions come before the rules.
instructions:
  calls_function:
    match: '^s_(swap_?pc|call)'
    properties: {writes: nothing, doubt: calls a function}
  computes_target:
    match: '^s_(set|add)_?pc'
    properties: {writes: nothing, doubt: jumps to a computed address}
  indexes_registers:
    match: '^(s_set_gpr_idx_on|v_movrel|v_swaprel)'
    properties: {writes: update, doubt: chooses registers at run time}
  moves_a_block: {match: '^\w+_(load|store)_block', properties: {doubt: moves registers by a mask}}
  selects_register_bank: {match: '^s_set_vgpr_msb', properties: {renames_registers: 'yes'}}

  swaps: {match: '^v_(swap|permlane\d+_swap)_', properties: {writes: swap}}
  writes_no_vector:
    match: '^(s_|v_(cmpx?|readlane|readfirstlane|s)_|v_nop|v_\w+_ld_scale)'
    properties: {writes: nothing}
  bypasses_registers: {match: '^(tensor_|\w+_(async|prefetch|lds)_|buffer_.*\slds\b)', properties: {writes: nothing}}
  accumulates:
    match: '^v_((dual_|pk_)?(f?mac|dot\d+c|dot2acc)|smfmac|swmmac|writelane|permlanex?16)_'
    properties: {writes: update}
  keeps_some_bytes:
    match: '^v_(cvt_(\w*sr_[bf][pf][48]|scalef32_pk_fp4|pkaccum)_|\w+_sdwa\s.*UNUSED_PRESERVE)'
    properties: {writes: update}
  fills_every_lane: {match: '^v_\w+_dpp\s.*row_mask:0xf bank_mask:0xf bound_ctrl', properties: {writes: first}}
  keeps_some_lanes: {match: '^v_\w+_dpp\s.*row_mask:', properties: {writes: update}}
  writes_high_half:
    match: '^(v_\w+_mixhi_|\w+_(load|read)_\w*d16_hi|v_cvt_\w*pk_[bf][pf]8_.*op_sel:\[[01,]*1\])'
    properties: {writes: high_half}
  writes_low_half:
    match: '^(v_\w+_mixlo_|\w+_(load|read)_(\w+_d16\s|d16_[uib]\d)|v_cvt_(scalef32_)?pk_[bf][pf]8_)'
    properties: {writes: low_half}
  moves: {match: '^v_((dual_)?mov_b\d+(_e\d+)?|accvgpr_\w+)\s', properties: {writes: first, copies: 'yes'}}
  integer_arithmetic:
    match: '^v_(dual_|pk_)?(add[3c]?|sub(b|b?rev)?|mul|mad(ak|mk)?|xad|m?q?sad|lerp|sat|prng)_'
    properties: {writes: first}
  float_arithmetic:
    match: '^v_(dual_|pk_)?(fma(ak|mk)?|div|dot\d|mfma|wmma|ldexp|frexp|fract|trig|cube\w\w|mullit)_'
    properties: {writes: first}
  transcendental: {match: '^v_(exp|log|rcp|rsq|sqrt|sin|cos|tanh)_', properties: {writes: first}}
  rounds_or_converts: {match: '^v_(cvt|ceil|floor|trunc|rndne|pack)_', properties: {writes: first}}
  chooses: {match: '^v_(dual_|pk_)?((min|max|imum)+3?|med3|cndmask)_', properties: {writes: first}}
  logic: {match: '^v_(dual_|pk_)?(mov|and|x?or3?|xnor|not|bitop\d|(lsh[lr]|ashr)(rev)?)_', properties: {writes: first}}
  bit_fields:
    match: '^v_(bf[eim]|bfrev|m?bcnt|ffb[hl]|cl[sz]|ctz|align(bit|byte)|perm(lane\d*)?)_'
    properties: {writes: first}

  # The value that a buffer's atomic returns takes the place of its operand.
  exchanges_operand: {match: '^(buffer|image)_atomic.*(\s(glc|sc0)(\s|$)|RETURN)', properties: {writes: update}}
  returns_old_value: {match: '^(global|flat)_atomic.*(\s(glc|sc0)(\s|$)|RETURN)', properties: {writes: first}}
  lds_returns: {match: '^ds_(\w+_rtn_|swizzle|b?permute|consume|append)', properties: {writes: first}}
  loads:
    match: '^((global|flat|scratch|t?buffer|cluster|ds)_(load|read)|image_(load|sample|gather|get))'
    properties: {writes: first, access: load}
  stores:
    match: '^(global|flat|scratch|t?buffer|image|ds)_(store|write)'
    properties: {writes: nothing, access: store}
  updates_memory:
    match: '^((global|flat|buffer|image)_atomic|ds_(add|r?sub|inc|dec|min|max|and|x?or|mskor|cmpst(ore)?|pk_add)_)'
    properties: {writes: nothing}
  controls_memory: {match: '^((global|buffer)_(wb|inv|gl[01]_inv)|ds_nop)', properties: {writes: nothing}}

  in_scratch: {match: '^scratch_', properties: {memory: scratch}}
  in_lds: {match: '^ds_', properties: {memory: lds}}
  # These GPUs reach scratch through a buffer, and only a spill or a local array needs no address in a register.
  in_scratch_buffer:
    match: '^buffer_(load|store)_\w+ [av]\S+ off,'
    arch: '^gfx(90|10)'
    properties: {memory: scratch}
  in_global_memory: {match: '^(global|flat|t?buffer|cluster)_', properties: {memory: global}}

  # An LDS instruction with a 2 in its name has two addresses.
  two_addresses_of_8_bytes: {match: '^ds_(read2|write2|\w+_2addr)\w*_b64\s', properties: {bytes: '16'}}
  two_addresses_of_4_bytes: {match: '^ds_(read2|write2|\w+_2addr)\w*_b32\s', properties: {bytes: '8'}}
  moves_16_bytes: {match: '^\w+_(load|read|store|write)\w*_(dwordx4|b128)(_|\s)', properties: {bytes: '16'}}
  moves_12_bytes: {match: '^\w+_(load|read|store|write)\w*_(dwordx3|b96)(_|\s)', properties: {bytes: '12'}}
  moves_8_bytes: {match: '^\w+_(load|read|store|write)\w*_(dwordx2|b64)(_|\s)', properties: {bytes: '8'}}
  moves_4_bytes: {match: '^\w+_(load|read|store|write)\w*_(dword|b32)(_|\s)', properties: {bytes: '4'}}
  moves_2_bytes: {match: '^\w+_(load|read|store|write)\w*_([su]?short|[bui]16)(_|\s)', properties: {bytes: '2'}}
  moves_1_byte: {match: '^\w+_(load|read|store|write)\w*_([su]?byte|[bui]8)(_|\s)', properties: {bytes: '1'}}
