/* The length of an x86-64 instruction. libopcodes would tell, but it formats each instruction as text under a
 * global lock, which is too slow for all the code of a profile. Any thread. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { X86_LONGEST_INSTRUCTION = 15 };

struct x86_instruction {
    uint8_t size;   /* 0 for one that is not valid, not known, or cut off */
    uint8_t opcode; /* the offset of its first byte after the legacy and REX prefixes */
};

struct x86_instruction x86_measure(const uint8_t *code, size_t available);
