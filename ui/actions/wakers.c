#include "ui/actions/wakers.h"

#include "ui/actions/filtering.h"
#include "ui/actions/grouping.h"
#include "ui/model/history.h"

/* Every wait ends in the same few frames, which say nothing of who was waiting. */
static bool is_part_of_waiting(const struct row *row)
{
    return !row->has_function || row->is_kernel || g_str_has_prefix(row->function_name, "[waiting:");
}

static void focus_on(struct model *model, const struct row *row)
{
    const bool is_line = row->line && row->place;
    if (is_line)
        filtering_apply(model, filter_new_line(row->function, row->line->id, row->place));
    else if (row->has_function)
        filtering_apply(model, filter_new_function(FILTER_FOCUS, row->function, row->function_name));
    if (is_line || row_needs_inline_frames(row))
        history_need_inline_frames(model);
}

static void keep_waits_of(struct model *model, const struct row *row)
{
    const struct listing *listing = model_listing(model);
    const struct row *top = row;
    while (top->parent != NO_INDEX)
        top = listing_row(listing, top->parent);
    struct filter *value = grouping_filter_of_row(model, top);
    if (value)
        filtering_apply(model, value);
    focus_on(model, row);
    /* Toward callers it is the top row that says which kind of wait this is. */
    const struct row *other = row->direction == TOWARD_CALLERS ? top : row;
    while (row->direction == TOWARD_CALLEES && is_part_of_waiting(other) && other->parent != NO_INDEX)
        other = listing_row(listing, other->parent);
    if (other != row)
        focus_on(model, other);
}

void wakers_show(struct model *model)
{
    const struct row *row = model_row(model);
    if (!row || row->kind == ROW_MORE) {
        model_say(model, "select a wait, or a function or a thread that waits");
        return;
    }
    history_before_question(model);
    keep_waits_of(model, row);
    filtering_apply(model, filter_parse("wakers", NULL, NULL));
    model_show_view(model, VIEW_TOP_DOWN);
    row_cursor_to_top(model_cursor(model));
    folds_reset(&model->request.position.folds, FOLD_OPEN_HOTTEST);
    model_say(model, "this is what the threads that ended those waits were doing meanwhile");
}
