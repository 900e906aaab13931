/* Which code each entry of .eh_frame describes. libdw tells only the range of one row of an entry. Any
 * thread. */
#pragma once

#include "binary/elf/elf_file.h"
#include "binary/symbols/range_map.h"

/* Fills and finishes `ranges`, with one entry for each function or part of one. */
void frame_index_read(const struct elf_file *file, struct range_map *ranges);

/* BOLT and some linker scripts join two tables and leave the first one's terminator between them. This
 * returns a copy of the section in which each such terminator has become padding of the entry before it, or
 * NULL if there is none. The caller frees it. */
uint8_t *frame_entries_join(const struct elf_file *file, const struct elf_section *section);
