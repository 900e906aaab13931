#include "base/containers/column.h"

#include "base/containers/bulk.h"

#include <glib.h>

void column_init(struct column *column, size_t element_size)
{
    *column = (struct column){.element_size = element_size};
}

void column_deinit(struct column *column)
{
    for (int chunk = 0; chunk < COLUMN_CHUNKS; chunk++)
        bulk_free(column->chunks[chunk]);
}

void column_extend(struct column *column, uint32_t index)
{
    const uint32_t limit = UINT32_MAX - 1;
    if (index >= limit)
        g_error("a table passed its limit of 4 billion entries");
    while (column->capacity <= index) {
        const uint64_t length = column_contiguous(column->capacity);
        column->chunks[__builtin_ctzll(length) - COLUMN_FIRST_BITS] =
            bulk_alloc(length * column->element_size);
        column->capacity = (uint32_t)MIN(column->capacity + length, limit);
    }
}
