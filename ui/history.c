#include "ui/history.h"

enum { MOST_STEPS = 200 };

struct history_step {
    bool is_jump; /* else it is a filter, whose undoing leaves the user in the view where they are */
    struct query query;
    struct view_memory place;
    enum focus focus;
    struct scroller lines;
};

static void clear_step(void *step)
{
    view_memory_deinit(&((struct history_step *)step)->place);
}

GArray *history_new(void)
{
    GArray *history = g_array_new(FALSE, FALSE, sizeof(struct history_step));
    g_array_set_clear_func(history, clear_step);
    return history;
}

static void push(struct app *app, bool is_jump, const struct request *from)
{
    struct history_step step = {is_jump, app->request.query, .focus = MIN(app->focus, FOCUS_SOURCE),
                                .lines = app->pane.lines};
    view_memory_save(&step.place, from);
    if (app->history->len == MOST_STEPS)
        g_array_remove_index(app->history, 0);
    g_array_append_val(app->history, step);
}

void history_before_filter(struct app *app)
{
    push(app, false, &app->request);
}

void history_before_jump(struct app *app)
{
    push(app, true, &app->request);
}

void history_after_jump(struct app *app, const struct view_memory *origin)
{
    push(app, true,
         &(struct request){.folds = origin->folds, .cursor = origin->cursor, .zoom = origin->zoom});
}

static void undo_jump(struct app *app, const struct history_step *step)
{
    struct query *query = &app->request.query;
    if (query->shape.view != step->query.shape.view)
        app_show_view(app, step->query.shape.view);
    query->shape.around = step->query.shape.around;
    query->scope.inline_frames = step->query.scope.inline_frames;
    view_memory_restore(&step->place, &app->request);
    app->request.pane.landing_file = NULL;
    app->focus = app->request.pane.is_open ? step->focus : FOCUS_VIEW;
    app->pane.keeps_cursor = app->focus == FOCUS_SOURCE;
    if (app->pane.keeps_cursor)
        app->pane.lines = step->lines;
}

static void undo_filter(struct app *app, const struct history_step *step)
{
    struct query *query = &app->request.query;
    query->scope.filter_count = step->query.scope.filter_count;
    memcpy(query->scope.filters, step->query.scope.filters, sizeof query->scope.filters);
    query->scope.fold_recursion = step->query.scope.fold_recursion;
    query->scope.inline_frames = step->query.scope.inline_frames;
    if (shape_equal(&query->shape, &step->query.shape))
        view_memory_restore(&step->place, &app->request);
}

bool history_undo(struct app *app)
{
    struct scope *scope = &app->request.query.scope;
    if (app->history->len) {
        const struct history_step *step =
            &g_array_index(app->history, struct history_step, app->history->len - 1);
        (step->is_jump ? undo_jump : undo_filter)(app, step);
        g_array_set_size(app->history, app->history->len - 1);
    } else if (scope->filter_count) {
        scope->filter_count--; /* one from the command line */
    } else {
        return false;
    }
    app_ask_rows(app);
    return true;
}
