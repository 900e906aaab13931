#include "ui/actions/navigation.h"

#include "ui/actions/source/source_pane.h"
#include "ui/model/history.h"

void navigation_switch_view(struct model *model, enum view view)
{
    model->navigation.is_picking_threads = false;
    if (view == model_view(model))
        return;
    /* A view that was left on this function keeps its own row, which may not be the hottest. */
    const struct row_cursor *left = &model->navigation.positions[view].cursor;
    struct row_cursor *cursor = model_cursor(model);
    const bool was_left_here = left->has_function && left->function.index == cursor->function.index;
    /* The first hotspot is worth following even if the user did not choose it, but a tree's root is not. */
    const bool is_worth_following = cursor->has_function && (cursor->state != CURSOR_AT_TOP ||
                                                             model_traits(model)->roots == ROOTS_HOTSPOTS);
    model_show_view(model, view);
    if (is_worth_following && view_has_nodes(view) && !was_left_here)
        row_cursor_to_function(cursor, cursor->function);
}

void navigation_pick_threads(struct model *model)
{
    struct navigation *navigation = &model->navigation;
    if (navigation->is_picking_threads) {
        model_show_view(model, navigation->before_picking);
        return;
    }
    navigation->before_picking = model_view(model);
    navigation->threads_before_picking = scope_find_filter(&model->request.query.scope, FILTER_TIDS);
    const bool is_elsewhere = model_traits(model)->layout != LAYOUT_TIMELINE;
    model_show_view(model, VIEW_TIMELINE);
    navigation->is_picking_threads = is_elsewhere;
}

static bool is_around(const struct model *model)
{
    return model_traits(model)->roots == ROOTS_AROUND;
}

static void show_around(struct model *model, function_id function, enum direction side)
{
    if (!is_around(model))
        model->navigation.before_around = model_view(model);
    model->request.query.shape.around = function;
    model_show_view(model, VIEW_AROUND);
    model_restore_position(model,
                           &(struct tree_position){.cursor = {.has_function = true, .function = function}});
    row_cursor_descend(model_cursor(model), path_extend(ROOT_PATH, side));
}

void navigation_go_around(struct model *model)
{
    const struct row *row = model_function_row(model);
    if (!row)
        return;
    model_pin_cursor(model);
    history_before_jump(model);
    if (row->is_inlined)
        history_need_inline_frames(model);
    show_around(model, row->function, is_around(model) ? row->direction : TOWARD_CALLERS);
}

void navigation_start_around(struct model *model)
{
    const struct lookup_outcome *lookup = &model->result->lookup;
    if (!model->request.sought_name || !lookup->is_done)
        return;
    model->request.sought_name = NULL;
    if (lookup->failure) {
        model_say(model, "%s", lookup->failure);
        return;
    }
    history_before_jump(model);
    show_around(model, lookup->function, TOWARD_CALLERS);
}

/* Where the callee is a child of the cursor's node, the cursor stays on the same call path. */
static bool step_to_child(struct model *model, const struct row *row, const struct destination *destination)
{
    const struct query *query = &model->request.query;
    const bool is_expansion = destination->is_inlined && !model_has_inline_frames(model);
    if (row->kind == ROW_LINE || row->expansions & EXPAND_LINES || query->shape.key != KEY_FUNCTION ||
        query->shape.mode > GRAPH_ABSOLUTE || model->request.pane.covers_whole_profile ||
        (row->direction == TOWARD_CALLERS && !is_expansion))
        return false;
    struct folds *folds = &model->request.position.folds;
    if (is_expansion && !row->is_inlined)
        folds_set_flags(folds, row->path, folds_get(folds, row->path).flags | EXPAND_INLINES);
    row_cursor_descend(model_cursor(model), path_of_function(row->path, destination->function.id,
                                                             row->direction == TOWARD_CALLERS));
    folds_reveal(folds, &model_cursor(model)->path);
    return true;
}

void navigation_go_to(struct model *model, const struct destination *destination, bool is_callee)
{
    const struct row *row = model_row(model);
    if (!row)
        return;
    model_pin_cursor(model);
    history_before_jump(model);
    const bool has_nodes = view_has_nodes(model_view(model));
    if (!has_nodes)
        model_show_view(model, VIEW_TOP_DOWN);
    if (!is_callee || !has_nodes || !step_to_child(model, row, destination)) {
        if (destination->is_inlined)
            history_need_inline_frames(model);
        if (is_around(model)) {
            model->request.query.shape.around = destination->function.id;
            row_cursor_to_root(model_cursor(model));
        } else {
            row_cursor_to_function(model_cursor(model), destination->function.id);
        }
    }
    model_cursor(model)->function = destination->function.id;
    model->request.pane.landing_file = destination->file;
    model->request.pane.landing_line = destination->line;
    source_pane_show_side_list(model, SIDE_LIST_NONE);
}

void navigation_back(struct model *model)
{
    if (model->navigation.is_picking_threads) {
        model_show_view(model, model->navigation.before_picking);
    } else if (model->request.pane.side_list != SIDE_LIST_NONE) {
        source_pane_show_side_list(model, SIDE_LIST_NONE);
    } else if (history_undo(model)) {
        return;
    } else if (model->request.pane.is_open) {
        source_pane_close(model);
    } else {
        model_say(model, "there is nothing to undo");
    }
}
