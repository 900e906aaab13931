#include "ui/views/timeline/chart_drawing.h"

#include "base/text.h"
#include "ui/views/row_label.h"
#include "ui/views/row_table.h"
#include "ui/views/timeline/lane_drawing.h"

enum { NARROWEST_NAMED = 3 };

bool chart_box_matches(const struct chart_box *box, const GRegex *pattern)
{
    return pattern && (pattern_matches(pattern, box->name) || pattern_matches(pattern, box->short_name));
}

static struct look look_of(const struct timeline_state *state, const struct model *model,
                           const struct chart_box *box)
{
    const struct canvas *canvas = &model->canvas;
    const bool has_keys = state->is_in_chart && model->focus == FOCUS_VIEW;
    if (box == selected_box(model))
        return theme_look(canvas->theme, has_keys ? STYLE_SELECTED : STYLE_RESTING, canvas->colours);
    if (state->is_in_chart && chart_box_matches(box, model->list_search.pattern))
        return theme_look(canvas->theme, STYLE_MATCH, canvas->colours);
    if (box->state)
        return theme_look(canvas->theme, wait_style(box->state), canvas->colours);
    return box->is_mine ? theme_my_flame_look(box->name, canvas->colours)
                        : theme_flame_look(box->module, box->name, box->is_kernel, canvas->colours);
}

static struct pen pen_on_level(const struct timeline_state *state, const struct model *model, uint32_t depth,
                               uint32_t first_column, uint32_t last_column)
{
    const struct rect area = state->layout.chart;
    const int left = state->layout.label_width + (int)first_column;
    const int width = MIN((int)(last_column - first_column) + 1, area.width - left);
    return pen_at(&model->canvas, (struct rect){area.x + left, area.y, MAX(width, 0), area.height},
                  (int)depth - (int)state->levels.top);
}

static void draw_box(const struct timeline_state *state, const struct model *model,
                     const struct chart_box *box)
{
    struct pen pen = pen_on_level(state, model, box->depth, box->first_column, box->last_column);
    if (!pen_room(&pen))
        return;
    pen_force_look(&pen, look_of(state, model, box));
    pen_put(&pen, STYLE_PLAIN, canvas_glyph(&model->canvas, "▏", "|"));
    /* Of "[waiting: lock]", the reason is what must stay. */
    const char *name = box->state && pen_room(&pen) < text_printable_width(box->name)
                           ? thread_state_name(box->state)
                           : box->short_name;
    if (pen_room(&pen) >= MIN(text_printable_width(name), NARROWEST_NAMED))
        pen_put_name(&pen, STYLE_PLAIN, name, pen_room(&pen));
    if (box->place && pen_room(&pen) > text_printable_width(box->place))
        pen_printf(&pen, STYLE_PLAIN, " %s", box->place);
    pen_fill_to(&pen, STYLE_PLAIN, " ", pen.end);
}

/* Returns whether any is in sight. */
static bool draw_mixed_calls(const struct timeline_state *state, const struct model *model)
{
    const struct flame_chart *chart = &shown_timeline(model)->chart;
    bool has_any = false;
    for (uint32_t i = 0; i < chart->column_count; i++) {
        const uint32_t innermost = chart->columns[i].innermost;
        struct pen pen =
            pen_on_level(state, model, innermost == NO_INDEX ? 0 : chart->boxes[innermost].depth + 1, i, i);
        if (!chart->columns[i].is_mixed || !pen_room(&pen))
            continue;
        pen_put(&pen, STYLE_FAINT, canvas_glyph(&model->canvas, "░", ":"));
        has_any = true;
    }
    return has_any;
}

static void draw_margin(const struct timeline_state *state, const struct model *model, bool has_mixed_calls)
{
    const struct timeline *timeline = shown_timeline(model);
    const struct lane *lane = timeline_lane(timeline, timeline->charted);
    const struct rect area = {state->layout.chart.x + 1, state->layout.chart.y, state->layout.label_width - 2,
                              state->layout.chart.height};
    const uint32_t end = state->levels.top + (uint32_t)area.height;
    struct pen pen = pen_at(&model->canvas, area, 0);
    pen_put(&pen, STYLE_FAINT, "Flame chart of");
    pen = pen_at(&model->canvas, area, 1);
    if (lane->thread.tid != UNKNOWN_NUMBER)
        pen_printf(&pen, STYLE_FAINT, "%d ", lane->thread.tid);
    pen_put_cut(&pen, STYLE_STRONG, lane->comm);
    pen = pen_at(&model->canvas, area, 2);
    if (state->levels.top)
        pen_printf(&pen, STYLE_FAINT, "%u above  ", state->levels.top);
    if (timeline->chart.levels > end)
        pen_printf(&pen, STYLE_FAINT, "%u below", timeline->chart.levels - end);
    pen = pen_at(&model->canvas, area, 3);
    if (has_mixed_calls)
        pen_printf(&pen, STYLE_FAINT, "%s shorter calls", canvas_glyph(&model->canvas, "░", ":"));
}

void chart_draw(const struct timeline_state *state, const struct model *model)
{
    const struct timeline *timeline = shown_timeline(model);
    if (!state->layout.chart.height || !timeline_lane(timeline, timeline->charted))
        return;
    for (uint32_t i = 0; i < timeline->chart.box_count; i++)
        draw_box(state, model, &timeline->chart.boxes[i]);
    const bool has_mixed_calls = draw_mixed_calls(state, model);
    draw_margin(state, model, has_mixed_calls);
    struct pen pen = pen_on_level(state, model, 0, 0, timeline->axis.columns - 1);
    if (!timeline->chart.box_count && !has_mixed_calls)
        pen_put(&pen, STYLE_FAINT, "this thread has no samples here");
}

static void draw_span(const struct time_axis *axis, uint64_t start, uint64_t end, enum style style,
                      struct pen *pen)
{
    pen_printf(pen, style, "%s to %s", time_axis_format(axis, start, axis->column_length).text,
               time_axis_format(axis, end, axis->column_length).text);
}

/* For a library's function, the user's line that leads to it says more than its own. */
static void draw_location(const struct model *model, const struct row *row, struct pen *pen)
{
    const struct my_nearest_line *nearest = &model->result->nearest_line;
    const char *location = row_table_location(model, model_row_index(model));
    if (nearest->place && nearest->place[0] && nearest->row_path == row->path)
        pen_printf(pen, STYLE_LOCATION, "  from your %s", nearest->place);
    else if (location[0])
        pen_printf(pen, STYLE_LOCATION, "  %s", location);
}

static void draw_measure(const struct model *model, const struct row *row, struct pen *pen)
{
    const struct timeline *timeline = shown_timeline(model);
    const struct box_measure *measure = &timeline->selected;
    draw_span(&timeline->axis, measure->start, measure->end, STYLE_FAINT, pen);
    if (measure->time > 0)
        pen_printf(pen, STYLE_PLAIN, "  %s", format_duration(measure->time).text);
    pen_printf(pen, STYLE_PLAIN, "  %s sample%s  ", format_count(measure->tally.samples).text,
               measure->tally.samples == 1 ? "" : "s");
    row_label_draw(model, row, pen, STYLE_STRONG, pen_room(pen));
    draw_location(model, row, pen);
}

static void draw_marker(const struct model *model, struct pen *pen)
{
    const struct timeline *timeline = shown_timeline(model);
    const struct time_axis *axis = &timeline->axis;
    const uint32_t column = marker_column(model);
    pen_put(pen, STYLE_FAINT, "the marker is on ");
    draw_span(axis, time_axis_time(axis, column), time_axis_time(axis, column + 1), STYLE_FAINT, pen);
    if (timeline->measures_time)
        pen_printf(pen, STYLE_PLAIN, "  %.2f cores busy", (double)timeline->busy[column]);
    if (model_row(model)) {
        pen_put(pen, STYLE_PLAIN, "  ");
        row_label_draw(model, model_row(model), pen, STYLE_STRONG, pen_room(pen));
    }
}

void chart_draw_caption(const struct timeline_state *state, const struct model *model)
{
    const struct time_axis *axis = &shown_timeline(model)->axis;
    const uint32_t mark = time_axis_column(axis, state->mark);
    struct pen pen = pen_at(&model->canvas, state->layout.caption, 0);
    pen_put(&pen, STYLE_FILTER, state->is_marking ? " selecting " : " ");
    if (state->is_marking)
        draw_span(axis, time_axis_time(axis, MIN(mark, marker_column(model))),
                  time_axis_time(axis, MAX(mark, marker_column(model)) + 1), STYLE_FILTER, &pen);
    else if (model_row(model) && (state->is_in_chart || model->request.pane.is_open))
        draw_measure(model, model_row(model), &pen);
    else
        draw_marker(model, &pen);
}
