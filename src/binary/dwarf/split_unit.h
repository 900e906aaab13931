/* Finds the .dwo file of a skeleton unit. For the thread that holds the reader. */
#pragma once

#include "binary/dwarf/store.h"

/* `split` lives as long as the reader. */
bool split_unit_find(struct dwarf_reader *reader, Dwarf_Die *skeleton, Dwarf_Die *split);
