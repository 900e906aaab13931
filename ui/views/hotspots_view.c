/* The costliest functions, threads or lines, each of which opens into its callers or its callees. */
#include "ui/views/rows_view.h"

static bool turn_round(void *state G_GNUC_UNUSED, struct model *model)
{
    struct shape *shape = &model->request.query.shape;
    model_pin_cursor(model);
    row_cursor_to_root(model_cursor(model));
    shape->hotspot_direction = shape->hotspot_direction == TOWARD_CALLERS ? TOWARD_CALLEES : TOWARD_CALLERS;
    model_say(model, "hotspots open into their %s",
              shape->hotspot_direction == TOWARD_CALLERS ? "callers" : "callees");
    return true;
}

static void describe(const struct shape *shape, GString *text)
{
    g_string_append(text, shape->by_total ? " by total " : "");
    g_string_append(text, shape->hotspot_direction == TOWARD_CALLEES ? " callees " : "");
}

const struct view_class hotspots_view = {
    .operations = &rows_view_operations,
    .actions = (const struct view_action[]){{"order", turn_round}, {0}},
    .hints = "open:open summary:summary source:source my-code:my-code search:search undo:back "
             "inlines:inlines around:callers lines:by-line focus:focus",
    .view = VIEW_HOTSPOTS,
    .title = "Hotspots",
    .describe = describe,
};
