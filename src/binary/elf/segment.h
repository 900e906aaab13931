/* A part of a file that is loaded at an address. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct segment {
    uint64_t offset;
    uint64_t address;
    uint64_t size; /* in the file */
    bool executable;
};
