/* The lines and markers that draw a tree in text. Any thread. */
#pragma once

#include "analysis/rows/row.h"

/* Each piece is two columns wide. */
struct guide_style {
    const char *through;
    const char *branch;
    const char *last_branch;
    const char *open;
    const char *closed;
    const char *leaf;
    const char *run;
    const char *caller;
    const char *ellipsis; /* of its own width */
};

const struct guide_style *guide_style(bool unicode);

/* Appends the row's guides from level `first`, and its marker. `goes_on[level]` says whether the row's
 * ancestor at that indent has a later sibling. */
void guides_append(GString *text, const struct guide_style *style, const struct row *row, const bool *goes_on,
                   uint32_t first);

/* What follows the guides. The caller frees it; it is not yet printable. */
char *row_title(const struct row *row, const struct guide_style *style);
