#include "ui/actions/folding.h"

static const struct row *foldable_row(struct app *app)
{
    const struct row *row = app_row(app);
    if (!row)
        app_say(app, "there is no row to fold in this view");
    else if (app->request.query.shape.view == VIEW_FLAME)
        app_say(app, "a flame graph is always open; zoom into it instead");
    else if (app->request.query.shape.mode == GRAPH_NONE && !row->can_open)
        app_say(app, "call graphs are off; change the mode to open rows");
    else
        return row;
    return NULL;
}

static void set_fold(struct app *app, uint32_t index, enum fold fold)
{
    app_select_row(app, index);
    folds_set(&app->request.folds, app_row(app)->path, fold);
    app_ask_rows(app);
}

static void show_hidden_rows(struct app *app, const struct row *more)
{
    const uint64_t parent =
        more->parent == NO_INDEX ? ROOT_PATH : listing_row(app_listing(app), more->parent)->path;
    folds_set_flags(&app->request.folds, parent,
                    folds_get(&app->request.folds, parent).flags | FOLD_SHOWS_ALL);
    /* The first of them will stand where this row is. */
    node_path_deinit(&app->request.cursor);
    node_path_append(&app->request.cursor, more->path);
    app_ask_rows(app);
    app->has_lost_cursor = true;
}

static void explain_leaf(struct app *app, const struct row *row)
{
    if (!app_event(app)->has_callers && !app->request.query.scope.branch_history)
        app_say(app, "these samples have no call stacks; record with -g or --call-graph dwarf");
    else
        app_say(app, row->direction == TOWARD_CALLERS ? "the stacks end here: nothing called it"
                                                      : "no sample goes on from here into another function");
}

void folding_toggle(struct app *app)
{
    const struct row *row = foldable_row(app);
    if (!row)
        return;
    if (row->kind == ROW_MORE)
        show_hidden_rows(app, row);
    else if (row->continues_run)
        set_fold(app, row->run_head, FOLD_CLOSED);
    else if (row->can_open)
        set_fold(app, app->rows.cursor, row->is_open ? FOLD_CLOSED : FOLD_OPEN);
    else
        explain_leaf(app, row);
}

void folding_go_in(struct app *app)
{
    const struct row *row = foldable_row(app);
    if (row && row->is_open)
        app_select_row(app, app->rows.cursor + 1);
    else if (row && row->continues_run && !row->can_open)
        explain_leaf(app, row);
    else if (row)
        folding_toggle(app);
}

void folding_go_out(struct app *app)
{
    const struct row *row = foldable_row(app);
    if (!row)
        return;
    if (row->is_open && !row->continues_run)
        set_fold(app, app->rows.cursor, FOLD_CLOSED);
    else if (row->parent != NO_INDEX)
        app_select_row(app, row->parent);
}

static void open_below(struct app *app, enum fold fold)
{
    const struct row *row = foldable_row(app);
    if (row && row->kind == ROW_MORE)
        show_hidden_rows(app, row);
    else if (row && row->can_open)
        set_fold(app, app->rows.cursor, fold);
    else if (row)
        explain_leaf(app, row);
}

void folding_open_subtree(struct app *app)
{
    open_below(app, FOLD_OPEN_ALL);
}

void folding_follow_hottest(struct app *app)
{
    open_below(app, FOLD_OPEN_HOTTEST);
    app->follows_hottest = app->must_ask;
}

void folding_open_all(struct app *app)
{
    if (!foldable_row(app))
        return;
    folds_reset(&app->request.folds, FOLD_OPEN_ALL);
    app_ask_rows(app);
}

void folding_close_all(struct app *app)
{
    if (!foldable_row(app))
        return;
    app->request.cursor.length = MIN(app->request.cursor.length, 1);
    folds_reset(&app->request.folds, FOLD_CLOSED);
    app_ask_rows(app);
}

/* The rows that an expansion made pass the key on to the row that was expanded. */
static uint32_t owner_of_row(const struct app *app, unsigned expansion)
{
    const struct listing *listing = app_listing(app);
    uint32_t index = app->rows.cursor;
    const bool climbs_inlines = expansion == EXPAND_INLINES && !listing->query.scope.inline_frames;
    for (const struct row *row = app_row(app);
         row->parent != NO_INDEX && (row->kind == ROW_LINE || (climbs_inlines && row->is_inlined));)
        row = listing_row(listing, index = row->parent);
    return index;
}

static void toggle_expansion(struct app *app, unsigned expansion)
{
    if (!app_function_row(app))
        return;
    app_select_row(app, owner_of_row(app, expansion));
    const struct row *row = app_row(app);
    struct folds *folds = &app->request.folds;
    const unsigned flags = folds_get(folds, row->path).flags;
    /* On a closed row, the key shows an expansion that is there already. */
    const bool turns_on = !(flags & expansion) || (row->can_open && !row->is_open);
    folds_set_flags(folds, row->path, turns_on ? flags | expansion : flags & ~expansion);
    if (turns_on && !row->is_open)
        folds_set(folds, row->path, FOLD_OPEN);
    app->expects_inlines = turns_on && expansion == EXPAND_INLINES;
    app_ask_rows(app);
}

void folding_toggle_inlines(struct app *app)
{
    if (app->request.query.scope.inline_frames)
        app_say(app, "inline frames are on everywhere already");
    else
        toggle_expansion(app, EXPAND_INLINES);
}

void folding_toggle_lines(struct app *app)
{
    toggle_expansion(app, EXPAND_LINES);
}

static bool has_inlined_child(const struct listing *listing, uint32_t index)
{
    const uint32_t depth = listing_row(listing, index)->depth;
    for (uint32_t i = index + 1; i < listing->rows->len && listing_row(listing, i)->depth > depth; i++)
        if (listing_row(listing, i)->is_inlined)
            return true;
    return false;
}

void folding_finish(struct app *app)
{
    const struct row *row = app_row(app);
    if (!row || row->is_pending)
        return;
    if (app->expects_inlines && !has_inlined_child(app_listing(app), app->rows.cursor))
        app_say(app, "no inlined function above the threshold is known in %s", row->name);
    uint32_t end = app->rows.cursor;
    while (app->follows_hottest && listing_row(app_listing(app), end)->is_open &&
           end + 1 < app_listing(app)->rows->len && listing_row(app_listing(app), end + 1)->kind != ROW_MORE)
        end++;
    if (app->follows_hottest)
        app_select_row(app, end);
    app->expects_inlines = app->follows_hottest = false;
}
