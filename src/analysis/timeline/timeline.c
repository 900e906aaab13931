#include "analysis/timeline/timeline.h"

struct timeline *timeline_new(const struct timeline *parts)
{
    const size_t columns = parts->axis.columns;
    struct timeline *timeline = g_memdup2(parts, sizeof *parts);
    timeline->lanes = g_array_copy(parts->lanes);
    timeline->cells =
        g_memdup2(parts->cells, (parts->drawn.end - parts->drawn.start) * columns * sizeof *parts->cells);
    timeline->busy = g_memdup2(parts->busy, columns * sizeof *parts->busy);
    flame_chart_copy(&timeline->chart, &parts->chart);
    return timeline;
}

void timeline_free(struct timeline *timeline)
{
    if (!timeline)
        return;
    g_array_unref(timeline->lanes);
    g_free(timeline->cells);
    g_free(timeline->busy);
    flame_chart_deinit(&timeline->chart);
    g_free(timeline);
}

const struct lane_cell *timeline_cells(const struct timeline *timeline, uint32_t lane)
{
    return lane >= timeline->drawn.start && lane < timeline->drawn.end
               ? &timeline->cells[(size_t)(lane - timeline->drawn.start) * timeline->axis.columns]
               : NULL;
}

uint32_t timeline_find_lane(const struct timeline *timeline, struct thread_key thread)
{
    for (uint32_t i = 0; i < timeline->lanes->len; i++)
        if (thread_key_equal(timeline_lane(timeline, i)->thread, thread))
            return i;
    return NO_INDEX;
}

uint32_t timeline_cursor_lane(const struct timeline *timeline, const struct timeline_position *position)
{
    return position->has_thread ? timeline_find_lane(timeline, position->thread) : NO_INDEX;
}
