/* Visits the nested blocks and inlined functions of a function, and their variables. For the thread that
 * holds the reader. */
#pragma once

#include "binary/variables/context.h"

struct scope {
    Dwarf_Die entry;
    unsigned parent; /* an index; the function is at 0 and is its own parent */
    GArray *ranges;  /* struct address_range, sorted */
};

/* struct scope, each after its parent: the function and all in it that has code in `range`. Freeing the array
 * frees the ranges. */
GArray *scopes_collect(Dwarf_Die *function, struct address_range range);

/* Dwarf_Die: the entry's own parameters and locals, in order. */
GArray *scope_list_variables(Dwarf_Die *entry);
