/* The names that a JIT compiler wrote to perf-PID.map: lines of "START SIZE name". Addresses are reused, and
 * the lines have no times, so a later line wins. Any thread. */
#pragma once

#include "binary/binary.h"

struct jit_map;

struct jit_map *jit_map_new(void);
/* Takes NULL too. */
void jit_map_free(struct jit_map *map);

/* Takes the whole file as it is now, and keeps nothing of `bytes`. Of a file that has only grown, just the
 * new lines are read. Lines that make no sense are skipped. Returns whether anything was new. */
bool jit_map_update(struct jit_map *map, const uint8_t *bytes, size_t size);

bool jit_map_find(struct jit_map *map, uint64_t address, struct symbol *symbol);

/* Whether the first and the last line that hold the address name different functions. */
bool jit_map_is_ambiguous(struct jit_map *map, uint64_t address);
