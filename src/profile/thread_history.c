#include "profile/thread_history.h"

#include "base/containers/bulk.h"
#include "base/containers/key_map.h"

enum { PREFETCH_DISTANCE = 32 };

struct context_links {
    struct thread_track *own; /* NULL for the contexts of other events */
    const struct thread_track *waker;
    bool starts_thread;
};

struct thread_history {
    const struct sample_store *store;
    struct key_map track_of_tid;
    struct thread_track *tracks;
    struct context_links *links; /* by context */
    uint32_t *samples;           /* the tracks' arrays, end to end */
};

static bool is_wall_time(const struct history_source *source, const struct context *context)
{
    return context->event.index == source->wall_time.index && context->input == source->input &&
           context->state;
}

static void link_wakers(struct thread_history *history, const struct history_source *source)
{
    g_autoptr(GString) tid = g_string_new(NULL);
    for (uint32_t i = 0; i < source->context_count; i++) {
        const struct context *context = store_context(source->store, (context_id){i});
        if (context->state && context->input == source->input &&
            label_set_find(source->labels, context->labels, WAKER_LABEL, tid, NULL)) {
            history->links[i].waker =
                thread_history_track(history, (int32_t)g_ascii_strtoll(tid->str, NULL, 10));
            history->links[i].starts_thread = context->state == STATE_WAITING_CPU;
        }
    }
}

static void add_tracks(struct thread_history *history, const struct history_source *source)
{
    for (uint32_t i = 0; i < source->context_count; i++) {
        const struct context *context = store_context(source->store, (context_id){i});
        if (is_wall_time(source, context))
            key_map_number(&history->track_of_tid, (uint32_t)context->tid);
    }
    history->tracks = g_new0(struct thread_track, history->track_of_tid.count);
    for (uint32_t i = 0; i < source->context_count; i++) {
        const struct context *context = store_context(source->store, (context_id){i});
        if (is_wall_time(source, context)) {
            history->links[i].own =
                &history->tracks[key_map_get(&history->track_of_tid, (uint32_t)context->tid)];
            history->links[i].own->tid = context->tid;
        }
    }
}

/* The first pass counts, and the second, for which the tracks have their arrays, fills them. */
static void pass_over_samples(struct thread_history *history, const struct history_source *source,
                              const atomic_bool *cancel)
{
    for (uint32_t i = source->first_sample; i < source->sample_count && !is_cancelled(cancel); i++) {
        const struct sample *sample = store_sample(source->store, i);
        prefetch_ahead(sample, 1);
        struct thread_track *track = history->links[sample->context.index].own;
        if (track && track->samples)
            track->samples[track->count] = i;
        if (track)
            track->count++;
    }
}

struct thread_history *thread_history_new(const struct history_source *source, const atomic_bool *cancel)
{
    struct thread_history *history = g_new(struct thread_history, 1);
    *history =
        (struct thread_history){source->store, .links = g_new0(struct context_links, source->context_count)};
    add_tracks(history, source);
    pass_over_samples(history, source, NULL);
    size_t total = 0;
    for (uint32_t i = 0; i < history->track_of_tid.count; i++)
        total += history->tracks[i].count;
    uint32_t *next = history->samples = BULK_NEW(uint32_t, total + 1);
    for (uint32_t i = 0; i < history->track_of_tid.count; i++) {
        history->tracks[i].samples = next;
        next += history->tracks[i].count;
        history->tracks[i].count = 0;
    }
    pass_over_samples(history, source, cancel);
    link_wakers(history, source);
    return history;
}

void thread_history_free(struct thread_history *history)
{
    key_map_deinit(&history->track_of_tid);
    g_free(history->tracks);
    g_free(history->links);
    bulk_free(history->samples);
    g_free(history);
}

const struct thread_track *thread_history_track(const struct thread_history *history, int32_t tid)
{
    const uint32_t index = key_map_get(&history->track_of_tid, (uint32_t)tid);
    return index == KEY_MAP_ABSENT || !history->tracks[index].count ? NULL : &history->tracks[index];
}

const struct thread_track *thread_history_waker(const struct thread_history *history, context_id context)
{
    return history->links[context.index].waker;
}

static const struct sample *sample_at(const struct thread_history *history, const struct thread_track *track,
                                      uint32_t position)
{
    return store_sample(history->store, track->samples[position]);
}

struct time_range thread_track_span(const struct thread_history *history, const struct thread_track *track)
{
    const struct sample *last = sample_at(history, track, track->count - 1);
    return (struct time_range){sample_at(history, track, 0)->time, last->time + last->weight};
}

static uint64_t ran_until(const struct thread_history *history, const struct thread_track *track)
{
    for (uint32_t position = track->count; position-- > 0;) {
        const struct sample *sample = sample_at(history, track, position);
        if (store_context(history->store, sample->context)->state == STATE_RUNNING)
            return sample->time + sample->weight;
    }
    return 0;
}

const struct thread_track *thread_history_last_to_run(const struct thread_history *history, uint64_t *end)
{
    const struct thread_track *last = NULL;
    uint64_t latest = *end = 0;
    for (uint32_t i = 0; i < history->track_of_tid.count; i++) {
        const struct thread_track *track = &history->tracks[i];
        if (!track->count)
            continue;
        const uint64_t time = ran_until(history, track);
        *end = MAX(*end, thread_track_span(history, track).end);
        if (!last || time > latest) {
            last = track;
            latest = time;
        }
    }
    return last;
}

/* The first `high` samples hold all that start before `time`. The answer is usually near their end. */
static inline uint32_t seek_back(const struct thread_history *history, const struct thread_track *track,
                                 uint32_t high, uint64_t time)
{
    uint32_t low = high;
    for (uint64_t step = 1; low > 0 && sample_at(history, track, low - 1)->time >= time; step *= 2) {
        high = low - 1;
        low -= (uint32_t)MIN(step, low);
    }
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        if (sample_at(history, track, middle)->time < time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

uint32_t thread_track_seek(const struct thread_history *history, const struct thread_track *track,
                           uint64_t time)
{
    return seek_back(history, track, track->count, time);
}

struct path_walk {
    const struct thread_history *history;
    uint32_t *passed; /* by track: how many of its samples the walk has left behind */
    uint64_t time;
};

/* The track's last sample that starts before the walk's time, or NULL. */
static const struct sample *sample_before(const struct path_walk *walk, const struct thread_track *track)
{
    uint32_t *passed = &walk->passed[track - walk->history->tracks];
    const uint32_t count = seek_back(walk->history, track, track->count - *passed, walk->time);
    *passed = track->count - count;
    if (count > PREFETCH_DISTANCE)
        prefetch(sample_at(walk->history, track, count - PREFETCH_DISTANCE));
    return count ? sample_at(walk->history, track, count - 1) : NULL;
}

/* The moment at which the path leaves a wait for its waker, or 0. That is before the wait's end if the waker
 * was exiting, as the last of an exit is not recorded. */
static uint64_t handover_time(const struct path_walk *walk, const struct sample *wait)
{
    const struct context_links *links = &walk->history->links[wait->context.index];
    const struct sample *last =
        links->waker && !links->starts_thread ? sample_before(walk, links->waker) : NULL;
    return last && last->time + last->weight > wait->time ? MIN(walk->time, last->time + last->weight) : 0;
}

void thread_history_walk_back(const struct thread_history *history, const struct thread_track *first,
                              struct time_range range, path_visitor *visit, void *data)
{
    g_autofree uint32_t *passed = g_new0(uint32_t, history->track_of_tid.count);
    struct path_walk walk = {history, passed, range.end};
    uint64_t last_handover = 0;
    for (const struct thread_track *track = first; walk.time > range.start;) {
        const struct sample *sample = sample_before(&walk, track);
        /* A thread whose maker is not known leads nowhere. */
        if (!sample && !(sample = sample_before(&walk, track = first)))
            return;
        walk.time = MIN(walk.time, sample->time + sample->weight);
        /* Two handovers at one moment could go round in a circle. */
        const uint64_t handover = walk.time == last_handover ? 0 : handover_time(&walk, sample);
        const uint64_t start = MAX(handover ? handover : sample->time, range.start);
        if (start < walk.time && !visit(data, sample, (struct time_range){start, walk.time}))
            return;
        const struct context_links *links = &history->links[sample->context.index];
        if (handover || (links->starts_thread && links->waker))
            track = links->waker;
        walk.time = start;
        last_handover = handover;
    }
}
