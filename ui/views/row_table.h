/* Writes the rows of a table, each on a line. */
#pragma once

#include "ui/views/row_columns.h"

void row_table_draw_titles(const struct row_table *table, struct pen *pen);
void row_table_draw_row(const struct row_table *table, struct pen *pen, uint32_t index);

/* The row's hottest line as its column has it; "" for none. */
const char *row_table_location(const struct model *model, uint32_t index);
/* Where the cost of a top row of the lines view goes, within `width`. The caller frees it. */
char *row_table_spent_in(const struct model *model, const struct row *row, int width);
