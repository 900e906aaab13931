/* What the views that are lists of rows share: scrolling, folding by the arrow keys, and the mouse. */
#pragma once

#include "ui/model/model.h"

extern const struct view_operations rows_view_operations;

#define ROWS_VIEW_HINTS                                                                                      \
    "open:open inlines:inlines source:source search:search undo:back my-code:my-code around:callers "        \
    "lines:by-line focus:focus"
