/* The whole call tree, from the roots or from the leaves. */
#include "ui/actions/navigation.h"
#include "ui/views/rows_view.h"

static bool show_bottom_up(void *state G_GNUC_UNUSED, struct model *model)
{
    model_pin_cursor(model);
    navigation_switch_view(model, VIEW_BOTTOM_UP);
    return true;
}

static bool show_top_down(void *state G_GNUC_UNUSED, struct model *model)
{
    model_pin_cursor(model);
    navigation_switch_view(model, VIEW_TOP_DOWN);
    return true;
}

const struct view_class top_down_view = {
    .operations = &rows_view_operations,
    .actions = (const struct view_action[]){{"order", show_bottom_up}, {0}},
    .hints = ROWS_VIEW_HINTS,
    .view = VIEW_TOP_DOWN,
    .title = "Top-down",
    .first_fold = FOLD_OPEN_HOTTEST,
};

const struct view_class bottom_up_view = {
    .operations = &rows_view_operations,
    .actions = (const struct view_action[]){{"order", show_top_down}, {0}},
    .hints = ROWS_VIEW_HINTS,
    .view = VIEW_BOTTOM_UP,
    .title = "Bottom-up",
    .first_fold = FOLD_OPEN_HOTTEST,
};
