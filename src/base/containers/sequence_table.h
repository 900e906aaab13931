/* Numbers distinct arrays of 32-bit values from 0: stacks, and chains of keys. One thread adds; sequences
 * are shared as a column's elements are. */
#pragma once

#include "base/containers/arena.h"
#include "base/containers/column.h"
#include "base/containers/intern_index.h"

struct sequence {
    uint32_t length;
    uint32_t values[];
};

struct sequence_table {
    struct column sequences;
    struct intern_index index;
    struct arena storage;
};

void sequence_table_init(struct sequence_table *table);
void sequence_table_deinit(struct sequence_table *table);
uint32_t sequence_table_intern(struct sequence_table *table, const uint32_t *values, uint32_t length);

struct sequence_request {
    uint32_t *id;
    uint32_t length;
};

/* Interns sequences that lie end to end in `values`. It is faster than one at a time, as their cache misses
 * overlap. */
void sequence_table_intern_all(struct sequence_table *table, const uint32_t *values,
                               const struct sequence_request *requests, uint32_t count);

static inline const struct sequence *sequence_table_at(const struct sequence_table *table, uint32_t id)
{
    return *(const struct sequence **)column_at(&table->sequences, id);
}

static inline uint32_t sequence_table_count(const struct sequence_table *table)
{
    return table->sequences.count;
}
