#include "ui/views/timeline/lane_keys.h"

#include "ui/actions/filtering.h"
#include "ui/views/timeline/chart_keys.h"

uint32_t lanes_cursor(const struct model *model)
{
    const uint32_t lane = timeline_cursor_lane(shown_timeline(model), &model->request.position.timeline);
    return lane == NO_INDEX ? 0 : lane + 1;
}

static const struct lane *lane_at(const struct model *model, uint32_t line)
{
    return line ? timeline_lane(shown_timeline(model), line - 1) : NULL;
}

void lanes_set_cursor(struct model *model, uint32_t line)
{
    struct timeline_position *position = timeline_position_of(model);
    const struct lane *lane = lane_at(model, line);
    position->has_thread = lane != NULL;
    position->thread = lane ? lane->thread : (struct thread_key){0};
    position->has_depth = false;
    model->request.pane.landing_file = NULL;
}

static int64_t marker_step(const struct model *model, enum motion motion)
{
    const int64_t columns = shown_timeline(model)->axis.columns;
    const int64_t steps[] = {[MOVE_LEFT] = -1,
                             [MOVE_RIGHT] = 1,
                             [MOVE_PAGE_UP] = -MAX(columns / 8, 1),
                             [MOVE_PAGE_DOWN] = MAX(columns / 8, 1),
                             [MOVE_FIRST] = -(int64_t)marker_column(model),
                             [MOVE_LAST] = columns - 1 - marker_column(model)};
    return steps[motion];
}

/* While a range is being marked, the keys that leap do so in time. */
void lanes_move(const struct timeline_state *state, struct model *model, enum motion motion)
{
    if (motion > MOVE_DOWN && (state->is_marking || motion <= MOVE_RIGHT)) {
        chart_move_marker(model, marker_step(model, motion));
        return;
    }
    struct scroller lines = {lanes_cursor(model), 0, state->lanes.height};
    scroller_move(&lines, motion, shown_timeline(model)->lanes->len + 1);
    if (lines.cursor != lanes_cursor(model))
        lanes_set_cursor(model, lines.cursor);
}

bool lanes_find(struct model *model, int first, int step)
{
    const GRegex *pattern = model->list_search.pattern;
    const int64_t count = shown_timeline(model)->lanes->len + 1;
    const int64_t start = lanes_cursor(model);
    for (int64_t i = 0; i < count; i++) {
        const uint32_t line = (uint32_t)((start + first + i * step + 2 * count) % count);
        const struct lane *lane = lane_at(model, line);
        if (lane && (pattern_matches(pattern, lane->comm) ||
                     pattern_matches(pattern, format_exact((uint32_t)lane->thread.tid, 0).text))) {
            lanes_set_cursor(model, line);
            return true;
        }
    }
    return false;
}

void lanes_choose_threads(struct model *model, bool adds)
{
    const struct timeline *timeline = shown_timeline(model);
    const struct lane *current = cursor_lane(model);
    g_autoptr(GArray) tids = g_array_new(FALSE, FALSE, sizeof(int32_t));
    const struct lane *last = NULL;
    for (uint32_t i = 0; current && i < timeline->lanes->len; i++) {
        const struct lane *lane = timeline_lane(timeline, i);
        if ((lane == current) != (adds && lane_is_chosen(model, lane)))
            g_array_append_val(tids, (last = lane)->thread.tid);
    }
    g_autofree char *label = last && tids->len == 1 ? g_strdup_printf("%d (%s)", last->thread.tid, last->comm)
                                                    : g_strdup_printf("of %u threads", tids->len);
    filtering_replace(model, FILTER_TIDS,
                      tids->len ? filter_new_threads((const int32_t *)tids->data, tids->len, label) : NULL);
}

void lanes_mark_range(struct timeline_state *state, struct model *model)
{
    const struct time_axis *axis = &shown_timeline(model)->axis;
    if (!filtering_has_times(model))
        return;
    const uint64_t start = time_axis_time(axis, marker_column(model));
    const struct number_range range = {MIN(state->mark, start),
                                       MAX(state->mark, start) + axis->column_length - 1};
    if (state->is_marking)
        filtering_replace(model, FILTER_TIME, filter_new_interval(TIME_SINCE_START, range));
    else
        model_say(model, "move left or right to the other end of the range, and press Enter");
    state->is_marking = !state->is_marking;
    state->mark = start;
}
