#include "base/containers/key_map.h"

#include "base/containers/bulk.h"

#include <glib.h>
#include <string.h>

enum { FIRST_CAPACITY = 16 };

void key_map_deinit(struct key_map *map)
{
    bulk_free(map->slots);
    *map = (struct key_map){0};
}

void key_map_copy(struct key_map *to, const struct key_map *from)
{
    *to = *from;
    if (from->slots)
        to->slots = memcpy(BULK_NEW(struct key_map_slot, from->mask + 1ULL), from->slots,
                           (from->mask + 1ULL) * sizeof *from->slots);
}

static void grow(struct key_map *map)
{
    struct key_map_slot *old_slots = map->slots;
    const size_t old_capacity = old_slots ? (size_t)map->mask + 1 : 0;
    const size_t capacity = MAX(old_capacity * 2, FIRST_CAPACITY);
    map->slots = bulk_alloc_resident(capacity * sizeof *map->slots);
    memset(map->slots, 0xff, capacity * sizeof *map->slots);
    map->mask = (uint32_t)(capacity - 1);
    for (size_t old = 0; old < old_capacity; old++)
        if (old_slots[old].value != KEY_MAP_ABSENT)
            *key_map_find_slot(map, old_slots[old].key) = old_slots[old];
    bulk_free(old_slots);
}

void key_map_set(struct key_map *map, uint64_t key, uint32_t value)
{
    if (map->count >= map->mask / 2)
        grow(map);
    struct key_map_slot *slot = key_map_find_slot(map, key);
    map->count += slot->value == KEY_MAP_ABSENT;
    *slot = (struct key_map_slot){key, value};
}
