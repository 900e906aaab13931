/* Numbers distinct fixed-size values from 0. An element is its key, which must have no padding, and then
 * whatever the owner keeps with it. One thread adds; elements are shared as a column's are. */
#pragma once

#include "base/containers/column.h"
#include "base/containers/intern_index.h"

struct tuple_table {
    struct column elements;
    struct intern_index index;
    size_t key_size;
};

void tuple_table_init(struct tuple_table *table, size_t key_size, size_t element_size);
void tuple_table_deinit(struct tuple_table *table);

/* A new element is zero beyond its key, and sets `*added` if that is given. */
uint32_t tuple_table_intern(struct tuple_table *table, const void *key, bool *added);

/* Lets an element that was pushed onto `elements` be found, unless an equal one can be. */
void tuple_table_index(struct tuple_table *table, uint32_t id);

static inline void *tuple_table_at(const struct tuple_table *table, uint32_t id)
{
    return column_at(&table->elements, id);
}

static inline uint32_t tuple_table_count(const struct tuple_table *table)
{
    return table->elements.count;
}
