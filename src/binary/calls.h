/* What the call instructions of x86-64 and AArch64 code prove about frames that a stack lacks. Any thread.
 * These read code and symbols, and no DWARF except call frame information. */
#pragma once

#include "binary/binary.h"

/* The start of the function that is entered by the call whose last byte is at `address`. It is 0 unless the
 * call can only enter the start of one function of this binary; a linker's stub or a compiler's thunk is no
 * function. The answer means nothing for an address at which a thread was interrupted. */
uint64_t binary_find_callee(struct binary *binary, uint64_t address);

/* Gives the pages of code that have been read back to the system. They can still be read. */
void binary_release_code(struct binary *binary);

/* The inverse of binary_address_of_place, for an address in the code of an ELF file. */
bool binary_place_of_address(struct binary *binary, uint64_t address, uint64_t *place);

/* Whether two addresses are in one function, counting its clones and cold parts. It never blocks once
 * binary_find_symbol has been asked about both. */
bool binary_is_same_function(struct binary *binary, uint64_t left, uint64_t right);

/* Whether a function is entered by a signal or by the runtime, between any two instructions of another. The
 * address above its frame may then follow a call that has already returned. */
bool function_interrupts_its_caller(const char *name);

/* Whether a signal handler returns to the code there. The address above it is where the signal came. */
bool binary_is_signal_return(struct binary *binary, uint64_t address);

/* Finds out how a function can have got to another. It keeps what it has read of the code, so the binaries
 * must outlast it. Threads take turns with it. */
struct call_finder;

struct call_finder *call_finder_new(void);
void call_finder_free(struct call_finder *finder);

struct code_address {
    struct binary *binary; /* may be NULL */
    uint64_t address;
};

enum { MOST_LEADING_CALLS = 8 };

/* The calls and jumps in `caller` through which it may have reached the function at `callee` without leaving
 * another frame in between. Each is given by its last byte. Returns how many; 0 if they are not all known or
 * are too many. */
unsigned call_finder_find(struct call_finder *finder, struct code_address caller, struct code_address callee,
                          uint64_t calls[MOST_LEADING_CALLS]);
