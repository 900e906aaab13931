#include "ui/model/history.h"

enum { MOST_STEPS = 200 };

enum step_kind {
    STEP_FILTER, /* undoing it leaves the user in the view where they are */
    STEP_JUMP,
    STEP_QUESTION, /* a jump that also changed which samples count */
    STEP_SEARCH_JUMP,
    STEP_SEARCH, /* one that moved no row's cursor */
};

struct history_step {
    enum step_kind kind;
    struct query query;
    struct tree_position position;
    enum focus focus;
    struct scroller lines;
    bool has_turned_inlines_on;
    bool had_pane;
};

static void clear_step(void *step)
{
    tree_position_deinit(&((struct history_step *)step)->position);
}

static void push(struct model *model, enum step_kind kind, const struct tree_position *from)
{
    if (!model->history) {
        model->history = g_array_new(FALSE, FALSE, sizeof(struct history_step));
        g_array_set_clear_func(model->history, clear_step);
    }
    struct history_step step = {kind, model->request.query, .focus = MIN(model->focus, FOCUS_SOURCE),
                                .lines = model->pane.lines, .had_pane = model->request.pane.is_open};
    tree_position_assign(&step.position, from);
    if (model->history->len == MOST_STEPS)
        g_array_remove_index(model->history, 0);
    g_array_append_val(model->history, step);
}

void history_before_filter(struct model *model)
{
    push(model, STEP_FILTER, &model->request.position);
}

void history_before_jump(struct model *model)
{
    push(model, STEP_JUMP, &model->request.position);
}

void history_before_question(struct model *model)
{
    push(model, STEP_QUESTION, &model->request.position);
}

static struct history_step *last_step(const struct model *model)
{
    return model->history && model->history->len
               ? &g_array_index(model->history, struct history_step, model->history->len - 1)
               : NULL;
}

/* There is one pattern at a time. Once it is replaced, the step of a search that moved nothing has nothing to
 * undo. */
static void drop_spent_searches(struct model *model)
{
    while (last_step(model) && last_step(model)->kind == STEP_SEARCH)
        g_array_set_size(model->history, model->history->len - 1);
}

void history_after_search(struct model *model, const struct tree_position *origin)
{
    drop_spent_searches(model);
    push(model, origin ? STEP_SEARCH_JUMP : STEP_SEARCH, origin ? origin : &model->request.position);
}

void history_search_has_not_moved(struct model *model)
{
    if (last_step(model) && last_step(model)->kind == STEP_SEARCH_JUMP)
        last_step(model)->kind = STEP_SEARCH;
}

void history_need_inline_frames(struct model *model)
{
    const struct scope *scope = &model->request.query.scope;
    if (scope->inline_frames || scope_find_filter(scope, FILTER_MY_CODE))
        return;
    model->request.query.scope.inline_frames = last_step(model)->has_turned_inlines_on = true;
    model_say(model, "inline frames are now on everywhere, since that function is inlined");
}

static void restore_position(struct model *model, const struct history_step *step)
{
    model_restore_position(model, &step->position);
    /* The paths are of another tree. The cursor can follow its function, but a zoom cannot. */
    if (model->request.query.scope.inline_frames != step->query.scope.inline_frames)
        node_path_deinit(&model->request.position.zoom);
}

static void undo_jump(struct model *model, const struct history_step *step)
{
    struct query *query = &model->request.query;
    if (query->shape.view != step->query.shape.view)
        model_show_view(model, step->query.shape.view);
    query->shape.around = step->query.shape.around;
    restore_position(model, step);
    model->request.pane.landing_file = NULL;
    model->focus = model->request.pane.is_open ? step->focus : FOCUS_VIEW;
    model->pane.keeps_line = model->focus == FOCUS_SOURCE;
    if (model->pane.keeps_line)
        model->pane.lines = step->lines;
}

static void undo_filter(struct model *model, const struct history_step *step)
{
    struct query *query = &model->request.query;
    query->scope.filter_count = step->query.scope.filter_count;
    memcpy(query->scope.filters, step->query.scope.filters, sizeof query->scope.filters);
    query->scope.fold_recursion = step->query.scope.fold_recursion;
    if (shape_equal(&query->shape, &step->query.shape))
        restore_position(model, step);
}

static void undo_step(struct model *model, const struct history_step *step)
{
    if (step->has_turned_inlines_on)
        model->request.query.scope.inline_frames = false;
    if (step->kind == STEP_SEARCH || step->kind == STEP_SEARCH_JUMP) {
        model_clear_row_search(model);
        g_clear_pointer(&model->list_search.pattern, g_regex_unref);
    }
    if (step->kind == STEP_QUESTION) {
        query_choose_event(&model->request.query, step->query.scope.event_index);
        model->request.query.scope = step->query.scope;
        model->request.pane.is_open &= step->had_pane;
    }
    if (step->kind == STEP_FILTER)
        undo_filter(model, step);
    else if (step->kind != STEP_SEARCH)
        undo_jump(model, step);
}

/* One from the command line. Those that only say which code is the user's are settings, and stay. */
static bool drop_last_filter(struct scope *scope)
{
    for (uint32_t i = scope->filter_count; i-- > 0;) {
        if (scope->filters[i]->effect == DECIDES_MY_CODE)
            continue;
        for (scope->filter_count--; i < scope->filter_count; i++)
            scope->filters[i] = scope->filters[i + 1];
        return true;
    }
    return false;
}

bool history_undo(struct model *model)
{
    struct scope *scope = &model->request.query.scope;
    if (!model->request.pattern && !model->list_search.pattern)
        drop_spent_searches(model);
    if (last_step(model)) {
        undo_step(model, last_step(model));
        g_array_set_size(model->history, model->history->len - 1);
        return true;
    }
    return drop_last_filter(scope);
}
