#include "ui/views/timeline/lane_drawing.h"

#include <math.h>

enum { EIGHTHS = 8 };

/* Each reason has a sign of its own, so that colour only helps. Those of idle threads are the quietest. */
static const struct {
    const char *sign;
    enum style style;
} waits[STATE_COUNT] = {
    [STATE_LOST] = {"X", STYLE_FAINT},           [STATE_WAITING_CPU] = {"!", STYLE_WAIT_CPU},
    [STATE_WAITING_SLEEP] = {".", STYLE_FAINT},  [STATE_WAITING_LOCK] = {"=", STYLE_WAIT_LOCK},
    [STATE_WAITING_DISK] = {"d", STYLE_WAIT_IO}, [STATE_WAITING_NETWORK] = {"~", STYLE_WAIT_IO},
    [STATE_WAITING_CHILD] = {"-", STYLE_FAINT},  [STATE_WAITING_PIPE] = {">", STYLE_WAIT_IO},
    [STATE_WAITING_POLL] = {",", STYLE_FAINT},   [STATE_WAITING_TERMINAL] = {"t", STYLE_FAINT},
    [STATE_WAITING_SIGNAL] = {"s", STYLE_FAINT}, [STATE_WAITING_UNKNOWN] = {"?", STYLE_FAINT},
};

enum style wait_style(uint8_t reason)
{
    return waits[reason].style;
}

static const char *bar(const struct model *model, int eighths)
{
    static const char *const bars[2][EIGHTHS + 1] = {{" ", "_", "_", ":", ":", "+", "*", "#", "#"},
                                                     {" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"}};
    return bars[model->canvas.unicode][CLAMP(eighths, 0, EIGHTHS)];
}

/* Anything at all is visible. */
static int eighths_of(double share, int lines)
{
    return share > 0 ? MAX((int)lround(MIN(share, 1) * lines * EIGHTHS), 1) : 0;
}

static bool is_in_range(const struct timeline_state *state, const struct model *model, uint32_t input,
                        uint32_t column)
{
    const struct time_axis *axis = &shown_timeline(model)->axis;
    const uint32_t mark = time_axis_column(axis, state->mark);
    if (state->is_marking)
        return column >= MIN(mark, marker_column(model)) && column <= MAX(mark, marker_column(model));
    const struct filter *times = scope_find_filter(&model->request.query.scope, FILTER_TIME);
    const struct input *span = summary_input(&model->result->snapshot->summary, input);
    return !times || filter_keeps_time(times, span, span->first_time + time_axis_middle(axis, column));
}

static uint64_t first_tick(const struct time_axis *axis, uint64_t step)
{
    return (axis->start + step - 1) / step * step;
}

static void draw_tick_labels(const struct time_axis *axis, struct pen pen, int left)
{
    const uint64_t step = time_axis_tick_step(axis);
    for (uint64_t time = first_tick(axis, step); time < time_axis_end(axis); time += step) {
        const struct number_text label = time_axis_format(axis, time, step);
        pen_fill_to(&pen, STYLE_PLAIN, " ", left + (int)time_axis_column(axis, time));
        if ((int)strlen(label.text) <= pen_room(&pen))
            pen_put(&pen, STYLE_FAINT, time ? label.text : "0");
    }
}

static void draw_ruler(const struct timeline_state *state, const struct model *model, struct pen *pen)
{
    const struct time_axis *axis = &shown_timeline(model)->axis;
    const uint64_t step = time_axis_tick_step(axis);
    for (uint32_t column = 0; column < axis->columns; column++) {
        const bool is_inside = is_in_range(state, model, 0, column);
        const bool has_tick =
            (time_axis_time(axis, column) + step - 1) / step * step < time_axis_time(axis, column + 1);
        const char *piece = column == marker_column(model) ? canvas_glyph(&model->canvas, "▼", "v")
                            : has_tick  ? canvas_glyph(&model->canvas, is_inside ? "┷" : "┴", "+")
                            : is_inside ? canvas_glyph(&model->canvas, "━", "=")
                                        : canvas_glyph(&model->canvas, "┄", ".");
        pen_put(pen, is_inside ? STYLE_KEY : STYLE_FAINT, piece);
    }
}

static void draw_axis(const struct timeline_state *state, const struct model *model)
{
    const struct timeline_layout *layout = &state->layout;
    const struct time_axis *axis = &shown_timeline(model)->axis;
    struct pen ticks = pen_at(&model->canvas, layout->axis, 0);
    struct pen ruler = pen_at(&model->canvas, layout->axis, 1);
    pen_put_field(&ruler, STYLE_FAINT,
                  layout->label_width >= LABEL_WIDTH_WITH_ID ? "    Share     TID Thread"
                                                             : "    Share Thread",
                  layout->label_width);
    if (!timeline_has_times(shown_timeline(model)))
        return;
    g_autofree char *zoom =
        g_strdup_printf(" %s of %s", format_duration((double)(time_axis_end(axis) - axis->start)).text,
                        format_duration((double)(axis->latest - axis->earliest)).text);
    pen_put_field(&ticks, STYLE_FILTER, time_axis_is_zoomed(axis) ? zoom : "", layout->label_width);
    draw_tick_labels(axis, ticks, ticks.x);
    draw_ruler(state, model, &ruler);
}

/* `lane` is NULL for all threads together. */
static void draw_label(const struct timeline_state *state, const struct model *model, const struct lane *lane,
                       const char *name, struct pen *pen)
{
    const struct timeline *timeline = shown_timeline(model);
    const struct tally sides[SIDES] = {lane ? lane->tally : timeline->scale.whole[SIDE_NEW]};
    const int end = pen->x + state->layout.label_width - 1;
    if (lane == cursor_lane(model))
        pen_force(pen, model->focus == FOCUS_VIEW && !state->is_in_chart ? STYLE_SELECTED : STYLE_RESTING);
    pen_put(pen, STYLE_FILTER,
            lane && lane_is_chosen(model, lane) ? canvas_glyph(&model->canvas, "✓", "*") : " ");
    pen_printf(pen, STYLE_PLAIN, "%8s ", format_value(&timeline->scale, model->values, sides, SIDE_NEW).text);
    if (lane && state->layout.label_width >= LABEL_WIDTH_WITH_ID)
        pen_printf(pen, STYLE_FAINT, "%7s ",
                   lane->thread.tid == UNKNOWN_NUMBER ? ""
                                                      : format_exact((uint32_t)lane->thread.tid, 0).text);
    const bool is_charted =
        lane && lane == timeline_lane(timeline, timeline->charted) && state->layout.chart.height;
    pen_put_field(pen, !lane || is_charted ? STYLE_STRONG : STYLE_PLAIN, name, end - pen->x);
    pen->is_forced = false;
    pen_put(pen, STYLE_PLAIN, " ");
}

/* What fills the graph of all threads. In cores it is a whole number, so a light load looks light. */
static double top_of_scale(const struct timeline *timeline)
{
    const double sampling_error = 0.1;
    float most = 0;
    for (uint32_t column = 0; column < timeline->axis.columns; column++)
        most = MAX(most, timeline->busy[column]);
    return timeline->measures_time ? MAX(ceil(most - sampling_error), 1) : most;
}

/* The caller frees it. */
static char *describe_load(const struct timeline *timeline, double load)
{
    const double per_second = load * 1e9;
    if (timeline->measures_time)
        return g_strdup_printf("%.0f core%s", load, load == 1 ? "" : "s");
    return per_second < 100 || per_second > 1e18
               ? g_strdup_printf("%.2g/s", per_second)
               : g_strdup_printf("%s/s", format_count((uint64_t)per_second).text);
}

static void draw_cores(const struct timeline_state *state, const struct model *model)
{
    const struct timeline *timeline = shown_timeline(model);
    const struct rect area = state->layout.cores;
    const double top = top_of_scale(timeline);
    g_autofree char *load = describe_load(timeline, top);
    g_autofree char *scale = g_strconcat(load, timeline->measures_time ? " busy" : "", NULL);
    const bool has_line_for_scale = area.height > 1 || !timeline_has_times(timeline);
    g_autofree char *name =
        has_line_for_scale ? g_strdup("all threads") : g_strconcat("all, to ", load, NULL);
    for (int y = 0; y < area.height; y++) {
        struct pen pen = pen_at(&model->canvas, area, y);
        const int lines_below = area.height - 1 - y;
        if (lines_below)
            pen_printf(&pen, STYLE_FAINT, "%*s %s", state->layout.label_width - 2, y ? "" : scale,
                       y ? canvas_glyph(&model->canvas, "│", "|") : canvas_glyph(&model->canvas, "┐", "+"));
        else
            draw_label(state, model, NULL, name, &pen);
        if (!timeline_has_times(timeline))
            pen_put(&pen, STYLE_FAINT, "these samples have no times");
        for (uint32_t column = 0; timeline_has_times(timeline) && column < timeline->axis.columns; column++)
            pen_put(
                &pen, is_in_range(state, model, 0, column) ? STYLE_WARM : STYLE_FAINT,
                bar(model, eighths_of(timeline->busy[column] / top, area.height) - lines_below * EIGHTHS));
    }
}

/* Colour can show both: the bar of the running on the ground of the wait. Without it the larger part wins. */
static bool shows_wait(const struct model *model, const struct lane_cell *cell)
{
    return cell->reason && cell->waiting > cell->busy * (model->canvas.colours ? EIGHTHS - 1 : 1);
}

static void draw_cell(const struct model *model, const struct lane_cell *cell, bool counts, struct pen *pen)
{
    const struct timeline *timeline = shown_timeline(model);
    const double full = timeline->measures_time ? 1 : timeline->busiest_lane;
    const bool has_ground = cell->waiting * EIGHTHS >= 1 && waits[cell->reason].style != STYLE_FAINT;
    if (shows_wait(model, cell))
        pen_put(pen, counts ? waits[cell->reason].style : STYLE_FAINT, waits[cell->reason].sign);
    else
        pen_put(pen,
                !counts      ? STYLE_FAINT
                : has_ground ? waits[cell->reason].style
                             : STYLE_BAR,
                bar(model, eighths_of(cell->busy / full, 1)));
}

/* Returns a bit for each reason of a wait in it. */
static unsigned draw_lane(const struct timeline_state *state, const struct model *model, uint32_t index,
                          struct pen *pen)
{
    const struct timeline *timeline = shown_timeline(model);
    const struct lane *lane = timeline_lane(timeline, index);
    const struct lane_cell *cells = timeline_has_times(timeline) ? timeline_cells(timeline, index) : NULL;
    const bool is_left_out =
        scope_find_filter(&model->request.query.scope, FILTER_TIDS) && !lane_is_chosen(model, lane);
    unsigned reasons = 0;
    draw_label(state, model, lane, lane->comm, pen);
    for (uint32_t column = 0; cells && column < timeline->axis.columns; column++) {
        draw_cell(model, &cells[column],
                  !is_left_out && is_in_range(state, model, lane->thread.input, column), pen);
        if (shows_wait(model, &cells[column]) || cells[column].waiting * EIGHTHS >= 1)
            reasons |= 1U << cells[column].reason;
    }
    return reasons;
}

static void draw_legend(const struct timeline_state *state, const struct model *model, unsigned reasons)
{
    const struct timeline *timeline = shown_timeline(model);
    const uint32_t count = timeline->lanes->len;
    struct pen pen = pen_at(&model->canvas, state->layout.legend, 0);
    g_autofree char *full = describe_load(timeline, timeline->busiest_lane);
    g_autofree char *threads =
        g_strdup_printf(" %s thread%s ", format_count(count).text, count == 1 ? "" : "s");
    if (timeline_has_times(timeline)) {
        pen_printf(&pen, STYLE_BAR, " %s%s%s ", bar(model, 1), bar(model, 4), bar(model, EIGHTHS));
        pen_printf(&pen, STYLE_FAINT, "%s%s", timeline->measures_time ? "running" : "up to ",
                   timeline->measures_time ? "" : full);
        pen_put(&pen, STYLE_FAINT, reasons ? "   waiting:" : "");
    }
    for (int reason = STATE_RUNNING + 1; reason < STATE_COUNT; reason++) {
        if (!(reasons >> reason & 1))
            continue;
        pen_put(&pen, STYLE_PLAIN, " ");
        pen_put(&pen, waits[reason].style, waits[reason].sign);
        pen_printf(&pen, STYLE_FAINT, " %s ",
                   reason == STATE_LOST ? "records lost" : thread_state_name(reason));
    }
    pen_put_last(&pen, STYLE_FAINT, threads);
}

void lanes_draw(const struct timeline_state *state, const struct model *model)
{
    const struct rect area = state->layout.lanes;
    unsigned reasons = 0;
    draw_axis(state, model);
    draw_cores(state, model);
    for (int y = 0; y < area.height && state->lanes.top + (uint32_t)y < shown_timeline(model)->lanes->len;
         y++) {
        struct pen pen = pen_at(&model->canvas, area, y);
        reasons |= draw_lane(state, model, state->lanes.top + (uint32_t)y, &pen);
    }
    draw_legend(state, model, reasons);
}
