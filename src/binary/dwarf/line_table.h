/* A unit's line program, run. Its sequences are kept apart: libdw sorts their rows together, which mixes the
 * lines of discarded code into live code. Any thread may read it. */
#pragma once

#include "binary/dwarf/line_header.h"
#include "binary/symbols/range_map.h"

/* A row lasts until the address of the next one, which may be the same. */
struct line_row {
    uint64_t address;
    uint32_t line;
    uint32_t file : 29;
    uint32_t is_statement : 1;
    uint32_t ends_prologue : 1;
    uint32_t ends_sequence : 1; /* it only gives the row before it an end */
};

struct line_sequence {
    uint32_t first_row;
    uint32_t last_row; /* the one that ends it */
};

struct line_table {
    GArray *files;     /* struct line_file */
    GArray *sequences; /* struct line_sequence */
    /* To UINT32_MAX less the number of a sequence, so that the first wins. Of functions that it folds into
     * one, a linker keeps the first. */
    struct range_map ranges;
    struct line_row *rows;
    uint32_t row_count;
};

/* Keeps the sequences that start inside `code`. False for a damaged program; the table then has the sequences
 * before the damage, and must still be deinitialized. */
bool line_table_init(struct line_table *table, const struct line_source *source,
                     const struct range_map *code);
void line_table_deinit(struct line_table *table);

/* The row that the instruction at `address` belongs to, or NULL. */
const struct line_row *line_table_find(const struct line_table *table, uint64_t address);

/* NULL for a number that the table lacks. */
const char *line_table_path(const struct line_table *table, uint64_t file);
