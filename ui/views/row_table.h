/* Draws rows as a table: it chooses the columns that fit, and writes one row on a line. */
#pragma once

#include "analysis/rows/columns.h"
#include "ui/model/model.h"

struct row_table {
    const struct model *model;
    const struct listing *listing;
    struct key_columns keys;
    struct columns columns;
    uint32_t indent_shift; /* levels of the tree that have scrolled off to the left */
    bool has_bar;
    int name_width;   /* with the guides */
    int module_width; /* 0 for a column that is left out */
    int location_width;
};

/* For the model's rows, which must exist. */
struct row_table row_table_plan(const struct model *model, int width, uint32_t indent_shift);
void row_table_draw_titles(const struct row_table *table, struct pen *pen);
void row_table_draw_row(const struct row_table *table, struct pen *pen, uint32_t index);
