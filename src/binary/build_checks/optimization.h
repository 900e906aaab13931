/* Whether a unit was compiled without optimization. For the thread that holds the reader. */
#pragma once

#include "binary/dwarf/unit.h"

/* False also when it cannot be told. */
bool unit_is_unoptimized(struct dwarf_reader *reader, struct dwarf_unit *unit);
