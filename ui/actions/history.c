#include "ui/actions/history.h"

#include "ui/actions/search.h"

enum { MOST_STEPS = 200 };

enum step_kind {
    STEP_FILTER, /* undoing it leaves the user in the view where they are */
    STEP_JUMP,
    STEP_SEARCH_JUMP,
    STEP_SEARCH, /* one that moved no row's cursor */
};

struct history_step {
    enum step_kind kind;
    struct query query;
    struct view_memory place;
    enum focus focus;
    struct scroller lines;
    bool has_turned_inlines_on;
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

static void push(struct app *app, enum step_kind kind, const struct request *from)
{
    struct history_step step = {kind, app->request.query, .focus = MIN(app->focus, FOCUS_SOURCE),
                                .lines = app->pane.lines};
    view_memory_save(&step.place, from);
    if (app->history->len == MOST_STEPS)
        g_array_remove_index(app->history, 0);
    g_array_append_val(app->history, step);
}

void history_before_filter(struct app *app)
{
    push(app, STEP_FILTER, &app->request);
}

void history_before_jump(struct app *app)
{
    push(app, STEP_JUMP, &app->request);
}

static struct history_step *last_step(const struct app *app)
{
    return app->history->len ? &g_array_index(app->history, struct history_step, app->history->len - 1)
                             : NULL;
}

/* A search replaces the last one, which may leave that one's step with nothing to undo. */
static void drop_spent_searches(struct app *app)
{
    while (last_step(app) && last_step(app)->kind == STEP_SEARCH)
        g_array_set_size(app->history, app->history->len - 1);
}

void history_after_search(struct app *app, const struct view_memory *origin)
{
    drop_spent_searches(app);
    if (origin)
        push(app, STEP_SEARCH_JUMP,
             &(struct request){.folds = origin->folds, .cursor = origin->cursor, .zoom = origin->zoom});
    else
        push(app, STEP_SEARCH, &app->request);
}

void history_need_inline_frames(struct app *app)
{
    if (app->request.query.scope.inline_frames)
        return;
    app->request.query.scope.inline_frames = last_step(app)->has_turned_inlines_on = true;
    app_say(app, "inline frames are now on everywhere, since that function is inlined");
}

static void restore_place(struct app *app, const struct history_step *step)
{
    view_memory_restore(&step->place, &app->request);
    /* The paths are of another tree. The cursor can follow its function, but a zoom cannot. */
    if (app->request.query.scope.inline_frames != step->query.scope.inline_frames)
        node_path_deinit(&app->request.zoom);
}

static void undo_jump(struct app *app, const struct history_step *step)
{
    struct query *query = &app->request.query;
    if (query->shape.view != step->query.shape.view)
        app_show_view(app, step->query.shape.view);
    query->shape.around = step->query.shape.around;
    restore_place(app, step);
    app->taken_seek = app->request.seek.serial; /* the jump may not have landed yet */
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
    if (shape_equal(&query->shape, &step->query.shape))
        restore_place(app, step);
}

static void undo_step(struct app *app, const struct history_step *step)
{
    if (step->has_turned_inlines_on)
        app->request.query.scope.inline_frames = false;
    if (step->kind == STEP_SEARCH || step->kind == STEP_SEARCH_JUMP)
        search_clear(app);
    if (step->kind == STEP_FILTER)
        undo_filter(app, step);
    else if (step->kind != STEP_SEARCH)
        undo_jump(app, step);
}

bool history_undo(struct app *app)
{
    struct scope *scope = &app->request.query.scope;
    if (!app->search.text && !app->pane.pattern)
        drop_spent_searches(app);
    if (last_step(app)) {
        undo_step(app, last_step(app));
        g_array_set_size(app->history, app->history->len - 1);
    } else if (scope->filter_count) {
        scope->filter_count--; /* one from the command line */
    } else {
        return false;
    }
    app_ask_rows(app);
    return true;
}
