/* Each thread's activity over time. This is where threads and ranges of time are chosen. */
#include "ui/actions/filtering.h"
#include "ui/actions/list_search.h"

enum { LABEL_WIDTH = 36, NARROW_LABEL_WIDTH = 24, FULL_LABEL_FROM = 70, TICK_SPACING = 14 };

struct timeline_state {
    struct scroller lanes; /* 0 is all threads together */
    uint32_t bucket;       /* under the marker */
    bool is_marking;
    uint32_t mark; /* the bucket at the other end of the range that is being marked */
};

static int label_width(int width)
{
    return width >= FULL_LABEL_FROM ? LABEL_WIDTH : NARROW_LABEL_WIDTH;
}

static const struct timeline *shown_timeline(const struct model *model)
{
    return model->result ? model->result->timeline : NULL;
}

/* NULL for line 0, which is all threads together. */
static const struct lane *lane_at(const struct timeline *timeline, uint32_t line)
{
    return line && line <= timeline->lanes->len ? &g_array_index(timeline->lanes, struct lane, line - 1)
                                                : NULL;
}

static bool is_chosen(const struct model *model, const struct lane *lane)
{
    const struct filter *threads = scope_find_filter(&model->request.query.scope, FILTER_TIDS);
    return threads && ranges_cover(threads->ranges, (uint32_t)lane->tid);
}

static bool is_in_range(const struct timeline_state *state, const struct model *model,
                        const struct timeline *timeline, uint32_t input, uint32_t bucket)
{
    if (state->is_marking)
        return bucket >= MIN(state->mark, state->bucket) && bucket <= MAX(state->mark, state->bucket);
    const struct filter *times = scope_find_filter(&model->request.query.scope, FILTER_TIME);
    const struct input *span = summary_input(&model->result->snapshot->summary, input);
    const struct number_range interval = timeline_interval(timeline, bucket, bucket);
    return !times ||
           filter_keeps_time(times, span,
                             span->first_time + interval.first + (interval.last - interval.first) / 2);
}

static void draw_axis(const struct timeline_state *state, const struct model *model,
                      const struct timeline *timeline, struct rect area)
{
    struct pen ticks = pen_at(&model->canvas, area, 0);
    struct pen ruler = pen_at(&model->canvas, area, 1);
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
        const bool is_inside = is_in_range(state, model, timeline, 0, bucket);
        const char *piece = bucket == state->bucket ? canvas_glyph(&model->canvas, "▼", "v")
                            : is_inside             ? canvas_glyph(&model->canvas, "━", "=")
                                                    : canvas_glyph(&model->canvas, "┄", ".");
        pen_put(&ruler, is_inside ? STYLE_KEY : STYLE_FAINT, piece);
    }
}

static void draw_activity(const struct timeline_state *state, const struct model *model,
                          const struct timeline *timeline, const struct lane *lane, struct pen *pen)
{
    static const char *const levels[2][9] = {{" ", ".", ".", ":", ":", "+", "*", "#", "#"},
                                             {" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"}};
    const float *buckets = lane ? lane->buckets : timeline->all;
    float fullest = lane ? timeline->busiest : 0;
    for (uint32_t bucket = 0; bucket < timeline->bucket_count; bucket++)
        fullest = MAX(fullest, buckets[bucket]);
    const bool is_left_out =
        lane && scope_find_filter(&model->request.query.scope, FILTER_TIDS) && !is_chosen(model, lane);
    for (uint32_t bucket = 0; bucket < timeline->bucket_count; bucket++) {
        const int level = buckets[bucket] > 0 ? 1 + (int)(buckets[bucket] / fullest * 7) : 0;
        const bool counts =
            !is_left_out && is_in_range(state, model, timeline, lane ? lane->input : 0, bucket);
        pen_put(pen,
                !counts ? STYLE_FAINT
                : lane  ? STYLE_BAR
                        : STYLE_WARM,
                levels[model->canvas.unicode][level]);
    }
}

static void draw_lane(const struct timeline_state *state, const struct model *model,
                      const struct timeline *timeline, uint32_t line, struct pen *pen, int width)
{
    const struct lane *lane = lane_at(timeline, line);
    const struct tally sides[SIDES] = {lane ? lane->tally : timeline->scale.whole[SIDE_NEW]};
    const int end = pen->x + label_width(width) - 1;
    if (line == state->lanes.cursor)
        pen_force(pen, STYLE_SELECTED);
    pen_put(pen, STYLE_FILTER,
            lane && is_chosen(model, lane) ? canvas_glyph(&model->canvas, " ✓", " *") : "  ");
    pen_printf(pen, STYLE_PLAIN, "%8s ", format_value(&timeline->scale, model->values, sides, SIDE_NEW).text);
    if (width >= FULL_LABEL_FROM && lane && lane->tid != UNKNOWN_NUMBER)
        pen_printf(pen, STYLE_FAINT, "%8d ", lane->tid);
    else if (width >= FULL_LABEL_FROM)
        pen_printf(pen, STYLE_FAINT, "%8s ", "");
    pen_put(pen, STYLE_PLAIN, " ");
    pen_put_field(pen, lane ? STYLE_PLAIN : STYLE_STRONG, lane ? lane->comm : "all threads", end - pen->x);
    pen->is_forced = false;
    pen_put(pen, STYLE_PLAIN, " ");
    if (timeline->duration)
        draw_activity(state, model, timeline, lane, pen);
    else if (!lane)
        pen_put(pen, STYLE_FAINT, "these samples have no times");
}

static int axis_height(struct rect area)
{
    return area.height > 3 ? 2 : 0;
}

static void fit(void *data, struct model *model, struct rect area)
{
    struct timeline_state *state = data;
    const struct timeline *timeline = shown_timeline(model);
    model->request.viewport.timeline_buckets = (uint32_t)MAX(area.width - label_width(area.width) - 1, 1);
    if (!timeline)
        return;
    const int height = area.height - axis_height(area);
    state->bucket = MIN(state->bucket, timeline->bucket_count - 1);
    scroller_fit(&state->lanes, height - (height > 4), timeline->lanes->len + 1);
}

static void draw(const void *data, const struct model *model, struct rect area)
{
    const struct timeline_state *state = data;
    const struct timeline *timeline = model->result->timeline;
    if (!timeline)
        return;
    draw_axis(state, model, timeline, rect_take_top(&area, axis_height(area)));
    struct pen caption = pen_at(&model->canvas, rect_take_bottom(&area, area.height > 4), 0);
    for (int y = 0; y < area.height && state->lanes.top + (uint32_t)y <= timeline->lanes->len; y++) {
        struct pen pen = pen_at(&model->canvas, area, y);
        draw_lane(state, model, timeline, state->lanes.top + (uint32_t)y, &pen, area.width);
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

static void move_cursor(void *data, struct model *model, enum motion motion)
{
    struct timeline_state *state = data;
    const struct timeline *timeline = shown_timeline(model);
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
static void choose_threads(const struct timeline_state *state, struct model *model,
                           const struct timeline *timeline, bool adds)
{
    const struct lane *current = lane_at(timeline, state->lanes.cursor);
    g_autoptr(GArray) tids = g_array_new(FALSE, FALSE, sizeof(int32_t));
    const struct lane *last = NULL;
    for (uint32_t line = 1; current && line <= timeline->lanes->len; line++) {
        const struct lane *lane = lane_at(timeline, line);
        if ((lane == current) != (adds && is_chosen(model, lane)))
            g_array_append_val(tids, (last = lane)->tid);
    }
    g_autofree char *label = last && tids->len == 1 ? g_strdup_printf("%d (%s)", last->tid, last->comm)
                                                    : g_strdup_printf("of %u threads", tids->len);
    filtering_replace(model, FILTER_TIDS,
                      tids->len ? filter_new_threads((const int32_t *)tids->data, tids->len, label) : NULL);
}

static bool toggle_thread(void *state, struct model *model)
{
    if (shown_timeline(model))
        choose_threads(state, model, shown_timeline(model), true);
    return true;
}

static bool mark_range(void *data, struct model *model)
{
    struct timeline_state *state = data;
    const struct timeline *timeline = shown_timeline(model);
    if (!timeline || !filtering_has_times(model))
        return true;
    if (state->is_marking)
        filtering_replace(
            model, FILTER_TIME,
            filter_new_interval(TIME_SINCE_START, timeline_interval(timeline, MIN(state->mark, state->bucket),
                                                                    MAX(state->mark, state->bucket))));
    else
        model_say(model, "move left or right to the other end of the range, and press Enter");
    state->is_marking = !state->is_marking;
    state->mark = state->bucket;
    return true;
}

static bool stop_marking(void *data, struct model *model G_GNUC_UNUSED)
{
    struct timeline_state *state = data;
    const bool was_marking = state->is_marking;
    state->is_marking = false;
    return was_marking;
}

static bool activate(void *data, struct model *model)
{
    struct timeline_state *state = data;
    const struct navigation *navigation = &model->navigation;
    const struct filter *chosen = scope_find_filter(&model->request.query.scope, FILTER_TIDS);
    /* While picking, threads that were just ticked are the choice. */
    const bool has_ticked =
        navigation->is_picking_threads && chosen && chosen != navigation->threads_before_picking;
    if (state->is_marking)
        mark_range(state, model);
    else if (shown_timeline(model) && !has_ticked)
        choose_threads(state, model, shown_timeline(model), false);
    if (navigation->is_picking_threads)
        model_show_view(model, navigation->before_picking);
    else
        model_say(model, "every view now shows only what is chosen here");
    return true;
}

/* By name or id. */
static bool find_thread(void *data, struct model *model, int first, int step)
{
    struct timeline_state *state = data;
    const GRegex *pattern = model->list_search.pattern;
    const struct timeline *timeline = shown_timeline(model);
    const int64_t count = timeline ? timeline->lanes->len + 1 : 0;
    for (int64_t i = 0; i < count; i++) {
        const uint32_t line = (uint32_t)((state->lanes.cursor + first + i * step + 2 * count) % count);
        const struct lane *lane = lane_at(timeline, line);
        if (lane && (pattern_matches(pattern, lane->comm) ||
                     pattern_matches(pattern, format_exact((uint32_t)lane->tid, 0).text))) {
            state->lanes.cursor = line;
            return true;
        }
    }
    return false;
}

static bool search(void *state, struct model *model)
{
    list_search_begin(model, find_thread, state);
    return true;
}

static bool next_match(void *state, struct model *model)
{
    return list_search_continue(model, find_thread, state, 1);
}

static bool previous_match(void *state, struct model *model)
{
    return list_search_continue(model, find_thread, state, -1);
}

static void click(void *data, struct model *model, struct rect area, int x, int y)
{
    struct timeline_state *state = data;
    const struct timeline *timeline = shown_timeline(model);
    const int line = y - axis_height(area);
    const int bucket = x - label_width(area.width);
    if (!timeline)
        return;
    if (bucket >= 0) {
        state->bucket = MIN((uint32_t)bucket, timeline->bucket_count - 1);
        mark_range(state, model);
    } else if (line >= 0 && state->lanes.top + (uint32_t)line <= timeline->lanes->len) {
        state->lanes.cursor = state->lanes.top + (uint32_t)line;
        toggle_thread(state, model);
    }
}

static const struct view_operations operations = {sizeof(struct timeline_state), .fit = fit, .draw = draw,
                                                  .move = move_cursor, .click = click};

static const struct view_action own_actions[] = {
    {"open", activate},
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
    .hints = "open:this-thread mark:add-thread range:range first-half:first-half second-half:second-half "
             "undo:back",
    .view = VIEW_TIMELINE,
    .title = "Timeline",
    .noun = "timeline",
};
