/* What only the binaries of JIT code can do, those of CODE_JIT and CODE_JIT_DUMP. Any thread. */
#pragma once

#include "binary/jit/jit_dump.h"

/* Says that `address` was run in a mapping of anonymous memory. Without a name, it gets that region as its
 * symbol. Reads nothing. */
void binary_add_jit_region(struct binary *binary, uint64_t address, struct address_range mapping);

/* Reads the file on first need. Never NULL for CODE_JIT_DUMP; it has no loads if the file is missing. */
struct jit_dump *binary_jit_dump(struct binary *binary);

/* Reads what the JIT has written since. Returns whether an address may now have another name. */
bool binary_refresh_jit(struct binary *binary);

/* Whether the map lists several functions at the address, so that its name may be wrong. */
bool binary_jit_name_is_ambiguous(struct binary *binary, uint64_t address);
