/* The browser's rows as text or JSON, with trees open down to the threshold. Rows are written as they are
 * walked, and the walk stops when the stream fails. */
#pragma once

#include "analysis/rows/columns.h"
#include "analysis/rows/walk.h"

#include <stdio.h>

struct report_style {
    enum value_style values;
    bool opens_hotspots;
    bool shows_samples;
    bool unicode;
};

void report_write_text(FILE *out, struct tree *tree, const struct query *query,
                       const struct report_style *style);
void report_write_json(FILE *out, struct tree *tree, const struct query *query,
                       const struct report_style *style);

/* For the two writers. */
void report_walk(struct tree *tree, const struct query *query, const struct report_style *style,
                 struct walk walk);
