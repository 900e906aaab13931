#include "base/sequence_table.h"

#include "base/hash.h"

#include <string.h>

enum { GROUP_SIZE = 32 };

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

/* Finding a known sequence takes three loads, each of which needs the one before. */
static void prefetch_group(struct sequence_table *table, const uint64_t *hashes, uint32_t count)
{
    uint32_t candidates[GROUP_SIZE];
    uint32_t candidate_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        struct intern_probe probe = intern_index_probe(&table->index, hashes[i]);
        if (intern_probe_next(&probe, &candidates[candidate_count]))
            prefetch(column_at(&table->sequences, candidates[candidate_count++]));
    }
    for (uint32_t i = 0; i < candidate_count; i++) {
        prefetch(sequence_table_at(table, candidates[i]));
        prefetch((const char *)sequence_table_at(table, candidates[i]) + CACHE_LINE_SIZE);
    }
}

void sequence_table_intern_all(struct sequence_table *table, const uint32_t *values,
                               const struct sequence_request *requests, uint32_t count)
{
    for (uint32_t first = 0; first < count; first += GROUP_SIZE) {
        const struct sequence_request *group = requests + first;
        const uint32_t size = MIN(count - first, GROUP_SIZE);
        uint64_t hashes[GROUP_SIZE];
        const uint32_t *next = values;
        for (uint32_t i = 0; i < size; next += group[i++].length) {
            hashes[i] = hash_bytes(next, group[i].length * sizeof *next);
            intern_index_prefetch(&table->index, hashes[i]);
        }
        prefetch_group(table, hashes, size);
        for (uint32_t i = 0; i < size; values += group[i++].length)
            *group[i].id = intern_hashed(table, values, group[i].length, hashes[i]);
    }
}
