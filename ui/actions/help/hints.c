#include "ui/actions/help/hints.h"

#include "ui/actions/help/context.h"

static void add(GArray *hints, const struct model *model, const char *list)
{
    g_auto(GStrv) items = g_strsplit(list, " ", -1);
    for (char **item = items; *item; item++) {
        g_auto(GStrv) parts = g_strsplit(*item, ":", 2);
        struct hint hint = {.action = keymap_action(model->settings->keymap, parts[0])};
        g_strlcpy(hint.word, g_strdelimit(parts[1], "-", ' '), sizeof hint.word);
        if (action_applies(hint.action, model))
            g_array_append_val(hints, hint);
    }
}

GArray *hints_list(const struct model *model, const struct view_instance *focused)
{
    GArray *hints = g_array_new(FALSE, FALSE, sizeof(struct hint));
    const bool is_main = focused->class == model->views[model_view(model)];
    if (!overlay_is_open(&model->overlay))
        add(hints, model, "next-match:next-match source-folder:find-the-source");
    if (is_main) {
        add(hints, model, model->request.is_paused ? "pause:resume" : "pause:pause");
        add(hints, model, "by-change:by-change branches:branches wakers:who-woke-it");
        add(hints, model, context_has_labels(model) && !context_is_timeline(model) ? "group:labels" : "");
    }
    if (is_main && context_has_pane(model) && !context_is_timeline(model))
        add(hints, model, "next-pane:to-the-source");
    add(hints, model,
        overlay_is_open(&model->overlay) && model->overlay.choose ? "search:find open:choose" : "");
    const struct view_operations *operations = focused->class->operations;
    add(hints, model, operations->hints ? operations->hints(focused->state, model) : focused->class->hints);
    if (is_main)
        add(hints, model,
            context_has_events(model) ? "next-event:next-event order-column:order notes:notes"
                                      : "notes:notes");
    return hints;
}
