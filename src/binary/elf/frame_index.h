/* Which code each entry of .eh_frame describes. libdw tells only the range of one row of an entry. Any
 * thread. */
#pragma once

#include "binary/elf/elf_file.h"
#include "binary/symbols/range_map.h"

/* Fills and finishes `ranges`, with one entry for each function or part of one. */
void frame_index_read(const struct elf_file *file, struct range_map *ranges);
