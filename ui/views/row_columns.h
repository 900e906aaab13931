/* Chooses the columns that fit beside the names of the rows. row_table.c draws them. */
#pragma once

#include "analysis/rows/columns.h"
#include "ui/model/model.h"

enum { BAR_WIDTH = 6, GAP = 2, NARROWEST_NAME = 18 };

/* What takes a pass over all rows to know. Columns go by it, so that they keep still while the rows scroll.
 */
struct row_extent {
    uint32_t deepest_indent;
    int widest_module;
    int widest_place; /* these two are of the first rows of the lines view */
    int widest_function;
};

struct row_table {
    const struct model *model;
    const struct listing *listing;
    struct key_columns keys;
    struct columns columns;
    bool has_bar;
    bool has_shares_in_tree; /* a row's share of its parent stands before its name, not in a column */
    int name_width;          /* with the guides */
    int module_width;        /* 0 for a column that is left out */
    int location_width;
    bool is_of_lines; /* then those two columns are where a line's cost goes, and its function */
    int place_width;
    int level_width;       /* of the guides: 2, or 1 in a deep tree */
    uint32_t indent_shift; /* levels that have scrolled off to the left; the caller sets it */
};

struct row_extent row_extent_measure(const struct listing *listing);

/* For the model's rows, which must exist. */
struct row_table row_table_plan(const struct model *model, struct row_extent extent, int width);
/* The column of numbers at that distance from the left, or NULL. */
const struct number_column *row_table_column_at(const struct row_table *table, int x);
