/* What is mapped where, in one process or in the kernel. Zero-initialize it. */
#pragma once

#include <stddef.h>
#include <stdint.h>

struct mapping {
    uint64_t start;
    uint64_t end;
    uint64_t bias; /* added to an address, it gives the place in the object */
    struct code_object *object;
};

struct address_space {
    struct mapping *mappings; /* sorted, and none overlap */
    uint32_t count;
    uint32_t capacity;
    uint32_t last_found;
    uint64_t version; /* counts the changes */
};

void address_space_clear(struct address_space *space);
void address_space_copy(struct address_space *to, const struct address_space *from);

/* Replaces whatever it overlaps. Without an object it only unmaps. */
void address_space_map(struct address_space *space, struct mapping mapping);

const struct mapping *address_space_search(struct address_space *space, uint64_t address);

static inline const struct mapping *address_space_find(struct address_space *space, uint64_t address)
{
    if (space->last_found < space->count) {
        const struct mapping *last = &space->mappings[space->last_found];
        if (address - last->start < last->end - last->start)
            return last;
    }
    return address_space_search(space, address);
}
