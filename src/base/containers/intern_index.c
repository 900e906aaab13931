#include "base/containers/intern_index.h"

#include "base/containers/bulk.h"

#include <glib.h>

enum { FIRST_CAPACITY = 16 };

void intern_index_deinit(struct intern_index *index)
{
    bulk_free(index->slots);
    *index = (struct intern_index){0};
}

void intern_index_grow(struct intern_index *index)
{
    const size_t old_capacity = index->slots ? (size_t)index->mask + 1 : 0;
    const size_t capacity = MAX(old_capacity * 2, FIRST_CAPACITY);
    struct intern_slot *slots = bulk_alloc_resident(capacity * sizeof *slots);
    const uint32_t mask = (uint32_t)(capacity - 1);
    for (size_t old = 0; old < old_capacity; old++) {
        const struct intern_slot slot = index->slots[old];
        if (!slot.id_plus_one)
            continue;
        uint32_t position = slot.hash & mask;
        while (slots[position].id_plus_one)
            position = (position + 1) & mask;
        slots[position] = slot;
    }
    bulk_free(index->slots);
    index->slots = slots;
    index->mask = mask;
}
