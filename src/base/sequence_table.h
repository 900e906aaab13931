/* Numbers distinct arrays of 32-bit values from 0: stacks, and chains of keys. One thread adds; sequences
 * are shared as a column's elements are. */
#pragma once

#include "base/arena.h"
#include "base/column.h"
#include "base/intern_index.h"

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

enum { SEQUENCE_BATCH_SIZE = 32 };

/* Sequences that wait to be interned together, so that their cache misses overlap. Zero-initialize it. */
struct sequence_batch {
    uint32_t count;
    struct waiting_sequence {
        uint64_t hash;
        size_t start;
        uint32_t length;
        uint32_t *id;
    } waiting[SEQUENCE_BATCH_SIZE];
    uint32_t *values;
    size_t used;
    size_t capacity;
};

void sequence_batch_deinit(struct sequence_batch *batch);
/* `id` is set by the next flush at the latest. */
void sequence_batch_add(struct sequence_batch *batch, struct sequence_table *table, const uint32_t *values,
                        uint32_t length, uint32_t *id);
void sequence_batch_flush(struct sequence_batch *batch, struct sequence_table *table);

static inline const struct sequence *sequence_table_at(const struct sequence_table *table, uint32_t id)
{
    return *(const struct sequence **)column_at(&table->sequences, id);
}

static inline uint32_t sequence_table_count(const struct sequence_table *table)
{
    return table->sequences.count;
}
