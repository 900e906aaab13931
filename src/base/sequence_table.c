#include "base/sequence_table.h"

#include "base/hash.h"

#include <string.h>

enum { CACHE_LINE_SIZE = 64 };

void sequence_table_init(struct sequence_table *table)
{
    *table = (struct sequence_table){0};
    column_init(&table->sequences, sizeof(struct sequence *));
}

void sequence_table_deinit(struct sequence_table *table)
{
    column_deinit(&table->sequences);
    intern_index_deinit(&table->index);
    arena_deinit(&table->storage);
}

static uint32_t intern_hashed(struct sequence_table *table, const uint32_t *values, uint32_t length,
                              uint64_t hash)
{
    const size_t size = length * sizeof *values;
    struct intern_probe probe = intern_index_probe(&table->index, hash);
    uint32_t id;
    while (intern_probe_next(&probe, &id)) {
        const struct sequence *known = sequence_table_at(table, id);
        if (known->length == length && memcmp(known->values, values, size) == 0)
            return id;
    }
    struct sequence *sequence = arena_alloc(&table->storage, sizeof *sequence + size, _Alignof(uint32_t));
    sequence->length = length;
    memcpy(sequence->values, values, size);
    id = table->sequences.count;
    *(struct sequence **)column_push(&table->sequences) = sequence;
    intern_probe_insert(&probe, id);
    return id;
}

uint32_t sequence_table_intern(struct sequence_table *table, const uint32_t *values, uint32_t length)
{
    return intern_hashed(table, values, length, hash_bytes(values, length * sizeof *values));
}

void sequence_batch_deinit(struct sequence_batch *batch)
{
    g_free(batch->values);
}

void sequence_batch_add(struct sequence_batch *batch, struct sequence_table *table, const uint32_t *values,
                        uint32_t length, uint32_t *id)
{
    if (batch->used + length >= batch->capacity) {
        batch->capacity = 2 * (batch->used + length) + 1;
        batch->values = g_renew(uint32_t, batch->values, batch->capacity);
    }
    memcpy(batch->values + batch->used, values, length * sizeof *values);
    struct waiting_sequence *waiting = &batch->waiting[batch->count++];
    *waiting =
        (struct waiting_sequence){hash_bytes(values, length * sizeof *values), batch->used, .length = length};
    waiting->id = id;
    batch->used += length;
    intern_index_prefetch(&table->index, waiting->hash);
    if (batch->count == SEQUENCE_BATCH_SIZE)
        sequence_batch_flush(batch, table);
}

/* Finding a known sequence takes three loads, each of which needs the one before. */
void sequence_batch_flush(struct sequence_batch *batch, struct sequence_table *table)
{
    uint32_t candidates[SEQUENCE_BATCH_SIZE];
    uint32_t candidate_count = 0;
    for (uint32_t i = 0; i < batch->count; i++) {
        struct intern_probe probe = intern_index_probe(&table->index, batch->waiting[i].hash);
        if (intern_probe_next(&probe, &candidates[candidate_count]))
            __builtin_prefetch(column_at(&table->sequences, candidates[candidate_count++]));
    }
    for (uint32_t i = 0; i < candidate_count; i++) {
        __builtin_prefetch(sequence_table_at(table, candidates[i]));
        __builtin_prefetch((const char *)sequence_table_at(table, candidates[i]) + CACHE_LINE_SIZE);
    }
    for (const struct waiting_sequence *waiting = batch->waiting; waiting < batch->waiting + batch->count;
         waiting++)
        *waiting->id = intern_hashed(table, batch->values + waiting->start, waiting->length, waiting->hash);
    batch->count = 0;
    batch->used = 0;
}
