/* The user's source lines, costliest first, each of which opens into what it calls. */
#include "ui/views/rows_view.h"

const struct view_class lines_view = {
    .operations = &rows_view_operations,
    .actions = (const struct view_action[]){{0}},
    .hints = "open:what-it-calls source:source edit:edit my-code-rule:whose-code search:search undo:back "
             "focus:focus",
    .view = VIEW_LINES,
    .title = "Lines",
    .when_empty = "No sample that is left is in your code.",
};
