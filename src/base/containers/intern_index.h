/* The hash half of an interning table: it maps a hash to candidate ids, and its owner keeps and compares the
 * values. Zero-initialize it. One thread.
 *
 *     struct intern_probe probe = intern_index_probe(index, hash);
 *     while (intern_probe_next(&probe, &id))
 *         if (equal(id)) return id;
 *     intern_probe_insert(&probe, new_id);
 */
#pragma once

#include "base/prefetch.h"

#include <stdbool.h>
#include <stdint.h>

struct intern_slot {
    uint32_t hash;
    uint32_t id_plus_one;
};

struct intern_index {
    struct intern_slot *slots;
    uint32_t mask;
    uint32_t count;
};

struct intern_probe {
    struct intern_index *index;
    uint32_t hash;
    uint32_t position;
};

void intern_index_deinit(struct intern_index *index);
void intern_index_grow(struct intern_index *index);

static inline void intern_index_prefetch(const struct intern_index *index, uint64_t hash)
{
    if (index->slots)
        prefetch(&index->slots[(uint32_t)hash & index->mask]);
}

static inline struct intern_probe intern_index_probe(struct intern_index *index, uint64_t hash)
{
    if (__builtin_expect(index->count >= index->mask - index->mask / 3, 0))
        intern_index_grow(index);
    return (struct intern_probe){index, (uint32_t)hash, (uint32_t)hash & index->mask};
}

static inline bool intern_probe_next(struct intern_probe *probe, uint32_t *id)
{
    for (;;) {
        const struct intern_slot slot = probe->index->slots[probe->position];
        if (!slot.id_plus_one)
            return false;
        probe->position = (probe->position + 1) & probe->index->mask;
        if (slot.hash == probe->hash) {
            *id = slot.id_plus_one - 1;
            return true;
        }
    }
}

/* Only after intern_probe_next returned false. */
static inline void intern_probe_insert(const struct intern_probe *probe, uint32_t id)
{
    probe->index->slots[probe->position] = (struct intern_slot){probe->hash, id + 1};
    probe->index->count++;
}
