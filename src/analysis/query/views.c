#include "analysis/query/views.h"

static const struct view_traits views[VIEW_COUNT] = {
    [VIEW_HOTSPOTS] = {"hotspots", ROOTS_HOTSPOTS, LAYOUT_ROWS, TOWARD_CALLERS, .can_reverse = true,
                       .as_text = VIEW_HOTSPOTS},
    [VIEW_TOP_DOWN] = {"top-down", ROOTS_STACK_ENDS, LAYOUT_ROWS, TOWARD_CALLEES, .as_text = VIEW_TOP_DOWN},
    [VIEW_BOTTOM_UP] = {"bottom-up", ROOTS_STACK_ENDS, LAYOUT_ROWS, TOWARD_CALLERS,
                        .as_text = VIEW_BOTTOM_UP},
    [VIEW_FLAME] = {"flame", ROOTS_STACK_ENDS, LAYOUT_FLAME, TOWARD_CALLEES, .can_reverse = true,
                    .as_text = VIEW_TOP_DOWN},
    [VIEW_TIMELINE] = {"timeline", ROOTS_STACK_ENDS, LAYOUT_TIMELINE, TOWARD_CALLEES,
                       .as_text = VIEW_HOTSPOTS, .text_sort = "pid,tid,comm"},
    [VIEW_LINES] = {"lines", ROOTS_HOTSPOTS, LAYOUT_ROWS, TOWARD_CALLEES, .is_of_my_lines = true,
                    .as_text = VIEW_LINES},
    [VIEW_AROUND] = {NULL, ROOTS_AROUND, LAYOUT_ROWS, TOWARD_CALLEES, .as_text = VIEW_AROUND},
    [VIEW_SUMMARY] = {NULL, ROOTS_HOTSPOTS, LAYOUT_FINDINGS, TOWARD_CALLEES, .is_of_my_lines = true,
                      .as_text = VIEW_LINES},
};

const struct view_traits *view_traits(enum view view)
{
    return &views[view];
}

bool view_parse(const char *name, enum view *view, GError **error)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (size_t i = 0; i < VIEW_COUNT; i++) {
        if (g_strcmp0(name, views[i].name) == 0) {
            *view = (enum view)i;
            return true;
        }
        if (views[i].name)
            g_string_append_printf(names, "%s%s", names->len ? ", " : "", views[i].name);
    }
    return error_set_usage(error, "unknown view '%s'; the views are %s", name, names->str);
}
