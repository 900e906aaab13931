/* Where a call or a jump leads, past the global offset table and the linker's stubs. Any thread. */
#pragma once

#include "binary/calls/branch_walk.h"

/* With neither an address nor an import, it could lead anywhere. */
struct destination {
    uint64_t address;       /* in a function of the same binary, or 0 */
    struct symbol function; /* at `address`; for an import, its stub if it has one */
    const char *import;     /* the name of a function that the dynamic linker finds, maybe with "@plt" */
};

struct destination branch_destination(struct binary *binary, const struct branch *branch);

/* Counting clones, cold parts and Go's wrappers between its two calling conventions. */
bool symbols_are_one_function(const struct symbol *left, const struct symbol *right);
/* Equal for two symbols of which that is true. */
uint64_t symbol_function_hash(const struct symbol *symbol);
