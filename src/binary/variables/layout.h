/* Where the members of structs lie. Results are in the context's arena. For its thread. */
#pragma once

#include "binary/variables.h"
#include "binary/variables/context.h"

/* Fills in the members of `variable` from the type of its entry. */
void layout_list_members(const struct variable_context *context, Dwarf_Die *entry, struct variable *variable);

/* The struct, class or union that a variable points to. */
bool layout_find_pointee(Dwarf_Die *entry, Dwarf_Die *record);

/* Appends the path, such as "size.width", of the one member that holds all of the `size` bytes at `offset`.
 * False if there is none, or if they are in a union. */
bool layout_append_path(const struct variable_context *context, Dwarf_Die record, uint64_t offset,
                        uint64_t size, GString *path);
