/* The user's source lines, costliest first, each of which opens into what it calls. */
#include "ui/views/rows_view.h"

const struct view_class lines_view = {
    .operations = &rows_view_operations,
    .actions = (const struct view_action[]){{0}},
    .hints = ROWS_VIEW_HINTS,
    .view = VIEW_LINES,
    .title = "Lines",
};
