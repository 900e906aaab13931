/* What is wrong with the way some code was built, for the notes. Far cheaper than locating an address:
 * it reads no line tables. Any thread. */
#pragma once

#include "binary/binary.h"

enum code_fault {
    CODE_FAULT_NO_DEBUG_INFO = 1 << 0,
    CODE_FAULT_UNOPTIMIZED = 1 << 1,
    CODE_FAULT_NO_FRAME_POINTER = 1 << 2,
};

/* The faults among `wanted` that the function at `address` has. What cannot be told is no fault, and PLT
 * stubs, the kernel, the vdso and JIT code have none. */
unsigned binary_check_build(struct binary *binary, uint64_t address, unsigned wanted);
