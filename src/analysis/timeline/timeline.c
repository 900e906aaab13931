#include "analysis/timeline/timeline.h"

#include "analysis/selection/selection.h"
#include "base/compare.h"
#include "base/containers/key_map.h"

struct lane_filler {
    struct timeline *timeline;
    const struct filter *times;
    const struct summary *summary;
    struct key_map lane_of_thread;
};

static uint64_t bucket_length(const struct timeline *timeline)
{
    return timeline->duration / timeline->bucket_count + (timeline->duration < UINT64_MAX);
}

static uint32_t bucket_at(const struct timeline *timeline, uint64_t since_start)
{
    return (uint32_t)MIN(since_start / bucket_length(timeline), timeline->bucket_count - 1);
}

struct number_range timeline_interval(const struct timeline *timeline, uint32_t first, uint32_t last)
{
    return (struct number_range){first * bucket_length(timeline),
                                 (last + 1ULL) * bucket_length(timeline) - 1};
}

static void add_sample(void *data, const struct selected_sample *selected)
{
    const struct sample *sample = selected->sample;
    const struct context *context = selected->context;
    const uint64_t weight = selected->tally.weight;
    struct lane_filler *filler = data;
    struct timeline *timeline = filler->timeline;
    const uint32_t index =
        key_map_number(&filler->lane_of_thread, (uint64_t)context->input << 32 | (uint32_t)context->tid);
    if (index == timeline->lanes->len) {
        const struct lane added = {.pid = context->pid,
                                   .tid = context->tid,
                                   .input = context->input,
                                   .buckets = ARENA_NEW(&timeline->storage, float, timeline->bucket_count)};
        g_array_append_val(timeline->lanes, added);
    }
    struct lane *lane = &g_array_index(timeline->lanes, struct lane, index);
    const uint64_t start = summary_input(filler->summary, context->input)->first_time;
    const uint32_t bucket = bucket_at(timeline, sample->time > start ? sample->time - start : 0);
    lane->comm = context->comm;
    if (!filler->times ||
        filter_keeps_time(filler->times, summary_input(filler->summary, context->input), sample->time)) {
        tally_add(&lane->tally, selected->tally);
        tally_add(&timeline->scale.whole[SIDE_NEW], selected->tally);
    }
    lane->buckets[bucket] += (float)weight;
    timeline->all[bucket] += (float)weight;
    timeline->busiest = MAX(timeline->busiest, lane->buckets[bucket]);
}

static int compare_lanes(const void *left_lane, const void *right_lane)
{
    const struct lane *left = left_lane;
    const struct lane *right = right_lane;
    const int order = COMPARE(right->tally.weight, left->tally.weight);
    return order ? order : COMPARE(left->tid, right->tid);
}

struct timeline *timeline_new(const struct selection *selection, const struct filter *times,
                              uint32_t bucket_count, const atomic_bool *cancel)
{
    struct timeline *timeline = g_new(struct timeline, 1);
    *timeline = (struct timeline){
        .scale = scale_of_series(&selection->scale, SIDE_NEW),
        .duration = summary_duration(&selection->snapshot->summary),
        .bucket_count = MAX(bucket_count, 1),
        .lanes = g_array_new(FALSE, FALSE, sizeof(struct lane)),
    };
    refcount_init(&timeline->refcount);
    timeline->scale.whole[SIDE_NEW] = (struct tally){0};
    timeline->all = ARENA_NEW(&timeline->storage, float, timeline->bucket_count);
    struct lane_filler filler = {timeline, times, .summary = &selection->snapshot->summary};
    const bool is_whole = selection_each_sample(selection, add_sample, &filler, cancel);
    key_map_deinit(&filler.lane_of_thread);
    for (guint i = 0; i < timeline->lanes->len; i++) {
        struct lane *lane = &g_array_index(timeline->lanes, struct lane, i);
        lane->comm = frame_symbols_thread_name(selection->symbols, lane->comm, lane->tid);
    }
    g_array_sort(timeline->lanes, compare_lanes);
    if (!is_whole)
        g_clear_pointer(&timeline, timeline_release);
    return timeline;
}

struct timeline *timeline_retain(struct timeline *timeline)
{
    refcount_retain(&timeline->refcount);
    return timeline;
}

void timeline_release(struct timeline *timeline)
{
    if (!timeline || !refcount_release(&timeline->refcount))
        return;
    g_array_unref(timeline->lanes);
    arena_deinit(&timeline->storage);
    g_free(timeline);
}
