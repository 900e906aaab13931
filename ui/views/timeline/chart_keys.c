#include "ui/views/timeline/chart_keys.h"

#include "ui/model/history.h"
#include "ui/views/timeline/chart_drawing.h"

enum { ZOOM_FACTOR = 3 };

static void select_column(struct model *model, uint32_t column, uint32_t depth)
{
    struct timeline_position *position = timeline_position_of(model);
    position->marker = time_axis_middle(&shown_timeline(model)->axis, column);
    position->has_depth = true;
    position->depth = depth;
    model->request.pane.landing_file = NULL;
}

/* The marker stays if it is in the box already. */
static void select_box(struct model *model, const struct chart_box *box)
{
    const uint32_t column = marker_column(model);
    const bool is_inside = column >= box->first_column && column <= box->last_column;
    select_column(model, is_inside ? column : (box->first_column + box->last_column) / 2, box->depth);
}

static uint32_t wanted_depth(const struct model *model)
{
    const struct timeline_position *position = &model->request.position.timeline;
    return position->has_depth ? position->depth : shown_timeline(model)->chart.first_branch;
}

bool chart_enter(struct model *model)
{
    const uint32_t column = flame_chart_nearest_column(&shown_timeline(model)->chart, marker_column(model));
    if (column != NO_INDEX)
        select_column(model, column, wanted_depth(model));
    return column != NO_INDEX;
}

void chart_move_marker(struct model *model, int64_t columns)
{
    const struct time_axis *axis = &shown_timeline(model)->axis;
    struct timeline_position *position = timeline_position_of(model);
    const int64_t column = marker_column(model) + columns;
    const int64_t inside = CLAMP(column, 0, (int64_t)axis->columns - 1);
    const int64_t beyond = column - inside;
    const int64_t half = MAX(axis->columns / 2, 1);
    if (beyond && time_axis_is_zoomed(axis))
        position->window = time_axis_pan(axis, beyond + (beyond > 0 ? half : -half));
    const struct time_axis moved =
        time_axis_of(position->window, axis->earliest, axis->latest, axis->columns);
    const long double time = axis->start + (column + 0.5L) * axis->column_length;
    position->marker =
        time_axis_middle(&moved, time_axis_column(&moved, (uint64_t)CLAMP(time, 0, LATEST_TIME)));
    model->request.pane.landing_file = NULL;
}

/* To the middle of the next columns that have another box at the cursor's depth, or end above that. */
static void move_sideways(struct model *model, int step)
{
    const struct flame_chart *chart = &shown_timeline(model)->chart;
    const uint32_t depth = wanted_depth(model);
    const struct chart_box *current = selected_box(model);
    const struct chart_box *next = NULL;
    uint32_t first = marker_column(model);
    while ((!next || next == current) && (first += (uint32_t)step) < chart->column_count)
        next = flame_chart_box_at(chart, first, depth);
    if (first >= chart->column_count) {
        if (time_axis_is_zoomed(&shown_timeline(model)->axis))
            chart_move_marker(model, (int64_t)(int32_t)first - marker_column(model));
        return;
    }
    uint32_t last = first;
    while (flame_chart_box_at(chart, last + (uint32_t)step, depth) == next)
        last += (uint32_t)step;
    select_column(model, (first + last) / 2, depth);
}

/* The one under the marker, else the widest; or NULL. */
static const struct chart_box *find_callee(const struct model *model, const struct chart_box *box)
{
    const struct flame_chart *chart = &shown_timeline(model)->chart;
    const struct chart_box *widest = NULL;
    for (uint32_t column = box->first_column; column <= box->last_column; column++) {
        const struct chart_box *callee = flame_chart_box_at(chart, column, box->depth + 1);
        if (callee != box && column == marker_column(model))
            return callee;
        if (callee != box && (!widest || callee->last_column - callee->first_column >
                                             widest->last_column - widest->first_column))
            widest = callee;
    }
    return widest;
}

static void climb(struct model *model, bool goes_down, uint32_t steps)
{
    const struct flame_chart *chart = &shown_timeline(model)->chart;
    const struct chart_box *start = selected_box(model);
    const struct chart_box *box = start;
    for (; box && steps; steps--) {
        select_box(model, box);
        box = goes_down ? find_callee(model, box) : box->depth ? &chart->boxes[box->parent] : NULL;
    }
    if (box)
        select_box(model, box);
    if (goes_down && selected_box(model) == start && chart->columns[marker_column(model)].is_mixed)
        model_say(model, "the calls below are too short to draw; zoom in to see them");
}

void chart_move(struct model *model, enum motion motion, uint32_t page)
{
    if (motion == MOVE_LEFT || motion == MOVE_RIGHT)
        move_sideways(model, motion == MOVE_RIGHT ? 1 : -1);
    else if (!selected_box(model))
        chart_enter(model);
    else
        climb(model, motion == MOVE_DOWN || motion == MOVE_PAGE_DOWN || motion == MOVE_LAST,
              motion <= MOVE_DOWN        ? 1
              : motion <= MOVE_PAGE_DOWN ? page
                                         : MOST_CHART_LEVELS);
}

bool chart_select_at(struct model *model, uint32_t column, uint32_t depth)
{
    const struct chart_box *before = selected_box(model);
    select_column(model, column, depth);
    return selected_box(model) != before;
}

void chart_leave_wait(struct model *model)
{
    const struct flame_chart *chart = &shown_timeline(model)->chart;
    const struct chart_box *box = selected_box(model);
    if (!box || !box->state)
        return;
    const struct chart_box *caller = NULL;
    while (box->depth && !box->is_mine) {
        box = &chart->boxes[box->parent];
        caller = box->is_mine || (!caller && !box->is_kernel) ? box : caller;
    }
    if (caller)
        select_box(model, caller);
}

bool chart_find(struct model *model, int first, int step)
{
    const struct flame_chart *chart = &shown_timeline(model)->chart;
    const int64_t count = chart->box_count;
    const int64_t start = selected_box(model) ? selected_box(model) - chart->boxes : 0;
    for (int64_t i = 0; i < count; i++) {
        const struct chart_box *box = &chart->boxes[(start + first + i * step + 2 * count) % count];
        if (chart_box_matches(box, model->list_search.pattern)) {
            select_box(model, box);
            return true;
        }
    }
    return false;
}

void chart_zoom_in(struct model *model)
{
    const struct timeline *timeline = shown_timeline(model);
    const struct time_axis *axis = &timeline->axis;
    const struct box_measure *box = &timeline->selected;
    const uint64_t length = box->end - box->start;
    const bool fills_window = length >= (time_axis_end(axis) - axis->start) / 4 * 3;
    if (box->tally.samples == 1 && fills_window) {
        model_say(model, "this is one sample; nothing more is known of this time");
        return;
    }
    history_before_jump(model);
    struct timeline_position *position = timeline_position_of(model);
    chart_enter(model);
    if (length && !fills_window) {
        position->window = time_axis_enclose(axis, box->start, box->end);
        position->marker = box->start + length / 2;
    } else {
        position->window = time_axis_zoom(axis, position->marker, 1.0 / ZOOM_FACTOR);
    }
}

void chart_zoom_out(struct model *model)
{
    const struct time_axis *axis = &shown_timeline(model)->axis;
    if (!time_axis_is_zoomed(axis)) {
        model_say(model, "all of the time is in sight");
        return;
    }
    history_before_jump(model);
    timeline_position_of(model)->window =
        time_axis_zoom(axis, timeline_position_of(model)->marker, ZOOM_FACTOR);
}
