#include "ui/actions/navigation.h"

#include "analysis/tree/node.h"
#include "ui/actions/history.h"
#include "ui/actions/source_pane.h"

void navigation_switch_view(struct app *app, enum view view)
{
    const enum view before = app->request.query.shape.view;
    app->timeline.is_picker = false;
    if (view == before)
        return;
    /* A view that was left on this function keeps its own place, which may not be the hottest. */
    const bool was_left_here =
        app->memories[view].cursor.length && app->memory_functions[view].index == app->function.index;
    app->memory_functions[before] = app->function;
    app_show_view(app, view);
    if (app->has_function && view != VIEW_TIMELINE && !was_left_here)
        app_seek_function(app, app->function);
}

void navigation_pick_threads(struct app *app)
{
    const enum view view = app->request.query.shape.view;
    if (app->timeline.is_picker) {
        app_show_view(app, app->timeline.return_view);
        return;
    }
    app_show_view(app, VIEW_TIMELINE);
    app->timeline.is_picker = view != VIEW_TIMELINE;
    app->timeline.return_view = view;
    app->timeline.filters_when_opened = scope_find_filter(&app->request.query.scope, FILTER_TIDS);
}

static void show_around(struct app *app, function_id function, enum direction side)
{
    struct shape *shape = &app->request.query.shape;
    if (shape->view != VIEW_AROUND)
        app->view_before_around = shape->view;
    app->has_function = true;
    shape->around = app->function = function;
    app_show_view(app, VIEW_AROUND);
    view_memory_restore(&(struct view_memory){.cursor.length = 0}, &app->request);
    node_path_append(&app->request.cursor, path_extend(ROOT_PATH, side));
}

void navigation_go_around(struct app *app)
{
    const struct row *row = app_function_row(app);
    if (!row)
        return;
    app_select_row(app, app->rows.cursor);
    history_before_jump(app);
    if (row->is_inlined)
        history_need_inline_frames(app);
    show_around(app, row->function,
                app->request.query.shape.view == VIEW_AROUND ? row->direction : TOWARD_CALLERS);
}

void navigation_toggle_around(struct app *app)
{
    const struct row *row = app_row(app);
    if (app->request.query.shape.view == VIEW_AROUND && (!row || row->depth == 0))
        navigation_switch_view(app, app->view_before_around);
    else
        navigation_go_around(app);
}

void navigation_start_around(struct app *app)
{
    const struct lookup_outcome *lookup = &app->result->lookup;
    if (!app->request.sought_name || !lookup->is_done)
        return;
    app->request.sought_name = NULL;
    if (lookup->failure) {
        app_say(app, "%s", lookup->failure);
        return;
    }
    history_before_jump(app);
    show_around(app, lookup->function, TOWARD_CALLERS);
}

/* Where the callee is a child of the cursor's node, the cursor stays on the same call path. */
static bool step_to_child(struct app *app, const struct row *row, const struct destination *destination)
{
    const struct query *query = &app->request.query;
    const bool is_expansion = destination->is_inlined && !query->scope.inline_frames;
    if (row->kind == ROW_LINE || row->expansions & EXPAND_LINES || query->shape.key != KEY_FUNCTION ||
        query->shape.mode > GRAPH_ABSOLUTE || app->request.pane.covers_whole_profile ||
        (row->direction == TOWARD_CALLERS && !is_expansion))
        return false;
    struct folds *folds = &app->request.folds;
    if (is_expansion && !row->is_inlined)
        folds_set_flags(folds, row->path, folds_get(folds, row->path).flags | EXPAND_INLINES);
    const struct edge edge = {destination->function.id.index, .is_inward = row->direction == TOWARD_CALLERS};
    node_path_append(&app->request.cursor, path_extend(row->path, edge_identity(edge)));
    folds_reveal(folds, &app->request.cursor);
    app_ask_rows(app);
    return true;
}

void navigation_go_to(struct app *app, const struct destination *destination, bool is_callee)
{
    const struct row *row = app_row(app);
    if (!row)
        return;
    app_select_row(app, app->rows.cursor);
    history_before_jump(app);
    if (!is_callee || !step_to_child(app, row, destination)) {
        if (destination->is_inlined)
            history_need_inline_frames(app);
        if (app->request.query.shape.view == VIEW_AROUND) {
            app->request.query.shape.around = destination->function.id;
            app->request.cursor.length = 1;
        } else {
            app_seek_function(app, destination->function.id);
        }
        app_ask_rows(app);
    }
    app->function = destination->function.id;
    app->request.pane.landing_file = destination->file;
    app->request.pane.landing_line = destination->line;
    source_pane_show_side_list(app, SIDE_LIST_NONE);
}

void navigation_back(struct app *app)
{
    if (app->timeline.is_marking) {
        app->timeline.is_marking = false;
    } else if (app->timeline.is_picker) {
        app_show_view(app, app->timeline.return_view);
    } else if (app->request.pane.side_list != SIDE_LIST_NONE) {
        source_pane_show_side_list(app, SIDE_LIST_NONE);
    } else if (history_undo(app)) {
        return;
    } else if (app->request.pane.is_open) {
        source_pane_close(app);
    } else {
        app_say(app, "there is nothing to undo");
    }
}
