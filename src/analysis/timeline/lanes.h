/* The threads of the timeline in their order, and what each did in each column. Analysis thread; the structs
 * are plain values. */
#pragma once

#include "analysis/timeline/time_axis.h"
#include "base/threads/cancel.h"

struct track;
struct tracks;

struct lane {
    struct thread_key thread;
    int32_t pid;
    const char *comm;
    struct tally tally; /* of the chosen event, in the times that the filter keeps */
    double running;
    uint64_t first_time;
    uint64_t last_time;
};

/* Amounts are for each nanosecond of the column. So where time is measured, 1 is one core. */
struct lane_cell {
    float busy;
    float waiting;  /* for the reason that took longest */
    uint8_t reason; /* enum thread_state; STATE_NONE if the thread did not wait */
};

/* Returns an array of struct lane for the threads of either, heaviest first. `activity` says when threads ran
 * and may be the same as `chosen`. */
GArray *lanes_list(const struct tracks *chosen, const struct tracks *activity);
/* A copy in which the threads that lived in the axis's time come first. Most of a build's threads are brief,
 * and a zoom would else show only empty lanes. */
GArray *lanes_order_for_window(const GArray *lanes, const struct time_axis *axis);
/* The main thread of the busiest process, if there are any lanes. Where that hardly ran, as in a server, the
 * process's busiest thread stands in. */
struct thread_key lanes_find_main(const GArray *lanes);

/* Fills a cell for each column. `track` may be NULL. */
void lanes_fill_cells(const struct track *track, const struct time_axis *axis, struct lane_cell *cells);
/* Fills `busy` with the sum of all threads in each column, and returns the most that one thread has in any.
 */
float lanes_sum_busy(const struct tracks *activity, const struct time_axis *axis, float *busy,
                     const atomic_bool *cancel);
