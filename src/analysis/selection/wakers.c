#include "analysis/selection/wakers.h"

#include "base/compare.h"
#include "profile/thread_history.h"

struct follower {
    struct selection *selection;
    const struct filter *times; /* or NULL */
    const atomic_bool *cancel;
    uint32_t input;
    struct thread_history *history;
};

static bool is_event(const struct summary *summary, event_id id, const char *name)
{
    return summary_event(summary, id)->is_derived && g_str_equal(summary_event(summary, id)->name, name);
}

static bool find_event(const struct summary *summary, const char *name, event_id *id)
{
    for (id->index = 0; id->index < summary->events->len; id->index++)
        if (is_event(summary, *id, name))
            return true;
    return false;
}

static void read_history(struct follower *follower)
{
    const struct snapshot *snapshot = follower->selection->snapshot;
    const struct history_source source = {
        snapshot->store,        snapshot->labels,        0,
        snapshot->sample_count, snapshot->context_count, follower->selection->followed_event,
        follower->input};
    follower->history = thread_history_new(&source, follower->cancel);
}

static uint64_t kept_length(const struct follower *follower, struct time_range range)
{
    const struct input *input = summary_input(&follower->selection->snapshot->summary, follower->input);
    return follower->times
               ? filter_kept_duration(follower->times, input, range.start, range.end - range.start)
               : range.end - range.start;
}

static void add_part(const struct follower *follower, const struct sample *sample, struct time_range part,
                     uint32_t waiters)
{
    const struct followed_sample followed = {
        {part.start, kept_length(follower, part) * waiters, sample->stack, sample->context}, waiters};
    if (followed.sample.weight)
        g_array_append_val(follower->selection->followed, followed);
}

static bool add_path_part(void *data, const struct sample *sample, struct time_range part)
{
    const struct follower *follower = data;
    add_part(follower, sample, part, 1);
    return !is_cancelled(follower->cancel);
}

/* The earliest end that leaves in the range all that the time filter keeps of it. */
static uint64_t last_kept_time(const struct follower *follower, struct time_range range)
{
    const uint64_t whole = kept_length(follower, range);
    uint64_t low = range.start;
    for (uint64_t high = range.end; low < high;) {
        const uint64_t middle = low + (high - low) / 2;
        if (kept_length(follower, (struct time_range){range.start, middle}) < whole)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Of several chosen threads, it is the last to end that the others cannot have waited for. */
static const struct thread_track *find_chosen_thread(const struct follower *follower,
                                                     const struct filter *tids)
{
    const struct snapshot *snapshot = follower->selection->snapshot;
    const struct thread_track *last = NULL;
    for (context_id id = {0}; id.index < snapshot->context_count; id.index++) {
        const int32_t tid = store_context(snapshot->store, id)->tid;
        const struct thread_track *track =
            ranges_cover(tids->ranges, (uint32_t)tid) ? thread_history_track(follower->history, tid) : NULL;
        if (track && (!last || thread_track_span(follower->history, track).end >
                                   thread_track_span(follower->history, last).end))
            last = track;
    }
    return last;
}

static void follow_thread(struct follower *follower, const struct filter *tids)
{
    read_history(follower);
    const struct thread_track *track = find_chosen_thread(follower, tids);
    if (track) {
        struct time_range range = thread_track_span(follower->history, track);
        range.end = last_kept_time(follower, range);
        thread_history_walk_back(follower->history, track, range, add_path_part, follower);
    }
    thread_history_free(follower->history);
}

/* The moment at which the number of chosen waits for one waker changes. */
struct wait_edge {
    const struct thread_track *waker;
    uint64_t time;
    int64_t change;
};

struct edge_finder {
    const struct follower *follower;
    const struct selection *waits;
    GArray *edges;
};

static void add_edges(void *data, const struct selected_sample *wait)
{
    const struct edge_finder *finder = data;
    const struct thread_track *waker = thread_history_waker(finder->follower->history, wait->sample->context);
    if (!waker)
        return;
    const uint32_t waiters =
        finder->waits->followed ? ((const struct followed_sample *)wait->sample)->waiters : 1;
    const struct wait_edge edges[] = {
        {waker, wait->sample->time, waiters},
        {waker, wait->sample->time + wait->sample->weight / waiters, -(int64_t)waiters}};
    g_array_append_vals(finder->edges, edges, G_N_ELEMENTS(edges));
}

static int compare_edges(const void *left_edge, const void *right_edge)
{
    const struct wait_edge *left = left_edge, *right = right_edge;
    return COMPARE(left->waker, right->waker) ?: COMPARE(left->time, right->time);
}

static void add_waker_samples(const struct follower *follower, const struct thread_track *waker,
                              struct time_range range, uint32_t waiters)
{
    const uint32_t earlier = thread_track_seek(follower->history, waker, range.start + 1);
    for (uint32_t position = MAX(earlier, 1) - 1; position < waker->count; position++) {
        const struct sample *sample =
            store_sample(follower->selection->snapshot->store, waker->samples[position]);
        if (sample->time >= range.end)
            return;
        const struct time_range part = {MAX(sample->time, range.start),
                                        MIN(sample->time + sample->weight, range.end)};
        if (part.start < part.end)
            add_part(follower, sample, part, waiters);
    }
}

/* A waker's moment counts once for each thread that was waiting for it. Sweeping over the edges keeps the
 * work in step with the number of samples, however many wait at once. */
static void add_wakers(struct follower *follower, const struct selection *waits)
{
    read_history(follower);
    g_autoptr(GArray) edges = g_array_new(FALSE, FALSE, sizeof(struct wait_edge));
    selection_each_sample(waits, add_edges, &(struct edge_finder){follower, waits, edges}, follower->cancel);
    g_array_sort(edges, compare_edges);
    int64_t waiters = 0;
    for (guint i = 0; i + 1 < edges->len && !is_cancelled(follower->cancel); i++) {
        const struct wait_edge *edge = &g_array_index(edges, struct wait_edge, i);
        waiters += edge->change;
        if (waiters > 0 && edge->time < edge[1].time)
            add_waker_samples(follower, edge->waker, (struct time_range){edge->time, edge[1].time},
                              (uint32_t)MIN(waiters, UINT32_MAX));
    }
    thread_history_free(follower->history);
}

static bool narrows(const struct filter *filter)
{
    return filter->effect == KEEPS_BY_KEY || filter->effect == KEEPS_BY_LEAF ||
           filter->effect == KEEPS_BY_FUNCTION || filter->effect == DROPS_BY_FUNCTION ||
           filter->effect == FOLLOWS_WAKERS;
}

/* The waits are chosen without the time filter, which is applied to the result. A wait on the critical path
 * is one that no recorded thread ended, so for that event they are chosen from wall-time. */
static struct selection *select_waits(const struct follower *follower, uint32_t filter_count)
{
    const struct selection *selection = follower->selection;
    struct scope scope = {.event_index = NO_INDEX,
                          .inline_frames = selection->scope.inline_frames,
                          .infers_frames = selection->scope.infers_frames};
    for (uint32_t i = 0; i < filter_count; i++)
        if (narrows(selection->scope.filters[i]))
            scope_add_filter(&scope, selection->scope.filters[i]);
    return selection_new(selection->snapshot, selection->symbols, &scope, selection->followed_event,
                         selection->parallelism, follower->cancel);
}

static const char *refuse_wakers(const struct selection *selection)
{
    const struct summary *summary = &selection->snapshot->summary;
    event_id path;
    if (!find_event(summary, CRITICAL_PATH_EVENT, &path))
        return "this profile does not say who ended its waits; record it as root with `callgrove record "
               "--wall`";
    if (summary->inputs->len > 1)
        return "wakers are shown for one recording at a time";
    if (selection->event.index != path.index && !is_event(summary, selection->event, WALL_TIME_EVENT) &&
        !is_event(summary, selection->event, WAIT_TIME_EVENT))
        return "wakers need one of the events wall-time, wait-time and critical-path";
    return NULL;
}

static void follow_wakers(struct follower *follower, uint32_t position)
{
    struct selection *selection = follower->selection;
    for (uint32_t i = 0; i <= position; i++)
        selection->spent_filters |= (uint32_t)narrows(selection->scope.filters[i]) << i;
    selection->failure = refuse_wakers(selection);
    struct selection *waits = selection->failure ? NULL : select_waits(follower, position);
    if (!waits)
        return;
    add_wakers(follower, waits);
    selection->failure = waits->failure;
    if (!selection->failure && waits->stack_count && !selection->followed->len && !follower->times)
        selection->failure = "no recorded thread ended these waits: a timer, a device or another program did";
    selection_free(waits);
}

/* One more than the position of the last filter of that kind, or 0. */
static uint32_t find_last(const struct scope *scope, enum filter_kind kind)
{
    uint32_t end = scope->filter_count;
    while (end && scope->filters[end - 1]->kind != kind)
        end--;
    return end;
}

void selection_follow_wake_ups(struct selection *selection, const atomic_bool *cancel)
{
    const struct summary *summary = &selection->snapshot->summary;
    const struct scope *scope = &selection->scope;
    const uint32_t wakers = find_last(scope, FILTER_WAKERS);
    const uint32_t tids = find_last(scope, FILTER_TIDS);
    if (!wakers && !(tids && is_event(summary, selection->event, CRITICAL_PATH_EVENT)))
        return;
    if (!find_event(summary, WALL_TIME_EVENT, &selection->followed_event))
        selection->followed_event = selection->event;
    selection->followed = g_array_new(FALSE, FALSE, sizeof(struct followed_sample));
    struct follower follower = {selection, scope_find_filter(scope, FILTER_TIME), .cancel = cancel};
    if (wakers) {
        follow_wakers(&follower, wakers - 1);
        return;
    }
    selection->spent_filters = 1U << (tids - 1);
    for (; follower.input < summary->inputs->len; follower.input++)
        follow_thread(&follower, scope->filters[tids - 1]);
}
