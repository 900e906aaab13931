/* What is mapped where, in one process or in the kernel. Zero-initialize it. A copy is cheap and does not
 * follow later changes, so the loader thread can lend one to another thread, which may only search it. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

enum { LAST_SPACE_STAMP = INT32_MAX };

struct mapping {
    uint64_t start;
    uint64_t end;
    uint64_t bias; /* added to an address, it gives the place in the object */
    struct code_object *object;
};

struct address_space {
    struct mapping_set *mappings;   /* NULL when empty */
    int32_t pid;                    /* 0 for the kernel; it stays when the space is cleared or copied to */
    struct code_object *executable; /* the first file that the process mapped, or NULL */
    /* Stands for this state of this space in the cache of callers. A change sets it to 0, and the pipeline
     * then gives it a new one, so that old entries no longer match. */
    uint32_t stamp;
    struct mapping last_found;
};

void address_space_clear(struct address_space *space);
void address_space_copy(struct address_space *to, const struct address_space *from);
/* How many mappings its next change has to copy, because another space has them too. */
unsigned address_space_count_shared(const struct address_space *space);

/* Replaces whatever it overlaps. Without an object it only unmaps. */
void address_space_map(struct address_space *space, struct mapping mapping);

/* The lowest mapping that overlaps the range, or NULL. */
const struct mapping *address_space_first_in(const struct address_space *space, uint64_t start, uint64_t end);

const struct mapping *address_space_search(struct address_space *space, uint64_t address);

/* The result holds until the next call. */
static inline const struct mapping *address_space_find(struct address_space *space, uint64_t address)
{
    const struct mapping *last = &space->last_found;
    return address - last->start < last->end - last->start ? last : address_space_search(space, address);
}
