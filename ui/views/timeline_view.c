#include "ui/views/timeline_view.h"

#include "ui/actions/filtering.h"

enum { LABEL_WIDTH = 36, NARROW_LABEL_WIDTH = 24, FULL_LABEL_FROM = 70, TICK_SPACING = 14 };

static int label_width(int width)
{
    return width >= FULL_LABEL_FROM ? LABEL_WIDTH : NARROW_LABEL_WIDTH;
}

uint32_t timeline_view_buckets(int width)
{
    return (uint32_t)MAX(width - label_width(width) - 1, 1);
}

static const struct timeline *shown_timeline(const struct app *app)
{
    return app->result && app->request.query.shape.view == VIEW_TIMELINE ? app->result->timeline : NULL;
}

/* NULL for line 0, which is all threads together. */
static const struct lane *lane_at(const struct timeline *timeline, uint32_t line)
{
    return line && line <= timeline->lanes->len ? &g_array_index(timeline->lanes, struct lane, line - 1)
                                                : NULL;
}

static bool is_chosen(const struct app *app, const struct lane *lane)
{
    const struct filter *threads = scope_find_filter(&app->request.query.scope, FILTER_TIDS);
    return threads && filter_keeps_context(threads, &(struct context){.tid = lane->tid});
}

static bool is_in_range(const struct app *app, const struct timeline *timeline, uint32_t input,
                        uint32_t bucket)
{
    const struct timeline_state *state = &app->timeline;
    if (state->is_marking)
        return bucket >= MIN(state->mark, state->bucket) && bucket <= MAX(state->mark, state->bucket);
    const struct filter *times = scope_find_filter(&app->request.query.scope, FILTER_TIME);
    const struct input *span = summary_input(&app->result->snapshot->summary, input);
    const struct number_range interval = timeline_interval(timeline, bucket, bucket);
    return !times ||
           filter_keeps_time(times, span,
                             span->first_time + interval.first + (interval.last - interval.first) / 2);
}

static void draw_axis(const struct app *app, const struct timeline *timeline, struct rect area)
{
    struct pen ticks = pen_at(&app->canvas, area, 0);
    struct pen ruler = pen_at(&app->canvas, area, 1);
    const int left = area.x + label_width(area.width);
    pen_put_field(&ruler, STYLE_FAINT,
                  area.width >= FULL_LABEL_FROM ? "     Share      TID  Thread" : "     Share  Thread",
                  label_width(area.width));
    if (!timeline->duration)
        return;
    for (uint32_t bucket = 0; bucket + TICK_SPACING / 2 < timeline->bucket_count; bucket += TICK_SPACING) {
        pen_fill_to(&ticks, STYLE_PLAIN, " ", left + (int)bucket);
        pen_put(&ticks, STYLE_FAINT,
                bucket ? format_duration((double)timeline_interval(timeline, bucket, bucket).first).text
                       : "0");
    }
    for (uint32_t bucket = 0; bucket < timeline->bucket_count; bucket++) {
        const bool is_inside = is_in_range(app, timeline, 0, bucket);
        const char *piece = bucket == app->timeline.bucket ? canvas_glyph(&app->canvas, "▼", "v")
                            : is_inside                    ? canvas_glyph(&app->canvas, "━", "=")
                                                           : canvas_glyph(&app->canvas, "┄", ".");
        pen_put(&ruler, is_inside ? STYLE_KEY : STYLE_FAINT, piece);
    }
}

static void draw_activity(const struct app *app, const struct timeline *timeline, const struct lane *lane,
                          struct pen *pen)
{
    static const char *const levels[2][9] = {{" ", ".", ".", ":", ":", "+", "*", "#", "#"},
                                             {" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"}};
    const float *buckets = lane ? lane->buckets : timeline->all;
    float fullest = lane ? timeline->busiest : 0;
    for (uint32_t bucket = 0; bucket < timeline->bucket_count; bucket++)
        fullest = MAX(fullest, buckets[bucket]);
    const bool is_left_out =
        lane && scope_find_filter(&app->request.query.scope, FILTER_TIDS) && !is_chosen(app, lane);
    for (uint32_t bucket = 0; bucket < timeline->bucket_count; bucket++) {
        const int level = buckets[bucket] > 0 ? 1 + (int)(buckets[bucket] / fullest * 7) : 0;
        const bool counts = !is_left_out && is_in_range(app, timeline, lane ? lane->input : 0, bucket);
        pen_put(pen,
                !counts ? STYLE_FAINT
                : lane  ? STYLE_BAR
                        : STYLE_WARM,
                levels[app->canvas.unicode][level]);
    }
}

static void draw_lane(const struct app *app, const struct timeline *timeline, uint32_t line, struct pen *pen,
                      int width)
{
    const struct lane *lane = lane_at(timeline, line);
    const struct tally sides[SIDES] = {lane ? lane->tally : timeline->scale.whole[SIDE_NEW]};
    const int end = pen->x + label_width(width) - 1;
    if (line == app->timeline.lanes.cursor)
        pen_force(pen, STYLE_SELECTED);
    pen_put(pen, STYLE_FILTER, lane && is_chosen(app, lane) ? canvas_glyph(&app->canvas, " ✓", " *") : "  ");
    pen_printf(pen, STYLE_PLAIN, "%8s ", format_value(&timeline->scale, app->values, sides, SIDE_NEW).text);
    if (width >= FULL_LABEL_FROM && lane && lane->tid != UNKNOWN_NUMBER)
        pen_printf(pen, STYLE_FAINT, "%8d ", lane->tid);
    else if (width >= FULL_LABEL_FROM)
        pen_printf(pen, STYLE_FAINT, "%8s ", "");
    pen_put(pen, STYLE_PLAIN, " ");
    pen_put_field(pen, lane ? STYLE_PLAIN : STYLE_STRONG, lane ? lane->comm : "all threads", end - pen->x);
    pen->is_forced = false;
    pen_put(pen, STYLE_PLAIN, " ");
    if (timeline->duration)
        draw_activity(app, timeline, lane, pen);
    else if (!lane)
        pen_put(pen, STYLE_FAINT, "these samples have no times");
}

static void draw(struct app *app, struct rect area)
{
    const struct timeline *timeline = app->result->timeline;
    if (!timeline)
        return;
    struct timeline_state *state = &app->timeline;
    state->bucket = MIN(state->bucket, timeline->bucket_count - 1);
    draw_axis(app, timeline, rect_take_top(&area, area.height > 3 ? 2 : 0));
    struct pen caption = pen_at(&app->canvas, rect_take_bottom(&area, area.height > 4), 0);
    scroller_fit(&state->lanes, area.height, timeline->lanes->len + 1);
    for (int y = 0; y < area.height && state->lanes.top + (uint32_t)y <= timeline->lanes->len; y++) {
        struct pen pen = pen_at(&app->canvas, area, y);
        draw_lane(app, timeline, state->lanes.top + (uint32_t)y, &pen, area.width);
    }
    const uint32_t other = state->is_marking ? state->mark : state->bucket;
    const struct number_range span =
        timeline_interval(timeline, MIN(other, state->bucket), MAX(other, state->bucket));
    pen_printf(&caption, STYLE_FAINT, " %s thread%s", format_count(timeline->lanes->len).text,
               timeline->lanes->len == 1 ? "" : "s");
    if (timeline->duration)
        pen_printf(&caption, state->is_marking ? STYLE_FILTER : STYLE_FAINT, "; %s %.3f s to %.3f s",
                   state->is_marking ? "selecting" : "the marker is on", (double)span.first / 1e9,
                   (double)span.last / 1e9);
}

static void move_cursor(struct app *app, enum motion motion)
{
    const struct timeline *timeline = shown_timeline(app);
    struct timeline_state *state = &app->timeline;
    if (!timeline)
        return;
    /* While a range is being marked, the keys that leap do so in time. */
    struct scroller marker = {state->bucket, 0, timeline->bucket_count / 8 + 1};
    if (motion == MOVE_LEFT || motion == MOVE_RIGHT)
        scroller_move(&marker, motion == MOVE_LEFT ? MOVE_UP : MOVE_DOWN, timeline->bucket_count);
    else if (state->is_marking && motion > MOVE_RIGHT)
        scroller_move(&marker, motion, timeline->bucket_count);
    else
        scroller_move(&state->lanes, motion, timeline->lanes->len + 1);
    state->bucket = marker.cursor;
}

/* With `adds`, the cursor's thread joins or leaves those that are chosen; else it replaces them. */
static void choose_threads(struct app *app, const struct timeline *timeline, bool adds)
{
    const struct lane *current = lane_at(timeline, app->timeline.lanes.cursor);
    g_autoptr(GArray) tids = g_array_new(FALSE, FALSE, sizeof(int32_t));
    const struct lane *last = NULL;
    for (uint32_t line = 1; current && line <= timeline->lanes->len; line++) {
        const struct lane *lane = lane_at(timeline, line);
        if ((lane == current) != (adds && is_chosen(app, lane)))
            g_array_append_val(tids, (last = lane)->tid);
    }
    g_autofree char *label = last && tids->len == 1 ? g_strdup_printf("%d (%s)", last->tid, last->comm)
                                                    : g_strdup_printf("of %u threads", tids->len);
    filtering_replace(app, FILTER_TIDS,
                      tids->len ? filter_new_threads((const int32_t *)tids->data, tids->len, label) : NULL);
}

void timeline_toggle_thread(struct app *app)
{
    if (shown_timeline(app))
        choose_threads(app, shown_timeline(app), true);
    else
        app_say(app, "threads are chosen in the timeline");
}

void timeline_mark_range(struct app *app)
{
    const struct timeline *timeline = shown_timeline(app);
    struct timeline_state *state = &app->timeline;
    if (!timeline)
        app_say(app, "a range is marked in the timeline");
    if (!timeline || !filtering_has_times(app))
        return;
    if (state->is_marking)
        filtering_replace(
            app, FILTER_TIME,
            filter_new_interval(TIME_SINCE_START, timeline_interval(timeline, MIN(state->mark, state->bucket),
                                                                    MAX(state->mark, state->bucket))));
    else
        app_say(app, "move left or right to the other end of the range, and press Enter");
    state->is_marking = !state->is_marking;
    state->mark = state->bucket;
}

static void activate(struct app *app)
{
    struct timeline_state *state = &app->timeline;
    const struct filter *chosen = scope_find_filter(&app->request.query.scope, FILTER_TIDS);
    /* In the picker, threads that were just ticked are the choice. */
    if (state->is_marking)
        timeline_mark_range(app);
    else if (shown_timeline(app) && !(state->is_picker && chosen && chosen != state->filters_when_opened))
        choose_threads(app, shown_timeline(app), false);
    if (state->is_picker)
        app_show_view(app, state->return_view);
    else
        app_say(app, "every view now shows only what is chosen here");
}

bool timeline_find_thread(struct app *app, const GRegex *pattern, int first, int step)
{
    const struct timeline *timeline = shown_timeline(app);
    const int64_t count = timeline ? timeline->lanes->len + 1 : 0;
    for (int64_t i = 0; i < count; i++) {
        const uint32_t line = (uint32_t)((app->timeline.lanes.cursor + first + i * step + 2 * count) % count);
        const struct lane *lane = lane_at(timeline, line);
        if (lane && (pattern_matches(pattern, lane->comm) ||
                     pattern_matches(pattern, format_exact((uint32_t)lane->tid, 0).text))) {
            app->timeline.lanes.cursor = line;
            return true;
        }
    }
    return false;
}

static void click(struct app *app, int x, int y)
{
    const struct timeline *timeline = shown_timeline(app);
    struct timeline_state *state = &app->timeline;
    const int line = y - (app->layout.view.height > 3 ? 2 : 0);
    const int bucket = x - label_width(app->layout.view.width);
    if (!timeline)
        return;
    if (bucket >= 0) {
        state->bucket = MIN((uint32_t)bucket, timeline->bucket_count - 1);
        timeline_mark_range(app);
    } else if (line >= 0 && state->lanes.top + (uint32_t)line <= timeline->lanes->len) {
        state->lanes.cursor = state->lanes.top + (uint32_t)line;
        timeline_toggle_thread(app);
    }
}

const struct view_operations timeline_view = {
    draw, move_cursor, activate, click,
    "open:this-thread mark:add-thread range:range first-half:first-half second-half:second-half undo:back"};
