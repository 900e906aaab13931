/* The callers and the callees of one function, both in sight. Enter walks on to the next function. */
#include "ui/actions/navigation.h"
#include "ui/views/rows_view.h"

static bool walk_on(void *state G_GNUC_UNUSED, struct model *model)
{
    const struct row *row = model_row(model);
    if (!row || row->depth == 0 || row->kind != ROW_FRAME)
        return false;
    navigation_go_around(model);
    return true;
}

/* On the function itself, the key that led here leads back. */
static bool leave(void *state G_GNUC_UNUSED, struct model *model)
{
    if (model_row(model) && model_row(model)->depth > 0)
        return false;
    navigation_switch_view(model, model->navigation.before_around);
    return true;
}

const struct view_class around_view = {
    .operations = &rows_view_operations,
    .actions = (const struct view_action[]){{"open", walk_on}, {"around", leave}, {0}},
    .hints = ROWS_VIEW_HINTS,
    .view = VIEW_AROUND,
    .title = "Callers/callees",
    .is_hidden_tab = true,
    .when_empty = "No sample that is left passes through this function. Esc goes back.",
};
