#include "ui/actions/help/context.h"

static const struct snapshot *snapshot_of(const struct model *model)
{
    return model->result ? model->result->snapshot : NULL;
}

bool context_has_row(const struct model *model)
{
    return model_row(model) != NULL;
}

bool context_has_function(const struct model *model)
{
    return model_row(model) && model_row(model)->has_function;
}

bool context_has_code(const struct model *model)
{
    return context_has_function(model) && (context_has_modules(model) || model->has_seen_location);
}

bool context_can_fold(const struct model *model)
{
    return context_has_row(model) && model_traits(model)->layout == LAYOUT_ROWS;
}

bool context_can_show_inlines(const struct model *model)
{
    return context_has_code(model) && !model_has_inline_frames(model);
}

bool context_can_undo(const struct model *model)
{
    return (model->history && model->history->len) || model_count_filters(model) ||
           model->request.pane.is_open || model->navigation.is_picking_threads ||
           overlay_is_open(&model->overlay);
}

bool context_has_search(const struct model *model)
{
    return model->focus == FOCUS_VIEW && !context_is_timeline(model) ? model->request.pattern != NULL
                                                                     : model->list_search.pattern != NULL;
}

bool context_has_pane(const struct model *model)
{
    return model->request.pane.is_open && model_traits(model)->layout != LAYOUT_FINDINGS;
}

bool context_has_other_pane(const struct model *model)
{
    return context_has_pane(model) || context_is_timeline(model);
}

bool context_is_timeline(const struct model *model)
{
    return model_traits(model)->layout == LAYOUT_TIMELINE;
}

bool context_has_notes(const struct model *model)
{
    return model_count_notes(model) > 0;
}

bool context_has_events(const struct model *model)
{
    return snapshot_of(model) && snapshot_of(model)->summary.events->len > 1;
}

bool context_has_labels(const struct model *model)
{
    return snapshot_of(model) && snapshot_of(model)->summary.label_keys->len;
}

bool context_is_saved(const struct model *model)
{
    const struct snapshot *snapshot = snapshot_of(model);
    for (uint32_t i = 0; snapshot && i < snapshot->summary.inputs->len; i++)
        if (g_strcmp0(summary_input(&snapshot->summary, i)->format, "grove") != 0)
            return false;
    return snapshot != NULL;
}

bool context_lacks_source(const struct model *model)
{
    if (context_is_saved(model))
        return false;
    return model_code(model)
               ? model_code(model)->lacks_file
               : model_traits(model)->is_of_my_lines && model->result && model->result->source_problem;
}

bool context_has_modules(const struct model *model)
{
    return snapshot_of(model) && snapshot_of(model)->module_count > 1;
}

bool context_has_times(const struct model *model)
{
    return snapshot_of(model) && summary_duration(&snapshot_of(model)->summary);
}

bool context_has_waits(const struct model *model)
{
    static const char *const events[] = {"wall-time", "wait-time", "critical-path", NULL};
    return model_event(model) && g_strv_contains(events, model_event(model)->name);
}

bool context_has_branches(const struct model *model)
{
    return model_event(model) && model_event(model)->has_history;
}

bool context_is_comparison(const struct model *model)
{
    return model_listing(model) && model_listing(model)->scale.compares;
}

bool context_is_live(const struct model *model)
{
    return model->settings->is_live && !(model->result && model->result->is_loaded);
}
