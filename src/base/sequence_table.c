#include "base/sequence_table.h"

#include "base/hash.h"

#include <string.h>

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

uint32_t sequence_table_intern(struct sequence_table *table, const uint32_t *values, uint32_t length)
{
    const size_t size = length * sizeof *values;
    struct intern_probe probe = intern_index_probe(&table->index, hash_bytes(values, size));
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
