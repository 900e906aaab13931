/* Writes a DWARF expression as a formula, such as "(rax-rdi)>>3". For the context's thread. */
#pragma once

#include "binary/variables/place.h"

/* Appends nothing, and returns false, for operations that have no short notation. Frame slots are resolved
 * for `location->range`. */
bool formula_append(struct variable_context *context, const struct location *location, GString *text);

/* The number that an operation pushes, if it is a constant or an address. */
bool formula_read_constant(const struct location *location, const Dwarf_Op *operation, uint64_t *number);
bool formula_is_address(const Dwarf_Op *operation);
