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
    uint32_t capacity;
};

void column_init(struct column *column, size_t element_size);
void column_deinit(struct column *column);

/* The slow part of the next two: allocates the chunks up to that of `index`. */
void column_extend(struct column *column, uint32_t index);

static inline void *column_at(const struct column *column, uint32_t index)
{
    const uint64_t shifted = (uint64_t)index + (1U << COLUMN_FIRST_BITS);
    const int top = 63 - __builtin_clzll(shifted);
    return column->chunks[top - COLUMN_FIRST_BITS] + (shifted - (1ULL << top)) * column->element_size;
}

/* How many elements lie side by side from `index` on, if the column is that long. */
static inline uint64_t column_contiguous(uint32_t index)
{
    const uint64_t shifted = (uint64_t)index + (1U << COLUMN_FIRST_BITS);
    return (2ULL << (63 - __builtin_clzll(shifted))) - shifted;
}

/* The element at `index`, after adding zeroed ones up to it. For the appending thread. */
static inline void *column_reach(struct column *column, uint32_t index)
{
    if (__builtin_expect(index >= column->capacity, 0))
        column_extend(column, index);
    if (index >= column->count)
        column->count = index + 1;
    return column_at(column, index);
}

/* Adds a zeroed element. */
static inline void *column_push(struct column *column)
{
    return column_reach(column, column->count);
}
