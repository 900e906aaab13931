/* Notices, from the gaps between its clock samples, that a recorded program was mostly waiting. It needs no
 * switch records. Loader thread. */
#pragma once

#include "profile/builder.h"
#include "profile/thread_history.h"

/* Zero-initialize it. */
struct activity {
    uint64_t start; /* of the recording, as far as its records show */
    uint64_t end;
    uint64_t last_sample;
    uint64_t processor_time; /* of all threads together */
    uint64_t busy;           /* nanoseconds in which some thread ran */
    uint64_t long_gaps;      /* and those in gaps too long to come from a busy machine */
};

enum { LONG_GAP_NANOSECONDS = 100 * 1000 * 1000 };

static inline void activity_reach_time(struct activity *activity, uint64_t time)
{
    if (G_UNLIKELY(!activity->start))
        activity->start = activity->last_sample = time;
    activity->end = MAX(activity->end, time);
}

/* The sample stands for the `period` nanoseconds before it. */
static inline void activity_add_sample(struct activity *activity, uint64_t time, uint64_t period)
{
    activity_reach_time(activity, time);
    const uint64_t gap = activity->end - activity->last_sample;
    activity->processor_time += period;
    activity->busy += MIN(gap, period);
    activity->long_gaps += gap > period && gap - period >= LONG_GAP_NANOSECONDS ? gap - period : 0;
    activity->last_sample = activity->end;
}

/* For a recording that is known to be longer than its records show. */
void activity_widen(struct activity *activity, struct time_range span);
void activity_add_note(struct activity *activity, struct builder *builder, bool skips_kernel,
                       bool has_wall_time);
