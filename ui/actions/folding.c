#include "ui/actions/folding.h"

static const struct row *foldable_row(struct model *model)
{
    const struct row *row = model_row(model);
    if (!row || !view_has_nodes(model_view(model)))
        model_say(model, "there is no row to fold in this view");
    else if (model_traits(model)->layout == LAYOUT_FLAME)
        model_say(model, "a flame graph is always open; zoom into it instead");
    else if (model->request.query.shape.mode == GRAPH_NONE && !row->can_open)
        model_say(model, "call graphs are off; change the mode to open rows");
    else
        return row;
    return NULL;
}

static void set_fold(struct model *model, uint32_t index, enum fold fold)
{
    model_select_row(model, index);
    folds_set(&model->request.position.folds, model_row(model)->path, fold);
}

static void show_hidden_rows(struct model *model, const struct row *more)
{
    const uint64_t parent =
        more->parent == NO_INDEX ? ROOT_PATH : listing_row(model_listing(model), more->parent)->path;
    folds_set_flags(&model->request.position.folds, parent,
                    folds_get(&model->request.position.folds, parent).flags | FOLD_SHOWS_ALL);
    /* The first of them will stand where this row is. */
    model_pin_cursor(model);
    model_cursor(model)->state = CURSOR_TO_ROW;
}

static void explain_leaf(struct model *model, const struct row *row)
{
    if (!model_event(model)->has_callers && !model->request.query.scope.branch_history)
        model_say(model, "these samples have no call stacks; record with -g or --call-graph dwarf");
    else
        model_say(model, row->direction == TOWARD_CALLERS
                             ? "the stacks end here: nothing called it"
                             : "no sample goes on from here into another function");
}

void folding_toggle(struct model *model)
{
    const struct row *row = foldable_row(model);
    if (!row)
        return;
    if (row->kind == ROW_MORE)
        show_hidden_rows(model, row);
    else if (row->continues_run)
        set_fold(model, row->run_head, FOLD_CLOSED);
    else if (row->can_open)
        set_fold(model, model_row_index(model), row->is_open ? FOLD_CLOSED : FOLD_OPEN);
    else
        explain_leaf(model, row);
}

void folding_go_in(struct model *model)
{
    const struct row *row = foldable_row(model);
    if (row && row->is_open)
        model_select_row(model, model_row_index(model) + 1);
    else if (row && row->continues_run && !row->can_open)
        explain_leaf(model, row);
    else if (row)
        folding_toggle(model);
}

void folding_go_out(struct model *model)
{
    const struct row *row = foldable_row(model);
    if (!row)
        return;
    if (row->is_open && !row->continues_run)
        set_fold(model, model_row_index(model), FOLD_CLOSED);
    else if (row->parent != NO_INDEX)
        model_select_row(model, row->parent);
}

/* Returns whether the row itself is now open. */
static bool open_below(struct model *model, enum fold fold)
{
    const struct row *row = foldable_row(model);
    if (row && row->kind == ROW_MORE)
        show_hidden_rows(model, row);
    else if (row && row->can_open)
        set_fold(model, model_row_index(model), fold);
    else if (row)
        explain_leaf(model, row);
    return row && row->can_open;
}

void folding_open_subtree(struct model *model)
{
    open_below(model, FOLD_OPEN_ALL);
}

void folding_follow_hottest(struct model *model)
{
    if (open_below(model, FOLD_OPEN_HOTTEST))
        model_cursor(model)->state = CURSOR_TO_HOTTEST_LEAF;
}

void folding_open_all(struct model *model)
{
    if (foldable_row(model))
        folds_reset(&model->request.position.folds, FOLD_OPEN_ALL);
}

void folding_close_all(struct model *model)
{
    if (!foldable_row(model))
        return;
    row_cursor_to_root(model_cursor(model));
    folds_reset(&model->request.position.folds, FOLD_CLOSED);
}

/* On a line or an inline level that an expansion made, the key acts on the row that was expanded. */
static uint32_t owner_of_row(const struct model *model, unsigned expansion)
{
    const struct listing *listing = model_listing(model);
    uint32_t index = model_row_index(model);
    const bool climbs_inlines = expansion == EXPAND_INLINES && !model_has_inline_frames(model);
    for (const struct row *row = model_row(model);
         row->parent != NO_INDEX && (row->kind == ROW_LINE || (climbs_inlines && row->is_inlined));)
        row = listing_row(listing, index = row->parent);
    return index;
}

static bool has_inlined_child(const struct listing *listing, uint32_t index)
{
    const uint32_t depth = listing_row(listing, index)->depth;
    for (uint32_t i = index + 1; i < listing->rows->len && listing_row(listing, i)->depth > depth; i++)
        if (listing_row(listing, i)->is_inlined)
            return true;
    return false;
}

static bool say_if_nothing_is_inlined(struct model *model)
{
    const struct row *row = model_row(model);
    if (!row || row->is_pending)
        return false;
    if (!has_inlined_child(model_listing(model), model_row_index(model)))
        model_say(model, "no inlined function above the threshold is known in %s", row->name);
    return true;
}

static void toggle_expansion(struct model *model, unsigned expansion)
{
    if (!view_has_nodes(model_view(model))) {
        model_say(model, "there is no row to expand in this view");
        return;
    }
    if (!model_function_row(model))
        return;
    model_select_row(model, owner_of_row(model, expansion));
    const struct row *row = model_row(model);
    struct folds *folds = &model->request.position.folds;
    const unsigned flags = folds_get(folds, row->path).flags;
    /* On a closed row, the key shows an expansion that is there already. */
    const bool turns_on = !(flags & expansion) || (row->can_open && !row->is_open);
    folds_set_flags(folds, row->path, turns_on ? flags | expansion : flags & ~expansion);
    if (turns_on && !row->is_open)
        folds_set(folds, row->path, FOLD_OPEN);
    if (turns_on && expansion == EXPAND_INLINES)
        model->when_answered = say_if_nothing_is_inlined;
}

void folding_toggle_inlines(struct model *model)
{
    if (model_has_inline_frames(model))
        model_say(model, "inline frames are on everywhere already");
    else
        toggle_expansion(model, EXPAND_INLINES);
}

void folding_toggle_lines(struct model *model)
{
    toggle_expansion(model, EXPAND_LINES);
}
