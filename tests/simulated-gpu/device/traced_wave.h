// What the simulated GPU writes into a thread trace for each wave, in place of the hardware's tokens.
#pragma once

#include <stdint.h>

// Its size is the unit in which the hardware counts what it has written.
struct traced_wave {
    uint64_t code_object, offset;  // where the kernel starts
    uint32_t compute_unit;
    uint32_t turn;  // how many of the kernel's waves that unit had before this one
    uint64_t is_on_target;  // only the target unit's instructions are traced
};
