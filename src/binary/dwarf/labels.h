/* Labels (see binary/function_label.h) from DWARF. For the thread that holds the reader. */
#pragma once

#include "binary/dwarf/place.h"
#include "binary/function_label.h"

/* Of an inlined scope of the place's function. It is that of the function's own symbol where it has one. NULL
 * if the name from dwarf_place_name is enough. */
const struct function_label *dwarf_place_label(const struct dwarf_place *place, uint32_t scope);
