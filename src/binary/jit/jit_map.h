/* The names that a JIT compiler wrote to perf-PID.map: lines of "START SIZE name". Addresses are reused, so a
 * later line wins. Any thread. */
#pragma once

#include "binary/binary.h"

struct jit_map;

/* Keeps nothing of `bytes`. Lines that make no sense are skipped. */
struct jit_map *jit_map_parse(const uint8_t *bytes, size_t size);
/* A map that reads on when the file grows. It exists even if the file does not yet. */
struct jit_map *jit_map_follow(const char *path);
void jit_map_free(struct jit_map *map);

bool jit_map_find(struct jit_map *map, uint64_t address, struct symbol *symbol);

/* Whether the file has been read. */
bool jit_map_exists(struct jit_map *map);
