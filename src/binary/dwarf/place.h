/* What DWARF has around an address: its unit, its function and the innermost inlined instance. For the thread
 * that holds the reader. */
#pragma once

#include "binary/dwarf/unit.h"

struct dwarf_place {
    struct dwarf_reader *reader;
    struct dwarf_unit *unit;
    enum unit_root root;
    Dwarf *dwarf;             /* the handle that the offsets in `tree` refer to */
    struct inline_tree *tree; /* NULL outside any function */
    uint32_t scope;
};

/* False when no unit holds the address. */
bool dwarf_place_find(struct dwarf_place *place, struct dwarf_reader *reader, uint64_t address);

/* Moves outwards to the scope at `level`. False if the place is not that deep. */
bool dwarf_place_climb(struct dwarf_place *place, uint32_t level);

bool dwarf_place_entry(const struct dwarf_place *place, uint32_t scope, Dwarf_Die *die);
const char *dwarf_place_name(const struct dwarf_place *place, uint32_t scope);
