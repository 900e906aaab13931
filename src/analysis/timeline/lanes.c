#include "analysis/timeline/lanes.h"

#include "analysis/timeline/tracks.h"
#include "base/compare.h"
#include "profile/thread_history.h"

#include <string.h>

static struct lane lane_of(const struct tracks *tracks, const struct track *track, struct tally tally)
{
    return (struct lane){
        track->thread,
        track->pid,
        frame_symbols_thread_name(tracks->selection->symbols, track->comm, track->thread.tid),
        tally,
        track_is_idle_task(track) ? 0 : track->running,
        track->count ? track->slices->start : 0,
        track->count ? track->slices[track->count - 1].end : 0,
    };
}

static int compare_weights(const void *left_lane, const void *right_lane)
{
    const struct lane *left = left_lane;
    const struct lane *right = right_lane;
    const int order = COMPARE(right->tally.weight, left->tally.weight);
    return order ? order : COMPARE(left->thread.tid, right->thread.tid);
}

static int compare_running(const void *left_lane, const void *right_lane)
{
    const struct lane *left = left_lane;
    const struct lane *right = right_lane;
    const int order = COMPARE(right->running, left->running);
    return order ? order : compare_weights(left, right);
}

GArray *lanes_list(const struct tracks *chosen, const struct tracks *activity)
{
    GArray *lanes = g_array_new(FALSE, FALSE, sizeof(struct lane));
    for (uint32_t i = 0; i < activity->tracks->len; i++) {
        const struct track *track = tracks_at(activity, i);
        const struct track *counted = tracks_find(chosen, track->thread);
        const struct lane lane = lane_of(activity, track, counted ? counted->tally : (struct tally){0});
        g_array_append_val(lanes, lane);
    }
    for (uint32_t i = 0; i < chosen->tracks->len; i++) {
        if (tracks_find(activity, tracks_at(chosen, i)->thread))
            continue;
        struct lane lane = lane_of(chosen, tracks_at(chosen, i), tracks_at(chosen, i)->tally);
        lane.running = 0;
        g_array_append_val(lanes, lane);
    }
    /* In wall-time an idle thread weighs as much as a busy one. */
    const char *event = chosen->selection->scale.series[SIDE_NEW].event_name;
    g_array_sort(lanes, g_strcmp0(event, WALL_TIME_EVENT) == 0 ? compare_running : compare_weights);
    return lanes;
}

GArray *lanes_order_for_window(const GArray *lanes, const struct time_axis *axis)
{
    GArray *ordered = g_array_sized_new(FALSE, FALSE, sizeof(struct lane), lanes->len);
    g_autoptr(GArray) others = g_array_new(FALSE, FALSE, sizeof(struct lane));
    for (uint32_t i = 0; i < lanes->len; i++) {
        const struct lane *lane = &g_array_index(lanes, struct lane, i);
        const bool is_outside = lane->last_time <= axis->start || lane->first_time >= time_axis_end(axis);
        g_array_append_vals(is_outside && time_axis_is_zoomed(axis) ? others : ordered, lane, 1);
    }
    return g_array_append_vals(ordered, others->data, others->len);
}

static uint64_t process_key(const struct lane *lane)
{
    return (uint64_t)lane->thread.input << 32 | (uint32_t)lane->pid;
}

static uint64_t find_busiest_process(const GArray *lanes)
{
    struct key_map numbers = {0};
    g_autofree double *running = g_new0(double, lanes->len + 1);
    uint64_t busiest = 0;
    double most = -1;
    for (uint32_t i = 0; i < lanes->len; i++) {
        const struct lane *lane = &g_array_index(lanes, struct lane, i);
        double *sum = &running[key_map_number(&numbers, process_key(lane))];
        *sum += lane->running;
        busiest = *sum > most ? process_key(lane) : busiest;
        most = MAX(most, *sum);
    }
    key_map_deinit(&numbers);
    return busiest;
}

/* Text from `perf script` has no process ids by default. The thread that is seen first stands in. */
static bool is_more_likely_main(const struct lane *lane, const struct lane *other)
{
    if (lane->pid != UNKNOWN_NUMBER)
        return lane->thread.tid == lane->pid;
    if ((lane->running > 0) != (other->running > 0))
        return lane->running > 0;
    return lane->first_time != other->first_time ? lane->first_time < other->first_time
                                                 : lane->thread.tid < other->thread.tid;
}

struct thread_key lanes_find_main(const GArray *lanes)
{
    enum { IDLE_RATIO = 100 };
    const uint64_t process = find_busiest_process(lanes);
    const struct lane *all = (const struct lane *)lanes->data;
    const struct lane *first = NULL, *busiest = NULL;
    for (uint32_t i = 0; i < lanes->len; i++) {
        if (process_key(&all[i]) != process)
            continue;
        first = !first || is_more_likely_main(&all[i], first) ? &all[i] : first;
        busiest = !busiest || all[i].running > busiest->running ? &all[i] : busiest;
    }
    if (!first)
        return (struct thread_key){0};
    return (first->running * IDLE_RATIO < busiest->running ? busiest : first)->thread;
}

/* Goes through the columns that a track has slices in. */
struct column_reader {
    const struct track *track;
    const struct time_axis *axis;
    struct span slices; /* that are not done with */
    uint32_t next_column;
    uint32_t column;
    double amounts[STATE_COUNT]; /* in that column, for each of its nanoseconds */
};

static struct column_reader start_reading(const struct track *track, const struct time_axis *axis)
{
    return (struct column_reader){track, axis,
                                  .slices = track_slices_in(track, axis->start, time_axis_end(axis))};
}

static bool read_column(struct column_reader *reader)
{
    struct span *left = &reader->slices;
    if (left->start == left->end || reader->next_column == reader->axis->columns)
        return false;
    const struct time_slice *slices = reader->track->slices;
    reader->column = MAX(reader->next_column, time_axis_column(reader->axis, slices[left->start].start));
    reader->next_column = reader->column + 1;
    const uint64_t start = time_axis_time(reader->axis, reader->column);
    const uint64_t end = start + reader->axis->column_length;
    const double per_nanosecond = 1 / (double)reader->axis->column_length;
    memset(reader->amounts, 0, sizeof reader->amounts);
    for (uint32_t i = left->start; i < left->end && slices[i].start < end; i++) {
        const uint64_t overlap = time_slice_overlap(&slices[i], start, end);
        const uint64_t length = slices[i].end - slices[i].start;
        const double share = overlap == length ? 1 : (double)overlap / (double)length;
        reader->amounts[slices[i].state] += slices[i].amount * share * per_nanosecond;
        left->start += slices[i].end <= end;
    }
    return true;
}

void lanes_fill_cells(const struct track *track, const struct time_axis *axis, struct lane_cell *cells)
{
    memset(cells, 0, axis->columns * sizeof *cells);
    for (struct column_reader reader = start_reading(track, axis); read_column(&reader);) {
        uint8_t reason = STATE_NONE;
        for (unsigned state = STATE_RUNNING + 1; state < STATE_COUNT; state++)
            reason = reader.amounts[state] > reader.amounts[reason] ? state : reason;
        cells[reader.column] =
            (struct lane_cell){(float)reader.amounts[STATE_RUNNING], (float)reader.amounts[reason], reason};
    }
}

float lanes_sum_busy(const struct tracks *activity, const struct time_axis *axis, float *busy,
                     const atomic_bool *cancel)
{
    float busiest = 0;
    memset(busy, 0, axis->columns * sizeof *busy);
    for (uint32_t i = 0; i < activity->tracks->len && !is_cancelled(cancel); i++) {
        const struct track *track = tracks_at(activity, i);
        if (!track->running || track_is_idle_task(track))
            continue;
        for (struct column_reader reader = start_reading(track, axis); read_column(&reader);) {
            busy[reader.column] += (float)reader.amounts[STATE_RUNNING];
            busiest = MAX(busiest, (float)reader.amounts[STATE_RUNNING]);
        }
    }
    return busiest;
}
