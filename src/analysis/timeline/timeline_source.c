#include "analysis/timeline/timeline_source.h"

#include "profile/thread_history.h"

static bool is_critical_path(const struct event *event)
{
    return event->is_derived && g_str_equal(event->name, CRITICAL_PATH_EVENT);
}

struct scope timeline_source_scope(const struct scope *scope, const struct event *event)
{
    struct scope wider = *scope;
    scope_drop_further_events(&wider);
    /* Where wake-ups are followed, the threads and times are part of the question. */
    if (scope_find_filter(scope, FILTER_WAKERS) ||
        (is_critical_path(event) && scope_find_filter(scope, FILTER_TIDS)))
        return wider;
    scope_remove_filters(&wider, FILTER_TIME);
    scope_remove_filters(&wider, FILTER_TIDS);
    return wider;
}

/* Switch records say exactly when threads ran, so they stand in for any other measure of time. Counts, such
 * as page faults, are drawn as they came. NULL if the selection itself will do. */
static struct selection *select_wall_time(const struct selection *chosen, const atomic_bool *cancel)
{
    const struct summary *summary = &chosen->snapshot->summary;
    const struct event *event = summary_event(summary, chosen->event);
    struct scope scope = chosen->scope;
    scope.event_name = WALL_TIME_EVENT;
    scope.event_index = NO_INDEX;
    scope.filter_count = chosen->followed ? 0 : scope.filter_count;
    event_id wall_time;
    if ((event->unit != UNIT_NANOSECONDS && !event->sample_interval) ||
        !scope_find_event(&scope, summary, &wall_time, NULL) ||
        !summary_event(summary, wall_time)->is_derived ||
        summary_event(summary, wall_time)->unusable_reason ||
        (wall_time.index == chosen->event.index && !chosen->followed))
        return NULL;
    return selection_new(chosen->snapshot, chosen->symbols, &scope, wall_time, chosen->parallelism, cancel);
}

static void add_tracks(struct timeline_source *source, const atomic_bool *cancel)
{
    const struct selection *selection = source->selection;
    source->chosen = tracks_new(selection, cancel);
    source->wall_time = select_wall_time(selection, cancel);
    source->activity = source->wall_time ? tracks_new(source->wall_time, cancel) : source->chosen;
    /* A path is best seen alone, as it passes from thread to thread. */
    const bool is_path = selection->followed ||
                         is_critical_path(summary_event(&selection->snapshot->summary, selection->event));
    source->drawn = is_path ? source->chosen : source->activity;
}

struct timeline_source *timeline_source_new(struct snapshot *snapshot, struct frame_symbols *symbols,
                                            const struct scope *scope, event_id event,
                                            struct parallelism parallelism, const atomic_bool *cancel)
{
    struct timeline_source *source = g_new0(struct timeline_source, 1);
    source->selection = selection_new(snapshot, symbols, scope, event, parallelism, cancel);
    if (source->selection)
        add_tracks(source, cancel);
    if (is_cancelled(cancel))
        g_clear_pointer(&source, timeline_source_free);
    return source;
}

void timeline_source_free(struct timeline_source *source)
{
    if (source->activity != source->chosen)
        g_clear_pointer(&source->activity, tracks_free);
    g_clear_pointer(&source->chosen, tracks_free);
    g_clear_pointer(&source->wall_time, selection_free);
    g_clear_pointer(&source->selection, selection_free);
    g_clear_pointer(&source->lanes, g_array_unref);
    g_free(source);
}

bool timeline_source_weigh(struct timeline_source *source, const struct filter *times,
                           const atomic_bool *cancel)
{
    /* Followed samples have been cut to the time already. */
    times = source->selection->followed ? NULL : times;
    if (source->lanes && times == source->times)
        return true;
    g_clear_pointer(&source->lanes, g_array_unref);
    if (times || source->times) {
        source->times = times ? times : source->times;
        if (!tracks_weigh(source->chosen, times, cancel))
            return false;
    }
    source->times = times;
    source->lanes = lanes_list(source->chosen, source->activity);
    source->main_thread = lanes_find_main(source->lanes);
    source->scale = scale_of_series(&source->selection->scale, SIDE_NEW);
    source->scale.whole[SIDE_NEW] = (struct tally){0};
    for (uint32_t i = 0; i < source->lanes->len; i++)
        tally_add(&source->scale.whole[SIDE_NEW], g_array_index(source->lanes, struct lane, i).tally);
    return true;
}
