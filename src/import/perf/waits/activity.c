#include "import/perf/waits/activity.h"

enum { SHORTEST_NOTED_NANOSECONDS = 250 * 1000 * 1000 };

/* Short gaps also come from other programs' turns on the CPU, so they must be a larger part to count. */
static const double most_busy_share = 0.25;
static const double least_share_of_long_gaps = 0.5;

void activity_widen(struct activity *activity, struct time_range span)
{
    activity_reach_time(activity, span.start);
    if (span.start + LONG_GAP_NANOSECONDS <= activity->start)
        activity->long_gaps += activity->start - span.start;
    activity->start = MIN(activity->start, span.start);
    activity_reach_time(activity, span.end);
}

void activity_add_note(struct activity *activity, struct builder *builder, bool skips_kernel,
                       bool has_wall_time)
{
    activity_add_sample(activity, activity->end, 0);
    const double length = (double)(activity->end - activity->start);
    const double busy = (double)activity->busy;
    if (length < SHORTEST_NOTED_NANOSECONDS ||
        (busy > most_busy_share * length && (double)activity->long_gaps < least_share_of_long_gaps * length))
        return;
    builder_set_fault(
        builder, "mostly-waiting",
        "the samples cover only %.2f s of %.2f s. For the other %.0f%% the program was waiting%s. %s",
        busy / 1e9, length / 1e9, 100 * (1 - busy / length), skips_kernel ? ", or in the kernel" : "",
        has_wall_time ? "See where with -e wall-time." : "See where with `callgrove record --wall`.");
}
