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

void *column_push(struct column *column)
{
    const uint64_t shifted = (uint64_t)column->count + (1U << COLUMN_FIRST_BITS);
    if (G_UNLIKELY(column->count == UINT32_MAX - 1))
        g_error("a table passed its limit of 4 billion entries");
    if (G_UNLIKELY((shifted & (shifted - 1)) == 0))
        column->chunks[63 - __builtin_clzll(shifted) - COLUMN_FIRST_BITS] =
            bulk_alloc(shifted * column->element_size);
    return column_at(column, column->count++);
}

void *column_reach(struct column *column, uint32_t index)
{
    while (column->count <= index)
        column_push(column);
    return column_at(column, index);
}
