/* The names of functions in DWARF. For the thread that holds the reader. */
#pragma once

#include "binary/dwarf/store.h"

/* Of a function or an inlined instance: the mangled name or, lacking one, the name with the scopes around it.
 * Equal names give equal pointers, which live as long as the binary. NULL when it has none. */
const char *die_function_name(struct dwarf_reader *reader, Dwarf_Die *die);
