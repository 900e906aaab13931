#include "analysis/timeline/tracks.h"

#include "analysis/selection/stack_sums.h"
#include "base/compare.h"

#include <stdlib.h>

enum { MOST_GAPS = 4096, SLICES_OF_LONE_SAMPLES = 1000 };

struct collector {
    struct tracks *tracks;
    const struct filter *times;
    uint32_t *track_plus_one; /* by context */
    double unit;              /* what a weight of 1 in the scale's decimals is worth */
    bool weighs_time;
    uint64_t sample_interval; /* or 0 */
};

static uint64_t pack_key(struct thread_key thread)
{
    return (uint64_t)thread.input << 32 | (uint32_t)thread.tid;
}

static struct track *track_of(struct collector *collector, const struct selected_sample *selected)
{
    struct tracks *tracks = collector->tracks;
    uint32_t *plus_one = &collector->track_plus_one[selected->sample->context.index];
    if (G_UNLIKELY(!*plus_one)) {
        const struct track added = {{selected->context->input, selected->context->tid},
                                    .pid = selected->context->pid};
        *plus_one = key_map_number(&tracks->index_of_thread, pack_key(added.thread)) + 1;
        if (*plus_one > tracks->tracks->len)
            g_array_append_val(tracks->tracks, added);
    }
    return &g_array_index(tracks->tracks, struct track, *plus_one - 1);
}

static uint64_t to_time(double nanoseconds)
{
    return (uint64_t)MIN(nanoseconds + 0.5, (double)LATEST_TIME);
}

/* A live profile's weights decay, and a waker's count once for each waiter. The timeline undoes both. */
static double weight_factor(const struct selection *selection, uint32_t index)
{
    return selection->followed ? g_array_index(selection->followed, struct followed_sample, index).waiters
                               : store_decay(selection->snapshot->store, index);
}

/* Until its track is laid out, the end of a slice is its length, or 0 if that is not known. */
static struct time_slice slice_of(const struct collector *collector, const struct selected_sample *selected,
                                  const struct input *input)
{
    const struct selection *selection = collector->tracks->selection;
    const bool has_duration = selected->context->flags & CONTEXT_DURATION;
    const double weight =
        (double)selected->tally.weight * collector->unit / weight_factor(selection, selected->index);
    const double length = has_duration || collector->weighs_time
                              ? weight
                              : (double)collector->sample_interval * (double)selected->tally.samples;
    return (struct time_slice){
        .start = MIN(selected->sample->time - input->first_time, LATEST_TIME),
        .end = to_time(length),
        .sample = selected->index,
        .stack = (uint32_t)(selected->stack - selection->stacks),
        .amount = (float)(collector->sample_interval ? length : weight),
        .state = selected->context->state ? selected->context->state : STATE_RUNNING,
        .has_duration = has_duration,
    };
}

static void weigh(void *data, const struct selected_sample *selected)
{
    struct collector *collector = data;
    const struct snapshot *snapshot = collector->tracks->selection->snapshot;
    struct track *track = track_of(collector, selected);
    uint64_t kept = selected->sample->weight;
    if (!collector->times || sample_is_in_time(snapshot, collector->times, selected->sample, &kept)) {
        const uint64_t factor =
            kept == selected->sample->weight ? 0 : selected->tally.weight / selected->sample->weight;
        tally_add(&track->tally,
                  factor ? (struct tally){selected->tally.samples, kept * factor} : selected->tally);
    }
}

static void collect(void *data, const struct selected_sample *selected)
{
    struct collector *collector = data;
    const struct snapshot *snapshot = collector->tracks->selection->snapshot;
    struct track *track = track_of(collector, selected);
    track->comm = selected->context->comm;
    tally_add(&track->tally, selected->tally);
    if (!selected->sample->time)
        return;
    if (track->count == track->capacity)
        track->slices = g_renew(struct time_slice, track->slices, track->capacity += track->capacity + 1);
    const struct time_slice *slice = &track->slices[track->count];
    track->slices[track->count++] =
        slice_of(collector, selected, summary_input(&snapshot->summary, selected->context->input));
    track->running += slice->state == STATE_RUNNING ? slice->amount : 0;
    collector->tracks->measures_time |= slice->has_duration;
}

static int compare_slices(const void *left_slice, const void *right_slice)
{
    const struct time_slice *left = left_slice;
    const struct time_slice *right = right_slice;
    return left->start != right->start ? COMPARE(left->start, right->start)
                                       : COMPARE(left->sample, right->sample);
}

static void sort_track(struct track *track)
{
    uint32_t in_order = 1;
    while (in_order < track->count && track->slices[in_order - 1].start <= track->slices[in_order].start)
        in_order++;
    if (in_order < track->count)
        qsort(track->slices, track->count, sizeof *track->slices, compare_slices);
}

static int compare_times(const void *left, const void *right)
{
    return COMPARE(*(const uint64_t *)left, *(const uint64_t *)right);
}

/* The median time between two samples of a thread, from a few thousand of them. */
static uint64_t estimate_interval(const struct tracks *tracks)
{
    const struct snapshot *snapshot = tracks->selection->snapshot;
    const uint32_t stride = (uint32_t)(tracks->selection->scale.whole[SIDE_NEW].samples / MOST_GAPS) + 1;
    g_autoptr(GArray) gaps = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    for (uint32_t i = 0; i < tracks->tracks->len; i++) {
        const struct track *track = tracks_at(tracks, i);
        for (uint64_t next = 1; next < track->count; next += stride) {
            const uint64_t gap = track->slices[next].start - track->slices[next - 1].start;
            if (gap)
                g_array_append_val(gaps, gap);
        }
    }
    g_array_sort(gaps, compare_times);
    return gaps->len ? g_array_index(gaps, uint64_t, (gaps->len - 1) / 2)
                     : MIN(summary_duration(&snapshot->summary), LATEST_TIME) / SLICES_OF_LONE_SAMPLES;
}

/* A sample lasts from its time on, and at most until the next one. Timers jitter, so a sample without a
 * duration of its own also fills a gap of up to half its length. One that stands for several was written
 * after the last of them, and so reaches back. */
static void lay_out(struct track *track, uint64_t interval)
{
    for (uint32_t i = 0; i < track->count; i++) {
        struct time_slice *slice = &track->slices[i];
        uint64_t length = slice->end || slice->has_duration ? slice->end : interval;
        const uint64_t time = slice->start;
        if (!slice->has_duration && interval && length > interval) {
            const uint64_t earliest = i ? MIN(slice[-1].end, time) : 0;
            slice->start -= MIN(length - interval, time - earliest);
            length = interval;
        }
        const uint64_t gap = i + 1 < track->count ? slice[1].start - time : UINT64_MAX;
        const uint64_t reach = slice->has_duration ? length : length + length / 2;
        slice->end = time + MAX(gap <= reach ? gap : length, 1);
    }
}

static void lay_out_all(struct tracks *tracks, uint64_t interval, const atomic_bool *cancel)
{
    for (uint32_t i = 0; i < tracks->tracks->len && !is_cancelled(cancel); i++)
        sort_track(&g_array_index(tracks->tracks, struct track, i));
    if (!tracks->measures_time && !is_cancelled(cancel))
        interval = estimate_interval(tracks);
    for (uint32_t i = 0; i < tracks->tracks->len && !is_cancelled(cancel); i++) {
        struct track *track = &g_array_index(tracks->tracks, struct track, i);
        lay_out(track, interval);
        if (!track->count)
            continue;
        tracks->start = tracks->end ? MIN(tracks->start, track->slices->start) : track->slices->start;
        tracks->end = MAX(tracks->end, MIN(track->slices[track->count - 1].end, LATEST_TIME));
    }
}

struct tracks *tracks_new(const struct selection *selection, const atomic_bool *cancel)
{
    const struct event *event = summary_event(&selection->snapshot->summary, selection->event);
    struct tracks *tracks = g_new(struct tracks, 1);
    g_autofree uint32_t *track_plus_one = g_new0(uint32_t, (size_t)selection->snapshot->context_count + 1);
    struct collector collector = {
        tracks,
        NULL,
        track_plus_one,
        .unit = 1 / (double)power_of_ten(selection->scale.decimals),
        /* Latency is in nanoseconds too, but they are only a share of the time that its samples took. */
        .weighs_time = event->unit == UNIT_NANOSECONDS && !event->is_derived,
        .sample_interval = event->unit == UNIT_NANOSECONDS ? 0 : event->sample_interval,
    };
    *tracks = (struct tracks){selection, g_array_new(FALSE, FALSE, sizeof(struct track)),
                              .measures_time = collector.weighs_time || collector.sample_interval};
    if (selection_each_sample(selection, collect, &collector, cancel))
        lay_out_all(tracks, collector.sample_interval, cancel);
    if (is_cancelled(cancel))
        g_clear_pointer(&tracks, tracks_free);
    return tracks;
}

bool tracks_weigh(struct tracks *tracks, const struct filter *times, const atomic_bool *cancel)
{
    g_autofree uint32_t *track_plus_one =
        g_new0(uint32_t, (size_t)tracks->selection->snapshot->context_count + 1);
    struct collector collector = {tracks, times, .track_plus_one = track_plus_one};
    for (uint32_t i = 0; i < tracks->tracks->len; i++)
        g_array_index(tracks->tracks, struct track, i).tally = (struct tally){0};
    return selection_each_sample(tracks->selection, weigh, &collector, cancel);
}

void tracks_free(struct tracks *tracks)
{
    for (uint32_t i = 0; i < tracks->tracks->len; i++)
        g_free(tracks_at(tracks, i)->slices);
    g_array_unref(tracks->tracks);
    key_map_deinit(&tracks->index_of_thread);
    g_free(tracks);
}

const struct track *tracks_find(const struct tracks *tracks, struct thread_key thread)
{
    const uint32_t index = key_map_get(&tracks->index_of_thread, pack_key(thread));
    return index == KEY_MAP_ABSENT ? NULL : tracks_at(tracks, index);
}

struct tally tracks_tally(const struct tracks *tracks, const struct time_slice *slice)
{
    const struct sample_store *store = tracks->selection->snapshot->store;
    const struct sample *sample = selection_source_sample(tracks->selection, slice->sample);
    const struct context *context = store_context(store, sample->context);
    return (struct tally){context_sample_count(context),
                          sample->weight *
                              power_of_ten(tracks->selection->scale.decimals - context->decimals)};
}

/* How many slices start, or end, at `time` or before. */
static uint32_t count_up_to(const struct track *track, uint64_t time, bool by_end)
{
    uint32_t low = 0;
    for (uint32_t high = track->count; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        if ((by_end ? track->slices[middle].end : track->slices[middle].start) <= time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

struct span track_slices_in(const struct track *track, uint64_t start, uint64_t end)
{
    return track && start < end
               ? (struct span){count_up_to(track, start, true), count_up_to(track, end - 1, false)}
               : (struct span){0};
}

bool track_is_idle_task(const struct track *track)
{
    return track->thread.tid == 0 && track->comm && g_str_has_prefix(track->comm, "swapper");
}
