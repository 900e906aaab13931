#include "session/caches/timeline_cache.h"

static void drop_box(struct timeline_cache *cache)
{
    cache->box_generation += cache->box_tree != NULL;
    g_clear_pointer(&cache->box_tree, tree_free);
    g_clear_pointer(&cache->box, box_samples_free);
}

static void drop_chart(struct timeline_cache *cache)
{
    drop_box(cache);
    flame_chart_deinit(&cache->parts.chart);
    cache->has_chart = false;
}

static void drop_window(struct timeline_cache *cache)
{
    drop_chart(cache);
    g_clear_pointer(&cache->parts.busy, g_free);
    g_clear_pointer(&cache->parts.cells, g_free);
}

void timeline_cache_deinit(struct timeline_cache *cache)
{
    drop_window(cache);
    g_clear_pointer(&cache->parts.lanes, g_array_unref);
    g_clear_pointer(&cache->source, timeline_source_free);
}

static bool has_source(const struct timeline_cache *cache, const struct scope *scope,
                       struct data_version version)
{
    return cache->source && scope_equal(&cache->source->selection->scope, scope) &&
           cache->version.snapshot == version.snapshot &&
           cache->version.naming_version == version.naming_version &&
           cache->version.detail_version == version.detail_version;
}

bool timeline_cache_prepare(struct timeline_cache *cache, const struct query *query,
                            struct data_version version, const atomic_bool *cancel)
{
    struct workspace *workspace = cache->workspace;
    struct query as_timeline = *query;
    as_timeline.shape.view = VIEW_TIMELINE;
    const struct scope shown = query_scope(&as_timeline);
    event_id event;
    if (!scope_find_event(&shown, &version.snapshot->summary, &event, NULL))
        return false;
    const struct scope scope =
        timeline_source_scope(&shown, summary_event(&version.snapshot->summary, event));
    version.detail_version = query_needs_details(&as_timeline) ? version.detail_version : 0;
    if (!has_source(cache, &scope, version)) {
        timeline_cache_deinit(cache);
        cache->version = version;
        cache->source = timeline_source_new(version.snapshot, &workspace->symbols, &scope, event,
                                            workspace->parallelism, cancel);
    }
    return cache->source &&
           timeline_source_weigh(cache->source, scope_find_filter(&shown, FILTER_TIME), cancel);
}

static struct time_axis axis_for(const struct timeline_cache *cache, const struct request *request)
{
    const struct tracks *activity = cache->source->activity;
    const uint64_t duration = MIN(summary_duration(&cache->version.snapshot->summary), LATEST_TIME);
    const uint64_t latest = duration ? MAX(duration, MAX(activity->end, cache->source->chosen->end)) : 0;
    const uint64_t earliest = cache->workspace->settings.is_live ? MIN(activity->start, latest) : 0;
    return time_axis_of(request->position.timeline.window, earliest, latest,
                        request->viewport.timeline_columns);
}

static bool update_window(struct timeline_cache *cache, const struct time_axis *axis,
                          const atomic_bool *cancel)
{
    struct timeline *parts = &cache->parts;
    if (parts->busy && time_axis_equal(&parts->axis, axis))
        return true;
    drop_window(cache);
    parts->axis = *axis;
    parts->measures_time = cache->source->activity->measures_time;
    parts->busy = g_new(float, axis->columns);
    parts->busiest_lane = lanes_sum_busy(cache->source->activity, axis, parts->busy, cancel);
    if (is_cancelled(cancel))
        drop_window(cache);
    return parts->busy != NULL;
}

static bool have_one_order(const GArray *left, const GArray *right)
{
    bool is_same = left->len == right->len;
    for (guint i = 0; is_same && i < left->len; i++)
        is_same = thread_key_equal(g_array_index(left, struct lane, i).thread,
                                   g_array_index(right, struct lane, i).thread);
    return is_same;
}

/* Cells take a pass over their lanes' samples, so they are kept while the lanes stay in their places. */
static void order_lanes(struct timeline_cache *cache)
{
    struct timeline *parts = &cache->parts;
    g_autoptr(GArray) before = parts->lanes;
    parts->lanes = lanes_order_for_window(cache->source->lanes, &parts->axis);
    if (!before || !have_one_order(before, parts->lanes))
        g_clear_pointer(&parts->cells, g_free);
}

/* A build has thousands of threads, so only those that can be in sight with the cursor's get cells. */
static void fill_cells(struct timeline_cache *cache, uint32_t cursor, uint32_t most_lanes)
{
    struct timeline *parts = &cache->parts;
    const size_t columns = parts->axis.columns;
    const struct span drawn = {cursor - MIN(cursor, most_lanes),
                               MIN(cursor + most_lanes + 1, parts->lanes->len)};
    if (parts->cells && drawn.start == parts->drawn.start && drawn.end == parts->drawn.end)
        return;
    parts->drawn = drawn;
    parts->cells = g_renew(struct lane_cell, parts->cells, (parts->drawn.end - parts->drawn.start) * columns);
    for (uint32_t i = parts->drawn.start; i < parts->drawn.end; i++)
        lanes_fill_cells(tracks_find(cache->source->drawn, timeline_lane(parts, i)->thread), &parts->axis,
                         &parts->cells[(i - parts->drawn.start) * columns]);
}

static bool update_chart(struct timeline_cache *cache, enum frame_key key, const atomic_bool *cancel)
{
    const struct tracks *tracks = cache->source->chosen;
    const struct lane *lane = timeline_lane(&cache->parts, cache->parts.charted);
    const struct thread_key thread = lane ? lane->thread : (struct thread_key){0};
    if (cache->has_chart && thread_key_equal(cache->charted, thread) && cache->key == key)
        return true;
    drop_chart(cache);
    cache->charted = thread;
    cache->key = key;
    cache->has_chart = flame_chart_init(&cache->parts.chart, tracks, tracks_find(tracks, thread),
                                        &cache->parts.axis, key, cancel);
    return cache->has_chart;
}

static bool update_box(struct timeline_cache *cache, const struct timeline_position *position,
                       const atomic_bool *cancel)
{
    struct timeline *parts = &cache->parts;
    const struct tracks *tracks = cache->source->chosen;
    const struct chart_box *selected = flame_chart_selected(&parts->chart, &parts->axis, position);
    if (cache->box_tree && selected == cache->selected) {
        cache->box_tree->cancel = cancel;
        return true;
    }
    drop_box(cache);
    cache->selected = selected;
    cache->box = box_samples_new(tracks, tracks_find(tracks, cache->charted), &parts->axis, &parts->chart,
                                 selected, cache->key, cancel);
    if (!cache->box)
        return false;
    parts->selected = cache->box->measure;
    const struct shape shape = {VIEW_TOP_DOWN, GRAPH_ABSOLUTE, .key = cache->key};
    cache->box_tree = tree_new(&cache->box->selection, &shape, cancel);
    cache->box_generation++;
    return cache->box_tree != NULL;
}

bool timeline_cache_update(struct timeline_cache *cache, const struct request *request,
                           struct data_version version, const atomic_bool *cancel)
{
    struct timeline *parts = &cache->parts;
    if (!timeline_cache_prepare(cache, &request->query, version, cancel))
        return false;
    selection_follow_symbols(cache->source->selection);
    parts->scale = cache->source->scale;
    const struct time_axis axis = axis_for(cache, request);
    if (!update_window(cache, &axis, cancel))
        return false;
    order_lanes(cache);
    const uint32_t cursor = timeline_cursor_lane(parts, &request->position.timeline);
    parts->charted = cursor == NO_INDEX ? timeline_find_lane(parts, cache->source->main_thread) : cursor;
    fill_cells(cache, cursor == NO_INDEX ? 0 : cursor, request->viewport.timeline_lanes);
    return update_chart(cache, request->query.shape.key, cancel) &&
           update_box(cache, &request->position.timeline, cancel);
}

struct timeline *timeline_cache_result(const struct timeline_cache *cache)
{
    return timeline_new(&cache->parts);
}
