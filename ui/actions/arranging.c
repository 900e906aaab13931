#include "ui/actions/arranging.h"

#include "analysis/rows/columns.h"
#include "ui/actions/navigation.h"

/* The cursor is fixed on its row first, so that it can follow the function into the new arrangement. */
static struct query *rearrange(struct app *app)
{
    if (app_row(app))
        app_select_row(app, app->rows.cursor);
    app_ask_rows(app);
    return &app->request.query;
}

static bool has_rows_for(struct app *app, const char *setting)
{
    const enum view view = app->request.query.shape.view;
    if (view != VIEW_FLAME && view != VIEW_TIMELINE)
        return true;
    app_say(app, "the %s does not apply to the %s", setting, view == VIEW_FLAME ? "flame graph" : "timeline");
    return false;
}

void arranging_next_mode(struct app *app)
{
    static const char *const meanings[GRAPH_MODE_COUNT] = {
        "each row is a share of its parent", "each row is a share of the whole",
        "each whole chain, with its own weight", "each whole chain on one line", "no call graph"};
    if (!has_rows_for(app, "mode"))
        return;
    struct shape *shape = &rearrange(app)->shape;
    shape->mode = (shape->mode + 1) % GRAPH_MODE_COUNT;
    app_say(app, "%s: %s", graph_mode_name(shape->mode), meanings[shape->mode]);
}

void arranging_next_key(struct app *app)
{
    static const char *const names[KEY_COUNT] = {"function", "source line", "address"};
    struct shape *shape = &rearrange(app)->shape;
    shape->key = (shape->key + 1) % KEY_COUNT;
    node_path_deinit(&app->request.zoom);
    app_say(app, "frames are matched by %s", names[shape->key]);
}

void arranging_next_units(struct app *app)
{
    static const char *const names[VALUE_STYLE_COUNT] = {"percentages", "weights", "counts of samples"};
    app->values = (app->values + 1) % VALUE_STYLE_COUNT;
    app_say(app, "costs are %s", names[app->values]);
}

static bool can_show(const struct summary *summary, const struct event *event)
{
    return event->totals[SIDE_NEW].samples &&
           (event->totals[SIDE_BASE].samples || !summary_has_samples(summary, SIDE_BASE));
}

static void step_event(struct app *app, int step)
{
    const struct summary *summary = app_listing(app) ? &app->result->snapshot->summary : NULL;
    const uint32_t count = summary ? summary->events->len : 0;
    for (uint32_t i = 1; i < count; i++) {
        const event_id id = {(app_listing(app)->event.index + (step > 0 ? i : count - i)) % count};
        if (can_show(summary, summary_event(summary, id))) {
            rearrange(app)->scope.event_index = id.index;
            return;
        }
    }
    app_say(app, "no other event has samples");
}

void arranging_next_event(struct app *app)
{
    step_event(app, 1);
}

void arranging_previous_event(struct app *app)
{
    step_event(app, -1);
}

void arranging_toggle_inline_frames(struct app *app)
{
    struct scope *scope = &rearrange(app)->scope;
    scope->inline_frames ^= true;
    const struct row *row = app_row(app);
    if (row && row->has_function)
        app->function = scope->inline_frames ? row->function : row->compiled_function;
    /* Self time moves between a function and what is inlined into it, and with it the hottest row. */
    if (app->request.query.shape.view == VIEW_HOTSPOTS && app->rows.cursor == 0)
        node_path_deinit(&app->request.cursor);
    node_path_deinit(&app->request.zoom);
}

void arranging_toggle_order(struct app *app)
{
    struct shape *shape = &rearrange(app)->shape;
    if (shape->view == VIEW_FLAME) {
        shape->inverted ^= true;
        node_path_deinit(&app->request.zoom);
    } else if (shape->view == VIEW_HOTSPOTS) {
        shape->hotspot_direction =
            shape->hotspot_direction == TOWARD_CALLERS ? TOWARD_CALLEES : TOWARD_CALLERS;
        app->request.cursor.length = MIN(app->request.cursor.length, 1);
        app_say(app, "hotspots open into their %s",
                shape->hotspot_direction == TOWARD_CALLERS ? "callers" : "callees");
    } else if (shape->view == VIEW_TOP_DOWN || shape->view == VIEW_BOTTOM_UP) {
        navigation_switch_view(app, shape->view == VIEW_TOP_DOWN ? VIEW_BOTTOM_UP : VIEW_TOP_DOWN);
    } else {
        app_say(app, "this view has no order to turn round");
    }
}

void arranging_toggle_children(struct app *app)
{
    navigation_switch_view(app, VIEW_HOTSPOTS);
    struct shape *shape = &app->request.query.shape;
    shape->by_total ^= true;
    app_ask_rows(app);
    app_say(app, "hotspots are ordered by %s", shape->by_total ? "total" : "self");
}

void arranging_toggle_branches(struct app *app)
{
    if (!app->request.query.scope.branch_history && !(app_event(app) && app_event(app)->has_history)) {
        app_say(app, "this event has no branch stacks; record with `perf record -b`");
        return;
    }
    struct query *query = rearrange(app);
    query->scope.branch_history ^= true;
    query->shape.key = query->scope.branch_history ? KEY_ADDRESS : KEY_FUNCTION;
}

static bool is_comparing(struct app *app)
{
    const bool compares = app_listing(app) && app_listing(app)->scale.compares;
    if (!compares)
        app_say(app, "this is not a comparison; start one with `callgrove diff OLD NEW`");
    return compares;
}

void arranging_toggle_by_change(struct app *app)
{
    if (!is_comparing(app))
        return;
    app->request.query.shape.by_change ^= true;
    app_ask_rows(app);
}

void arranging_toggle_normalize(struct app *app)
{
    if (is_comparing(app))
        rearrange(app)->shape.normalize ^= true;
}

static bool set_threshold(struct app *app, const char *text, GError **error)
{
    app->request.query.threshold = app->threshold_before;
    app_ask_rows(app);
    if (text[0] && !percent_parse(text, &app->request.query.threshold))
        return error_set(error, "a number from 0 to 100");
    return true;
}

static void restore_threshold(struct app *app)
{
    app->request.query.threshold = app->threshold_before;
    app_ask_rows(app);
}

void arranging_ask_threshold(struct app *app)
{
    static const struct prompt_kind kind = {
        "threshold: ", "a percentage; lighter rows of a tree are summed into one", set_threshold,
        set_threshold, restore_threshold};
    if (!has_rows_for(app, "threshold"))
        return;
    app->threshold_before = app->request.query.threshold;
    prompt_open(&app->prompt, &kind);
}

static bool set_sort(struct app *app, const char *text, GError **error)
{
    if (!text[0])
        return true;
    if (!sort_keys_parse(text, &app->request.query.scope.sort, error))
        return false;
    navigation_switch_view(app, VIEW_HOTSPOTS);
    node_path_deinit(&app->request.cursor);
    app_ask_rows(app);
    return true;
}

void arranging_ask_sort(struct app *app)
{
    static const struct prompt_kind kind = {
        "a hotspot is: ", "symbol, dso, comm, pid, tid, cpu, srcline, srcfile; join several with commas",
        .accept = set_sort};
    prompt_open(&app->prompt, &kind);
}
