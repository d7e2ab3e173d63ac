// The code of every built-in kernel: simulated.hip, in real gfx9 instructions. docs/internals/stand-in.md has it as a table.
#pragma once
#include <stdint.h>

// The ELF address of the first instruction. As in a real code object, that is not its place in the file.
enum { ENTRY = 0x1100, INLINED_LINE = 1, CALLING_LINE = 6 };

static const struct instruction {
    const char *text;
    uint32_t size, words[2], line;
} instructions[] = {
    {"s_load_dwordx4 s[0:3], s[4:5], 0x0", 8, {0xc00a0002, 0}, 3},
    {"v_lshlrev_b32_e32 v0, 2, v0", 4, {0x24000082}, 4},
    {"s_waitcnt lgkmcnt(0)", 4, {0xbf8cc07f}, 5},
    {"global_load_dword v1, v0, s[0:1]", 8, {0xdc508000, 0x01000000}, 5},
    {"s_waitcnt vmcnt(0)", 4, {0xbf8c0f70}, INLINED_LINE},
    {"v_add_f32_e32 v1, v1, v1", 4, {0x02020301}, INLINED_LINE},
    {"global_store_dword v0, v1, s[2:3]", 8, {0xdc708000, 0x00020100}, CALLING_LINE},
    {"s_endpgm", 4, {0xbf810000}, 7},
};
