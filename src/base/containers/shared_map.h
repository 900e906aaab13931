/* A map from 64-bit keys to 32-bit values that any thread reads without a lock, while one at a time adds to
 * it. A reader may miss a key that has just been added. Zero-initialize it. */
#pragma once

#include "base/prefetch.h"

#include <stdatomic.h>
#include <stdint.h>

struct shared_map_slot {
    uint64_t key __attribute__((packed, aligned(4)));
    atomic_uint value; /* 0 in a free slot; written last */
};

struct shared_map_table {
    struct shared_map_table *smaller; /* the one before, in which a reader may still be */
    uint32_t mask;
    struct shared_map_slot slots[];
};

struct shared_map {
    _Atomic(struct shared_map_table *) table;
};

void shared_map_deinit(struct shared_map *map);

/* The key must be new, and the value not 0. `count` is how many keys it has so far: the caller keeps that,
 * away from the cache lines that readers use. */
void shared_map_add(struct shared_map *map, uint32_t count, uint64_t key, uint32_t value);

static inline uint32_t shared_map_first_position(const struct shared_map_table *table, uint64_t key)
{
    return (uint32_t)((((key ^ (key >> 32)) * 0x9e3779b97f4a7c15ULL) >> 32) * (table->mask + 1ULL) >> 32);
}

static inline void shared_map_prefetch(const struct shared_map *map, uint64_t key)
{
    const struct shared_map_table *table = atomic_load_explicit(&map->table, memory_order_acquire);
    if (!table)
        return;
    /* A search often goes on into the next cache line. */
    const char *first = (const char *)&table->slots[shared_map_first_position(table, key)];
    prefetch(first);
    prefetch(first + CACHE_LINE_SIZE - 1);
}

/* 0 for a key that it does not have. */
static inline uint32_t shared_map_get(const struct shared_map *map, uint64_t key)
{
    const struct shared_map_table *table = atomic_load_explicit(&map->table, memory_order_acquire);
    if (!table)
        return 0;
    for (uint32_t at = shared_map_first_position(table, key);; at = (at + 1) & table->mask) {
        const uint32_t value = atomic_load_explicit(&table->slots[at].value, memory_order_acquire);
        if (!value || table->slots[at].key == key)
            return value;
    }
}
