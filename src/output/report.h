/* The browser's rows as text or JSON, with trees open down to the threshold. Rows are written as they are
 * walked, and the walk stops when the stream fails. Analysis thread. */
#pragma once

#include "analysis/rows/columns.h"
#include "analysis/rows/walk.h"
#include "annotate/source_cache.h"

#include <stdio.h>

/* A row under this percentage of the whole is small. */
#define SMALL_ROW_PERCENT 0.5

struct report_style {
    enum value_style values;
    bool opens_hotspots;
    bool shows_samples;
    bool shows_changes; /* in a comparison, each also as a percentage of its old weight */
    bool unicode;
    bool short_names;
    bool sums_small_rows; /* small hotspots after the first few are left out instead */
    bool only_measures;   /* the tree will be walked again */
    int width;            /* of the terminal, which short names are fitted to; or 0 */
    struct source_cache *sources;
};

struct report_counts {
    uint64_t rows;
    uint64_t small_rows;
    uint32_t hotspots_left_out;
    double self_left_out; /* their percentage of the whole */
    const char
        *source_problem; /* why the text of a source line is missing or doubtful, for the first; or NULL */
};

struct report_counts report_write_text(FILE *out, struct tree *tree, const struct query *query,
                                       const struct report_style *style);
struct report_counts report_write_json(FILE *out, struct tree *tree, const struct query *query,
                                       const struct report_style *style);

/* For the two writers. */
const char *report_source_line(const struct report_style *style, const struct row *row);
struct report_counts report_walk(struct tree *tree, const struct query *query,
                                 const struct report_style *style, struct walk walk);
