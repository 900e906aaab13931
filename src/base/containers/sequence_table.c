#include "base/containers/sequence_table.h"

#include "base/hash.h"

#include <string.h>

#define NO_CANDIDATE UINT32_MAX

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

static uint32_t first_candidate(struct sequence_table *table, uint64_t hash)
{
    struct intern_probe probe = intern_index_probe(&table->index, hash);
    uint32_t id;
    return intern_probe_next(&probe, &id) ? id : NO_CANDIDATE;
}

/* Finding a known sequence takes three loads, each of which needs the one before. So each request goes
 * through four stages, some turns apart, and each stage starts the load that the next one needs. */
void sequence_table_intern_all(struct sequence_table *table, const uint32_t *values,
                               const struct sequence_request *requests, uint32_t count)
{
    enum { GAP = 8, PROBE = GAP, FETCH = 2 * GAP, INTERN = 3 * GAP, RING = 4 * GAP };
    uint64_t hashes[RING] = {0};
    uint32_t candidates[RING] = {0};
    const uint32_t *unhashed = values;
    for (uint32_t turn = 0; turn < count + INTERN; turn++) {
        if (turn < count) {
            prefetch_ahead(unhashed, 2);
            hashes[turn % RING] = hash_bytes(unhashed, requests[turn].length * sizeof *values);
            intern_index_prefetch(&table->index, hashes[turn % RING]);
            prefetch_for_writing(requests[turn].id);
            unhashed += requests[turn].length;
        }
        uint32_t at = turn - PROBE;
        if (at < count && (candidates[at % RING] = first_candidate(table, hashes[at % RING])) != NO_CANDIDATE)
            prefetch(column_at(&table->sequences, candidates[at % RING]));
        at = turn - FETCH;
        if (at < count && candidates[at % RING] != NO_CANDIDATE) {
            const struct sequence *candidate = sequence_table_at(table, candidates[at % RING]);
            prefetch(candidate);
            prefetch((const char *)candidate + requests[at].length * sizeof *values);
        }
        at = turn - INTERN;
        if (at < count) {
            *requests[at].id = intern_hashed(table, values, requests[at].length, hashes[at % RING]);
            values += requests[at].length;
        }
    }
}
