/* All that the browser draws of the timeline. Made on the analysis thread, and then immutable. */
#pragma once

#include "analysis/timeline/flame_chart.h"
#include "analysis/timeline/lanes.h"
#include "base/threads/parallel_for.h"

/* The exact size of a box of the flame chart. */
struct box_measure {
    uint64_t start;
    uint64_t end;
    struct tally tally;
    double time; /* the nanoseconds that its samples stand for; 0 if that is not known */
};

struct timeline {
    struct scale scale;    /* of the lanes' tallies */
    struct time_axis axis; /* its latest time is 0 when the samples have no times */

    GArray *lanes;           /* struct lane */
    struct span drawn;       /* the lanes near the cursor, which alone have cells */
    struct lane_cell *cells; /* lane by lane */
    float *busy;             /* of all threads together, in each column */
    float busiest_lane;      /* the most that one thread has in one column */
    bool measures_time;      /* if so, `busy` is in cores; else it is weight for each nanosecond */

    uint32_t charted; /* the index of the lane that the chart is of */
    struct flame_chart chart;
    struct box_measure selected;
};

/* Copies all that `parts` points to. */
struct timeline *timeline_new(const struct timeline *parts);
/* Takes NULL too. */
void timeline_free(struct timeline *timeline);

static inline const struct lane *timeline_lane(const struct timeline *timeline, uint32_t index)
{
    return index < timeline->lanes->len ? &g_array_index(timeline->lanes, struct lane, index) : NULL;
}

static inline bool timeline_has_times(const struct timeline *timeline)
{
    return timeline->axis.latest > 0;
}

/* NULL for a lane that has none. */
const struct lane_cell *timeline_cells(const struct timeline *timeline, uint32_t lane);
/* NO_INDEX if the thread has none. */
uint32_t timeline_find_lane(const struct timeline *timeline, struct thread_key thread);
/* The index of the lane that the position's cursor is on, or NO_INDEX for all threads together. */
uint32_t timeline_cursor_lane(const struct timeline *timeline, const struct timeline_position *position);
