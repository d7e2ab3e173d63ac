// The registers of gfx9's counters. Each slot of a block has one that selects its event, and two that hold its count.
#pragma once

#include <stdint.h>

enum { MAX_SLOTS = 8 };

struct block {
    const char *name;
    unsigned event_bits;
    int high_offset;  // from the register of a count's low half to that of its high half
    uint16_t select[MAX_SLOTS], low[MAX_SLOTS];
};

enum { SQ_BLOCK = 0 };

// clang-format off
static const struct block blocks[] = {
    {"SQ",    9,  1, {0xd9c0, 0xd9c1, 0xd9c2, 0xd9c3, 0xd9c4, 0xd9c5, 0xd9c6, 0xd9c7},
                     {0xd1c0, 0xd1c2, 0xd1c4, 0xd1c6, 0xd1c8, 0xd1ca, 0xd1cc, 0xd1ce}},
    {"SPI",  10, -1, {0xd980, 0xd981, 0xd982, 0xd983, 0xd988, 0xd989},
                     {0xd181, 0xd183, 0xd185, 0xd187, 0xd189, 0xd18b}},
    {"GRBM",  6,  1, {0xd840, 0xd841},                 {0xd040, 0xd043}},
    {"CPC",  10,  1, {0xd809, 0xd803},                 {0xd006, 0xd004}},
    {"CPF",  10,  1, {0xd807, 0xd805},                 {0xd00a, 0xd008}},
    {"TA",    8,  1, {0xdac0, 0xdac2},                 {0xd2c0, 0xd2c2}},
    {"TD",    8,  1, {0xdb00, 0xdb02},                 {0xd300, 0xd302}},
    {"TCP",  10,  1, {0xdb40, 0xdb42, 0xdb44, 0xdb45}, {0xd340, 0xd342, 0xd344, 0xd346}},
    {"TCC",  10,  1, {0xdb80, 0xdb82, 0xdb84, 0xdb85}, {0xd380, 0xd382, 0xd384, 0xd386}},
    {"TCA",  10,  1, {0xdb90, 0xdb92, 0xdb94, 0xdb95}, {0xd390, 0xd392, 0xd394, 0xd396}},
};
// clang-format on
