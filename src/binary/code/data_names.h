/* Names for what instructions refer to outside the code: variables, and the slots of the global offset table,
 * through which Rust and -fno-plt code call. The binary keeps them from the first call on. Any thread. */
#pragma once

#include "binary/binary.h"

struct data_name {
    struct address_range range;
    const char *linkage_name; /* lives as long as the binary */
    bool is_slot;             /* it holds the address of what is named */
};

/* NULL if none covers the address. */
const struct data_name *data_names_find(struct binary *binary, uint64_t address);
