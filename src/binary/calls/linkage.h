/* What the dynamic linker does for calls: the slots of the global offset table that it fills, and the
 * functions that it finds by name. Read on first need. Any thread. */
#pragma once

#include "binary/binary.h"

struct linkage;

/* Takes NULL too. */
void linkage_free(struct linkage *linkage);

struct got_slot {
    uint64_t function;  /* the address in this binary that it always holds, or 0 */
    const char *import; /* the name that it is bound to, or NULL */
};

/* All zero for any other pointer, which the program may change. */
struct got_slot binary_got_slot(struct binary *binary, uint64_t slot);

struct exported_function {
    uint64_t address; /* 0 if the binary does not define it */
    bool is_ifunc;    /* the address is that of a resolver, which picks the code for this processor */
};

struct exported_function binary_exported_function(struct binary *binary, const char *name);
