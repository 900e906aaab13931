#include "ui/actions/arranging.h"

#include "analysis/rows/columns.h"
#include "ui/actions/navigation.h"

/* Below this, a share is written as 0.0% or as a trace. */
static const double COLD_PERCENT = 0.05;

static bool is_cold(const struct row *row)
{
    return row->kind == ROW_HOTSPOT && row->percent < COLD_PERCENT;
}

/* A hotspot can lose all its cost: to the functions inlined into it, or in another event. Then the cursor
 * goes to the hottest of those functions, or else to the top. */
static bool leave_cold_rows(struct model *model)
{
    const struct listing *listing = model_listing(model);
    const struct row *row = model_row(model);
    if (model->result->awaits_rows)
        return false;
    if (!row || !is_cold(row))
        return true;
    for (uint32_t i = 0; row->has_function && i < listing->rows->len && !is_cold(listing_row(listing, i));
         i++) {
        const struct row *other = listing_row(listing, i);
        if (other->kind == ROW_HOTSPOT && other->has_function &&
            other->compiled_function.index == row->function.index) {
            model_select_row(model, i);
            return true;
        }
    }
    row_cursor_to_top(model_cursor(model));
    return true;
}

/* The cursor follows its function into the new arrangement, unless the user was looking at what is hottest.
 */
static struct query *rearrange(struct model *model)
{
    const struct row *row = model_row(model);
    if (row && row->kind == ROW_HOTSPOT && model_row_index(model) == 0)
        row_cursor_to_top(model_cursor(model));
    else if (row && row->kind == ROW_HOTSPOT && !is_cold(row))
        model->when_answered = leave_cold_rows;
    return &model->request.query;
}

static bool has_rows_for(struct model *model, const char *setting)
{
    if (model_traits(model)->layout == LAYOUT_ROWS)
        return true;
    model_say(model, "the %s does not apply to the %s", setting, model->views[model_view(model)]->noun);
    return false;
}

void arranging_next_mode(struct model *model)
{
    static const char *const meanings[GRAPH_MODE_COUNT] = {
        "each row is a share of its parent", "each row is a share of the whole",
        "each whole chain, with its own weight", "each whole chain on one line", "no call graph"};
    if (!has_rows_for(model, "mode"))
        return;
    struct shape *shape = &rearrange(model)->shape;
    shape->mode = (shape->mode + 1) % GRAPH_MODE_COUNT;
    model_say(model, "%s: %s", graph_mode_name(shape->mode), meanings[shape->mode]);
}

void arranging_next_key(struct model *model)
{
    static const char *const names[KEY_COUNT] = {"function", "source line", "address"};
    struct shape *shape = &rearrange(model)->shape;
    shape->key = (shape->key + 1) % KEY_COUNT;
    node_path_deinit(&model->request.position.zoom);
    model_say(model, "frames are matched by %s", names[shape->key]);
}

void arranging_next_units(struct model *model)
{
    static const char *const names[VALUE_STYLE_COUNT] = {"percentages", "weights", "counts of samples"};
    model->values = (model->values + 1) % VALUE_STYLE_COUNT;
    model_say(model, "costs are %s", names[model->values]);
}

static bool can_show(const struct summary *summary, const struct event *event)
{
    return event->totals[SIDE_NEW].samples &&
           (event->totals[SIDE_BASE].samples || !summary_has_samples(summary, SIDE_BASE));
}

static void step_event(struct model *model, int step)
{
    const struct summary *summary = model_listing(model) ? &model->result->snapshot->summary : NULL;
    const uint32_t count = summary ? summary->events->len : 0;
    for (uint32_t i = 1; i < count; i++) {
        const event_id id = {(model_listing(model)->event.index + (step > 0 ? i : count - i)) % count};
        if (can_show(summary, summary_event(summary, id))) {
            query_choose_event(rearrange(model), id.index);
            return;
        }
    }
    model_say(model, "no other event has samples");
}

void arranging_next_event(struct model *model)
{
    step_event(model, 1);
}

void arranging_previous_event(struct model *model)
{
    step_event(model, -1);
}

void arranging_toggle_further_events(struct model *model)
{
    const struct scale *scale = model_listing(model) ? &model_listing(model)->scale : NULL;
    if (!scale || model->result->snapshot->summary.events->len < 2) {
        model_say(model, "this profile has only one event");
        return;
    }
    struct query *query = rearrange(model);
    query->shape.order_series = query->shape.order_ratio = 0;
    scope_drop_further_events(&query->scope);
    if (scale_first_run(scale) == scale_sides(scale))
        query->scope.further_events = FURTHER_ALL;
    model_say(model, query->scope.further_events == FURTHER_ALL
                         ? "the other events are columns, as far as there is room"
                         : "only this event is shown");
}

bool arranging_is_ordered_by(const struct number_column *column, const struct shape *shape)
{
    struct shape ordered = *shape;
    /* Only hotspots can be ordered by their self. */
    const bool is_in_tree = shape_traits(shape)->roots != ROOTS_HOTSPOTS;
    if (!column_set_order(column, &ordered) || (is_in_tree && column->kind == COLUMN_SELF))
        return false;
    ordered.by_total = is_in_tree ? shape->by_total : ordered.by_total;
    return shape_equal(&ordered, shape);
}

bool arranging_order_by(struct model *model, const struct number_column *column)
{
    struct shape shape = model->request.query.shape;
    const bool is_in_tree = shape_traits(&shape)->roots != ROOTS_HOTSPOTS;
    if (!column_set_order(column, &shape) || (is_in_tree && column->kind == COLUMN_SELF))
        return false;
    shape.by_total = is_in_tree ? model->request.query.shape.by_total : shape.by_total;
    model->request.query.shape = shape;
    if (!is_in_tree)
        row_cursor_to_top(model_cursor(model));
    model_say(model, "rows are ordered by %s", column->title);
    return true;
}

void arranging_next_order(struct model *model)
{
    const struct listing *listing = model_listing(model);
    if (!has_rows_for(model, "order of columns") || !listing)
        return;
    const struct shape *shape = &model->request.query.shape;
    const struct columns columns =
        columns_choose(&listing->scale, shape, (struct column_choices){.style = model->values});
    int current = 0;
    while (current < columns.count && !arranging_is_ordered_by(&columns.items[current], shape))
        current++;
    for (int step = 1; step < columns.count; step++) {
        const struct number_column *column = &columns.items[(current + step) % columns.count];
        if (arranging_order_by(model, column))
            return;
    }
    model_say(model, "no other column can order these rows");
}

void arranging_toggle_inline_frames(struct model *model)
{
    const struct scope *asked = &model->request.query.scope;
    if (model_has_inline_frames(model) && !asked->inline_frames) {
        model_say(model, "inline frames must stay on to tell your code from the libraries inlined into it");
        return;
    }
    struct scope *scope = &rearrange(model)->scope;
    scope->inline_frames ^= true;
    const struct row *row = model_row(model);
    if (row && row->has_function)
        model_cursor(model)->function = scope->inline_frames ? row->function : row->compiled_function;
    node_path_deinit(&model->request.position.zoom);
}

void arranging_toggle_children(struct model *model)
{
    navigation_switch_view(model, VIEW_HOTSPOTS);
    struct shape *shape = &model->request.query.shape;
    shape->by_total ^= true;
    shape->order_series = shape->order_ratio = 0;
    model_say(model, "hotspots are ordered by %s", shape->by_total ? "total" : "self");
}

void arranging_toggle_branches(struct model *model)
{
    if (!model->request.query.scope.branch_history &&
        !(model_event(model) && model_event(model)->has_history)) {
        model_say(model, "this event has no branch stacks; record with `perf record -b`");
        return;
    }
    struct query *query = rearrange(model);
    query->scope.branch_history ^= true;
    query->shape.key = query->scope.branch_history ? KEY_ADDRESS : KEY_FUNCTION;
}

static bool is_comparing(struct model *model)
{
    const bool compares = model_listing(model) && model_listing(model)->scale.compares;
    if (!compares)
        model_say(model, "this is not a comparison; start one with `callgrove diff OLD NEW`");
    return compares;
}

void arranging_toggle_by_change(struct model *model)
{
    if (!is_comparing(model))
        return;
    struct shape *shape = &model->request.query.shape;
    shape->by_change ^= true;
    shape->order_series = shape->order_ratio = 0;
}

void arranging_toggle_normalize(struct model *model)
{
    if (is_comparing(model))
        rearrange(model)->shape.normalize ^= true;
}

static bool set_threshold(struct model *model, const char *text, GError **error)
{
    model->request.query.threshold = model->prompt.origin.query.threshold;
    if (text[0] && !percent_parse(text, &model->request.query.threshold))
        return error_set(error, "a number from 0 to 100");
    return true;
}

static void restore_threshold(struct model *model)
{
    model->request.query.threshold = model->prompt.origin.query.threshold;
}

void arranging_ask_threshold(struct model *model)
{
    static const struct prompt_kind kind = {
        "threshold: ", "a percentage; lighter rows of a tree are summed into one", set_threshold,
        set_threshold, .cancel = restore_threshold};
    if (!has_rows_for(model, "threshold"))
        return;
    model_open_prompt(model, &kind);
}

static bool set_sort(struct model *model, const char *text, GError **error)
{
    if (!text[0])
        return true;
    if (!sort_keys_parse(text, &model->request.query.scope.sort, error))
        return false;
    navigation_switch_view(model, VIEW_HOTSPOTS);
    row_cursor_to_top(model_cursor(model));
    return true;
}

void arranging_ask_sort(struct model *model)
{
    static const struct prompt_kind kind = {
        "a hotspot is: ",
        "symbol, dso, comm, pid, tid, cpu, srcline, srcfile, category, label:KEY; join several with commas",
        .accept = set_sort};
    model_open_prompt(model, &kind);
}
