/* What each thread did over time, and below that the flame chart of one of them. This is also where threads
 * and ranges of time are chosen. */
#include "ui/actions/list_search.h"
#include "ui/views/timeline/chart_drawing.h"
#include "ui/views/timeline/chart_keys.h"
#include "ui/views/timeline/lane_drawing.h"
#include "ui/views/timeline/lane_keys.h"

enum { LABEL_WIDTH = 34, NARROW_LABEL_WIDTH = 22, FULL_LABEL_FROM = 110, LABEL_WITH_ID_FROM = 70 };
enum { LOWEST_WITH_CHART = 8, CALLERS_IN_SIGHT = 2 };

static bool has_times(const struct model *model)
{
    return shown_timeline(model) && timeline_has_times(shown_timeline(model));
}

/* Lanes get up to half of the lines, but less while the chart has the keys, and all while picking threads. */
static int lane_lines(const struct timeline_state *state, const struct model *model, int lines)
{
    const int count = shown_timeline(model) ? (int)shown_timeline(model)->lanes->len : lines;
    if (model->navigation.is_picking_threads || (shown_timeline(model) && !has_times(model)) || lines < 3)
        return MIN(count, lines);
    return MIN(count, MAX(lines / (state->is_in_chart || model->request.pane.is_open ? 4 : 2), 1));
}

static struct timeline_layout lay_out(const struct timeline_state *state, const struct model *model,
                                      struct rect area)
{
    const int height = area.height;
    const bool lacks_times = shown_timeline(model) && !has_times(model);
    struct timeline_layout layout = {.label_width = area.width >= FULL_LABEL_FROM      ? LABEL_WIDTH
                                                    : area.width >= LABEL_WITH_ID_FROM ? LABEL_WIDTH_WITH_ID
                                                                                       : NARROW_LABEL_WIDTH};
    layout.axis = rect_take_top(&area, height > 3 ? 2 : 0);
    layout.cores = rect_take_top(&area, lacks_times ? 1 : CLAMP(height / 9, 1, 4));
    layout.caption = rect_take_bottom(&area, height > 4 && !lacks_times);
    const bool has_legend = height >= LOWEST_WITH_CHART + 4 || lacks_times;
    layout.lanes = rect_take_top(&area, height < LOWEST_WITH_CHART && !state->is_in_chart
                                            ? area.height
                                            : lane_lines(state, model, area.height - has_legend));
    layout.legend = rect_take_top(&area, has_legend);
    layout.chart = rect_take_top(&area, lacks_times ? 0 : area.height);
    return layout;
}

static void fit_levels(struct timeline_state *state, const struct model *model)
{
    const struct flame_chart *chart = &shown_timeline(model)->chart;
    const struct chart_box *box = selected_box(model);
    const bool has_moved = model->request.position.timeline.has_depth;
    /* The callers that all share are of no interest, so the chart starts just above its first branch. */
    if (!has_moved)
        state->levels.top = chart->first_branch - MIN(chart->first_branch, CALLERS_IN_SIGHT);
    state->levels.cursor = has_moved && box ? box->depth
                           : has_moved      ? state->levels.cursor
                                            : chart->first_branch;
    scroller_fit(&state->levels, state->layout.chart.height, chart->levels + 1);
}

static void fit(void *data, struct model *model, struct rect area)
{
    struct timeline_state *state = data;
    struct viewport *viewport = &model->request.viewport;
    state->is_in_chart &= !model->navigation.is_picking_threads;
    state->layout = lay_out(state, model, area);
    viewport->timeline_columns = (uint32_t)MAX(area.width - state->layout.label_width - 1, 1);
    viewport->timeline_lanes = (uint32_t)area.height;
    viewport->wants_locations = state->is_in_chart || model->request.pane.is_open;
    viewport->rows = 1;
    if (!shown_timeline(model))
        return;
    state->lanes.cursor = MAX(lanes_cursor(model), 1) - 1;
    scroller_fit(&state->lanes, state->layout.lanes.height, shown_timeline(model)->lanes->len);
    fit_levels(state, model);
}

static void draw(const void *state, const struct model *model, struct rect area G_GNUC_UNUSED)
{
    if (!shown_timeline(model))
        return;
    lanes_draw(state, model);
    chart_draw(state, model);
    chart_draw_caption(state, model);
}

static bool is_in_chart(const struct timeline_state *state, const struct model *model)
{
    return state->is_in_chart && !state->is_marking && has_times(model);
}

static void move_cursor(void *data, struct model *model, enum motion motion)
{
    const struct timeline_state *state = data;
    if (is_in_chart(state, model))
        chart_move(model, motion, state->levels.height);
    else if (shown_timeline(model))
        lanes_move(state, model, motion);
}

/* From the lanes to the chart, to the source if that is open, and round again. */
static bool next_pane(void *data, struct model *model)
{
    struct timeline_state *state = data;
    if (model->focus != FOCUS_VIEW)
        return false;
    model->navigation.is_picking_threads = false;
    const bool was_in_chart = state->is_in_chart;
    state->is_in_chart = !was_in_chart && has_times(model) && chart_enter(model);
    if (!was_in_chart && !state->is_in_chart && !model->request.pane.is_open)
        model_say(model,
                  has_times(model) ? "this thread has no samples here" : "these samples have no times");
    return state->is_in_chart || !model->request.pane.is_open;
}

static bool toggle_thread(void *state G_GNUC_UNUSED, struct model *model)
{
    if (shown_timeline(model))
        lanes_choose_threads(model, true);
    return true;
}

static bool mark_range(void *state, struct model *model)
{
    if (shown_timeline(model))
        lanes_mark_range(state, model);
    return true;
}

static bool stop_marking(void *data, struct model *model G_GNUC_UNUSED)
{
    struct timeline_state *state = data;
    const bool was_marking = state->is_marking;
    state->is_marking = false;
    return was_marking;
}

static void choose(struct timeline_state *state, struct model *model)
{
    const struct navigation *navigation = &model->navigation;
    const struct filter *chosen = scope_find_filter(&model->request.query.scope, FILTER_TIDS);
    /* While picking, threads that were just ticked are the choice. */
    const bool has_ticked =
        navigation->is_picking_threads && chosen && chosen != navigation->threads_before_picking;
    if (state->is_marking)
        mark_range(state, model);
    else if (shown_timeline(model) && !has_ticked)
        lanes_choose_threads(model, false);
    if (navigation->is_picking_threads)
        model_show_view(model, navigation->before_picking);
    else
        model_say(model, "every view now shows only what is chosen here");
}

static bool activate(void *state, struct model *model)
{
    if (is_in_chart(state, model))
        chart_zoom_in(model);
    else
        choose(state, model);
    return true;
}

static bool zoom_out(void *state G_GNUC_UNUSED, struct model *model)
{
    if (has_times(model))
        chart_zoom_out(model);
    return has_times(model);
}

static bool before_source(void *state G_GNUC_UNUSED, struct model *model)
{
    if (has_times(model) && !model->request.pane.is_open)
        chart_leave_wait(model);
    return false;
}

static bool find(void *state, struct model *model, int first, int step)
{
    return is_in_chart(state, model) ? chart_find(model, first, step)
                                     : shown_timeline(model) && lanes_find(model, first, step);
}

static bool search(void *state, struct model *model)
{
    list_search_begin(model, find, state);
    return true;
}

static bool next_match(void *state, struct model *model)
{
    return list_search_continue(model, find, state, 1);
}

static bool previous_match(void *state, struct model *model)
{
    return list_search_continue(model, find, state, -1);
}

static void click_chart(struct timeline_state *state, struct model *model, uint32_t column, int line)
{
    const bool is_new = chart_select_at(model, column, state->levels.top + (uint32_t)line);
    if (!is_new && state->is_in_chart)
        chart_zoom_in(model);
    state->is_in_chart = true;
}

static void click_label(struct timeline_state *state, struct model *model, int y)
{
    const struct timeline_layout *layout = &state->layout;
    const uint32_t line = y < layout->lanes.y ? 0 : state->lanes.top + (uint32_t)(y - layout->lanes.y) + 1;
    if (y < layout->cores.y || y >= layout->legend.y || line > shown_timeline(model)->lanes->len)
        return;
    state->is_in_chart = false;
    lanes_set_cursor(model, line);
    lanes_choose_threads(model, true);
}

static void click(void *data, struct model *model, struct rect area, int x, int y)
{
    struct timeline_state *state = data;
    const struct timeline_layout *layout = &state->layout;
    if (!shown_timeline(model))
        return;
    const struct time_axis *axis = &shown_timeline(model)->axis;
    const uint32_t column = MIN((uint32_t)(x - layout->label_width), axis->columns - 1);
    if (x < layout->label_width) {
        click_label(state, model, area.y + y);
    } else if (rect_contains(layout->chart, area.x + x, area.y + y) && !state->is_marking) {
        click_chart(state, model, column, area.y + y - layout->chart.y);
    } else {
        timeline_position_of(model)->marker = time_axis_middle(axis, column);
        lanes_mark_range(state, model);
    }
}

static const char *hints(const void *state, const struct model *model)
{
    if (is_in_chart(state, model))
        return model->request.pane.is_open
                   ? "open:zoom-in zoom-out:zoom-out next-pane:to-the-source source:close-source "
                     "search:search undo:back"
                   : "open:zoom-in zoom-out:zoom-out source:source next-pane:threads my-code:my-code "
                     "search:search undo:back";
    return has_times(model) && !model->navigation.is_picking_threads
               ? "next-pane:flame-chart open:this-thread mark:add-thread range:range first-half:first-half "
                 "second-half:second-half undo:back"
               : "open:this-thread mark:add-thread range:range first-half:first-half second-half:second-half "
                 "undo:back";
}

static const struct view_operations operations = {
    sizeof(struct timeline_state), .fit = fit,     .draw = draw,
    .move = move_cursor,           .click = click, .hints = hints};

static const struct view_action own_actions[] = {
    {"open", activate},
    {"zoom-out", zoom_out},
    {"next-pane", next_pane},
    {"source", before_source},
    {"undo", stop_marking},
    {"mark", toggle_thread},
    {"range", mark_range},
    {"search", search},
    {"next-match", next_match},
    {"previous-match", previous_match},
    {0},
};

const struct view_class timeline_view = {
    .operations = &operations,
    .actions = own_actions,
    .view = VIEW_TIMELINE,
    .title = "Timeline",
    .noun = "timeline",
};
