/* Names for what instructions refer to outside the code: variables, and the slots of the global offset table,
 * through which Rust and -fno-plt code call. A table belongs to one thread. */
#pragma once

#include "binary/binary.h"

struct data_name {
    struct address_range range;
    const char *linkage_name; /* lives as long as the binary */
    bool is_slot;             /* it holds the address of what is named */
};

/* struct data_name, sorted. The caller frees the array. */
GArray *data_names_read(struct binary *binary);

/* NULL if none covers the address. */
const struct data_name *data_names_find(const GArray *names, uint64_t address);
