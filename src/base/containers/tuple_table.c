#include "base/containers/tuple_table.h"

#include "base/hash.h"

#include <string.h>

void tuple_table_init(struct tuple_table *table, size_t key_size, size_t element_size)
{
    *table = (struct tuple_table){.key_size = key_size};
    column_init(&table->elements, element_size);
}

void tuple_table_deinit(struct tuple_table *table)
{
    column_deinit(&table->elements);
    intern_index_deinit(&table->index);
}

static inline bool find(struct tuple_table *table, const void *key, struct intern_probe *probe, uint32_t *id)
{
    *probe = intern_index_probe(&table->index, hash_bytes(key, table->key_size));
    while (intern_probe_next(probe, id))
        if (memcmp(tuple_table_at(table, *id), key, table->key_size) == 0)
            return true;
    return false;
}

void tuple_table_index(struct tuple_table *table, uint32_t id)
{
    struct intern_probe probe;
    uint32_t equal;
    if (!find(table, tuple_table_at(table, id), &probe, &equal))
        intern_probe_insert(&probe, id);
}

uint32_t tuple_table_intern(struct tuple_table *table, const void *key, bool *added)
{
    struct intern_probe probe;
    uint32_t id = 0;
    const bool found = find(table, key, &probe, &id);
    if (!found) {
        id = table->elements.count;
        memcpy(column_push(&table->elements), key, table->key_size);
        intern_probe_insert(&probe, id);
    }
    if (added)
        *added = !found;
    return id;
}
