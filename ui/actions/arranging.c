#include "ui/actions/arranging.h"

#include "analysis/rows/columns.h"
#include "ui/actions/navigation.h"

/* The cursor is fixed on its row first, so that it can follow the function into the new arrangement. */
static struct query *rearrange(struct model *model)
{
    model_pin_cursor(model);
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
            rearrange(model)->scope.event_index = id.index;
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

void arranging_toggle_inline_frames(struct model *model)
{
    struct scope *scope = &rearrange(model)->scope;
    scope->inline_frames ^= true;
    const struct row *row = model_row(model);
    if (row && row->has_function)
        model_cursor(model)->function = scope->inline_frames ? row->function : row->compiled_function;
    /* Self time moves between a function and what is inlined into it, and with it the hottest row. */
    if (model_traits(model)->roots == ROOTS_HOTSPOTS && model_row_index(model) == 0)
        row_cursor_to_top(model_cursor(model));
    node_path_deinit(&model->request.position.zoom);
}

void arranging_toggle_children(struct model *model)
{
    navigation_switch_view(model, VIEW_HOTSPOTS);
    struct shape *shape = &model->request.query.shape;
    shape->by_total ^= true;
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
    model->request.query.shape.by_change ^= true;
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
        "a hotspot is: ", "symbol, dso, comm, pid, tid, cpu, srcline, srcfile; join several with commas",
        .accept = set_sort};
    model_open_prompt(model, &kind);
}
