#include "base/containers/shared_map.h"

#include "base/containers/bulk.h"

enum { FIRST_CAPACITY = 16 };

void shared_map_deinit(struct shared_map *map)
{
    for (struct shared_map_table *table = atomic_exchange(&map->table, NULL), *smaller; table;
         table = smaller) {
        smaller = table->smaller;
        bulk_free(table);
    }
}

static uint32_t value_at(const struct shared_map_table *table, size_t position)
{
    return atomic_load_explicit(&table->slots[position].value, memory_order_relaxed);
}

static void insert(struct shared_map_table *table, uint64_t key, uint32_t value)
{
    uint32_t position = shared_map_first_position(table, key);
    while (value_at(table, position))
        position = (position + 1) & table->mask;
    table->slots[position].key = key;
    atomic_store_explicit(&table->slots[position].value, value, memory_order_release);
}

static struct shared_map_table *larger_copy(struct shared_map_table *old)
{
    const size_t old_capacity = old ? (size_t)old->mask + 1 : 0;
    const size_t capacity = old ? 2 * old_capacity : FIRST_CAPACITY;
    struct shared_map_table *table = bulk_alloc_resident(sizeof *table + capacity * sizeof *table->slots);
    table->smaller = old;
    table->mask = (uint32_t)(capacity - 1);
    for (size_t i = 0; i < old_capacity; i++)
        if (value_at(old, i))
            insert(table, old->slots[i].key, value_at(old, i));
    return table;
}

void shared_map_add(struct shared_map *map, uint32_t count, uint64_t key, uint32_t value)
{
    struct shared_map_table *table = atomic_load_explicit(&map->table, memory_order_relaxed);
    if (!table || count >= table->mask - table->mask / 3) {
        table = larger_copy(table);
        atomic_store_explicit(&map->table, table, memory_order_release);
    }
    insert(table, key, value);
}
