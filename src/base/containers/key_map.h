/* A map from 64-bit keys to 32-bit values for hot loops. Zero-initialize it. One thread. */
#pragma once

#include "base/prefetch.h"

#include <stdint.h>

#define KEY_MAP_ABSENT UINT32_MAX

struct key_map_slot {
    uint64_t key;
    uint32_t value; /* KEY_MAP_ABSENT in a free slot */
} __attribute__((packed, aligned(4)));

struct key_map {
    struct key_map_slot *slots;
    uint32_t mask;
    uint32_t count;
};

void key_map_deinit(struct key_map *map);
void key_map_copy(struct key_map *to, const struct key_map *from);

/* Adds the key or replaces its value, which must not be KEY_MAP_ABSENT. */
void key_map_set(struct key_map *map, uint64_t key, uint32_t value);

static inline uint32_t key_map_first_position(const struct key_map *map, uint64_t key)
{
    return (uint32_t)(((key ^ (key >> 32)) * 0x9e3779b97f4a7c15ULL) >> 32) & map->mask;
}

static inline struct key_map_slot *key_map_find_slot(const struct key_map *map, uint64_t key)
{
    uint32_t position = key_map_first_position(map, key);
    while (map->slots[position].key != key && map->slots[position].value != KEY_MAP_ABSENT)
        position = (position + 1) & map->mask;
    return &map->slots[position];
}

static inline uint32_t key_map_get(const struct key_map *map, uint64_t key)
{
    return map->slots ? key_map_find_slot(map, key)->value : KEY_MAP_ABSENT;
}

/* Numbers keys from 0 in the order in which they are first seen. */
static inline uint32_t key_map_number(struct key_map *map, uint64_t key)
{
    uint32_t number = key_map_get(map, key);
    if (number == KEY_MAP_ABSENT)
        key_map_set(map, key, number = map->count);
    return number;
}

/* For a map of counts, which start at 0. Returns the new count. */
static inline uint32_t key_map_add(struct key_map *map, uint64_t key, int32_t change)
{
    const uint32_t known = key_map_get(map, key);
    const uint32_t count = (known == KEY_MAP_ABSENT ? 0 : known) + (uint32_t)change;
    key_map_set(map, key, count);
    return count;
}
