// What a GPU reads and writes in memory: HSA's packets and signals, and AMD's kernel descriptor.
#pragma once

#include <stdint.h>

struct signal {
    int64_t kind;
    int64_t value;
    uint64_t mailbox;  // 0 if the signal is only polled, and raises no interrupt
    uint32_t event_id;
    uint32_t reserved;
    uint64_t start_tick, end_tick;
};

struct kernel_descriptor {
    uint32_t lds_bytes, scratch_bytes, argument_bytes, reserved;
    int64_t entry_offset;
};

enum packet_type { VENDOR_PACKET, INVALID_PACKET, DISPATCH_PACKET, BARRIER_AND_PACKET, BARRIER_OR_PACKET = 5 };
enum vendor_format { COMMANDS_FORMAT = 1, BARRIER_VALUE_FORMAT };
enum condition { EQUAL, NOT_EQUAL, LESS, GREATER_OR_EQUAL };

struct dispatch_packet {
    uint32_t header;
    uint16_t workgroup[3], reserved;
    uint32_t grid[3];
    uint32_t scratch_bytes, lds_bytes;
    const struct kernel_descriptor *kernel;
    const void *arguments;
};

struct barrier_packet {
    uint64_t header;
    struct signal *dependencies[5];
};

struct barrier_value_packet {
    uint64_t header;
    struct signal *dependency;
    int64_t reference, mask;
    uint32_t condition;
};

// Holds PM4's INDIRECT_BUFFER command.
struct commands_packet {
    uint32_t header, command;
    uint32_t address_low, address_high, size;
};

union packet {
    struct {
        uint8_t type, fences, vendor_format;
        uint8_t body[53];
        struct signal *completion;
    };
    struct dispatch_packet dispatch;
    struct barrier_packet barrier;
    struct barrier_value_packet barrier_value;
    struct commands_packet commands;
};
_Static_assert(sizeof(union packet) == 64, "a packet fills one slot of a ring");

static inline const uint32_t *first_instruction(const struct kernel_descriptor *kernel) {
    return (const uint32_t *)((const char *)kernel + kernel->entry_offset);
}
