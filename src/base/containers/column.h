/* An append-only array whose elements never move. One thread appends; others may read the elements below
 * a count that was handed to them under a lock. Chunks double in size, so a small column stays small. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { COLUMN_FIRST_BITS = 6, COLUMN_CHUNKS = 33 - COLUMN_FIRST_BITS };

struct column {
    char *chunks[COLUMN_CHUNKS];
    size_t element_size;
    uint32_t count;
};

void column_init(struct column *column, size_t element_size);
void column_deinit(struct column *column);

/* Adds a zeroed element. */
void *column_push(struct column *column);

/* The element at `index`, after adding zeroed ones up to it. For the appending thread. */
void *column_reach(struct column *column, uint32_t index);

static inline void *column_at(const struct column *column, uint32_t index)
{
    const uint64_t shifted = (uint64_t)index + (1U << COLUMN_FIRST_BITS);
    const int top = 63 - __builtin_clzll(shifted);
    return column->chunks[top - COLUMN_FIRST_BITS] + (shifted - (1ULL << top)) * column->element_size;
}
