// Does the work of ROCr's three kernels that copy and fill memory. They have no names, so they are known by their
// shape: a descriptor that declares no arguments, as no compiler would write it for code that begins by loading some.
// The number of bytes loaded tells the three apart.
#include "device.h"

struct span {
    uint64_t source, destination;
};

struct __attribute__((packed)) aligned_copy {
    struct span start, later_phases[3], end;
    uint32_t work_items;
};

struct __attribute__((packed)) misaligned_copy {
    struct span start, second_phase, end;
    uint32_t work_items;
};

struct fill {
    uint64_t start, second_phase, end;
    uint32_t value, work_items;
};

// A scalar load has two words, of which the second is the offset. Opcode N loads 2^N words.
enum { SCALAR_MEMORY_ENCODING = 0x30, WIDEST_LOAD_OPCODE = 4, LOAD_WORDS = 2 };

static bool is_scalar_load(uint32_t word, unsigned *opcode) {
    *opcode = bits(word, 18, 8);
    return bits(word, 26, 6) == SCALAR_MEMORY_ENCODING && *opcode <= WIDEST_LOAD_OPCODE;
}

static size_t bytes_loaded_first(const uint32_t *code) {
    size_t bytes = 0;
    for (unsigned opcode; is_scalar_load(*code, &opcode); code += LOAD_WORDS) bytes += sizeof *code << opcode;
    return bytes;
}

static uint64_t copy(struct span start, struct span end) {
    uint64_t bytes = end.source - start.source;
    memmove(host_address(start.destination), host_address(start.source), bytes);
    return bytes;
}

static uint64_t fill(const struct fill *arguments) {
    uint32_t *words = host_address(arguments->start);
    size_t count = (arguments->end - arguments->start) / sizeof *words;
    for (size_t i = 0; i < count; i++) words[i] = arguments->value;
    return count * sizeof *words;
}

bool run_if_copy_kernel(const struct dispatch_packet *packet, uint64_t *bytes_written) {
    if (packet->kernel->argument_bytes) return false;
    const struct aligned_copy *aligned = packet->arguments;
    const struct misaligned_copy *misaligned = packet->arguments;
    switch (bytes_loaded_first(first_instruction(packet->kernel))) {
    case sizeof *aligned: *bytes_written = copy(aligned->start, aligned->end); return true;
    case sizeof *misaligned: *bytes_written = copy(misaligned->start, misaligned->end); return true;
    case sizeof(struct fill): *bytes_written = fill(packet->arguments); return true;
    default: return false;
    }
}
